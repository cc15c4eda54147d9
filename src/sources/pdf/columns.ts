import { groupWhile, type Run, rowsOf } from './geometry.js';

/** In font sizes. A narrower run may as well be a table cell. */
const NARROWEST_PROSE = 9;
const LEAST_LINES = 3;
const MOST_COLUMNS = 6;
/** In points: how far a column's text may reach over its left edge. */
const OVERHANG = 3;

function isProse(run: Run): boolean {
  return run.right - run.left >= NARROWEST_PROSE * run.size;
}

/** The edge at which most lines of prose start while as many end before it. */
function findGutter(runs: Run[]): number | undefined {
  const prose = runs.filter(isProse).sort((a, b) => a.left - b.left);
  const scored = groupWhile(prose, (run, _, group) => run.left - (group[0] as Run).left < OVERHANG)
    .filter((starting) => starting.length >= LEAST_LINES)
    .map((starting) => {
      const x = (starting[0] as Run).left - OVERHANG;
      const crossing = runs.filter(
        (run) => run.left < x && run.right > x && starting.some((line) => Math.abs(line.y - run.y) < 2 * line.size),
      );
      return { x, lines: Math.min(starting.length, prose.filter((run) => run.right <= x).length) - crossing.length };
    });
  return scored.filter(({ lines }) => lines > 0).sort((a, b) => b.lines - a.lines)[0]?.x;
}

/** Columns are nearly always drawn one after the other, and tables row by row. Otherwise running text tells. */
function areColumns(runs: Run[], isLeft: (run: Run) => boolean): boolean {
  const drawn = groupWhile(
    runs.toSorted((a, b) => a.order - b.order),
    (run, last) => isLeft(run) === isLeft(last),
  );
  if (drawn.length === 1) return false;
  if (drawn.length <= Math.max(3, rowsOf(runs).length / 3)) return true;
  return [runs.filter(isLeft), runs.filter((run) => !isLeft(run))].every(
    (side) => side.filter(isProse).length * 2 > side.length && side.some((run) => /^[^\p{Lu}\d]/u.test(run.text)),
  );
}

/** Cuts a page into regions that each read from top to bottom, in reading order. */
export function readingOrder(runs: Run[], depth = 1): Run[][] {
  const gutter = depth < MOST_COLUMNS ? findGutter(runs) : undefined;
  if (gutter === undefined) return [runs];
  const isLeft = (run: Run): boolean => run.left < gutter;
  const spans = (row: Run[]): boolean => row.some((run) => isLeft(run) && run.right > gutter + OVERHANG);
  const bands = groupWhile(rowsOf(runs), (row, last) => spans(row) === spans(last)).map((rows) => {
    const band = rows.flat();
    return { band, isSplit: !spans(band) && areColumns(band, isLeft) };
  });
  return groupWhile(bands, (band, last) => !band.isSplit && !last.isSplit).flatMap((group) => {
    const all = group.flatMap(({ band }) => band);
    if (!group[0]?.isSplit) return [all];
    return [all.filter(isLeft), all.filter((run) => !isLeft(run))].flatMap((side) => readingOrder(side, depth + 1));
  });
}
