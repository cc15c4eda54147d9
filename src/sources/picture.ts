import type { Converted, SourceFile } from './converted.js';
import { findOcr, noTextLayer, ocrNote } from './ocr.js';

export async function read(file: SourceFile): Promise<Converted[]> {
  const ocr = await findOcr();
  const found = await ocr?.(file.bytes);
  if (!found?.markdown) throw noTextLayer(ocr !== undefined);
  return [{ markdown: found.markdown, notes: [ocrNote('the picture', found.unsureLines)] }];
}
