import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Papa from 'papaparse';
import { WikiError } from '../errors.js';
import { oneLine } from '../markdown/inline.js';
import { causeOf, readBytes, statOf } from '../vault/files.js';
import { patiently } from '../vault/held-files.js';
import { LEDGER_FILE } from '../vault/vault.js';

const COLUMNS = [
  'date',
  'source_slug',
  'source_kind',
  'source_lines',
  'tokens',
  'wasted_tokens',
  'tool_uses',
  'duration_s',
  'l3_new',
  'l3_merged',
  'moc_new',
  'notes',
  'model',
] as const;
const DELIMITERS = [',', ';', '\t'];
/** A title or empty rows may stand above the header. */
const HEADER_WITHIN_CHARACTERS = 10_000;
const MAX_LEDGER_BYTES = 64 * 1024 * 1024;
const FORMULA_START = /^[=+\-@]/;
/** Where a ledger that has no column for the model keeps it. */
const MODEL_IN_NOTES = /\bmodel=(\S+)/;

export type Column = (typeof COLUMNS)[number];
export type LedgerRow = Partial<Record<Column, string | number>>;

interface Layout {
  delimiter: string;
  columns: string[];
  headerRow: number;
}

function rowsOf(text: string, delimiter: string): Papa.ParseResult<string[]> {
  return Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { delimiter, newline: '\n' });
}

function columnName(cell: string): string {
  return cell.trim().toLowerCase().replace(/[ -]/g, '_');
}

function layoutOf(text: string): Layout {
  for (const delimiter of DELIMITERS) {
    const rows = rowsOf(text.slice(0, HEADER_WITHIN_CHARACTERS), delimiter).data.map((row) => row.map(columnName));
    const headerRow = rows.findIndex((row) => row.includes('tokens') && row.length > 1);
    if (headerRow >= 0) return { delimiter, columns: rows[headerRow] as string[], headerRow };
  }
  throw new Error('no header row has a column named "tokens" (save it as UTF-8 CSV, with its header)');
}

/** The numbers and column names are ASCII, so a note in a legacy encoding does no harm. */
function ledgerText(root: string): string {
  const file = join(root, LEDGER_FILE);
  if ([dirname(file), file].some((path) => statOf(path)?.isSymbolicLink())) throw new Error('it is a symbolic link');
  const stats = statOf(file);
  if (stats && stats.size > MAX_LEDGER_BYTES) throw new Error('it is larger than the limit of 64 MiB (move it away)');
  return stats ? readBytes(file).toString() : '';
}

function naming<Result>(verb: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw new WikiError('bad-input', `Cannot ${verb} ${LEDGER_FILE}: ${causeOf(error)}.`);
  }
}

/** The ledger's rows by column name, each with the number that a spreadsheet gives it. */
export function readLedger(root: string): { number: number; cells: Partial<Record<Column, string>> }[] {
  return naming('read', () => {
    const text = ledgerText(root);
    if (text.trim() === '') return [];
    const { delimiter, columns, headerRow } = layoutOf(text);
    const { data, errors } = rowsOf(text, delimiter);
    if (errors[0]) throw new Error(`row ${(errors[0].row ?? 0) + 1} has a quotation mark that is not closed`);
    return data.flatMap((row, index) => {
      // Joining two computers' ledgers repeats the header.
      if (
        index <= headerRow ||
        row.join('').trim() === '' ||
        columnName(row[columns.indexOf('tokens')] ?? '') === 'tokens'
      )
        return [];
      const cells = Object.fromEntries(columns.map((name, at) => [name, row[at]?.trim() ?? '']));
      cells.model ||= MODEL_IN_NOTES.exec(cells.notes ?? '')?.[1] ?? '';
      return [{ number: index + 1, cells }];
    });
  });
}

/**
 * Adds a row in the layout that the file has. It bypasses the journal: what was spent cannot be undone, and a
 * question that changes nothing else must not become the change that `undo` takes back.
 */
export function appendToLedger(root: string, row: LedgerRow): void {
  naming('write', () => {
    const text = ledgerText(root);
    const header = text.trim() === '' ? `${COLUMNS.join(',')}\n` : '';
    const { delimiter, columns } = layoutOf(header || text);
    const values: Record<string, string | number | undefined> = columns.includes('model')
      ? row
      : { ...row, notes: `${row.notes} model=${row.model}` };
    // A spreadsheet that expects another delimiter would start a cell, and so a formula, after any of them.
    const cells = columns.map((name) =>
      oneLine(String(Object.hasOwn(values, name) ? (values[name] ?? '') : '').replace(/[,;\t]/g, ' ')),
    );
    const eol = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    const lead = header || (/[\r\n]$/.test(text) ? '' : eol);
    const file = join(root, LEDGER_FILE);
    mkdirSync(dirname(file), { recursive: true });
    const line = Papa.unparse([cells], { delimiter, escapeFormulae: FORMULA_START });
    patiently(() => appendFileSync(file, lead + line + eol));
  });
}
