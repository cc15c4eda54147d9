import { writeFileSync } from 'node:fs';
import * as v from 'valibot';
import { misused, systemCode, WikiError } from '../errors.js';
import type { Reader } from '../search/reader.js';
import { typedPath } from '../vault/disk-paths.js';
import { causeOf } from '../vault/files.js';
import { deckOf } from './exports/deck.js';
import { llmsText } from './exports/llms.js';
import { asCsv, asJsonLines, claimTable, relationTable } from './exports/tables.js';
import { readAs } from './find.js';
import { choice, day, optionalText } from './inputs.js';
import { reading } from './operation.js';

const KINDS = ['claims', 'relations', 'llms', 'deck'] as const;
const FORMATS = ['jsonl', 'csv'] as const;

interface Request {
  what: (typeof KINDS)[number];
  subject?: string;
  format?: (typeof FORMATS)[number];
  asOf?: string;
}

function render(reader: Reader, { what, subject, format, asOf }: Request): string {
  if (subject && what !== 'deck')
    throw misused('export', `Only a deck takes a subject, and "${subject}" was given for ${what}.`);
  if (what === 'claims' || what === 'relations') {
    const table = what === 'claims' ? claimTable(reader) : relationTable(reader);
    return format === 'csv' ? asCsv(table) : asJsonLines(table);
  }
  if (format || asOf) throw misused('export', '--format and --as-of are for claims and relations.');
  if (what === 'llms') return llmsText(reader);
  if (!subject) throw misused('export', 'A deck needs a page or a question.');
  return deckOf(reader, subject);
}

function writeNew(file: string, text: string): void {
  try {
    writeFileSync(typedPath(file), text, { flag: 'wx' });
  } catch (error) {
    const cause = systemCode(error) === 'EEXIST' ? 'it exists already' : causeOf(error);
    throw new WikiError('disk', `Cannot write ${file}: ${cause}.`, 'Name another file.');
  }
}

export default reading({
  summary: 'Give out claims, relations, llms.txt or a slide deck, without confidential material',
  group: 'Find',
  examples: ['export claims --format csv', 'export relations', 'export llms', 'export deck "Checkout API"'],
  input: {
    what: choice('What to export: claims, relations, llms (llms.txt) or deck (Marp)', KINDS),
    subject: optionalText('For a deck: a page, or a question'),
    format: v.optional(choice('For claims and relations. The default is jsonl, or csv for such a file', FORMATS)),
    asOf: v.optional(day('For claims and relations: only what was known on this day')),
    out: optionalText('A new file to write. The default is standard output'),
  },
  positionals: ['what', 'subject'],
  async run({ out, ...request }, context): Promise<{ text: string; file?: string }> {
    if (out && context.isRemote) throw new WikiError('refused', 'A remote caller cannot name a file to write.');
    const format = request.format ?? (/\.csv$/i.test(out ?? '') ? 'csv' : undefined);
    const text = await readAs(context, request, (reader) => render(reader, { ...request, format }));
    // Without the mark, Excel reads a CSV file in the system's old encoding.
    if (out) writeNew(out, format === 'csv' ? `\ufeff${text}` : text);
    return { text, file: out };
  },
  text: ({ text, file }) => (file ? `Wrote ${file}.` : text),
});
