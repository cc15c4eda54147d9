import { canSetProperties, setProperties } from '../markdown/frontmatter.js';
import { oneLine } from '../markdown/inline.js';
import type { ExtractedTopic } from '../memory/extraction.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { nameKey, slugify, type Tier } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { topicRefsOf, topicsOf } from '../memory/record.js';
import { versionsOf } from '../memory/runbook.js';
import type { Draft } from './draft.js';
import { removePage } from './relink.js';
import { isUntouched } from './views.js';

const MAX_ALIASES = 12;

/** The page that a judge's topic means. An alias finds a page only by its title, since two things may share an alias. */
function existingTopic(
  draft: Draft,
  { name, aliases }: Pick<ExtractedTopic, 'name' | 'aliases'>,
): FileInfo | undefined {
  const { knowledge } = draft;
  const byAlias = (alias: string): FileInfo | undefined => {
    const page = knowledge.topicNamed(alias);
    return page && nameKey(page.title) === nameKey(alias) ? page : undefined;
  };
  return knowledge.topicNamed(name) ?? aliases.map(byAlias).find(Boolean);
}

/** Makes an L3 or L4 page that holds only its properties. Its view follows when the change is finished. */
export function createPage(
  draft: Draft,
  tier: Tier,
  page: { type: string; title: string; slugName?: string; aliases?: string[]; decayClass: string; claim?: string },
): string {
  const { type, title, slugName, aliases = [], decayClass, claim } = page;
  const path = draft.freePath(tier, `${type}-${slugify(slugName ?? title)}`);
  const properties = { type, title: oneLine(title), aliases: aliases.length > 0 ? aliases : undefined, claim };
  draft.write(path, setProperties('', { ...properties, created: draft.today, decay_class: decayClass }));
  return path;
}

/** The names that no page answers to yet. */
function freeNames(draft: Draft, names: string[]): string[] {
  const free = names.map(oneLine).filter((name) => nameKey(name) !== '' && !draft.knowledge.topicNamed(name));
  return [...new Map(free.toReversed().map((name) => [nameKey(name), name])).values()].reverse();
}

export function addAliases(draft: Draft, page: Note, names: string[]): void {
  const added = freeNames(draft, names).slice(0, Math.max(0, MAX_ALIASES - page.aliases.length));
  if (added.length > 0 && canSetProperties(page.frontmatter))
    draft.setProperties(page.path, { aliases: [...page.list('aliases'), ...added] });
}

/** A topic earns a page with a definition and a claim, which may come from different sources. */
function hasEarnedPage(draft: Draft, topic: ExtractedTopic, hasClaim: boolean): boolean {
  const { knowledge } = draft;
  const shown = (key: string): Note[] => knowledge.pages(key).filter((note) => knowledge.isShown(note));
  if (!topic.definition && shown(KEYS.defined(topic.name)).length === 0) return false;
  const isAbout = (note: Note): boolean =>
    note.claims.some((claim) => claim.about.some((ref) => nameKey(ref.name) === nameKey(topic.name)));
  return hasClaim || shown(KEYS.about(topic.name)).some(isAbout);
}

/** Finds or makes the page of a topic. `byModel` gives a new page its English name as slug, as the harness does. */
export function settleTopic(
  draft: Draft,
  topic: ExtractedTopic,
  hasClaim: boolean,
  byModel: boolean,
): FileInfo | undefined {
  const existing = draft.note(existingTopic(draft, topic)?.path ?? '');
  if (existing) {
    if (topic.definition || byModel) addAliases(draft, existing, [topic.name, ...topic.aliases]);
    return draft.info(existing.path);
  }
  if (!hasEarnedPage(draft, topic, hasClaim)) return undefined;
  const names = freeNames(draft, [topic.name, ...topic.aliases]).slice(0, MAX_ALIASES);
  const slugName = byModel ? names.find((name) => /^[ -~]+$/.test(name)) : undefined;
  const decayClass =
    topic.decay_class && Object.hasOwn(draft.vault.rules.decay, topic.decay_class) ? topic.decay_class : topic.type;
  return draft.info(
    createPage(draft, 'L3', { type: topic.type, title: topic.name, slugName, aliases: names.slice(1), decayClass }),
  );
}

/** The topic pages that a record names or that cite it. */
export function topicsNamedBy(draft: Draft, record: Note): string[] {
  const named = topicRefsOf(record).flatMap((ref) => draft.knowledge.topicOf(ref, record) ?? []);
  return [...new Set([...named, ...draft.lookup(KEYS.link(record.path))].map((page) => page.path))];
}

/** Removes those of some topic pages that no claim supports and nobody edited. */
export function removeUnsupported(draft: Draft, paths: string[]): void {
  for (const path of paths) {
    const { knowledge } = draft;
    const page = knowledge.note(path);
    if (page?.area !== 'page' || !page.region('claims') || !isUntouched(page) || page.list('prior_sources').length > 0)
      continue;
    const isSupported = knowledge.claimsAbout(page).some((claim) => knowledge.standing(claim).state !== 'retracted');
    if (!isSupported && versionsOf(knowledge, page).length === 0) removePage(draft, path);
  }
}

/** Takes from topic pages the aliases that only this record gave them. */
export function withdrawAliases(draft: Draft, record: Note): void {
  for (const topic of topicsOf(record)) {
    const { knowledge } = draft;
    const page = knowledge.note(knowledge.topicOf(topic, record)?.path);
    if (!page || !canSetProperties(page.frontmatter)) continue;
    const keysOf = (topics: { name: string; aliases: string[] }[]): string[] =>
      topics.flatMap(({ name, aliases }) => [name, ...aliases].map(nameKey));
    const others = keysOf(knowledge.recordsNaming(page).flatMap(topicsOf));
    const kept = page
      .list('aliases')
      .filter((alias) => !keysOf([topic]).includes(nameKey(alias)) || others.includes(nameKey(alias)));
    draft.setProperties(page.path, { aliases: kept.length > 0 ? kept : undefined });
  }
}
