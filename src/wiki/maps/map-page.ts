import { canSetProperties, setProperties } from '../../markdown/frontmatter.js';
import { oneLine, wikilink } from '../../markdown/inline.js';
import { BUILTIN } from '../../memory/extraction.js';
import type { Knowledge } from '../../memory/knowledge.js';
import type { FileInfo } from '../../memory/library.js';
import { isConflictCopy, isTopicType, slugify } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { WORDS } from '../../memory/words.js';
import { rowOf } from '../catalogue.js';
import type { Draft } from '../draft.js';
import { addRows, HOME_MAP, type Listed, listedIn, removeRows, sectionOf, UNSORTED_MAP } from './rows.js';

export { HOME_MAP, UNSORTED_MAP };

/** The property that names the judge who made a map. A map without it is a person's or the harness's. */
export const MAPPED_BY = 'mapped_by';
export const INTRODUCTION = 'introduction';
export const SAMPLE_SEPARATOR = ' · ';

const SAMPLE_TITLES = 5;
const SAMPLE_LENGTH = 130;

/** Whether a page belongs in a map. One that lost its sources keeps its row, for an undo, and shapes no map. */
export function isMappable(knowledge: Knowledge, page: FileInfo): boolean {
  const isTopic = page.area === 'page' && isTopicType(page.type);
  return isTopic && !page.unsupported && !page.problem && !isConflictCopy(page.path) && !knowledge.isConfidential(page);
}

/** Whether a page is a shared map of some subject, which home and the unsorted list are not. */
export function isTopicMap(knowledge: Knowledge, page: FileInfo): boolean {
  if (page.area !== 'page' || page.type !== 'moc' || page.slug === HOME_MAP || page.slug === UNSORTED_MAP) return false;
  return !page.problem && !isConflictCopy(page.path) && !knowledge.isConfidential(page);
}

export function isGenerated(map: Note | undefined): boolean {
  return map !== undefined && (map.value(MAPPED_BY) !== undefined || map.slug === UNSORTED_MAP);
}

/** New pages go only into a map that is ours or has the harness's form. Any other is the person's own arrangement. */
export function takesPages(knowledge: Knowledge, page: FileInfo): boolean {
  const map = isTopicMap(knowledge, page) ? knowledge.note(page.path) : undefined;
  return map !== undefined && (isGenerated(map) || sectionOf(map, 'notes').length > 0);
}

export function mapNamed(knowledge: Knowledge, slug: string): Note | undefined {
  const found = knowledge.resolve(slug);
  return found?.area === 'page' ? knowledge.note(found.path) : undefined;
}

export function mapSlug(title: string): string {
  return `${slugify(title)}-moc`;
}

export function rowFor(draft: Draft, path: string): string {
  return rowOf(draft.knowledge, draft.info(path) as FileInfo);
}

export function submapsOf(knowledge: Knowledge, map: Note | undefined): Listed[] {
  return listedIn(knowledge, map, 'topicMaps').filter(({ page }) => isTopicMap(knowledge, page));
}

/** Names `parent` as the map above another, in place of `former`. */
export function setParent(draft: Draft, path: string, parent: string, former?: string): void {
  const { knowledge } = draft;
  const above = draft.info(parent) as FileInfo;
  const row = `- ${wikilink(knowledge.linkTo(above), above.title)}`;
  const outdated = (): Listed[] =>
    listedIn(draft.knowledge, draft.note(path), 'parent').filter(
      ({ page, text }) => page.path === former && text.endsWith(']]'),
    );
  addRows(draft, path, 'parent', [row]);
  removeRows(draft, path, outdated());
}

/** Makes an empty map under a parent, which does not list it yet. */
export function createMap(draft: Draft, title: string, parent: string, judge: string, slug = mapSlug(title)): string {
  const path = draft.freePath('maps', slug);
  draft.write(
    path,
    setProperties('', { type: 'moc', title: oneLine(title), created: draft.today, [MAPPED_BY]: judge }),
  );
  setParent(draft, path, parent);
  return path;
}

export function homeMap(draft: Draft): string {
  const existing = draft.knowledge.resolve(HOME_MAP);
  if (existing?.area === 'page') return existing.path;
  const path = draft.freePath('maps', HOME_MAP);
  draft.write(path, setProperties('', { type: 'moc', title: WORDS.home[draft.language], created: draft.today }));
  return path;
}

/** The path of the list of pages that wait for a map, which is made if there is none. */
export function unsortedMap(draft: Draft): string {
  const existing = draft.knowledge.resolve(UNSORTED_MAP);
  if (existing?.area === 'page') return existing.path;
  const home = homeMap(draft);
  const path = createMap(draft, WORDS.unsorted[draft.language], home, BUILTIN, UNSORTED_MAP);
  addRows(draft, home, 'topicMaps', [rowFor(draft, path)]);
  return path;
}

/** Describes a map of ours by its first rows, unless a judge or a person has described it. */
export function describeBySample(draft: Draft, path: string, formerLabels: string[] = []): void {
  const { knowledge } = draft;
  const map = draft.note(path);
  if (!map || !isGenerated(map) || map.slug === UNSORTED_MAP || !canSetProperties(map.frontmatter)) return;
  const rows = [...submapsOf(knowledge, map), ...listedIn(knowledge, map, 'notes')];
  const known = new Set([...rows.map((row) => row.label), ...formerLabels]);
  const stated = map.value('description')?.split(SAMPLE_SEPARATOR) ?? [];
  if (!stated.every((part) => known.has(part))) return;
  const sample: string[] = [];
  for (const { label } of rows.filter(({ page }) => !page.unsupported)) {
    const fits = [...sample, label].join(SAMPLE_SEPARATOR).length <= SAMPLE_LENGTH && !label.includes(SAMPLE_SEPARATOR);
    if (fits && sample.length < SAMPLE_TITLES && !map.title.includes(label)) sample.push(label);
  }
  draft.setProperties(path, { description: sample.join(SAMPLE_SEPARATOR) || undefined });
}
