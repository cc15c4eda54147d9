import * as v from 'valibot';
import { digest } from '../markdown/fingerprint.js';
import { shorten } from '../markdown/inline.js';
import { estimateTokens } from '../markdown/tokens.js';
import type { Claim, TieKind } from '../memory/claims.js';
import { latest } from '../memory/dates.js';
import type { Knowledge } from '../memory/knowledge.js';
import { KEYS } from '../memory/library.js';
import { allClaims } from '../memory/listing.js';
import { compareText } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { numbersDiffer, unsupportedNumbers } from '../memory/numbers.js';
import { connected, type Edge, newestFirst } from '../memory/standing.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import { ClaimEdits } from '../wiki/record-edit.js';
import { tie } from '../wiki/rulings.js';
import instructions from './match.md';
import { candidatesFor, unmatchedClaims } from './match-candidates.js';
import {
  type Applied,
  type DueTask,
  line,
  oneOf,
  refuseOrDrop,
  type Submission,
  subjectChanged,
  type TaskKind,
  type TaskOptions,
} from './task.js';

const VERDICTS = ['same', 'replaces', 'contradicts', 'completes', 'unrelated'] as const;
const ANSWER = v.object({
  verdicts: v.array(v.object({ id: line(400), verdict: oneOf(VERDICTS), reason: v.optional(line(2000)) })),
});
type Answer = v.InferOutput<typeof ANSWER>;

const MATERIAL_TOKENS = 60_000;
const SHORT_BACKLOG = 100;
const QUOTE_LENGTH = 120;
/** A claim is in up to five pairs, each with two texts, two quotes and their keys. */
const COPIES_OF_A_CLAIM = 20;
const TOKENS_AROUND_A_CLAIM = 250;

function side(claim: Claim): object {
  const [quote] = claim.quotes;
  const { text, kind, holder, date } = claim;
  return {
    text,
    quote: quote && shorten(quote.text, QUOTE_LENGTH),
    kind: kind === 'fact' ? undefined : kind,
    holder,
    date,
  };
}

/** A pair's id names both claims, so that an answer holds however the candidates have shifted since. */
function pairId(knowledge: Knowledge, a: Claim, b: Claim): string {
  const isUnique = b.entry.id && knowledge.library.lookup(KEYS.claim(b.id)).length === 1;
  return `${a.id}:${isUnique ? '' : `${b.note.slug}^`}${b.id}`;
}

function taskId(page: Note, claims: Claim[]): string {
  return `match.${page.slug}.${claims[0]?.id}.${claims.length}.${digest(claims.map((claim) => claim.text).join('\n'), 8)}`;
}

/** A page's next claims to compare: all of them, unless that would overfill the task. */
function nextBatch(reader: Reader, page: Note, { all, materialTokens = MATERIAL_TOKENS }: TaskOptions): Claim[] {
  const open = unmatchedClaims(page, all);
  const cost = (claim: Claim): number => estimateTokens(claim.text) * COPIES_OF_A_CLAIM + TOKENS_AROUND_A_CLAIM;
  if (open.reduce((sum, claim) => sum + cost(claim), 0) <= materialTokens) return open;
  // Leading claims with no candidates cost nothing, and must not stand in the way of those behind them.
  const first = open.findIndex((claim) => candidatesFor(reader, claim).length > 0);
  let tokens = 0;
  return open.filter((claim, index) => {
    if (index >= first) tokens += cost(claim);
    return index <= first || tokens <= materialTokens;
  });
}

function pagesToMatch(knowledge: Knowledge, all: boolean | undefined): Note[] {
  const pages = all
    ? [...new Set(allClaims(knowledge).map((claim) => claim.note))]
    : knowledge.pages(KEYS.flag('unmatched'));
  // The index's flag is enough where nothing else can have closed a claim, and a backlog is long to parse.
  const isOpen = (page: Note): boolean =>
    (!all && !/retracted|matched_through/i.test(page.text)) || unmatchedClaims(page, all).length > 0;
  return pages
    .filter((page) => knowledge.isShown(page) && page.type !== 'query' && isOpen(page))
    .sort((a, b) => compareText(a.value('ingested') ?? '', b.value('ingested') ?? ''));
}

function dueTask(reader: Reader, page: Note, options: TaskOptions): DueTask {
  let batch: Claim[] | undefined;
  const claims = (): Claim[] => {
    batch ??= nextBatch(reader, page, options);
    return batch;
  };
  return {
    get id(): string {
      return taskId(page, claims());
    },
    subject: page.path,
    input() {
      const pairs = claims().flatMap((a) =>
        candidatesFor(reader, a).map((b) => ({ id: pairId(reader.knowledge, a, b), a: side(a), b: side(b) })),
      );
      return pairs.length > 0 ? { pairs } : undefined;
    },
  };
}

/** Records that claims were compared, so that none is paid for twice. */
function markMatched(draft: Draft, page: Note, claims: Claim[]): void {
  const isWhole = claims.at(-1) === unmatchedClaims(page, true).at(-1);
  const matched = latest(page.claims.map((claim) => claim.arrived)) || draft.moment();
  draft.setProperties(
    page.path,
    isWhole ? { matched, matched_through: undefined } : { matched_through: claims.at(-1)?.id },
  );
}

/** Marks the pages whose claims have nothing to be compared with. In a long backlog they can wait with the rest. */
export function markUnmatchable(draft: Draft): void {
  if (draft.lookup(KEYS.flag('unmatched')).length > SHORT_BACKLOG) return;
  for (const page of pagesToMatch(draft.before, false)) {
    const claims = unmatchedClaims(page);
    if (claims.every((claim) => candidatesFor(draft.reader, claim).length === 0)) markMatched(draft, page, claims);
  }
}

function earlierClaim(knowledge: Knowledge, name: string): Claim | undefined {
  const [, slug, id = ''] = /^(?:(.*)\^)?([^^]*)$/.exec(name) ?? [];
  return knowledge
    .pages(slug ? KEYS.file(slug) : KEYS.claim(id))
    .flatMap((page) => page.claims)
    .find((claim) => claim.id === id);
}

/** Whether a tie would fuse two groups of several claims each or two series, or join claims that were told apart. */
function needsReview(knowledge: Knowledge, accepted: Edge[], { kind, from, to }: Edge): boolean {
  if (kind !== 'same' && kind !== 'series') return false;
  const clusters = new Set(
    [from, to, ...accepted.flatMap((edge) => [edge.from, edge.to])].map((claim) => knowledge.cluster(claim)),
  );
  const claims = [...clusters].flatMap((cluster) => cluster.claims);
  const edges = [...[...clusters].flatMap((cluster) => cluster.edges), ...accepted];
  const groups = connected(claims, edges, ['same']);
  const series = connected(claims, edges, ['same', 'series']);
  const [a, b] = [groups.get(from) as Claim[], groups.get(to) as Claim[]];
  if (a === b) return false;
  const isSeries = (claim: Claim): boolean => series.get(claim)?.length !== groups.get(claim)?.length;
  if (series.get(from) !== series.get(to) && isSeries(from) && isSeries(to)) return true;
  const separates = (edge: Edge): boolean => {
    const ends = [groups.get(edge.from), groups.get(edge.to)];
    return (edge.kind === 'series' || edge.kind === 'contradicts') && ends.includes(a) && ends.includes(b);
  };
  const valuesDiffer = a.some((one) => b.some((other) => numbersDiffer(one.text, other.text)));
  return kind === 'same' && ((a.length > 1 && b.length > 1) || valuesDiffer || edges.some(separates));
}

/** The tie that a verdict stands for, or what is wrong with it. */
function edgeOf(verdict: Exclude<(typeof VERDICTS)[number], 'unrelated'>, a: Claim, b: Claim): Edge | string {
  if (verdict === 'same' && numbersDiffer(a.text, b.text))
    return `the numbers differ (${unsupportedNumbers(a.text, b.text).join(', ')} against ${unsupportedNumbers(b.text, a.text).join(', ')}), so they are not the same. Choose replaces, contradicts or unrelated`;
  if (verdict !== 'completes') return { kind: verdict === 'replaces' ? 'series' : verdict, from: a, to: b };
  const open = [a, b]
    .filter((claim) => claim.isClosable)
    .sort(newestFirst)
    .at(-1);
  return open
    ? { kind: 'completes', from: open === a ? b : a, to: open }
    : 'neither claim is an action or a question, so nothing is completed';
}

function apply(draft: Draft, id: string, answer: Answer, submission: Submission): Applied {
  const { knowledge } = draft;
  const [, slug = '', first, count] = /^match\.(.+)\.([\w-]+)\.(\d+)\.[0-9a-f]{8}$/.exec(id) ?? [];
  const page = knowledge
    .pages(KEYS.file(slug))
    .find((note) => knowledge.isShown(note) && note.claims.some((claim) => claim.id === first));
  if (!page) throw subjectChanged(id);
  const open = [unmatchedClaims(page), unmatchedClaims(page, true)].find((claims) => claims[0]?.id === first);
  if (!unmatchedClaims(page, true).some((claim) => claim.id === first)) return { status: 'repeated', slug: page.slug };
  const claims = open?.slice(0, Number(count)) ?? [];
  if (taskId(page, claims) !== id) throw subjectChanged(id);

  const problems: string[] = [];
  const edges: Edge[] = [];
  const judged = new Map<string, string>();
  for (const [index, { id: pair, verdict }] of answer.verdicts.entries()) {
    const [own, ...other] = pair.split(':');
    const [a, b] = [claims.find((claim) => claim.id === own), earlierClaim(knowledge, other.join(':'))];
    const earlier = judged.get(pair);
    judged.set(pair, verdict);
    let edge: Edge | string | undefined;
    if (!a || !b || a === b || (b.note === page && !b.isPersonsOwn)) edge = 'this task has no such pair';
    else if (earlier) edge = earlier === verdict ? undefined : 'this pair has two different verdicts';
    else if (verdict !== 'unrelated' && knowledge.isShown(b.note)) edge = edgeOf(verdict, a, b);
    if (typeof edge === 'string') problems.push(`verdicts[${index}], pair ${shorten(pair, 60)}: ${edge}`);
    else if (edge) edges.push(edge);
  }
  const dropped = refuseOrDrop(problems, submission);

  const edits = new ClaimEdits();
  const accepted: Edge[] = [];
  const waiting: Edge[] = [];
  // Groups are formed before series, so that the order of the verdicts does not matter.
  for (const edge of edges.toSorted((a, b) => Number(b.kind === 'same') - Number(a.kind === 'same'))) {
    const waits = needsReview(knowledge, accepted, edge);
    const isAsked = (other: Edge): boolean =>
      other.from === edge.from && knowledge.standing(other.to) === knowledge.standing(edge.to);
    if (waits && waiting.some(isAsked)) continue;
    (waits ? waiting : accepted).push(edge);
    tie(draft, edits, edge.from, waits ? (`maybe_${edge.kind}` as TieKind) : edge.kind, edge.to);
  }
  edits.writeTo(draft);
  markMatched(draft, page, claims);
  return { status: 'applied', slug: page.slug, dropped };
}

export const match: TaskKind<Answer> = {
  kind: 'match',
  role: 'deep',
  instructions,
  answer: ANSWER,
  due: (reader, options) => pagesToMatch(reader.knowledge, options.all).map((page) => dueTask(reader, page, options)),
  apply,
};
