import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { counted } from '../counting.js';
import { WikiError } from '../errors.js';
import { escapeParagraph } from '../markdown/inline.js';
import { remembered } from '../remembered.js';
import { inScratchFolder, type Program, run } from '../vault/programs.js';
import { joinBlocks } from './compose.js';
import { damaged } from './converted.js';
import { OCR_SECONDS } from './limits.js';
import { lineJoiner } from './line-joining.js';
import { pictureType } from './picture-type.js';

export interface Recognized {
  markdown: string;
  /** Lines that were left out because tesseract was unsure of them. */
  unsureLines: number;
}

export type Ocr = (picture: Uint8Array) => Promise<Recognized>;

const TESSERACT: Program = { command: 'tesseract', howToGet: 'Install tesseract to read scans and pictures.' };
const PICTURE_FILE = 'picture';
const USUAL_LANGUAGES = ['eng', 'kor'];
/** Out of 100. A line with most of its words below it is usually the texture of a photograph. */
const LEAST_CONFIDENCE = 70;
const TSV_COLUMNS = 12;
const WORD_LEVEL = '5';

async function tesseract(args: string[], picture?: Uint8Array): Promise<string> {
  const signal = AbortSignal.timeout(OCR_SECONDS * 1000);
  const { failed, stdout, complaint } = await inScratchFolder(async (cwd) => {
    if (picture) await writeFile(join(cwd, PICTURE_FILE), picture);
    // Tesseract's threads slow it down many times over on a busy machine.
    return run(TESSERACT, args, { cwd, env: { OMP_THREAD_LIMIT: '1' }, signal });
  }).catch((error: unknown) => {
    throw signal.aborted ? new WikiError('limit', `OCR took more than ${OCR_SECONDS} seconds for one picture.`) : error;
  });
  if (failed) throw damaged(`tesseract says "${complaint}"`);
  return stdout;
}

/** The `tesseract` on PATH, if there is one. */
export async function findOcr(): Promise<Ocr | undefined> {
  const listing = await tesseract(['--list-langs']).catch(() => undefined);
  if (listing === undefined) return undefined;
  const installed = listing.split(/\r?\n/);
  const languages =
    process.env.LLMWIKI_OCR_LANGUAGES || USUAL_LANGUAGES.filter((name) => installed.includes(name)).join('+');
  if (!languages) return undefined;
  const missing = languages.split('+').find((name) => !installed.includes(name));
  if (missing) {
    throw new WikiError(
      'bad-setting',
      `Tesseract has no language ${missing}.`,
      'Install it or change LLMWIKI_OCR_LANGUAGES.',
    );
  }
  const recognize: (picture: Uint8Array, names: string) => Promise<Recognized> = async (picture, names) =>
    readOutput(
      await tesseract(
        [PICTURE_FILE, 'stdout', '-l', names, '-c', 'preserve_interword_spaces=1', 'txt', 'tsv'],
        picture,
      ),
    );
  return async (picture) => {
    // Tesseract takes any other input for a list of files and addresses to open.
    if (!pictureType(picture)) throw damaged('it is not a picture');
    const found = await recognize(picture, languages);
    // The Korean model reads faint English words as digits, so a text without Korean is read again without it.
    const isEnglish = languages === USUAL_LANGUAGES.join('+') && found.markdown && !/[가-힣]{2}/.test(found.markdown);
    return isEnglish ? recognize(picture, 'eng') : found;
  };
}

/** Only the plain output spaces Korean correctly, and only the table has confidences. Both list the same lines. */
function readOutput(output: string): Recognized {
  const rows = output.split(/\r?\n/).map((row) => row.split('\t'));
  const texts = rows
    .filter((row) => row.length < TSV_COLUMNS)
    .map((row) => row.join(' ').trim())
    .filter(Boolean);
  const lines = new Map<string, { paragraph: string; confidences: number[] }>();
  for (const [level, page, block, paragraph, line, , , , , , confidence, word] of rows) {
    if (level !== WORD_LEVEL || !word?.trim()) continue;
    const key = [page, block, paragraph, line].join();
    remembered(lines, key, () => ({ paragraph: [page, block, paragraph].join(), confidences: [] })).confidences.push(
      Number(confidence),
    );
  }
  const joinLines = lineJoiner(texts, false);
  const paragraphs = new Map<string, string>();
  let unsureLines = 0;
  for (const [at, { paragraph, confidences }] of [...lines.values()].entries()) {
    const text = texts[at] ?? '';
    const isSure = confidences.filter((value) => value >= LEAST_CONFIDENCE).length * 2 >= confidences.length;
    if (isSure && /[\p{L}\p{N}]{2}/u.test(text))
      paragraphs.set(paragraph, joinLines(paragraphs.get(paragraph) ?? '', text));
    else unsureLines++;
  }
  return { markdown: joinBlocks([...paragraphs.values()].map(escapeParagraph)), unsureLines };
}

export function ocrNote(what: string, unsureLines: number): string {
  const unsure = unsureLines > 0 ? ` Left out ${counted(unsureLines, 'unreadable line')}.` : '';
  return `Read ${what} by OCR, which can misread words and numbers.${unsure}`;
}

export function noTextLayer(hasOcr: boolean): WikiError {
  return hasOcr
    ? new WikiError('bad-input', 'It has no text layer, and OCR found no text in it.')
    : new WikiError('missing-program', 'It has no text layer.', TESSERACT.howToGet);
}
