import { editCheck, withoutFormatting, withoutLinkTargets } from '../markdown/fingerprint.js';
import { isEdited, type Region, renderRegion } from '../markdown/regions.js';
import { appendBlock, applySplices, nextLine } from '../markdown/splice.js';
import type { Note } from '../memory/note.js';
import { conflictsIn } from './conflicts.js';

/** A row, a heading or a line that cites a claim or ends in a link. */
const OUR_SHAPE = /^(?:- \[\[|## )|#\^|\]\]\)?$/;

/** A line without what moves as evidence grows: the citations and figures in its closing bracket. */
function essence(line: string): string {
  const bare = line.replace(
    / \((?:\[\[[^[\]]*\]\][;,]? ?)+(?:· [\d.]+|[^()[\] ]* ?[\d-]*)\)\s*$| \(sources: \d+, confidence: [\d.]+\)\s*$/,
    '',
  );
  return withoutLinkTargets(bare.replace(/(?<=^|\s)(?:claim|was):: /, ''));
}

/** The lines of an edited region that we did not write. One that cites a claim becomes a plain quotation. */
export function linesOfThePerson(region: Region, ours: string[]): string[] {
  if (!isEdited(region)) return [];
  const known = new Set(ours.flatMap((content) => content.split('\n')).map(essence));
  // An outdated line is known to no computation. Where the check holds with it, it is ours all the same.
  const likely = region.content.split('\n').filter((line) => known.has(essence(line)) || OUR_SHAPE.test(line));
  if (editCheck(likely.join('\n')) === region.check) for (const line of likely) known.add(essence(line));
  const kept = region.content.split('\n').map((line) => {
    if (
      line.trim() === '' ||
      known.has(essence(line) || '\n') ||
      ours.some((content) => content.split('\n').includes(line))
    )
      return '';
    return line.includes('#^') ? line.replace(/^[\s>]*[-*+] (?:(?:claim|was):: )?/, '> ') : line;
  });
  const text = kept
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '');
  return text ? [text] : [];
}

export interface RegionUpdate {
  name: string;
  /** Nothing removes the region. */
  content: string | undefined;
  /** Words for the opening marker. */
  note?: string;
  /** Where a new region goes. The default is the end of the page. */
  at?: number;
  /** What we would have written before this change, to tell our old lines from a person's. */
  earlier?: () => string;
}

/** The page's text with a region set. Whatever a person wrote inside it moves to just below it. */
export function withRegion(page: Note, { name, content, note, at, earlier }: RegionUpdate): string {
  // What is computed can wait for `lint --fix`, which needs git's markers as they are to tell the two sides apart.
  if (earlier && conflictsIn(page).length > 0) return page.text;
  const region = page.region(name);
  const rendered = content === undefined ? [] : [renderRegion(name, content, note)];
  if (!region) {
    if (!rendered[0]) return page.text;
    if (at === undefined || at >= page.text.length) return appendBlock(page.text, rendered[0]);
    return applySplices(page.text, [{ start: at, end: at, text: `${rendered[0]}\n\n` }]);
  }
  const edited = isEdited(region);
  const isSame = content !== undefined && withoutFormatting(region.content) === withoutFormatting(content);
  if (isSame && !edited && region.note === (note ?? '')) return page.text;
  const blocks = [...rendered, ...(edited ? linesOfThePerson(region, [content ?? '', earlier?.() ?? '']) : [])];
  let { end } = region;
  if (blocks.length === 0) {
    end = nextLine(page.text, end);
    if (page.text.slice(end, nextLine(page.text, end)).trim() === '') end = nextLine(page.text, end);
  }
  return applySplices(page.text, [{ start: region.start, end, text: blocks.join('\n\n') }]);
}
