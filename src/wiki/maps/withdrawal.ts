import { canSetProperties } from '../../markdown/frontmatter.js';
import { isEdited } from '../../markdown/regions.js';
import type { Knowledge } from '../../memory/knowledge.js';
import { type FileInfo, KEYS } from '../../memory/library.js';
import { slugify } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import type { Draft } from '../draft.js';
import { withRegion } from '../region-edit.js';
import { movePage } from '../relink.js';
import { Cartographer } from './cartographer.js';
import {
  describeBySample,
  INTRODUCTION,
  isGenerated,
  isMappable,
  isTopicMap,
  mapSlug,
  SAMPLE_SEPARATOR,
  submapsOf,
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

function rename(draft: Draft, map: Note, lost: ReadonlySet<string>): void {
  const maps = new Cartographer(draft);
  const isRevealing = (text: string): boolean => parts([text]).some((word) => lost.has(word));
  if (!isRevealing(map.title) && !isRevealing(map.slug.replace(/-moc(?:-\d+)?$/, ''))) return;
  const isRetitled = !map.slug.startsWith(mapSlug(map.title));
  const members = maps.sample(map.path).map(maps.traitsOf);
  const title = isRetitled ? map.title : nameOf(members, new Map(), draft.language) || NAMELESS[draft.language];
  draft.setProperties(map.path, { title });
  if (!map.slug.startsWith(mapSlug(title))) movePage(draft, map.path, draft.freePath('maps', mapSlug(title)));
}

/** Takes out of our maps' names, descriptions and introductions what they said of pages that were withdrawn. */
export function withdrawFromMaps(draft: Draft): void {
  const { before } = draft;
  const pages = withdrawnPages(draft);
  const above = new Set(pages.flatMap((page) => mapsListing(before, page)).map((map) => map.path));
  if (above.size === 0) return;
  const lost = new Set(pages.flatMap((page) => lostWords(draft, page)));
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
    const said = map.value('description')?.split(SAMPLE_SEPARATOR) ?? [];
    const kept = said.filter((part) => !parts([part]).some((word) => lost.has(word)));
    draft.setProperties(path, { description: kept.join(SAMPLE_SEPARATOR) || undefined });
    if (kept.length === 0) describeBySample(draft, path);
    if (isTopicMap(draft.knowledge, draft.info(path) as FileInfo)) rename(draft, draft.note(path) as Note, lost);
  }
}
