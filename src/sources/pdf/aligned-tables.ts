import { CELL_GAP, groupWhile, joinRuns, least, most, type Run, rowsOf } from './geometry.js';
import { isMonospaced, LIST_MARK } from './typography.js';

const LEAST_ROWS = 3;
/** In font sizes. */
const WIDEST_ROW_GAP = 2.8;

type Row = Run[];

function cellsOf(row: Row): Row {
  const isNear = (run: Run, last: Run, cell: Run[]): boolean =>
    run.left - last.right < CELL_GAP * run.size || (cell.length === 1 && last === row[0] && isListMark(last.text));
  return groupWhile(row, isNear).map(joinRuns);
}

function isListMark(text: string): boolean {
  return LIST_MARK.exec(`${text.trim()} `)?.[0].trim() === text.trim();
}

/** The stretches from left to right that some cell covers. What lies between them is empty in every row. */
function columnsOf(rows: Row[]): { left: number; right: number }[] {
  const columns: { left: number; right: number }[] = [];
  for (const { left, right } of rows.flat().sort((a, b) => a.left - b.left)) {
    const last = columns.at(-1);
    if (last && left < last.right) last.right = Math.max(last.right, right);
    else columns.push({ left, right });
  }
  return columns;
}

/** A column's lines from top to bottom. Lines whose gaps align become one run that stands for a table. */
export function linesWithTables(runs: Run[]): Run[] {
  const rows = rowsOf(runs).map(cellsOf);
  const candidates = groupWhile(rows, ([cell, next], [above], [first]) => {
    const second = first?.[1];
    if (!cell || !above || !second || cell.cells || cell.y - above.y > WIDEST_ROW_GAP * cell.size) return false;
    const wrapsLaterCell = cell.left > (first[0] as Run).right && cell.left > second.left - cell.size;
    return next !== undefined || wrapsLaterCell;
  });
  return candidates.flatMap((group) => asTable(group) ?? group.map(joinRuns));
}

function asTable(rows: Row[]): Run | undefined {
  const full = rows.filter((row) => row.length > 1);
  const first = rows[0]?.[0];
  if (!first || rows.flat().every((cell) => isMonospaced(cell.font))) return undefined;
  // A header may span columns, so the rows below it say where they are.
  const columns = columnsOf(rows.length > LEAST_ROWS ? rows.slice(1) : rows);
  const isWidePair = full.length === 2 && columns.length > 2 && full.every((row) => row.length === columns.length);
  if (columns.length < 2 || (full.length < LEAST_ROWS && !isWidePair)) return undefined;

  const cells: string[][][] = [];
  for (const row of rows) {
    const above = cells.at(-1);
    const wraps = above && row.length === 1;
    const line = wraps ? above : columns.map((): string[] => []);
    for (const cell of row) {
      const overlaps = columns.map(({ left, right }) => Math.min(right, cell.right) - Math.max(left, cell.left));
      line[overlaps.indexOf(most(overlaps))]?.push(wraps ? cell.text : `${cell.text} `);
    }
    if (!wraps) cells.push(line);
  }
  const all = rows.flat();
  return {
    ...first,
    text: '',
    left: least(all.map((cell) => cell.left)),
    right: most(all.map((cell) => cell.right)),
    cells,
  };
}
