import { explain, WikiError } from '../errors.js';
import { type Converted, damaged, type Reader, type SourceFile, statedProperty } from './converted.js';
import { dateOf } from './dating.js';
import { extensionOf, LANGUAGES } from './languages.js';
import { checkSize, MAX_FILE_BYTES, MAX_HTML_BYTES, MAX_TEXT_BYTES } from './limits.js';

export type { Converted, SourceFile } from './converted.js';

export interface Format {
  name: string;
  extensions: string[];
  /** Where it is lower than `MAX_FILE_BYTES`. */
  maxBytes?: number;
  load: () => Promise<{ read: Reader }>;
}

const TEXT: Format = {
  name: 'Text',
  extensions: ['md', 'markdown', 'txt', 'text'],
  maxBytes: MAX_TEXT_BYTES,
  load: () => import('./text.js'),
};

const PICTURE: Format = {
  name: 'Picture',
  extensions: ['png', 'jpg', 'jpeg', 'gif', 'webp', 'bmp', 'tif', 'tiff'],
  load: () => import('./picture.js'),
};

/** The first format that lists an extension reads it. */
export const FORMATS: readonly Format[] = [
  { name: 'PDF', extensions: ['pdf'], load: () => import('./pdf/pdf.js') },
  { name: 'Word', extensions: ['docx'], load: () => import('./office/docx.js') },
  { name: 'PowerPoint', extensions: ['pptx'], load: () => import('./office/pptx.js') },
  { name: 'Excel', extensions: ['xlsx', 'xlsm'], load: () => import('./office/xlsx.js') },
  { name: 'Hangul', extensions: ['hwpx'], load: () => import('./office/hwpx.js') },
  { name: 'CSV', extensions: ['csv', 'tsv'], maxBytes: MAX_TEXT_BYTES, load: () => import('./csv.js') },
  { name: 'EPUB', extensions: ['epub'], load: () => import('./epub.js') },
  {
    name: 'Web page',
    extensions: ['html', 'htm', 'xhtml'],
    maxBytes: MAX_HTML_BYTES,
    load: () => import('./html/page.js'),
  },
  { name: 'Captions', extensions: ['srt', 'vtt'], maxBytes: MAX_TEXT_BYTES, load: () => import('./captions.js') },
  { name: 'Mail', extensions: ['eml'], maxBytes: MAX_TEXT_BYTES, load: () => import('./mail.js') },
  { name: 'Chat export', extensions: ['json', 'zip'], load: () => import('./chats/export.js') },
  { name: 'Agent log', extensions: ['jsonl'], load: () => import('./chats/log.js') },
  PICTURE,
  { name: 'Code', extensions: [...LANGUAGES.keys()], maxBytes: MAX_TEXT_BYTES, load: () => import('./code.js') },
  TEXT,
];

/** Formats that their own program can save as one that we read. */
const SAVE_AS = new Map(
  Object.entries({ doc: 'docx', odt: 'docx', rtf: 'docx', ppt: 'pptx', xls: 'xlsx', hwp: 'hwpx', msg: 'eml' }),
);

function formatOf(name: string): Format | undefined {
  const extension = extensionOf(name);
  return FORMATS.find((format) => format.extensions.includes(extension));
}

/** Whether a file needs converting. Markdown and plain text do not, though `convert` takes them too. */
export function isConvertible(name: string): boolean {
  const format = formatOf(name);
  return format !== undefined && format !== TEXT;
}

export function isPicture(name: string): boolean {
  return formatOf(name) === PICTURE;
}

/** Refuses a file by its name and size, before it is read. */
export function checkFile(name: string, size: number): Format {
  const format = formatOf(name);
  if (!format) throw unknownFormat(extensionOf(name));
  checkSize(size, format.maxBytes ?? MAX_FILE_BYTES);
  return format;
}

/** Turns a file into Markdown: one document, or one for each conversation of an export. Throws only `WikiError`. */
export async function convert(file: SourceFile): Promise<Converted[]> {
  try {
    const format = checkFile(file.name, file.bytes.length);
    if (file.bytes.length === 0) throw new WikiError('bad-input', 'It is empty.');
    const { read } = await format.load();
    const documents = (await read(file)).filter((document) => document.markdown.trim());
    if (documents.length === 0) throw new WikiError('bad-input', 'It holds no text.');
    return documents.map((document) =>
      finish({ ...document, published: dateOf(document, file.name), url: file.url ?? document.url }),
    );
  } catch (error) {
    const { code, message, hint } = error instanceof WikiError ? error : damaged(explain(error).replace(/\.$/, ''));
    throw new WikiError(code, `Cannot read ${file.name}. ${message}`, hint);
  }
}

function unknownFormat(extension: string): WikiError {
  const newer = SAVE_AS.get(extension);
  return new WikiError(
    'bad-input',
    extension ? `The format .${extension} is not supported.` : 'Its format is unknown, since it has no extension.',
    newer ? `Save it as .${newer} and add that.` : 'Save it as PDF, DOCX, HTML or text and add that.',
  );
}

function finish(document: Converted): Converted {
  checkSize(document.markdown.length, MAX_TEXT_BYTES, 'Its text is');
  const notes = [...new Set(document.notes)];
  // Templater runs its tags even inside code blocks, where nothing can be escaped.
  if (document.markdown.includes('<%')) notes.push('An invisible joiner was put after "<" in each Templater tag.');
  const markdown = `${document.markdown.replaceAll('<%', '<\u2060%').normalize('NFC').trimEnd()}\n`;
  return {
    ...document,
    markdown,
    title: statedProperty(document.title),
    author: statedProperty(document.author),
    notes,
  };
}
