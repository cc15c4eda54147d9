import { win32 } from 'node:path';
import { codeBlock } from './compose.js';
import type { Converted, SourceFile } from './converted.js';
import { decodeText } from './decode.js';
import { extensionOf } from './languages.js';

export async function read(file: SourceFile): Promise<Converted[]> {
  const markdown = codeBlock(decodeText(file), extensionOf(file.name));
  return [{ markdown, title: win32.basename(file.name), kind: 'code', notes: [] }];
}
