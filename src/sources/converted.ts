import { WikiError } from '../errors.js';
import { oneLine } from '../markdown/inline.js';
import { findDay } from '../memory/dates.js';

export interface SourceFile {
  name: string;
  bytes: Uint8Array;
  /** Where it was fetched from. */
  url?: string;
  /** The text encoding that the person or the server named. */
  encoding?: string;
}

export interface Picture {
  name: string;
  bytes: Uint8Array;
}

export interface Converted {
  /** The body alone, without frontmatter. */
  markdown: string;
  title?: string;
  author?: string;
  /** YYYY-MM-DD */
  published?: string;
  /** The format records only when its file was made or saved, so the date must be read from the text. */
  printsDate?: true;
  url?: string;
  kind?: 'official' | 'code' | 'normal' | 'verbal';
  /** Several people speak in it, as in a meeting. */
  transcript?: boolean;
  /** Names one of several documents in a file. Unique within the file. */
  part?: string;
  /** The Markdown refers to each as `![](name)`. */
  pictures?: Picture[];
  /** What was skipped or cut. */
  notes: string[];
}

export type Reader = (file: SourceFile) => Promise<Converted[]>;

export function damaged(cause: string): WikiError {
  return new WikiError('bad-input', `It is damaged or not what its name says: ${cause}.`, 'Save or download it again.');
}

export function encrypted(): WikiError {
  return new WikiError('bad-input', 'It is encrypted.', 'Save a copy without the password or protection and add that.');
}

/** The calendar day that a timestamp names in its own time zone. A spelling such as 01/02/2024 names none. */
export function dayOf(timestamp: string | undefined): string | undefined {
  // A PDF runs the day, the time and the zone together.
  return findDay((timestamp ?? '').trim().replace(/^(?:D:)?(\d{8}).*/, '$1'));
}

/** What programs put in a document's properties when nobody filled them in. */
const PLACEHOLDER =
  /^(?:untitled.*|unknown|title|user|admin(?:istrator)?|(?:powerpoint|word) (?:presentation|document|프레젠테이션)|microsoft (?:word|powerpoint|office) .*|(?:python-\w+|openpyxl)|제목(?: 없음)?|.*\.(?:docx?|pdf|dvi|hwpx?|indd))$/i;
const LONGEST_PROPERTY = 300;

export function statedProperty(value: string | undefined): string | undefined {
  const line = oneLine(value ?? '').normalize('NFC');
  return line && line.length <= LONGEST_PROPERTY && !PLACEHOLDER.test(line) ? line : undefined;
}
