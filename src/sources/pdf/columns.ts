import { groupWhile, type Run, rowsOf } from './geometry.js';

type Side = (run: Run) => boolean;

interface Band {
  runs: Run[];
  /** Whether it is set in columns. */
  isSplit: boolean;
}

/** In font sizes. A narrower run may as well be a table cell. */
const NARROWEST_PROSE = 9;
const LEAST_LINES = 3;
const MOST_COLUMNS = 6;
const MOST_CROSSINGS = 2;
/** In font sizes, from baseline to baseline. */
const BAND_GAP = 2;
/** In points: how far a column's text may reach over its left edge. */
const OVERHANG = 3;

function isProse(run: Run): boolean {
  return run.right - run.left >= NARROWEST_PROSE * run.size;
}

/** The edge at which most lines of prose start while as many end before it. */
function findGutter(runs: Run[]): number | undefined {
  const prose = runs.filter(isProse).sort((a, b) => a.left - b.left);
  const scored = groupWhile(prose, (run, _, group) => run.left - (group[0] as Run).left < OVERHANG)
    .filter((starting) => starting.length > 1)
    .map((starting) => {
      const x = (starting[0] as Run).left - OVERHANG;
      const crossing = runs.filter(
        (run) => run.left < x && run.right > x && starting.some((line) => Math.abs(line.y - run.y) < 2 * line.size),
      );
      return { x, lines: Math.min(starting.length, prose.filter((run) => run.right <= x).length) - crossing.length };
    });
  return scored.filter(({ lines }) => lines > 0).sort((a, b) => b.lines - a.lines)[0]?.x;
}

/** How often drawing moves to the other side of the gutter. Columns are drawn one after the other, and tables row by row. */
function crossings(runs: Run[], isLeft: Side): number {
  const drawn = runs.toSorted((a, b) => a.order - b.order);
  return groupWhile(drawn, (run, last) => isLeft(run) === isLeft(last)).length - 1;
}

function isRunningText(side: Run[]): boolean {
  return side.filter(isProse).length * 2 > side.length && side.some((run) => /^[^\p{Lu}\d]/u.test(run.text));
}

/** Rows that do not cross the gutter may be columns, a table, or one above the other with a gap between. */
function bandsOf(rows: Run[][], isLeft: Side): Band[] {
  const whole = crossings(rows.flat(), isLeft);
  if (whole <= MOST_CROSSINGS) return [{ runs: rows.flat(), isSplit: whole > 0 }];
  let isSplit = false;
  const isClose = ([run]: Run[], [last]: Run[]): boolean => !!run && !!last && run.y - last.y < BAND_GAP * run.size;
  return groupWhile(rows, isClose).map((part) => {
    const runs = part.flat();
    const count = crossings(runs, isLeft);
    const isText = isRunningText(runs.filter(isLeft)) && isRunningText(runs.filter((run) => !isLeft(run)));
    if (count > 0)
      isSplit = (part.length >= LEAST_LINES && count <= Math.max(MOST_CROSSINGS, part.length / 3)) || isText;
    return { runs, isSplit };
  });
}

/** Cuts a page into regions that each read from top to bottom, in reading order. */
export function readingOrder(runs: Run[], depth = 1): Run[][] {
  const gutter = depth < MOST_COLUMNS ? findGutter(runs) : undefined;
  if (gutter === undefined) return [runs];
  const isLeft = (run: Run): boolean => run.left < gutter;
  const spans = (row: Run[]): boolean => row.some((run) => isLeft(run) && run.right > gutter + OVERHANG);
  const bands = groupWhile(rowsOf(runs), (row, last) => spans(row) === spans(last)).flatMap((rows) =>
    rows.some(spans) ? [{ runs: rows.flat(), isSplit: false }] : bandsOf(rows, isLeft),
  );
  return groupWhile(bands, (band, last) => band.isSplit === last.isSplit).flatMap((group) => {
    const all = group.flatMap((band) => band.runs);
    if (!group[0]?.isSplit) return [all];
    return [all.filter(isLeft), all.filter((run) => !isLeft(run))].flatMap((side) => readingOrder(side, depth + 1));
  });
}
