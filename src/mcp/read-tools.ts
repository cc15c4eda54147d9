import * as v from 'valibot';
import { foldPath } from '../markdown/fingerprint.js';
import { oneLine, shorten } from '../markdown/inline.js';
import { slugOf } from '../memory/names.js';
import { linkTarget, type Note } from '../memory/note.js';
import expand from '../operations/expand.js';
import { filesNamed, splitName } from '../operations/find.js';
import { count, optionalText, text, texts } from '../operations/inputs.js';
import { keywordMatches, pageRow, TERMS } from '../operations/keywords.js';
import pack from '../operations/pack.js';
import recall from '../operations/recall.js';
import type { Reader } from '../search/reader.js';
import { type Caller, type Tool, tool } from './tool.js';

const DEFAULT_TOP = 8;
const OUTDATED: Record<string, string> = {
  replaced: 'No longer current',
  retracted: 'Retracted',
  disputed: 'Disputed',
};
const MOST_OUTDATED = 20;
const CLAIM_CHARACTERS = 200;
const INTEGER = v.pipe(v.number(), v.integer());
const STRINGS = v.array(v.string());
const PAGE = { slug: v.string(), type: v.string(), status: v.string() };

const wikiRecall = tool({
  name: 'wiki_recall',
  description:
    "Start here. Takes a plain question and returns the evidence in the person's wiki, with sources, dates and " +
    'confidence, or says that the wiki has nothing. Cite the slugs. A line marked "was" is no longer true.',
  input: {
    question: recall.input.question,
    also: v.optional(texts('Other wordings. If the question is not in English, add an English one')),
    budget: recall.input.budget,
    asOf: v.optional(v.pipe(recall.input.asOf.wrapped, v.description('Answer as of this day, YYYY-MM-DD'))),
  },
  isAlwaysLoaded: true,
  output: { found: v.boolean(), slugs: STRINGS, unmatched: STRINGS },
  async run(input, caller) {
    const { result, text } = await caller.run('recall', input);
    const { found, pages, unmatched } = result;
    return { text, details: { found, slugs: pages.map(({ slug }) => slug), unmatched } };
  },
});

const wikiExpand = tool({
  name: 'wiki_expand',
  description:
    'Pages for keywords, and their neighbours. Rows: tier, refs or score, slug, type. Look-up: max 6. ' +
    'Briefing or comparison: max 20, rerank 11, then wiki_pack. How-to: max 8, then wiki_read_page.',
  input: expand.input,
  output: {
    rows: v.array(v.object({ tier: v.string(), refs: INTEGER, score: v.number(), ...PAGE })),
    suggested_next: v.string(),
  },
  async run(input, caller) {
    const { result, text } = await caller.run('expand', input);
    const next = result.suggestedNext;
    return { text, advice: `suggested_next: ${next}`, details: { rows: result.rows, suggested_next: next } };
  },
});

const wikiPack = tool({
  name: 'wiki_pack',
  description: 'The claims and relations of some pages, with confidence and status.',
  input: pack.input,
  output: {
    pages: v.array(
      v.object({
        ...PAGE,
        found: v.boolean(),
        confidence: v.string(),
        claims: STRINGS,
        summary: v.string(),
        relations: STRINGS,
      }),
    ),
  },
  async run(input, caller) {
    const { result, text } = await caller.run('pack', input);
    return { text, details: result };
  },
});

/** The harness gives the whole page for `slug#anchor`, where `read` would give a section. */
async function withoutAnchor(name: string, caller: Caller): Promise<string> {
  if (!name.includes('#')) return name;
  const [file] = await caller.read((reader) => filesNamed(reader.knowledge, name, (file) => reader.maySee(file)));
  return file?.path ?? name;
}

/** What a page's text does not show by itself: a source page keeps its claims as they were first made. */
function outdatedLines({ knowledge }: Reader, note: Note): string[] {
  if (note.isRetracted) return ['This source was retracted.'];
  if (note.isStale) return ['This page is stale: it is no longer current.'];
  const labelled = note.claims.flatMap((claim) => {
    const label = OUTDATED[knowledge.standing(claim).state];
    return label ? `${label}: ${shorten(claim.text, CLAIM_CHARACTERS)}` : [];
  });
  const more = labelled.length - MOST_OUTDATED;
  return more > 0 ? [...labelled.slice(0, MOST_OUTDATED), `… and ${more} more: see wiki_pack.`] : labelled;
}

const wikiReadPage = tool({
  name: 'wiki_read_page',
  description: 'One page as it is written.',
  input: { slug: text('A slug, title or alias'), section: optionalText('Only the part under this heading') },
  output: {
    slug: v.string(),
    resolved_from_alias: v.boolean(),
    path: v.string(),
    frontmatter: v.object({
      type: v.string(),
      confidence: v.string(),
      status: v.string(),
      superseded_by: v.optional(v.string()),
      last_confirmed: v.optional(v.string()),
    }),
  },
  async run({ slug: name, section }, caller) {
    const { result, text } = await caller.run('read', { slug: await withoutAnchor(name, caller), section });
    const { slug, path } = result;
    const { note, outdated } = await caller.read((reader) => {
      const note = reader.knowledge.note(path);
      return { note, outdated: note ? outdatedLines(reader, note) : [] };
    });
    const successor = note?.value('superseded_by');
    const frontmatter = {
      type: note?.type ?? '?',
      confidence: note?.value('confidence') ?? '-',
      status: note?.isStale ? 'stale' : 'active',
      superseded_by: successor && slugOf(linkTarget(successor)),
      last_confirmed: note?.value('last_confirmed'),
    };
    const isAlias = foldPath(slugOf(splitName(name).target)) !== foldPath(slug);
    return {
      text,
      advice: outdated.join('\n'),
      details: { slug, resolved_from_alias: isAlias, path, frontmatter },
    };
  },
});

const wikiSearch = tool({
  name: 'wiki_search',
  description: 'Ranks pages for keywords. Rows: keywords matched/occurrences, slug, type.',
  input: { terms: TERMS, top: count(`How many pages, up to 50 (default ${DEFAULT_TOP})`, 1, 50) },
  output: { rows: v.array(v.object({ distinct: INTEGER, total: INTEGER, ...PAGE })), matched: INTEGER },
  async run({ terms, top = DEFAULT_TOP }, caller) {
    const query = terms.join(' ');
    const { result } = await caller.run('search', { query, top });
    const rows = await caller.read((reader) => keywordMatches(reader, result.results, terms));
    const lines = rows.map((row) => pageRow([`${row.distinct}/${row.total}`], row));
    return { text: lines.join('\n') || `no matches for: ${oneLine(query)}`, details: { rows, matched: rows.length } };
  },
});

export const READ_TOOLS: Tool[] = [wikiRecall, wikiExpand, wikiPack, wikiReadPage, wikiSearch];
