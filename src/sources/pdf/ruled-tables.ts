import { lastAtOrBefore } from '../../markdown/splice.js';
import { type Box, groupWhile, least, linesOf, most, type Run, rowsOf } from './geometry.js';

/** In points: lines this close touch, or are one line. */
const TOUCH = 3;
/** A page with more is a drawing, and comparing each line with every other would be slow. */
const MOST_RULES = 3000;
/** A box with more lines of text is a frame around a page or a column. */
const MOST_LINES_IN_A_CELL = 25;
/** A chart's grid is mostly empty. */
const LEAST_FILLED_SHARE = 0.3;

/** Replaces the text inside each grid of drawn lines by one run that stands for the table. */
export function withRuledTables(runs: Run[], rules: Box[]): Run[] {
  let rest = runs;
  for (const grid of rules.length > MOST_RULES ? [] : connected(rules)) {
    const xs = edges(grid, 'left', 'right');
    const ys = edges(grid, 'top', 'bottom');
    if (xs.length < 3 || ys.length < 3) continue;
    const isInside = (run: Run): boolean =>
      !run.cells &&
      run.left > least(xs) - TOUCH &&
      run.right < most(xs) + run.size &&
      run.y > least(ys) &&
      run.y < most(ys);
    const inside = rest.filter(isInside);
    const cells = inside[0] && cellsOf(inside, grid, xs, ys);
    if (!inside[0] || !cells) continue;
    rest = [
      ...rest.filter((run) => !isInside(run)),
      { ...inside[0], text: '', left: least(xs), right: most(xs), cells },
    ];
  }
  return rest;
}

function touches(a: Box, b: Box): boolean {
  return a.left < b.right + TOUCH && b.left < a.right + TOUCH && a.top < b.bottom + TOUCH && b.top < a.bottom + TOUCH;
}

function connected(rules: Box[]): Box[][] {
  const unvisited = new Set(rules);
  const groups: Box[][] = [];
  for (const first of unvisited) {
    const group = [first];
    unvisited.delete(first);
    for (const rule of group) {
      for (const other of unvisited) if (touches(rule, other) && unvisited.delete(other)) group.push(other);
    }
    groups.push(group);
  }
  return groups;
}

/** Where the lines across one axis lie, and both ends, since many tables are open at the sides. */
function edges(grid: Box[], from: 'left' | 'top', to: 'right' | 'bottom'): number[] {
  const across = grid.filter((rule) => rule[to] - rule[from] < TOUCH).map((rule) => rule[from]);
  const all = [...across, least(grid.map((rule) => rule[from])), most(grid.map((rule) => rule[to]))];
  return groupWhile(
    all.sort((a, b) => a - b),
    (edge, last) => edge - last < TOUCH * 1.5,
  ).map(least);
}

/** Cells with no line between them are one merged cell, whose text each of them gets. */
function cellsOf(runs: Run[], grid: Box[], xs: number[], ys: number[]): string[][][] | undefined {
  const isRuled = (x: number, y: number): boolean =>
    grid.some((rule) => touches(rule, { left: x, right: x, top: y, bottom: y }));
  const middle = (lines: number[], at: number): number => ((lines[at] as number) + (lines[at + 1] as number)) / 2;
  if (xs.length * ys.length * LEAST_FILLED_SHARE ** 2 > runs.length) return undefined;
  const cells: Run[][][] = [];
  for (const [row, y] of ys.slice(0, -1).entries()) {
    const line: Run[][] = [];
    for (const [column, x] of xs.slice(0, -1).entries()) {
      const before = isRuled(x, middle(ys, row)) ? undefined : line[column - 1];
      const above = isRuled(middle(xs, column), y) ? undefined : cells[row - 1]?.[column];
      line.push(above ?? before ?? []);
    }
    cells.push(line);
  }
  for (const run of runs) {
    const column = Math.min(Math.max(lastAtOrBefore(xs, (run.left + run.right) / 2), 0), xs.length - 2);
    cells[lastAtOrBefore(ys, run.y)]?.[column]?.push(run);
  }
  cells.splice(0, 1, ...shadedHeader(cells[0] ?? []));
  const lines = new Map([...new Set(cells.flat())].map((cell) => [cell, linesOf(cell)]));
  const counts = [...lines.values()].map((cell) => cell.length);
  const filled = counts.filter(Boolean).length;
  if (filled < 3 || filled < counts.length * LEAST_FILLED_SHARE || most(counts) > MOST_LINES_IN_A_CELL)
    return undefined;
  const rows = cells.map((row) => row.map((cell) => lines.get(cell) as string[]));
  return rows.flatMap((row, at) => (at > 0 ? unruledRows(row) : [row]));
}

/** A shaded header often has no line below it, and then only its font tells it from the first row. */
function shadedHeader(row: Run[][]): Run[][][] {
  const [top = [], ...below] = rowsOf(row.flat());
  const fonts = new Set(top.map((run) => run.font));
  if (top.length < 2 || below.length === 0 || below.flat().some((run) => fonts.has(run.font))) return [row];
  return [true, false].map((inHeader) => row.map((cell) => cell.filter((run) => top.includes(run) === inHeader)));
}

/** Many tables draw no line between their rows. There every cell has as many lines, and one column is all figures. */
function unruledRows(row: string[][]): string[][][] {
  const count = row[0]?.length ?? 0;
  const hasFigures = row.some((cell) => cell.every((line) => /^\W*\d[\d\W]*$/.test(line)));
  if (count < 2 || !hasFigures || row.some((cell) => cell.length !== count)) return [row];
  return Array.from({ length: count }, (_, at) => row.map((cell) => cell.slice(at, at + 1)));
}
