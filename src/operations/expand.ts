import { oneLine } from '../markdown/inline.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, tierOf } from '../memory/names.js';
import type { Reader } from '../search/reader.js';
import { linkedFrom } from '../wiki/maps/reach.js';
import { count } from './inputs.js';
import { keywordMatches, pageRow, TERMS } from './keywords.js';
import { reading } from './operation.js';
import search, { type SearchResult } from './search.js';

export interface ExpandedPage extends Pick<SearchResult, 'slug' | 'path' | 'type' | 'status' | 'score'> {
  /** It matched the keywords, is linked with a page that did, or shares a map with one. */
  tier: 'seed' | '1hop' | 'moc';
  /** How many seeds or maps lead to it. A seed has 100 more. */
  refs: number;
}

export interface Expansion {
  terms: string[];
  rows: ExpandedPage[];
  reranked: boolean;
  /** The step of the harness's route that this request stands for. */
  suggestedNext: 'wiki_pack' | 'wiki_read_page' | 'answer';
}

const DEFAULT_MAX = 15;
const DEFAULT_SEEDS = 6;
const MOST_ROWS = 50;
const SEED_REFS = 100;
/** A request for this few rows is a look-up. */
const LOOK_UP_MAX = 6;

function isMap(page: { type: string }): boolean {
  return tierOf(page.type) === 'maps';
}

/** The pages that are one step from some others, each with the number of those that lead to it. */
function reachedFrom(
  paths: string[],
  step: (path: string) => FileInfo[],
): Map<string, { page: FileInfo; refs: number }> {
  const reached = new Map<string, { page: FileInfo; refs: number }>();
  for (const from of paths) {
    for (const [path, page] of new Map(step(from).map((file) => [file.path, file]))) {
      if (page.area === 'page' && path !== from) reached.set(path, { page, refs: (reached.get(path)?.refs ?? 0) + 1 });
    }
  }
  return reached;
}

function expand(reader: Reader, ranked: SearchResult[], terms: string[], max: number, seeds: number): ExpandedPage[] {
  const best = keywordMatches(reader, ranked.slice(0, Math.min(seeds, max)), terms);
  const isSeed = (distinct: number): boolean => distinct > 0 || best.every((match) => match.distinct === 0);
  const neighbours = reachedFrom(
    best.map(({ path }) => path),
    (path) => [...linkedFrom(reader.knowledge, reader.knowledge.note(path)), ...reader.index.lookup(KEYS.link(path))],
  );
  const rows = best.map(({ slug, path, type, status, score, distinct }): ExpandedPage => {
    const refs = (neighbours.get(path)?.refs ?? 0) + (isSeed(distinct) ? SEED_REFS : 0);
    return { tier: isSeed(distinct) ? 'seed' : '1hop', refs, score, slug, path, type, status };
  });

  const scores = new Map(ranked.map(({ path, score }) => [path, score]));
  const isShown = (page: FileInfo): boolean => !page.retracted && !page.problem && reader.maySee(page);
  const fill = (tier: ExpandedPage['tier'], reached: typeof neighbours): void => {
    const ordered = [...reached.values()]
      .map((entry) => ({ ...entry, score: scores.get(entry.page.path) ?? 0 }))
      .sort((a, b) => b.score - a.score || b.refs - a.refs || compareText(a.page.path, b.page.path));
    for (const { page, refs, score } of ordered) {
      const { slug, path, type, stale } = page;
      if (rows.length === max) return;
      if (!isMap(page) && !rows.some((row) => row.path === path) && isShown(page))
        rows.push({ tier, refs, score, slug, path, type, status: stale ? 'stale' : 'active' });
    }
  };
  fill('1hop', neighbours);
  if (rows.length < max) {
    const maps = [...neighbours.values()].flatMap(({ page }) => (isMap(page) && isShown(page) ? page.path : []));
    fill(
      'moc',
      reachedFrom(maps, (path) => linkedFrom(reader.knowledge, reader.knowledge.note(path))),
    );
  }
  return rows;
}

export default reading({
  summary: 'List the best pages for some keywords, and the pages around them',
  group: 'Find',
  examples: ['expand checkout latency --max 6', 'expand checkout latency --max 20 --rerank 11'],
  input: {
    terms: TERMS,
    max: count(`The most pages, up to ${MOST_ROWS} (default ${DEFAULT_MAX})`, 1, MOST_ROWS),
    topSeed: count(`How many matches to start from, up to 20 (default ${DEFAULT_SEEDS})`, 1, 20),
    rerank: count(`Keep this many, by score, up to ${MOST_ROWS} (default 0: off)`, 0, MOST_ROWS),
  },
  positionals: ['terms'],
  async run({ terms, max = DEFAULT_MAX, topSeed = DEFAULT_SEEDS, rerank = 0 }, context): Promise<Expansion> {
    const { results } = await search.run({ query: terms.join(' '), top: Math.max(max, topSeed) }, context);
    const rows = await context.read((reader) => expand(reader, results, terms, max, topSeed));
    if (rerank === 0)
      return { terms, rows, reranked: false, suggestedNext: max <= LOOK_UP_MAX ? 'answer' : 'wiki_read_page' };
    const kept = rows.sort((a, b) => b.score - a.score).slice(0, rerank);
    return { terms, rows: kept, reranked: true, suggestedNext: 'wiki_pack' };
  },
  text: ({ terms, rows, reranked }) =>
    rows.map((row) => pageRow([row.tier, reranked ? row.score.toFixed(1) : row.refs], row)).join('\n') ||
    `no lexical seed for: ${oneLine(terms.join(' '))}`,
});
