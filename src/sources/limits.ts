import { WikiError } from '../errors.js';

export const MEGABYTE = 1024 * 1024;

export const MAX_FILE_BYTES = 200 * MEGABYTE;
/** Plain text, code, captions and CSV, and the Markdown that any one document may become. */
export const MAX_TEXT_BYTES = 50 * MEGABYTE;
export const MAX_HTML_BYTES = 10 * MEGABYTE;
/** The text part of a Word file, which is held as a tree many times its size. */
export const MAX_WORD_XML_BYTES = 30 * MEGABYTE;
/** What is read out of one archive. Below the longest string that Node can hold. */
export const MAX_EXPANDED_BYTES = 400 * MEGABYTE;
export const MAX_ARCHIVE_ENTRIES = 50_000;
export const MAX_ELEMENTS = 2_000_000;
export const MAX_NESTING = 256;
export const MAX_TABLE_CELLS = 2_000_000;
export const MAX_PDF_PAGES = 5000;
export const MAX_SCANNED_PAGES = 500;
export const MAX_PICTURES = 200;
export const MAX_PICTURE_PIXELS = 80_000_000;
export const OCR_SECONDS = 120;

export const MAX_DOWNLOAD_BYTES = 50 * MEGABYTE;
export const MAX_REDIRECTS = 5;
export const FETCH_SECONDS = 60;

const ADVICE = 'Split it into smaller files.';

export function checkSize(bytes: number, limit: number, what = 'It is'): void {
  if (bytes <= limit) return;
  const size = Math.ceil(bytes / MEGABYTE);
  throw new WikiError('limit', `${what} ${size} MB, over the limit of ${limit / MEGABYTE} MB.`, ADVICE);
}

export function checkCount(count: number, limit: number, things: string): void {
  if (count > limit) throw new WikiError('limit', `It has more than ${limit.toLocaleString('en')} ${things}.`, ADVICE);
}
