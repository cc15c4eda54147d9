import { commonest } from '../../counting.js';
import { superscript } from '../compose.js';

/** In points from the page's top left corner. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export type Matrix = [number, number, number, number, number, number];

/** A stretch of text on one baseline. */
export interface Run {
  text: string;
  left: number;
  right: number;
  /** The baseline. */
  y: number;
  size: number;
  font: string;
  /** Its place in the order in which the page was drawn. */
  order: number;
  /** A run may stand for a whole table, whose cells hold lines of text. */
  cells?: string[][][];
}

/** In font sizes. A wider gap parts two cells or columns, not two words. */
export const CELL_GAP = 0.9;
/** A space in a Korean font can be as wide as a syllable. */
const WIDEST_SPACE = 1.1;
const WORD_GAP = 0.15;
const SAME_LINE = 0.5;

export function least(values: number[]): number {
  return values.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
}

export function most(values: number[]): number {
  return values.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
}

/** Cuts a list wherever an item does not belong to the group before it. */
export function groupWhile<Item>(items: Item[], belongs: (item: Item, last: Item, group: Item[]) => boolean): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && belongs(item, group.at(-1) as Item, group)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

export function boxAround(points: [number, number][], [a, b, c, d, e, f]: Matrix): Box {
  const xs = points.map(([x, y]) => a * x + c * y + e);
  const ys = points.map(([x, y]) => b * x + d * y + f);
  return { left: least(xs), top: least(ys), right: most(xs), bottom: most(ys) };
}

function onOneLine(a: Run, b: Run): boolean {
  return !a.cells && !b.cells && Math.abs(a.y - b.y) < SAME_LINE * Math.max(a.size, b.size);
}

/** From top to bottom, and each from left to right. */
export function rowsOf(runs: Run[]): Run[][] {
  const sorted = runs.toSorted((a, b) => a.y - b.y);
  return groupWhile(sorted, (run, _, row) => onOneLine(run, row[0] as Run)).map((row) =>
    row.sort((a, b) => a.left - b.left),
  );
}

/** One run of neighbours. A raised number stays raised, so that a footnote mark never adds a digit to a figure. */
export function joinRuns(runs: Run[]): Run {
  const main = runs.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  const pieces = runs.map((run, at) => {
    const before = runs[at - 1];
    const isRaised = run.size < main.size * 0.85 && run.y < main.y - main.size * 0.15 && /^[-−\d(), ]+$/.test(run.text);
    const text = isRaised ? superscript(run.text) : run.text;
    return before && !before.text.endsWith(' ') && run.left - before.right > WORD_GAP * main.size ? ` ${text}` : text;
  });
  const font = commonest(
    runs,
    (run) => run.font,
    (run) => run.text.length,
  ) as string;
  return {
    ...main,
    font,
    text: pieces.join(''),
    left: (runs[0] as Run).left,
    right: most(runs.map((run) => run.right)),
  };
}

export function linesOf(runs: Run[]): string[] {
  return rowsOf(runs).map((row) => joinRuns(row).text);
}

/** Joins runs that were drawn one after the other and stand a word apart. */
export function phrasesOf(runs: Run[]): Run[] {
  return groupWhile(runs, (run, last) => {
    const gap = (run.left - last.right) / Math.max(run.size, last.size);
    return onOneLine(run, last) && gap < (last.text.endsWith(' ') ? WIDEST_SPACE : CELL_GAP) && gap > -CELL_GAP;
  }).map(joinRuns);
}
