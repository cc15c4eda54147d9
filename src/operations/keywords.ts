import * as v from 'valibot';
import { oneLine } from '../markdown/inline.js';
import type { Note } from '../memory/note.js';
import type { Reader } from '../search/reader.js';
import { termsOf } from '../search/terms.js';
import { texts } from './inputs.js';
import type { SearchResult } from './search.js';

const MAX_TERMS = 10;
const MAX_TERM_LENGTH = 64;

/** The keywords that the harness's `search` and `expand` take. */
export const TERMS = v.pipe(
  texts(`1 to ${MAX_TERMS} keywords, of up to ${MAX_TERM_LENGTH} characters`),
  v.transform((terms) => terms.map((term) => term.trim()).filter(Boolean)),
  v.minLength(1, 'is empty'),
  v.maxLength(MAX_TERMS, `must be at most ${MAX_TERMS} keywords`),
  v.checkItems((term) => [...term].length <= MAX_TERM_LENGTH, `must each have at most ${MAX_TERM_LENGTH} characters`),
);

export interface KeywordMatch extends SearchResult {
  /** How many of the keywords the page holds. */
  distinct: number;
  /** How often it holds them. */
  total: number;
}

function occurrences(note: Note | undefined, keywords: string[][]): number[] {
  const counts = new Map(keywords.flat().map((term) => [term, 0]));
  for (const term of note ? termsOf([note.title, ...note.aliases, ...note.tags, note.body].join('\n')) : []) {
    const count = counts.get(term);
    if (count !== undefined) counts.set(term, count + 1);
  }
  return keywords.map((terms) => (terms.length > 0 ? Math.min(...terms.map((term) => counts.get(term) ?? 0)) : 0));
}

/**
 * Counts the keywords on ranked pages. The ranking also reaches pages by their links alone, and those are left off
 * its end. Where no page holds a keyword as it was typed, a slip was corrected, and all are kept.
 */
export function keywordMatches(reader: Reader, ranked: SearchResult[], keywords: string[]): KeywordMatch[] {
  const wanted = [...new Set(keywords.map((keyword) => keyword.toLowerCase()))].map(termsOf);
  const matches = ranked.map((result): KeywordMatch => {
    const counts = occurrences(reader.knowledge.note(result.path), wanted);
    return { ...result, distinct: counts.filter(Boolean).length, total: counts.reduce((sum, count) => sum + count, 0) };
  });
  const last = matches.findLastIndex((match) => match.distinct > 0);
  return last < 0 ? matches : matches.slice(0, last + 1);
}

/** A row of the harness: some cells, then slug and type. A stale page has one cell more, which says so. */
export function pageRow(cells: (string | number)[], page: Pick<SearchResult, 'slug' | 'type' | 'status'>): string {
  const row = [...cells, page.slug, page.type, ...(page.status === 'stale' ? ['stale'] : [])];
  return row.map((cell) => oneLine(String(cell))).join('\t');
}
