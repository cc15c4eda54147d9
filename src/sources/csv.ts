import { stripVTControlCharacters } from 'node:util';
import Papa from 'papaparse';
import { tally } from '../counting.js';
import { WikiError } from '../errors.js';
import type { Converted, SourceFile } from './converted.js';
import { decodeText } from './decode.js';
import { extensionOf } from './languages.js';
import { checkCount, MAX_TABLE_CELLS } from './limits.js';
import { sheet } from './table.js';

/** A tie goes to the earlier, since commas also occur inside numbers and sentences. */
const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLE_CHARACTERS = 100_000;
const EXCEL_DELIMITER_LINE = /^"?sep=(.)"?\n/i;

/** Tables copied out of a chat keep the fence around them. */
const PASTED_FENCE = /^```\w*\n(.*\n)```\s*$/s;

export async function read(file: SourceFile): Promise<Converted[]> {
  const text = stripVTControlCharacters(decodeText(file)).replace(PASTED_FENCE, '$1');
  const declared = EXCEL_DELIMITER_LINE.exec(text);
  const delimiter = declared?.[1] ?? (extensionOf(file.name) === 'tsv' ? '\t' : likeliestDelimiter(text));
  const body = text.slice(declared?.[0].length ?? 0);
  const rows: string[][] = [];
  let cells = 0;
  Papa.parse<string[]>(spacedQuotes(body, delimiter), {
    delimiter,
    newline: '\n',
    step: ({ data, errors }) => {
      if (errors.length > 0) {
        const row = rows.length + (declared ? 2 : 1);
        throw new WikiError(
          'bad-input',
          `Row ${row} has a quotation mark that is not closed.`,
          'Close it or double it.',
        );
      }
      cells += data.length;
      checkCount(cells, MAX_TABLE_CELLS, 'cells in a table');
      // The parser's arrays keep room to grow, which a copy gives back.
      rows.push(data.slice());
    },
  });
  return [{ markdown: sheet(rows), notes: [] }];
}

/** People type `a, "b, c"`, where the space would hide the quotes from the parser. Quoted cells are passed over. */
function spacedQuotes(text: string, delimiter: string): string {
  const start = `(?<=^|[\\n\\u{${delimiter.charCodeAt(0).toString(16)}}])`;
  return text.replace(new RegExp(`${start} *("[^"]*(?:""[^"]*)*")`, 'gu'), '$1');
}

/** The one that gives most rows the same number of columns. The parser's own guess is misled by a title line. */
function likeliestDelimiter(text: string): string {
  const agreeing = DELIMITERS.map((delimiter) => {
    const sample = spacedQuotes(text.slice(0, SAMPLE_CHARACTERS), delimiter);
    const { data } = Papa.parse<string[]>(sample, { delimiter, skipEmptyLines: true });
    const widths = tally(data.map((row) => row.length).filter((width) => width > 1));
    return Math.max(0, ...widths.values());
  });
  return DELIMITERS[agreeing.indexOf(Math.max(...agreeing))] as string;
}
