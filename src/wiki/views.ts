import { canSetProperties, type PropertyValue, setProperties } from '../markdown/frontmatter.js';
import { isEdited } from '../markdown/regions.js';
import { latest, readDate } from '../memory/dates.js';
import type { Knowledge } from '../memory/knowledge.js';
import { KEYS } from '../memory/library.js';
import { isConflictCopy } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { topicRefsOf } from '../memory/record.js';
import type { Confidence } from '../memory/rules.js';
import { type TopicView, topicView } from '../memory/topic-view.js';
import { WORDS } from '../memory/words.js';
import { conflictsIn } from './conflicts.js';
import type { Draft } from './draft.js';
import { withNotice } from './notice.js';
import { withRegion } from './region-edit.js';

/** The properties that a rebuild sets on a page with a computed region. */
export const COMPUTED_PROPERTIES = [
  'confidence',
  'sources',
  'prior_sources',
  'last_confirmed',
  'status',
  'disputed',
  'unsupported',
  'updated',
];

/** How `sources` names a page, as the harness does. */
export function sourceEntry(page: Note): string {
  return page.slug.replace(/^source-/, '');
}

/** The pages whose views can differ between two states of the vault, given the files that differ. */
function affectedPages(draft: Draft): Set<string> {
  const affected = new Set(draft.touched);
  const names = (note: Note | undefined): string =>
    note ? [note.title, ...note.aliases, note.isMarkedConfidential].join('\n') : '';
  for (const knowledge of [draft.before, draft.knowledge]) {
    const records = new Set<Note>();
    for (const path of draft.changedPaths) {
      const note = draft.vault.areaOf(path) === 'page' ? knowledge.note(path) : undefined;
      if (!note || note.tier === 'maps') continue;
      affected.add(path);
      if (note.entries.length > 0 || note.isStale) records.add(note);
      for (const claim of note.claims) for (const mate of knowledge.cluster(claim).claims) records.add(mate.note);
      if (names(draft.before.note(path)) === names(draft.note(path))) continue;
      for (const record of knowledge.recordsNaming(note)) records.add(record);
    }
    for (const record of records) {
      const named = topicRefsOf(record).flatMap((ref) => knowledge.topicOf(ref, record) ?? []);
      for (const page of [record, ...named, ...knowledge.library.lookup(KEYS.link(record.path))])
        affected.add(page.path);
    }
  }
  return affected;
}

/** A page's `sources` and confidence: what its view rests on, and what it listed before it had a view. */
export function supportOfPage(
  knowledge: Knowledge,
  page: Note,
  view: TopicView,
  before = knowledge,
): { entries: string[]; pages: Note[]; confidence: Confidence } {
  const isComputed = (entry: string): boolean =>
    page.region('claims') !== undefined &&
    [knowledge, before].some((state) => state.sourceNamed(entry, page)?.isRecord);
  const inherited = [
    ...new Set([...page.list('prior_sources'), ...page.list('sources').filter((entry) => !isComputed(entry))]),
  ]
    .map((entry) => ({ entry, note: knowledge.sourceNamed(entry, page) }))
    .filter(({ note }) => !note || knowledge.isShown(note));
  const known = inherited.flatMap(({ note }) => note ?? []);
  const computed = knowledge.independent([...known, ...view.support]).filter((note) => !known.includes(note));
  const pages = [...known, ...computed];
  const confidence = knowledge.confidence(pages, inherited.length - known.length);
  return { entries: [...inherited.map(({ entry }) => entry), ...computed.map(sourceEntry)], pages, confidence };
}

/** Whether nothing is left of a page: no claim, no source from before its view and no text of a person's. */
function isUnsupported(draft: Draft, page: Note, view: TopicView): boolean {
  return (
    view.support.length === 0 &&
    view.content === '' &&
    page.ownBlocks.every((block) => block.kind === 'heading') &&
    !page.regions.some(isEdited) &&
    !draft.knowledge.isConfidential(page) &&
    supportOfPage(draft.knowledge, page, view, draft.before).entries.length === 0
  );
}

/** `unsupported` tells the `stale` that we set, and take back when a source returns, from one that a person set. */
function statusOf(page: Note, view: TopicView, isEmpty: boolean): Record<string, PropertyValue> {
  const stated = page.value('status') ?? 'active';
  if (page.list('superseded_by').length > 0) return { status: stated, unsupported: undefined };
  if (page.value('claim') !== undefined) return { status: view.holds ? 'active' : 'stale' };
  const own = page.value('unsupported') && stated === 'stale' ? 'active' : stated;
  return isEmpty && own === 'active' ? { status: 'stale', unsupported: true } : { status: own, unsupported: undefined };
}

function computedProperties(
  draft: Draft,
  page: Note,
  view: TopicView,
  isEmpty: boolean,
): Record<string, PropertyValue> {
  const { entries, pages, confidence } = supportOfPage(draft.knowledge, page, view, draft.before);
  const isFirst = !page.region('claims') && page.list('sources').length > 0;
  const supported = pages.filter((source) => source.isRecord).map((source) => readDate(source.value('ingested')));
  return {
    confidence: confidence.score,
    sources: entries,
    ...(isFirst ? { prior_sources: page.list('sources') } : {}),
    last_confirmed: latest([readDate(page.value('last_confirmed')), ...supported]) ?? page.lastConfirmed,
    disputed: view.disputed || undefined,
    ...statusOf(page, view, isEmpty),
  };
}

/** While a source page is absent, other than by this very change, what rests on it is left as it is. */
function waitsForSource(draft: Draft, page: Note): boolean {
  const { knowledge, before } = draft;
  // A source's notice rests on the later sources that its topics cite.
  const topics = page.tier === 'L2' && page.region('notice') ? topicRefsOf(page) : [];
  return [page, ...topics.flatMap((ref) => knowledge.topicOf(ref, page) ?? [])].some((view) =>
    knowledge.missingSources(view).some((target) => before.missingSources(view).includes(target)),
  );
}

function refreshed(draft: Draft, page: Note, dropMissing: boolean): string {
  const { knowledge, language } = draft;
  if (isConflictCopy(page.path) || page.frontmatter.state === 'unclosed' || conflictsIn(page).length > 0)
    return page.text;
  if (!dropMissing && waitsForSource(draft, page)) return page.text;
  const view = page.tier === 'L3' || page.tier === 'L4' ? topicView(knowledge, page, language) : undefined;
  if (!view || (!page.region('claims') && view.content === '')) return withNotice(draft, page, page.text);

  const isEmpty = isUnsupported(draft, page, view);
  const content = isEmpty ? WORDS.unsupported[language] : view.content;
  const earlier = (): string => {
    const old = draft.before.note(page.path);
    return `${old ? topicView(draft.before, old, language).content : ''}\n${WORDS.unsupported[language]}`;
  };
  const text = withNotice(draft, page, withRegion(page, { name: 'claims', content, earlier }));
  if (!canSetProperties(page.frontmatter)) return text;
  return setProperties(text, {
    ...computedProperties(draft, page, view, isEmpty),
    ...(text === page.text ? {} : { updated: draft.today }),
  });
}

/** Computes the views of some pages again. `dropMissing` also rewrites those that rest on an absent source page. */
export function refreshPages(draft: Draft, paths: Iterable<string>, dropMissing = false): void {
  // A page's view may move a person's claim out of its region, so all are computed before any is written.
  const texts = [...paths].flatMap((path) => {
    const page = draft.vault.areaOf(path) === 'page' ? draft.knowledge.note(path) : undefined;
    return page ? [[path, refreshed(draft, page, dropMissing)] as const] : [];
  });
  for (const [path, text] of texts) draft.write(path, text);
}

export function refreshViews(draft: Draft): void {
  refreshPages(draft, affectedPages(draft));
}

/** Whether a page holds nothing but what code wrote, so that removing it loses nothing of a person's. */
export function isUntouched(page: Note): boolean {
  const ours = new Set([
    ...COMPUTED_PROPERTIES,
    'type',
    'title',
    'aliases',
    'created',
    'decay_class',
    'claim',
    'mapped',
  ]);
  const properties = [...page.frontmatter.properties];
  const head = page.text.slice(0, page.frontmatter.bodyStart);
  return (
    page.regions.length > 0 &&
    page.ownBlocks.length === 0 &&
    !page.regions.some(isEdited) &&
    !/(?:^|\s)#/.test(head.replace(/"(?:[^"\\]|\\.)*"/g, '')) &&
    properties.every(([key]) => ours.has(key))
  );
}
