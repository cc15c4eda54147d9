import { canSetProperties } from '../../markdown/frontmatter.js';
import { isEdited } from '../../markdown/regions.js';
import type { Knowledge } from '../../memory/knowledge.js';
import { type FileInfo, KEYS } from '../../memory/library.js';
import { slugify } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import type { Draft } from '../draft.js';
import { withRegion } from '../region-edit.js';
import { movePage } from '../relink.js';
import { Cartographer, type Entry } from './cartographer.js';
import {
  describeBySample,
  INTRODUCTION,
  isGenerated,
  isMappable,
  isTopicMap,
  mapSlug,
  SAMPLE_SEPARATOR,
  submapsOf,
  UNSORTED_MAP,
} from './map-page.js';
import { nameOf } from './naming.js';
import { mapsListing } from './rows.js';
import { tellingWords, traitsOf } from './traits.js';

const NAMELESS = { en: 'Map', ko: '지도' };

/** All the words by which a page can have named a map. */
function wordsOfPage(knowledge: Knowledge, page: FileInfo | undefined): string[] {
  if (!page || !isMappable(knowledge, page)) return [];
  const cited = (knowledge.note(page.path)?.links ?? []).map((link) => link.label);
  const labels = [...traitsOf(knowledge, page).values()].flatMap(({ kind, label }) => (kind !== 'page' && label) || []);
  return [page.title, page.description ?? '', ...(page.aliases ?? []), ...labels, ...cited];
}

function parts(texts: string[]): string[] {
  return texts.flatMap((text) => [...tellingWords(text).keys(), ...slugify(text).split('-')]);
}

/** The words that a page had before this change and has no longer, and those of its name if it is gone. */
function lostWords(draft: Draft, was: FileInfo): string[] {
  const kept = new Set(parts(wordsOfPage(draft.knowledge, draft.info(was.path))));
  const had = parts([was.title, was.description ?? '', ...(was.tags ?? []), ...wordsOfPage(draft.before, was)]);
  return had.filter((word) => !kept.has(word) && word !== 'and');
}

/** The pages that showed confidential material before this change and that some map listed. */
function withdrawnPages(draft: Draft): FileInfo[] {
  const marked = draft.lookup(KEYS.flag('confidential')).map((file) => file.path);
  if (marked.length === 0) return [];
  return [...new Set([...draft.changedPaths, ...marked])]
    .flatMap((path) => draft.before.library.info(path) ?? [])
    .filter(
      (page) => page.area === 'page' && page.type !== 'moc' && page.type !== 'source' && draft.reader.isWithheld(page),
    );
}

/** Tells whether a text holds the title of a page that is gone, or a lost word that none of a map's pages still has. */
function revealing(draft: Draft, withdrawn: FileInfo[], members: Entry[]): (text: string) => boolean {
  const { knowledge } = draft;
  const shared = new Set(parts(members.flatMap(({ page }) => wordsOfPage(knowledge, page))));
  const lost = new Set(withdrawn.flatMap((page) => lostWords(draft, page)).filter((word) => !shared.has(word)));
  const gone = withdrawn.filter(({ path }) => wordsOfPage(knowledge, draft.info(path)).length === 0);
  return (text) =>
    parts([text]).some((word) => lost.has(word)) ||
    gone.some(({ title }) => `-${slugify(text)}-`.includes(`-${slugify(title)}-`));
}

function rename(maps: Cartographer, map: Note, members: Entry[], isRevealing: (text: string) => boolean): void {
  const { draft } = maps;
  const title = isRevealing(map.title)
    ? nameOf(members.map(maps.traitsOf), new Map(), draft.language) || NAMELESS[draft.language]
    : map.title;
  if (title !== map.title) draft.setProperties(map.path, { title });
  if (isRevealing(map.slug.replace(/-moc(?:-\d+)?$/, '')) && !map.slug.startsWith(mapSlug(title)))
    movePage(draft, map.path, draft.freePath('maps', mapSlug(title)));
}

/** Takes out of our maps' names, descriptions and introductions what they said of pages that were withdrawn. */
export function withdrawFromMaps(draft: Draft): void {
  const { before } = draft;
  const pages = withdrawnPages(draft);
  const above = new Set(pages.flatMap((page) => mapsListing(before, page)).map((map) => map.path));
  if (above.size === 0) return;
  const maps = new Cartographer(draft);
  for (const path of above) {
    const lists = ({ path: other }: FileInfo): boolean =>
      submapsOf(before, before.note(other)).some(({ page }) => page.path === path);
    for (const map of mapsListing(before, { path })) if (isTopicMap(before, map) && lists(map)) above.add(map.path);
  }
  for (const path of above) {
    const map = draft.note(path);
    if (!map || !isGenerated(map) || !canSetProperties(map.frontmatter)) continue;
    const introduction = map.region(INTRODUCTION);
    if (introduction && !isEdited(introduction))
      draft.write(path, withRegion(map, { name: INTRODUCTION, content: undefined }));
    const members = maps.sample(path);
    const isRevealing = revealing(draft, pages, members);
    const said = map.value('description')?.split(SAMPLE_SEPARATOR) ?? [];
    const kept = said.filter((part) => !isRevealing(part));
    draft.setProperties(path, { description: kept.join(SAMPLE_SEPARATOR) || undefined });
    if (kept.length === 0) describeBySample(draft, path);
    if (map.slug !== UNSORTED_MAP) rename(maps, draft.note(path) as Note, members, isRevealing);
  }
}
