import { canSetProperties, type PropertyValue } from '../markdown/frontmatter.js';
import { escapeParagraph, escapeText, oneLine, wikilink } from '../markdown/inline.js';
import { isEdited } from '../markdown/regions.js';
import { findDay, readDate } from '../memory/dates.js';
import { BUILTIN, type Extraction } from '../memory/extraction.js';
import type { FileInfo } from '../memory/library.js';
import { nameKey, slugify, sourceSlug, withoutMd } from '../memory/names.js';
import { linkTarget, type Note } from '../memory/note.js';
import type { FoundQuote } from '../memory/quotes.js';
import { restingReason, sourceState } from '../memory/source-state.js';
import { WORDS, type Word } from '../memory/words.js';
import { statOf } from '../vault/files.js';
import { noteArrival } from './arrivals.js';
import { mergeClaims, type RecordStyle } from './claim-merge.js';
import { opaqueName } from './confidential.js';
import type { Draft } from './draft.js';
import { checkId, entryLines, type FieldPair, isAsWritten, removeEntry, withEntries } from './record-edit.js';
import { withRegion } from './region-edit.js';
import { encodePath } from './relink.js';
import { removeUnsupported, settleTopic, topicsNamedBy } from './topics.js';

export type CheckedAnswer = Extraction<FoundQuote>;

const FORMER_HASHES = 5;
const COPIED_SHARE = 0.6;

/** Whether a better judge is reading what the built-in one read. */
export function upgrades(judge: string, earlierJudge: string | undefined): boolean {
  return earlierJudge === BUILTIN && judge !== BUILTIN;
}

/** A source's date, before any judge has read it. A future date counts as none. */
export function statedDate(raw: Note, today: string): string | undefined {
  return [readDate(raw.value('published')), readDate(raw.value('date')), findDay(raw.slug)].find(
    (date) => date && date <= today,
  );
}

function webAddress(raw: Note): string | undefined {
  return ['url', 'source', 'source_url']
    .map((key) => raw.value(key))
    .find((value) => /^https?:\/\/\S+$/.test(value ?? ''));
}

/** A clipping's `created` is the day on which it was clipped, so only a person's own notes are dated by it. */
function sourceDate(raw: Note, found: string | undefined, today: string): string | undefined {
  const created = webAddress(raw) || raw.value('original') ? undefined : raw.value('created');
  return statedDate(raw, today) ?? [readDate(found), readDate(created)].find((date) => date && date <= today);
}

/** A link to a file by its path. A name that a wikilink cannot hold takes a Markdown link. */
export function fileLink(path: string, label: string, anchor = ''): string {
  const hash = anchor && `#${anchor}`;
  return /[#|^[\]`<]|%%|::/.test(path)
    ? `[${label}](${encodePath(path)}${hash})`
    : wikilink(withoutMd(path) + hash, label);
}

function quoteWriter(draft: Draft, raw: Note): RecordStyle['quote'] {
  const named = raw.value('original');
  const original = named && draft.knowledge.resolve(linkTarget(named), raw.path)?.path;
  return ({ text, line, place }) => {
    const page = /^page (\d+)$/.exec(place ?? '')?.[1];
    const label = place ?? `${WORDS.line[draft.language]} ${line}`;
    const link = original && page ? fileLink(original, label, `page=${page}`) : fileLink(raw.path, label);
    return `"${escapeText(text)}" (${link})`;
  };
}

/** Plain text has no properties to hold a stamp, and needs none. */
export function takesStamp(rawPath: string): boolean {
  return /\.(?:md|markdown)$/i.test(rawPath);
}

function setStamp(draft: Draft, rawPath: string, values: Record<string, PropertyValue>): void {
  const raw = draft.note(rawPath);
  const isReadOnly = ((statOf(`${draft.vault.root}/${rawPath}`)?.mode ?? 0o200) & 0o200) === 0;
  if (!raw || !takesStamp(rawPath) || !canSetProperties(raw.frontmatter) || isReadOnly) return;
  draft.setProperties(rawPath, values);
}

/** Mirrors on a raw file that it is ingested. */
export function stamp(draft: Draft, rawPath: string, page: FileInfo): void {
  const link = wikilink(draft.knowledge.linkTo(page));
  setStamp(draft, rawPath, { ingested: draft.today, wiki_source: link, ingest_status: 'done' });
}

/** Makes a source whose page is gone for good pending again. */
export function unstamp(draft: Draft, rawPath: string): void {
  setStamp(draft, rawPath, { ingested: undefined, wiki_source: undefined, ingest_status: undefined });
}

/** The page of the source that this file was copied from and still mostly repeats. */
function copiedFrom(draft: Draft, raw: Note, own: FileInfo | undefined): string | undefined {
  const origin = draft.note(draft.knowledge.resolve(linkTarget(raw.value('wiki_source') ?? '-'))?.path ?? '');
  const quotes = origin?.claims.flatMap((claim) => claim.quotes) ?? [];
  const repeated = quotes.filter((quote) => raw.sourceText.find(quote.text)).length;
  return origin && origin.path !== own?.path && repeated > quotes.length * COPIED_SHARE
    ? wikilink(origin.slug)
    : undefined;
}

function properties(
  draft: Draft,
  raw: Note,
  page: Note | undefined,
  answer: CheckedAnswer,
  judge: string,
): Record<string, PropertyValue> {
  const isUpgrade = upgrades(judge, page?.value('extracted_by'));
  const unlessSet = (key: string, value: PropertyValue): Record<string, PropertyValue> =>
    value === undefined || (page?.value(key) !== undefined && !isUpgrade) ? {} : { [key]: value };
  const earlier = page?.value('source_hash');
  const former = [...new Set([earlier ?? [], page?.list('former_hashes') ?? []].flat())].filter(
    (hash) => hash !== raw.hash,
  );
  const tags = [...new Set([...(page?.tags ?? []), ...raw.tags, ...(answer.tags ?? []).map(slugify)])];
  const hasOwnTitle = raw.title !== raw.slug.replace(/\.\w+$/, '') && raw.title !== raw.slug;
  const statedKind =
    raw.value('source_kind') || raw.type === 'meeting' || /^raw\/(?:private\/)?meetings\//.test(raw.path);
  const kind = raw.value('source_kind') ? raw.sourceKind : 'verbal';
  const stated = statedDate(raw, draft.today);
  const authors = raw.list('author').map(linkTarget).join(', ') || answer.author;
  return {
    type: 'source',
    title: page?.value('title') ?? oneLine((hasOwnTitle ? undefined : answer.title) || raw.title),
    source_url: raw.path.normalize('NFC'),
    source_hash: raw.hash,
    ...(statedKind
      ? { source_kind: kind }
      : unlessSet('source_kind', answer.source_kind ?? page?.sourceKind ?? 'normal')),
    ...(stated ? { published: stated } : unlessSet('published', sourceDate(raw, answer.published, draft.today))),
    ...unlessSet('author', authors && oneLine(authors)),
    ...unlessSet('url', webAddress(raw)),
    ...unlessSet('copy_of', copiedFrom(draft, raw, page && draft.info(page.path))),
    ...(tags.length > (page?.tags.length ?? 0) ? { tags } : {}),
    ingested: page?.isRecord && !isUpgrade ? page.value('ingested') : draft.moment(),
    extracted_by: judge === BUILTIN ? (page?.value('extracted_by') ?? judge) : judge,
    decay_class: page?.value('decay_class') ?? 'episodic',
    former_hashes: former.length > 0 ? former.slice(0, FORMER_HASHES) : undefined,
    ...(page ? { updated: draft.today } : {}),
    ...(isUpgrade ? { matched: undefined, matched_through: undefined } : {}),
  };
}

type NewEntry = [value: string, fields: FieldPair[]];

function otherEntries(answer: CheckedAnswer, style: RecordStyle): [Word, string, NewEntry[]][] {
  const text = (value: string | undefined): string | undefined => value && escapeText(value);
  const topics = answer.topics.map(
    (topic): NewEntry => [
      style.topic(topic.name),
      [
        ['type', topic.type],
        ...topic.aliases.map((alias): FieldPair => ['alias', text(alias)]),
        ['definition', text(topic.definition)],
        ['decay_class', text(topic.decay_class)],
      ],
    ],
  );
  const relations = (answer.relations ?? []).map(
    ({ from, type, to, quote }): NewEntry => [
      `${style.topic(from)} → ${type} → ${style.topic(to)}`,
      [['quote', quote && style.quote(quote)]],
    ],
  );
  const procedures = (answer.procedures ?? []).map(
    ({ title, symptom, cause, steps, check, rollback, quote }): NewEntry => [
      escapeText(title),
      [
        ['symptom', text(symptom)],
        ['cause', text(cause)],
        ...steps.map((step): FieldPair => ['step', text(step)]),
        ['check', text(check)],
        ['rollback', text(rollback)],
        ['quote', quote && style.quote(quote)],
      ],
    ],
  );
  return [
    ['topics', 'topic', topics],
    ['relations', 'relation', relations],
    ['procedures', 'procedure', procedures],
  ];
}

/** Replaces the entries of one kind that still read as we wrote them. Those that a person changed stay. */
function replaceEntries(draft: Draft, path: string, [section, key, entries]: [Word, string, NewEntry[]]): void {
  const page = draft.note(path) as Note;
  const fresh = new Map(
    entries.map(([value, fields]) => [checkId(value, fields), entryLines(key, value, checkId(value, fields), fields)]),
  );
  const outdated = page.entries.filter(
    (entry) => entry.key === key && !fresh.delete(entry.id ?? '') && isAsWritten(entry),
  );
  draft.splice(
    page,
    outdated.flatMap((entry) => removeEntry(page, entry)),
  );
  draft.write(path, withEntries(draft.note(path) as Note, section, [...fresh.values()].flat(), draft.language));
}

function settleTopics(draft: Draft, answer: CheckedAnswer, byModel: boolean): Map<string, FileInfo | undefined> {
  const claimed = new Set(answer.claims.flatMap((claim) => claim.topics.map(nameKey)));
  return new Map(
    answer.topics.map((topic) => [
      nameKey(topic.name),
      settleTopic(draft, topic, claimed.has(nameKey(topic.name)), byModel),
    ]),
  );
}

/** Writes a checked answer: the source page, any new topic pages, the stamp and the log entry. Returns the page. */
export function recordAnswer(draft: Draft, raw: Note, checked: CheckedAnswer, judge: string): FileInfo {
  const info = draft.info(raw.path) as FileInfo;
  const isSecret = draft.knowledge.isConfidential(raw);
  const old = draft.note(sourceState(draft.knowledge, info).page?.path ?? '');
  const path = old?.path ?? draft.freePath('L2', isSecret ? `source-${opaqueName(raw.hash)}` : sourceSlug(raw.path));
  const isDiary = restingReason(info) === 'daily note';
  const answer = isDiary
    ? { ...checked, topics: [], relations: [], claims: checked.claims.map((claim) => ({ ...claim, topics: [] })) }
    : checked;
  const earlierTopics = old ? topicsNamedBy(draft, old) : [];

  draft.setProperties(path, {
    ...properties(draft, raw, old, answer, judge),
    ...(isSecret ? { sensitivity: 'confidential' } : {}),
  });
  const pages = isSecret ? undefined : settleTopics(draft, answer, judge !== BUILTIN);
  const style: RecordStyle = {
    raw,
    quote: quoteWriter(draft, raw),
    topic: (topic) => {
      const page = pages && (pages.get(nameKey(topic)) ?? draft.knowledge.topicNamed(topic));
      return page ? wikilink(draft.knowledge.linkTo(page), topic) : escapeText(topic).replaceAll('→', '-');
    },
  };
  let page = draft.note(path) as Note;
  const summary = page.region('summary');
  if (!summary || !isEdited(summary)) {
    const content = answer.summary.trim() ? escapeParagraph(answer.summary) : undefined;
    draft.write(path, withRegion(page, { name: 'summary', content, at: page.frontmatter.bodyStart }));
    page = draft.note(path) as Note;
  }
  const isUpgrade = upgrades(judge, old?.value('extracted_by'));
  const { splices, added } = mergeClaims(draft, page, answer.claims, style, {
    isEdit: old?.isRecord === true && old.value('source_hash') !== raw.hash,
    isUpgrade,
  });
  draft.splice(page, splices);
  draft.write(path, withEntries(draft.note(path) as Note, 'claims', added, draft.language));
  for (const entries of otherEntries(answer, style)) replaceEntries(draft, path, entries);
  if (isUpgrade) removeUnsupported(draft, earlierTopics);

  if (!isSecret) noteArrival(draft, path);

  const written = draft.info(path) as FileInfo;
  stamp(draft, raw.path, written);
  draft.log('ingest', isSecret ? written.slug.replace(/^source-/, '') : written.title);
  return written;
}
