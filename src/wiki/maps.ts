import { type Block, sectionBlocks } from '../markdown/blocks.js';
import { setProperties } from '../markdown/frontmatter.js';
import { wikilink } from '../markdown/inline.js';
import { linksIn } from '../markdown/links.js';
import { appendBlock, insertBelow, removeLines, type Splice } from '../markdown/splice.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, tierOf } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { isHeading, WORDS, type Word } from '../memory/words.js';
import { rowOf } from './catalogue.js';
import type { Draft } from './draft.js';

export const HOME_MAP = 'home-moc';
export const UNSORTED_MAP = 'unsorted-moc';

/** A list item of a map that starts with a link. */
export interface MapRow {
  block: Block;
  target: string;
  text: string;
}

export function rowsOfMap(map: Note): MapRow[] {
  return map.ownBlocks.flatMap((block) => {
    const link = block.kind === 'item' ? linksIn(map.text.slice(block.textStart, block.end))[0] : undefined;
    return link?.start === 0 ? [{ block, target: link.target, text: map.text.slice(block.textStart, block.end) }] : [];
  });
}

export function mapsListing(knowledge: Knowledge, page: { path: string }): FileInfo[] {
  return knowledge.library.lookup(KEYS.link(page.path)).filter((file) => file.type === 'moc');
}

/** Adds rows at the end of a section, which is made if the map lacks it. The rows that are there keep their order. */
export function addRows(draft: Draft, path: string, section: Word, rows: string[]): void {
  const map = draft.note(path);
  if (!map || rows.length === 0) return;
  const last = sectionBlocks(map.text, map.ownBlocks, (heading) => isHeading(heading, section)).at(-1);
  if (last) draft.splice(map, [insertBelow(last.end, last.kind === 'paragraph' ? ['', ...rows] : rows)]);
  else draft.write(path, appendBlock(map.text, [`## ${WORDS[section][draft.language]}`, ...rows].join('\n')));
}

/** The path of a map, which is made and listed in its parent if there is none yet. */
export function ensureMap(draft: Draft, slug: string, title: string, parent: string | undefined): string {
  const existing = draft.knowledge.resolve(slug);
  if (existing?.area === 'page') return existing.path;
  const path = draft.freePath('maps', slug);
  draft.write(path, setProperties('', { type: 'moc', title, created: draft.today }));
  const above = parent && draft.info(parent);
  if (above) {
    addRows(draft, path, 'parent', [`- ${wikilink(draft.knowledge.linkTo(above), above.title)}`]);
    addRows(draft, above.path, 'topicMaps', [rowOf(draft.knowledge, draft.info(path) as FileInfo)]);
  }
  return path;
}

export function homeMap(draft: Draft): string {
  return ensureMap(draft, HOME_MAP, WORDS.home[draft.language], undefined);
}

/** Gives new pages a place in a map. */
function placeInMaps(draft: Draft, pages: FileInfo[]): void {
  if (pages.length === 0) return;
  const unsorted = ensureMap(draft, UNSORTED_MAP, WORDS.unsorted[draft.language], homeMap(draft));
  addRows(
    draft,
    unsorted,
    'notes',
    pages.map((page) => rowOf(draft.knowledge, page)),
  );
}

/** A row that still reads as we wrote it follows its page. One that a person changed is theirs. */
function rowUpdates(draft: Draft, map: Note, changed: ReadonlySet<string>): Splice[] {
  const { knowledge, before } = draft;
  return rowsOfMap(map).flatMap(({ block, target, text }): Splice[] => {
    const now = knowledge.resolve(target, map.path);
    const was = before.resolve(target, map.path);
    if (!was || !changed.has(was.path)) return [];
    const isOurs = [rowOf(before, was), `- ${wikilink(target)}`].includes(`- ${text}`);
    if (!now || knowledge.isConfidential(now)) return isOurs ? [removeLines(map.text, block)] : [];
    const isDescribed = `- ${text}` === rowOf(before, was);
    return isDescribed ? [{ start: block.textStart, end: block.end, text: rowOf(knowledge, now).slice(2) }] : [];
  });
}

/** Keeps the maps in step with a draft: rows follow their pages, and every new topic gets a place. */
export function refreshMaps(draft: Draft): void {
  const changed = new Set(draft.changedPaths.filter((path) => draft.vault.areaOf(path) === 'page'));
  const isOutdated = (path: string): boolean => {
    const [was, now] = [draft.before.library.info(path), draft.info(path)];
    return (
      was !== undefined &&
      (!now || now.confidential === true || rowOf(draft.before, was) !== rowOf(draft.knowledge, now))
    );
  };
  const maps = [...changed].filter(isOutdated).flatMap((path) => mapsListing(draft.knowledge, { path }));
  for (const path of new Set(maps.map((map) => map.path))) {
    const map = draft.note(path);
    if (map) draft.splice(map, rowUpdates(draft, map, changed));
  }
  const { knowledge } = draft;
  const homeless = [...changed]
    .flatMap((path) => (draft.before.library.info(path) ? [] : (draft.info(path) ?? [])))
    .filter(
      (page) =>
        /^L[34]$/.test(tierOf(page.type)) &&
        !knowledge.isConfidential(page) &&
        mapsListing(knowledge, page).length === 0,
    );
  placeInMaps(
    draft,
    homeless.sort((a, b) => compareText(a.slug, b.slug)),
  );
}
