import { escapeParagraph, escapeText } from '../markdown/inline.js';
import { joinBlocks } from './compose.js';
import { checkCount, MAX_TABLE_CELLS } from './limits.js';

/** Rows of cells. Either may have holes. */
export type Grid = string[][];

export interface Span {
  row: number;
  column: number;
  rows: number;
  columns: number;
}

/** A longer merged cell is written once, and the rest of its span gets a ditto mark. */
const LONGEST_REPEATED = 120;

/** Markdown has no merged cells, so each value is repeated across its span and stays under its header. */
export function fillSpans(grid: Grid, spans: Span[]): Grid {
  checkCount(
    spans.reduce((cells, span) => cells + span.rows * span.columns, 0),
    MAX_TABLE_CELLS,
    'cells in a table',
  );
  for (const { row, column, rows, columns } of spans) {
    const value = grid[row]?.[column];
    if (!value || rows * columns === 1) continue;
    const isBanner = rows === 1 && grid[row]?.every((cell, at) => at === column || !cell);
    if (isBanner) continue;
    for (let down = 0; down < rows; down++) {
      for (let across = down ? 0 : 1; across < columns; across++) {
        setCell(grid, row + down, column + across, value.length > LONGEST_REPEATED ? '〃' : value);
      }
    }
  }
  return grid;
}

export function setCell(grid: Grid, row: number, column: number, value: string): void {
  const cells = grid[row] ?? [];
  cells[column] = value;
  grid[row] = cells;
}

/** Cells are Markdown already, unless `write` makes them so. The first row is the header. Empty rows and columns go. */
export function table(grid: Grid, write: (cell: string) => string = String): string {
  const rows = grid.filter((row) => row.some(isFilled));
  const used = new Set<number>();
  for (const row of rows) for (let at = 0; at < row.length; at++) if (isFilled(row[at] ?? '')) used.add(at);
  const columns = [...used].sort((a, b) => a - b);
  checkCount(rows.length * columns.length, MAX_TABLE_CELLS, 'cells in a table');
  const lines = rows.map((row) => `| ${columns.map((at) => inCell(write(row[at] ?? ''))).join(' | ')} |`);
  if (lines.length > 0) lines.splice(1, 0, `|${' --- |'.repeat(columns.length)}`);
  return lines.join('\n');
}

function inCell(markdown: string): string {
  return /[\n|]/.test(markdown) ? markdown.replace(/\n+/g, '<br>').replaceAll('|', '\\|') : markdown;
}

export function cellText(text: string): string {
  return text.includes('\n') ? text.trim().split('\n').map(escapeText).join('\n') : escapeText(text);
}

function isFilled(cell: string): boolean {
  return /\S/.test(cell);
}

/** Writes a sheet of plain values. Title lines above the header become paragraphs. */
export function sheet(grid: Grid): string {
  const rows = grid.filter((row) => row.some(isFilled));
  const firstWide = rows.findIndex((row) => row.filter(isFilled).length > 1);
  const leftOf = (row: string[] = []): number => row.findIndex((cell = '') => isFilled(cell));
  // A lone cell further right is a header whose first column has no name.
  const headerAt = rows.findIndex((row, at) => at >= firstWide || leftOf(row) > leftOf(rows[firstWide]));
  const titles = rows.slice(0, headerAt).map((row) => escapeParagraph(row.join(' ')));
  return joinBlocks([...titles, table(rows.slice(headerAt), cellText)]);
}
