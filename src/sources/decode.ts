import iconv from 'iconv-lite';
import { WikiError } from '../errors.js';
import type { SourceFile } from './converted.js';

const UTF8 = new TextDecoder('utf-8', { fatal: true });
const BYTE_ORDER_MARKS = new Map([
  ['efbb', 'utf-8'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
]);

/** Text with LF line ends. The encoding is the file's byte order mark, the named one, the declared one or UTF-8. */
export function decodeText(file: Pick<SourceFile, 'bytes' | 'encoding'>, declared?: string): string {
  const marked = BYTE_ORDER_MARKS.get(Buffer.from(file.bytes.subarray(0, 2)).toString('hex'));
  const encoding: string = marked ?? file.encoding ?? declared ?? 'utf-8';
  const advice = 'Name its encoding, such as --encoding cp949 for Korean Windows text, or save it as UTF-8.';
  if (!iconv.encodingExists(encoding)) throw new WikiError('bad-input', `The encoding ${encoding} is unknown.`, advice);
  const notText = new WikiError('bad-input', `It is not ${encoding.toUpperCase()} text.`, advice);
  let text: string;
  try {
    // Past a megabyte, iconv's streaming decoder gives strings of twice the size, on which every later step is slower.
    text = /^utf-?8$/i.test(encoding) ? UTF8.decode(file.bytes) : iconv.decode(file.bytes, encoding, { fatal: true });
  } catch {
    throw notText;
  }
  if (text.includes('\0')) throw notText;
  return text.replace(/\r\n?/g, '\n');
}
