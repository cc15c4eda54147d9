import { WikiError } from '../errors.js';
import { compareText } from '../memory/names.js';
import { foldQuote } from '../memory/quotes.js';
import type { Reader } from './reader.js';
import { asKin, type Kin, kinOf, slipsOf } from './spelling.js';
import { PRIVATE_ENTRY, RAW_ENTRY } from './store.js';
import { hasTerm, termsOf, wordsOf } from './terms.js';
import { ADVICE_WORDS, COMPARISON, EXPECTATIONS, type Expectation, FRAME_WORDS } from './vocabulary.js';

const MAX_QUESTION_CHARACTERS = 4000;
/** A few pages say little about how rare a word is, so a vault is weighed as if it had at least this many entries. */
const MIN_ENTRIES = 60;
/** The share of a word's terms that the wiki must hold for the word to count as known. Pairs often match by chance. */
const MATCHED_TERMS = 0.5;
const MATCHED_SYLLABLE_PAIRS = 0.6;
const USUAL_MENTIONS = 1.5;
/** So many entries of usual mentions are added to a term's own, since one or two say little. */
const ASSUMED_ENTRIES = 3;
const FRAME_SHARE = 0.4;
const MAX_FRAME_WEIGHT = 1;

export interface QueryTerm {
  term: string;
  /** Its inverse document frequency, raised where the pages that hold it dwell on it. */
  weight: number;
  /** How many entries that the audience may see hold it. */
  frequency: number;
  /** Other terms that may stand for it, the largest share first. */
  kin?: Kin[];
  /** The question writes it with a capital, and not only because a sentence starts there. */
  isName?: boolean;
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
  /** The terms of all wordings, each once and in the order in which they were written. */
  terms: QueryTerm[];
  /** What stood in double quotes, folded like a quote. */
  phrases: string[];
  /** Slips of the keyboard: the word as typed, and the term that was searched for. */
  corrected: { typed: string; term: string }[];
  expects: Expectation | undefined;
  isComparison: boolean;
  /** The weight of a word that only one entry holds. */
  rarest: number;
}

/** The flags of entries that an audience does not get. */
export function hiddenFlags({ audience }: Reader): number {
  return (audience.raw ? 0 : RAW_ENTRY) | (audience.private ? 0 : PRIVATE_ENTRY);
}

function weightAt(reader: Reader, frequency: number): number {
  const entries = Math.max(MIN_ENTRIES, reader.index.store.totals.entries);
  return Math.log(1 + (entries - frequency + 0.5) / (frequency + 0.5));
}

/** A word that names a subject comes up again where it comes up at all. One that is merely rare does not. */
export function weigh(reader: Reader, term: string): QueryTerm {
  const { frequency, mentions } = reader.index.store.usage(term, hiddenFlags(reader));
  const recurrence = (mentions / USUAL_MENTIONS + ASSUMED_ENTRIES) / (frequency + ASSUMED_ENTRIES);
  return { term, frequency, weight: weightAt(reader, frequency) * Math.sqrt(recurrence) };
}

export function totalWeight(terms: QueryTerm[]): number {
  return terms.reduce((sum, { weight }) => sum + weight, 0);
}

const FRAMES = FRAME_WORDS.split(/\s+/);
const ADVICE = ADVICE_WORDS.split(/\s+/);

export function isAdvice(term: string): boolean {
  return ADVICE.some((word) => hasTerm(word, term));
}

export function isMatched({ frequency, kin }: QueryTerm): boolean {
  return frequency > 0 || Boolean(kin?.length);
}

/** Reads the words of a question as the terms that this vault has for them. */
class TermReader {
  readonly corrected: Query['corrected'] = [];
  private readonly known = new Map<string, QueryTerm>();

  constructor(
    private readonly reader: Reader,
    private readonly expects: Expectation | undefined,
  ) {}

  wording(text: string): Wording {
    const words = wordsOf(text).map((word) => ({
      word,
      terms: termsOf(word).map((term) => this.read(term, word)),
    }));
    for (const { word, terms } of words.slice(1)) for (const term of terms) term.isName ||= /^\p{Lu}/u.test(word);
    for (const [at, { word, terms }] of words.entries()) {
      const next = words[at + 1];
      if (next) this.join(word + next.word, [...terms, ...next.terms]);
    }
    const lacking = words.filter(
      ({ word, terms }) =>
        terms.filter((term) => isMatched(term) || this.isFrame(term.term)).length <
        terms.length * (/[가-힣]/.test(word) ? MATCHED_SYLLABLE_PAIRS : MATCHED_TERMS),
    );
    return {
      terms: [...new Set(words.flatMap(({ terms }) => terms))],
      unmatched: [...new Set(lacking.map(({ word }) => word))],
    };
  }

  private read(term: string, word: string): QueryTerm {
    const found = this.known.get(term) ?? this.withKin(term, word);
    const meant = (isMatched(found) || this.isFrame(term) ? undefined : this.correct(term, word)) ?? found;
    this.known.set(term, meant).set(meant.term, meant);
    return meant;
  }

  /** Two words may be one in the wiki: "work flow" and "workflow", "GPT-4" and "GPT4". */
  private join(compound: string, parts: QueryTerm[]): void {
    if (parts.length !== 2 || !/^[A-Za-z0-9]+$/.test(compound)) return;
    const [whole] = this.present(termsOf(compound.toLowerCase()).slice(0, 1));
    if (!whole || parts.some(({ term }) => term === whole.term)) return;
    const share = Math.min(1, whole.weight / totalWeight(parts));
    for (const part of parts) part.kin = [{ term: whole.term, share }, ...(part.kin ?? [])];
  }

  private asksForAdvice(term: string): boolean {
    return this.expects === 'steps' && isAdvice(term);
  }

  private isFrame(term: string): boolean {
    return FRAMES.some((word) => hasTerm(word, term)) || this.asksForAdvice(term);
  }

  private present(terms: string[]): QueryTerm[] {
    return terms.map((term) => weigh(this.reader, term)).filter(({ frequency }) => frequency > 0);
  }

  private withKin(term: string, word: string): QueryTerm {
    const { reader } = this;
    const own = weigh(reader, term);
    const present = (this.asksForAdvice(term) ? termsOf(ADVICE_WORDS).map(asKin) : kinOf(reader.index, term, word))
      .map(({ term: other, share }) => ({ other: weigh(reader, other), share }))
      .filter(({ other }) => other.frequency > 0);
    const weight =
      own.frequency === 0 && present.length > 0 ? Math.min(...present.map(({ other }) => other.weight)) : own.weight;
    const kin = present
      .map(({ other, share }) => ({ term: other.term, share: share * Math.min(1, other.weight / weight) }))
      .sort((a, b) => b.share - a.share);
    return { ...own, weight: this.isFrame(term) ? Math.min(weight * FRAME_SHARE, MAX_FRAME_WEIGHT) : weight, kin };
  }

  /** The most used term that is one slip away. */
  private correct(term: string, word: string): QueryTerm | undefined {
    const [meant] = this.present(slipsOf(this.reader.index, term, word)).sort(
      (a, b) => b.frequency - a.frequency || compareText(a.term, b.term),
    );
    if (meant) this.corrected.push({ typed: word, term: meant.term });
    return meant && (this.known.get(meant.term) ?? meant);
  }
}

/** Korean takes several terms for a word where English takes one. No wording may outvote another by its script. */
function balance(wordings: Wording[]): void {
  const totals = wordings.map(({ terms }) => totalWeight(terms));
  const least = Math.min(...totals.filter((total) => total > 0));
  const weights = new Map<QueryTerm, number>();
  for (const [at, { terms }] of wordings.entries()) {
    const scale = least / (totals[at] as number);
    for (const term of terms) weights.set(term, Math.max(weights.get(term) ?? 0, term.weight * scale));
  }
  for (const [term, weight] of weights) term.weight = weight;
}

export function parseQuery(reader: Reader, texts: string[]): Query {
  if (texts.join('').length > MAX_QUESTION_CHARACTERS) {
    throw new WikiError(
      'limit',
      `The question is longer than the limit of ${MAX_QUESTION_CHARACTERS} characters.`,
      'Ask one thing at a time.',
    );
  }
  const expects = (Object.keys(EXPECTATIONS) as Expectation[]).find((kind) =>
    texts.some((text) => EXPECTATIONS[kind].test(text)),
  );
  const termReader = new TermReader(reader, expects);
  const wordings = texts.map((text) => termReader.wording(text));
  balance(wordings);
  const phrases = [...(texts[0] ?? '').matchAll(/["“]([^"“”]+)["”]/g)].map((match) => foldQuote(match[1] as string));
  return {
    wordings,
    terms: [...new Set(wordings.flatMap(({ terms }) => terms))],
    phrases: phrases.filter(Boolean),
    corrected: termReader.corrected,
    isComparison: texts.some((text) => COMPARISON.test(text)),
    rarest: weightAt(reader, 1),
    expects,
  };
}

/** The share of a question's weight that some terms hold, by the wording that they serve best. */
export function coverage(query: Query, has: (term: string) => number | boolean): number {
  const shares = query.wordings.map(
    ({ terms }) => terms.reduce((sum, { term, weight }) => sum + weight * Number(has(term)), 0) / totalWeight(terms),
  );
  return Math.max(0, ...shares.filter((share) => share > 0));
}
