import { tally } from '../../counting.js';
import { oneLine } from '../../markdown/inline.js';
import { joinRuns, type Run, rowsOf } from './geometry.js';
import type { PageText } from './page.js';
import type { BodyType } from './typography.js';

interface MarginRow {
  runs: Run[];
  text: string;
  /** What it would share with the same header on other pages. */
  patterns: string[];
  isOwnNumber: boolean;
}

/** The share of a page's height, at its top and at its bottom, where running headers and footers stand. */
const MARGIN = 0.2;
const MOST_ROWS = 2;
/** In font sizes: how far a header stands off from the text. */
const LEAST_DISTANCE = 1.9;
/** A header of left-hand pages alone is on half of them. One that names its chapter is on fewer. */
const ENOUGH_PAGES = 3;
const PAGE_NUMBER = /^[-–—\s]*(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:\/|of) ?\d+| ?(?:쪽|페이지))?[-–—\s]*$/i;

/** The outermost rows, if they lie in the margin and stand apart from the rest. */
function outerRows(rows: Run[][], inMargin: (y: number) => boolean, body: BodyType): Run[][] {
  for (let count = MOST_ROWS; count > 0; count--) {
    const last = rows[count - 1]?.[0];
    const next = rows[count]?.[0];
    if (last && next && inMargin(last.y) && Math.abs(next.y - last.y) > LEAST_DISTANCE * body.size) {
      return rows.slice(0, count).filter((row) => row.every((run) => !run.cells && run.size < body.size * 1.15));
    }
  }
  return [];
}

function marginRowsOf(page: PageText, at: number, body: BodyType): MarginRow[] {
  const rows = rowsOf(page.runs);
  const top = outerRows(rows, (y) => y < page.height * MARGIN, body);
  const bottom = outerRows(rows.toReversed(), (y) => y > page.height * (1 - MARGIN), body);
  return [...new Set([...top, ...bottom])].map((runs) => {
    const text = oneLine(joinRuns(runs).text);
    const side = top.includes(runs) ? 'top' : 'bottom';
    // Only a number that counts along with the pages may differ, so a line of changing figures is never furniture.
    const counting = [...text.matchAll(/\d+/g)].map(
      ({ 0: digits, index }) => `${text.slice(0, index)}#${Number(digits) - at}#${text.slice(index + digits.length)}`,
    );
    // A header that names its section changes often, but its page number stands apart at one end.
    const folios = [runs[0], runs.at(-1)].flatMap((run) =>
      /^\d+\s*$/.test(run?.text ?? '') ? `folio ${Number(run?.text) - at}` : [],
    );
    const isOwnNumber = PAGE_NUMBER.test(text) && Number(/\d+/.exec(text)?.[0] ?? at + 1) === at + 1;
    const patterns = new Set([text, ...counting, ...folios].map((pattern) => `${side} ${pattern}`));
    return { runs, text, patterns: [...patterns], isOwnNumber };
  });
}

/** Takes page numbers and running headers and footers off the pages, and returns the wording of those that had words. */
export function removeFurniture(pages: PageText[], body: BodyType): string[] {
  const rows = pages.flatMap((page, at) => marginRowsOf(page, at, body));
  const counts = tally(rows.flatMap((row) => row.patterns));
  const enough = Math.max(2, Math.min(ENOUGH_PAGES, Math.floor(pages.length / 2)));
  const furniture = rows.filter(
    (row) => row.isOwnNumber || row.patterns.some((pattern) => (counts.get(pattern) ?? 0) >= enough),
  );
  const removed = new Set(furniture.flatMap((row) => row.runs));
  for (const page of pages) page.runs = page.runs.filter((run) => !removed.has(run));
  const wordings = furniture
    .filter(({ text }) => !PAGE_NUMBER.test(text))
    .map(({ text }) => text.replace(/^\d+ | \d+$/, ''));
  return [...new Set(wordings)];
}
