import * as v from 'valibot';
import { digest } from '../markdown/fingerprint.js';
import { oneLine, plainText } from '../markdown/inline.js';
import { linksIn } from '../markdown/links.js';
import { estimateTokens } from '../markdown/tokens.js';
import { type Claim, citationsIn } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import { KEYS } from '../memory/library.js';
import { onePerGroup } from '../memory/listing.js';
import { compareText } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { listedClaimCount, needsOverview, overviewNote } from '../memory/overview.js';
import { fullest } from '../memory/standing.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import { ClaimEdits } from '../wiki/record-edit.js';
import { withRegion } from '../wiki/region-edit.js';
import { type Exhibit, exhibitText, type Material, writeArticle } from './article.js';
import instructions from './explain.md';
import {
  type Applied,
  type DueTask,
  line,
  refuseOrDrop,
  type Submission,
  subjectChanged,
  type TaskKind,
  withinTokens,
} from './task.js';

const ANSWER = v.object({
  overviews: v.array(
    v.object({ id: line(300), text: v.pipe(line(30_000), v.description('Markdown, with citations as [^id]')) }),
  ),
});
type Answer = v.InferOutput<typeof ANSWER>;

const MAX_CLAIMS = 40;
const MAX_TOPICS = 5;
const MAX_EXHIBITS = 4;
const MATERIAL_TOKENS = 12_000;
const TOKENS_OF_A_CLAIM = 170;
const CONTEXT_CHARACTERS = 220;
const EXHIBIT_CHARACTERS = 2000;
const EXHIBIT_DISTANCE = 2;

/** The claims that the page shows, which are its best, in the order of their sources. */
function claimsToExplain(knowledge: Knowledge, page: Note): Claim[] {
  const shown = citationsIn(page.region('claims')?.content ?? '').flatMap(
    (citation) => knowledge.cited(citation, page) ?? [],
  );
  return onePerGroup(knowledge, [...shown, ...page.claims])
    .slice(0, MAX_CLAIMS)
    .map((claim) => fullest(knowledge.standing(claim).group) ?? claim)
    .sort(
      (a, b) =>
        compareText(a.date ?? '', b.date ?? '') ||
        compareText(a.note.path, b.note.path) ||
        a.entry.block.start - b.entry.block.start,
    );
}

function rawOf(knowledge: Knowledge, claim: Claim): Note | undefined {
  const info = knowledge.library.info(claim.note.path);
  return knowledge.note(info && knowledge.rawOf(info)?.path);
}

/** The first table or code block just below a line of a source. */
function exhibitBelow(raw: Note, line: number, claim: Claim): Exhibit | undefined {
  const at = raw.blocks.findLastIndex((block) => block.line <= line);
  const near = raw.blocks
    .slice(at + 1, at + 1 + EXHIBIT_DISTANCE)
    .findIndex((block) => block.kind === 'code' || block.kind === 'row');
  const rest = near < 0 || raw.blocks[at]?.kind === 'row' ? [] : raw.blocks.slice(at + 1 + near);
  const end = rest[0]?.kind === 'code' ? 1 : rest.findIndex((block) => block.kind !== 'row' && block.marker !== '|');
  const blocks = rest.slice(0, end < 0 ? undefined : end).filter((block) => block.kind !== 'rule');
  const size = (blocks.at(-1)?.end ?? 0) - (blocks[0]?.start ?? 0);
  return size > 0 && size <= EXHIBIT_CHARACTERS ? { raw, blocks, claim } : undefined;
}

/** A topic's material, and the same as a judge is given it. */
function gather(knowledge: Knowledge, page: Note): { material: Material; rows: object[] } {
  const claims = claimsToExplain(knowledge, page);
  const exhibits = new Map<string, Exhibit>();
  const shownUpTo = new Map<Note, number>();
  const rows = claims.map((claim) => {
    const { state, until } = knowledge.standing(claim);
    const raw = state === 'replaced' ? undefined : rawOf(knowledge, claim);
    const quote = raw?.sourceText.find(claim.quotes[0]?.text ?? '');
    const exhibit = raw && quote && exhibitBelow(raw, quote.line, claim);
    const isNew = [...exhibits.values()].every(({ blocks }) => blocks[0] !== exhibit?.blocks[0]);
    if (exhibit && isNew && exhibits.size < MAX_EXHIBITS) exhibits.set(`x${claim.id}`, exhibit);
    // Neighbouring claims share their context, which is given once.
    const isShown =
      raw && quote && Math.abs((shownUpTo.get(raw) ?? Number.NEGATIVE_INFINITY) - quote.end) < CONTEXT_CHARACTERS / 2;
    if (raw && quote && !isShown) shownUpTo.set(raw, quote.end + CONTEXT_CHARACTERS / 2);
    const { sources } = knowledge.claimConfidence(claim);
    return {
      id: claim.id,
      text: claim.text,
      kind: claim.kind === 'fact' ? undefined : claim.kind,
      holder: claim.holder,
      reason: claim.field('reason'),
      due: claim.field('due'),
      state: state === 'current' ? undefined : state,
      until,
      source: claim.note.title,
      date: claim.date,
      sources: sources > 1 ? sources : undefined,
      context: raw && quote && !isShown ? oneLine(raw.sourceText.around(quote, CONTEXT_CHARACTERS)) : undefined,
    };
  });
  const words = rows.flatMap(({ id: _, ...row }) => Object.values(row));
  const evidence = [
    page.title,
    ...words,
    ...[...exhibits.values()].map(exhibitText),
    plainText(page.region('overview')?.content ?? ''),
  ].join('\n');
  return { material: { page, claims: new Map(claims.map((claim) => [claim.id, claim])), exhibits, evidence }, rows };
}

function topicInput(reader: Reader, page: Note, tokens: number): object {
  const { knowledge } = reader;
  const { material, rows } = gather(knowledge, page);
  const neighbours = linksIn(page.region('claims')?.content ?? '')
    .flatMap((link) => (link.anchor ? [] : (knowledge.resolve(link.target, page.path) ?? [])))
    .filter((other) => other.type !== 'source' && reader.maySee(other));
  const last = page.region('overview')?.content.replace(/ ?\((?:\[\[[^[\]]*#\^[^[\]]*\]\],? ?)+\)/g, '');
  let left = tokens;
  const fitting = <Item>(items: Item[]): Item[] =>
    items.filter((item, index) => {
      left -= estimateTokens(JSON.stringify(item));
      return left >= 0 || (index === 0 && (items as unknown) === rows);
    });
  return {
    id: page.slug,
    name: page.title,
    claims: fitting(rows),
    exhibits: fitting([...material.exhibits].map(([id, exhibit]) => ({ id, text: exhibitText(exhibit) }))),
    neighbours: [...new Set(neighbours.map((other) => other.title))],
    last_overview: (last && withinTokens(last, Math.max(0, left))) || undefined,
  };
}

function taskId(knowledge: Knowledge, pages: Note[]): string {
  const claims = pages.flatMap((page) =>
    claimsToExplain(knowledge, page).map((claim) => `${claim.id} ${knowledge.standing(claim).state}`),
  );
  return `explain.${pages.map((page) => page.slug).join('+')}.${digest(claims.join(), 8)}`;
}

function isDue(knowledge: Knowledge, page: Note): boolean {
  return (
    needsOverview(page, knowledge.rules.thresholds.overview_sources) &&
    knowledge.isShown(page) &&
    knowledge.missingSources(page).length === 0
  );
}

function due(reader: Reader, { materialTokens = MATERIAL_TOKENS }): DueTask[] {
  const { knowledge } = reader;
  const pages = knowledge
    .pages(KEYS.flag(knowledge.rules.thresholds.overview_sources < 2 ? 'view' : 'unexplained'))
    .filter((page) => isDue(knowledge, page) && !reader.isWithheld(page))
    .sort(
      (a, b) =>
        Number(!!b.region('notice')) - Number(!!a.region('notice')) ||
        b.list('sources').length - a.list('sources').length,
    );
  const batches: { pages: Note[]; tokens: number }[] = [];
  for (const page of pages) {
    const tokens = Math.min(MAX_CLAIMS, listedClaimCount(page)) * TOKENS_OF_A_CLAIM;
    const batch = batches.at(-1);
    if (batch && batch.pages.length < MAX_TOPICS && batch.tokens + tokens <= materialTokens) {
      batch.pages.push(page);
      batch.tokens += tokens;
    } else batches.push({ pages: [page], tokens });
  }
  return batches.map((batch) => ({
    // Lazy, since it reads every source page of its topics.
    get id(): string {
      return taskId(knowledge, batch.pages);
    },
    subject: batch.pages[0]?.path as string,
    input: () => ({ topics: batch.pages.map((page) => topicInput(reader, page, materialTokens)) }),
  }));
}

function apply(draft: Draft, id: string, answer: Answer, submission: Submission): Applied {
  const { knowledge } = draft;
  const slugs = /^explain\.(.+)\.[0-9a-f]{8}$/.exec(id)?.[1]?.split('+') ?? [];
  const pages = slugs.flatMap((slug) => knowledge.pages(KEYS.file(slug)).find((page) => page.region('claims')) ?? []);
  if (pages.length === 0 || taskId(knowledge, pages) !== id) throw subjectChanged(id);
  const open = pages.filter((page) => isDue(knowledge, page));
  if (open.length === 0) return { status: 'repeated', slug: slugs[0] };

  const problems = answer.overviews
    .filter((overview) => !slugs.includes(overview.id))
    .map((overview) => `"${overview.id}" is not the id of a topic in this task`);
  const written = open.flatMap((page) => {
    const text = answer.overviews.find((overview) => overview.id === page.slug)?.text;
    const article = text ? writeArticle(knowledge, gather(knowledge, page).material, text) : undefined;
    problems.push(...(article?.problems ?? ['it has no overview']).map((problem) => `${page.slug}: ${problem}`));
    return article?.problems.length === 0
      ? [{ page, article, note: overviewNote(knowledge, page, article.cited) }]
      : [];
  });
  const dropped = refuseOrDrop(problems, submission);

  const edits = new ClaimEdits();
  for (const { article } of written) for (const claim of article.cited) edits.identify(claim);
  edits.writeTo(draft);
  for (const {
    page: { path },
    article,
    note,
  } of written) {
    const page = draft.note(path) as Note;
    draft.write(
      path,
      withRegion(page, { name: 'overview', content: article.markdown, note, at: page.region('claims')?.start }),
    );
  }
  return { status: 'applied', slug: slugs[0], dropped };
}

export const explain: TaskKind<Answer> = { kind: 'explain', role: 'deep', instructions, answer: ANSWER, due, apply };
