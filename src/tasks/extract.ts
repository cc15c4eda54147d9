import * as v from 'valibot';
import { estimateTokens } from '../markdown/tokens.js';
import { BUILTIN, CLAIM_KINDS, type Extraction, SOURCE_KINDS, TOPIC_TYPES } from '../memory/extraction.js';
import { KEYS } from '../memory/library.js';
import { slugify } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { sourceState } from '../memory/source-state.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import { recordAnswer, statedDate, upgrades } from '../wiki/source-page.js';
import { followMove, isWaiting, listSources, type Source, whyUnreadable } from '../wiki/sources.js';
import instructions from './extract.md';
import { checkExtraction } from './extract-checks.js';
import { HeldSections } from './held-sections.js';
import { cleanedPieces, joinSections, splitSections } from './sections.js';
import {
  type Applied,
  type DueTask,
  filledLine,
  line,
  oneOf,
  refuseOrDrop,
  type Submission,
  subjectChanged,
  type TaskKind,
  type TaskOptions,
} from './task.js';
import { likelyTopics, type TopicHint } from './topic-hints.js';

const SECTION_TOKENS = 6000;
const NAME = filledLine(200);
const TEXT = line(2000);

export const EXTRACTION = v.object({
  summary: line(4000),
  title: v.optional(line(300)),
  author: v.optional(line(300)),
  tags: v.optional(v.array(NAME)),
  published: v.optional(line(40)),
  source_kind: v.optional(oneOf(SOURCE_KINDS)),
  topics: v.array(
    v.object({
      name: NAME,
      type: oneOf(TOPIC_TYPES),
      aliases: v.optional(v.array(line(200)), []),
      definition: v.optional(TEXT, ''),
      decay_class: v.optional(line(40)),
    }),
  ),
  claims: v.array(
    v.object({
      text: filledLine(2000),
      kind: v.optional(oneOf(CLAIM_KINDS)),
      topics: v.array(NAME),
      quotes: v.array(TEXT),
      holder: v.optional(line(200)),
      reason: v.optional(TEXT),
      due: v.optional(line(80)),
    }),
  ),
  relations: v.optional(v.array(v.object({ from: NAME, type: filledLine(60), to: NAME, quote: v.optional(TEXT) }))),
  procedures: v.optional(
    v.array(
      v.object({
        title: NAME,
        symptom: v.optional(TEXT),
        cause: v.optional(TEXT),
        steps: v.array(line(8000)),
        check: v.optional(TEXT),
        rollback: v.optional(TEXT),
        quote: v.optional(TEXT),
      }),
    ),
  ),
});

/** Of some sources, those that a judge should read, each body once. `paths` says that a person named them. */
export function sourcesToRead(sources: Source[], { paths, upgrade }: TaskOptions): Source[] {
  const hashes = new Set<string>();
  return sources.filter((source) => {
    const isUpgradable =
      upgrade && source.page?.extractedBy === BUILTIN && source.as !== 'copy' && !source.page.retracted;
    const isDue = (paths ? source.state !== 'done' : isWaiting(source)) || isUpgradable;
    const { hash } = source.raw;
    if (!isDue || !hash || whyUnreadable(source.raw)) return false;
    return !hashes.has(hash) && hashes.add(hash);
  });
}

/** Also the name by which a failure or an undo is remembered, whichever judge read the source. */
export function extractTaskId({ slug, hash }: { slug: string; hash?: string }): string {
  return `extract.${slugify(slug)}.${hash}`;
}

function sectionTasks(reader: Reader, raw: Note, { materialTokens = SECTION_TOKENS }: TaskOptions): DueTask[] {
  const held = new HeldSections<Extraction>(reader.index.vault.root, raw.hash);
  const pieces = cleanedPieces(raw);
  const count = held.count ?? Math.max(1, Math.ceil(estimateTokens(pieces.join('')) / materialTokens));
  const id = extractTaskId(raw);
  const namedSoFar = (): TopicHint[] =>
    Array.from({ length: count }, (_, index) => (held.has(index + 1, count) ? held.get(index + 1, count).topics : []))
      .flat()
      .map(({ name }) => ({ name }));
  const tasks = splitSections(pieces, count).map((text, index) => ({
    id: count > 1 ? `${id}.${index + 1}of${count}` : id,
    subject: raw.path,
    input: () => ({
      path: raw.path,
      title: raw.title.slice(0, 200),
      date: statedDate(raw, reader.today),
      section: count > 1 ? `${index + 1} of ${count}` : undefined,
      topics: likelyTopics(reader, `${raw.title}\n${text}`, namedSoFar()),
      text,
    }),
  }));
  return held.open(tasks);
}

/** Checks a whole source's answer and plans its pages. */
export function acceptExtraction(draft: Draft, raw: Note, given: Extraction, submission: Submission): Applied {
  const { answer, problems } = checkExtraction(raw, given);
  const dropped = refuseOrDrop(problems, submission);
  const info = draft.info(raw.path);
  const { page: old, as } = info ? sourceState(draft.knowledge, info) : { page: undefined, as: undefined };
  if (old && as === 'moved') followMove(draft, old, raw.path);
  const page = recordAnswer(draft, raw, answer, submission.judge);
  return { status: 'applied', slug: page.slug, raw: raw.path, dropped };
}

function apply(draft: Draft, id: string, answer: Extraction, submission: Submission): Applied {
  const { knowledge } = draft;
  const [, name, hash = '', section = '1', count = '1'] =
    /^extract\.([^.]+)\.([0-9a-f]{16})(?:\.([1-9]\d*)of([1-9]\d{0,4}))?$/.exec(id) ?? [];
  const sources = draft
    .lookup(KEYS.hash(hash))
    .filter((file) => file.area === 'raw' && (submission.withPrivate || !knowledge.isConfidential(file)))
    .map((raw) => ({ raw, ...sourceState(knowledge, raw) }))
    .sort(
      (a, b) =>
        Number(a.as === 'copy') - Number(b.as === 'copy') ||
        Number(slugify(b.raw.slug) === name) - Number(slugify(a.raw.slug) === name),
    );
  const source = sources.find(({ state }) => state !== 'done') ?? sources[0];
  const raw = knowledge.note(source?.raw.path);
  if (!source || raw?.hash !== hash || Number(section) > Number(count)) throw subjectChanged(id);
  const isUpgrade = upgrades(submission.judge, source.page?.extractedBy) && source.as !== 'copy';
  if (source.state === 'done' && !isUpgrade) return { status: 'repeated', slug: source.page?.slug, raw: raw.path };
  if (count === '1') return acceptExtraction(draft, raw, answer, submission);

  const dropped = refuseOrDrop(checkExtraction(raw, answer).problems, submission);
  const sections = new HeldSections<Extraction>(draft.vault.root, hash).join(
    draft,
    Number(section),
    Number(count),
    answer,
  );
  if (!sections) return { status: 'kept', raw: raw.path, dropped };
  // Each section was refused or had its failures reported when it was submitted.
  return { ...acceptExtraction(draft, raw, joinSections(sections), { ...submission, dropFailures: true }), dropped };
}

export const extract: TaskKind<Extraction> = {
  kind: 'extract',
  role: 'fast',
  instructions,
  answer: EXTRACTION,
  due: (reader, options) =>
    sourcesToRead(listSources(reader.knowledge, options.paths), options).flatMap(({ raw }) => {
      const note =
        options.withPrivate || !reader.knowledge.isConfidential(raw) ? reader.knowledge.note(raw.path) : undefined;
      return note ? sectionTasks(reader, note, options) : [];
    }),
  apply,
};
