import { distance } from 'fastest-levenshtein';
import { WikiError } from '../errors.js';
import { foldQuote } from '../memory/quotes.js';
import { ENTRY_SHIFT } from './postings.js';
import type { Reader } from './reader.js';
import { PRIVATE_ENTRY, RAW_ENTRY } from './store.js';
import { termsOfWord, wordsOf } from './terms.js';

export const MAX_QUESTION_CHARACTERS = 4000;
const MIN_CORRECTED_LETTERS = 5;

export interface QueryTerm {
  term: string;
  /** Its inverse document frequency. A term that the wiki lacks has the highest. */
  weight: number;
  /** How many entries that the audience may see hold it. */
  frequency: number;
}

/** One way of putting a question. */
export interface Wording {
  terms: QueryTerm[];
  /** The words, as written, that match nothing. */
  unmatched: string[];
}

export interface Query {
  /** The question first, then its other wordings. */
  wordings: Wording[];
  /** The terms of all wordings, each once. */
  terms: QueryTerm[];
  /** What stood in double quotes, folded like a quote. */
  phrases: string[];
  /** Slips of the keyboard: the word as typed, and the term that was searched for. */
  corrected: { typed: string; term: string }[];
}

/** The flags of entries that an audience does not get. */
export function hiddenFlags({ audience }: Reader): number {
  return (audience.raw ? 0 : RAW_ENTRY) | (audience.private ? 0 : PRIVATE_ENTRY);
}

export function weigh(reader: Reader, term: string): QueryTerm {
  const { store } = reader.index;
  const hidden = hiddenFlags(reader);
  let frequency = 0;
  for (const list of store.postings(term)) {
    for (const posting of list) {
      const entry = posting >>> ENTRY_SHIFT;
      if (store.fileOf(entry) > 0 && !(store.flagsOf(entry) & hidden)) frequency++;
    }
  }
  return { term, frequency, weight: Math.log(1 + (store.totals.entries - frequency + 0.5) / (frequency + 0.5)) };
}

function isSlipOf(typed: string, known: string): boolean {
  if (Math.abs(typed.length - known.length) > 1) return false;
  const edits = distance(typed, known);
  if (edits !== 2 || typed.length !== known.length) return edits === 1;
  const at = [...typed].findIndex((letter, index) => letter !== known[index]);
  return typed[at] === known[at + 1] && typed[at + 1] === known[at];
}

/** The most used term that is one slip away from a term that the wiki lacks. */
function correct(reader: Reader, term: string): QueryTerm | undefined {
  const { index } = reader;
  const letter = term.charAt(0);
  return index
    .memo(`terms:${letter}`, () => index.store.termsStartingWith(letter))
    .filter((known) => isSlipOf(term, known))
    .map((known) => weigh(reader, known))
    .filter((known) => known.frequency > 0)
    .sort((a, b) => b.frequency - a.frequency || (a.term < b.term ? -1 : 1))[0];
}

export function parseQuery(reader: Reader, texts: string[]): Query {
  if (texts.join('').length > MAX_QUESTION_CHARACTERS) {
    throw new WikiError(
      'limit',
      `The question is longer than the limit of ${MAX_QUESTION_CHARACTERS} characters.`,
      'Ask one thing at a time.',
    );
  }
  const known = new Map<string, QueryTerm>();
  const corrected: Query['corrected'] = [];
  const lookUp = (term: string, word: string): QueryTerm => {
    let found = known.get(term);
    if (found) return found;
    found = weigh(reader, term);
    const mayBeSlip = found.frequency === 0 && word.length >= MIN_CORRECTED_LETTERS && /^[A-Za-z][a-z]+$/.test(word);
    const meant = mayBeSlip ? correct(reader, term) : undefined;
    if (meant) corrected.push({ typed: word, term: meant.term });
    found = meant ? (known.get(meant.term) ?? meant) : found;
    known.set(term, found).set(found.term, found);
    return found;
  };
  const wordings = texts.map((text): Wording => {
    const words = wordsOf(text).map((word) => ({ word, terms: termsOfWord(word).map((term) => lookUp(term, word)) }));
    const lacking = words.filter(({ terms }) => terms.filter((term) => term.frequency > 0).length * 2 < terms.length);
    return {
      terms: [...new Set(words.flatMap(({ terms }) => terms))],
      unmatched: [...new Set(lacking.map(({ word }) => word))],
    };
  });
  const phrases = [...(texts[0] ?? '').matchAll(/["“]([^"“”]+)["”]/g)].map((match) => foldQuote(match[1] as string));
  return { wordings, terms: [...new Set(known.values())], phrases: phrases.filter(Boolean), corrected };
}

/** The share of a question's weight that some terms hold, by the wording that they serve best. */
export function coverage(query: Query, has: (term: string) => number | boolean): number {
  let best = 0;
  for (const { terms } of query.wordings) {
    let held = 0;
    let total = 0;
    for (const { term, weight } of terms) {
      total += weight;
      held += weight * Number(has(term));
    }
    if (total > 0) best = Math.max(best, held / total);
  }
  return best;
}
