import { stemmer } from 'stemmer';
import { inAmericanSpelling, withGreekSpelled } from './orthography.js';
import { STOP_WORDS } from './vocabulary.js';
import { WordTable } from './word-table.js';

const LETTERS = '[\\p{L}\\p{N}\\p{M}]+';
/** A word, kept whole across the marks inside identifiers, versions and numbers, and with those of C++ and C#. */
const WORD = new RegExp(`${LETTERS}(?:(?:[._]|,(?=\\d{3}(?!\\d)))${LETTERS})*(?:\\+\\+|#(?![A-Za-z0-9]))?`, 'gu');
const PLAIN_WORD = /^[A-Za-z][a-z]{0,40}$/;
const CAPITALISED_RUN = /\b[A-Z][\w.]*(?:[ -][A-Z][\w.]*)+/g;
const SCRIPT_RUN =
  /([가-힣]+)|([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー々]+)|[^가-힣\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー々]+/gu;
const IDENTIFIER_PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\d+/gu;
const KOREAN_VERB =
  /(?:하|되|이|시키)(?:습니까|습니다|는가|나요|는데|지만|으며|다는|다고|다|며|고|는|던|여|어|면|기|지)$|(?:합|됩|입)니[다까]$|(?:인|한|된|일|할|될)(?:가요|까요|가|까|지|다)$|(?:이에요|예요|해요|해야|해서|이야|나요|는가|습니[다까]|으?려면)$/;
const KOREAN_PARTICLE =
  /들?(?:(?:에서|에게|으로|로|와|과|에|부터|까지|보다|처럼|만|한테)(?:부터|서|써)?(?:는|은|도|의|만)?|이라는|라는|이란|은|는|이|가|을|를|의|도)$/;

const FIRST_SYLLABLE = 0xac00;
const FINALS = 28;
const PAST_FINAL = 20;

const MAX_WORD_LENGTH = 64;
const MAX_NAME_LENGTH = 60;
const MAX_INITIALS = 5;
const CACHED_TERMS = 300_000;

function bigrams(run: string): string[] {
  const letters = [...run];
  return letters.length === 1 ? letters : letters.slice(1).map((letter, at) => letters[at] + letter);
}

/** A final ㅆ marks the past tense of any verb, so the stem ends there: 태어났으며 and 태어났나요 are 태어나. */
function pastStem(word: string): string | undefined {
  const at = [...word].findIndex((syllable) => (syllable.charCodeAt(0) - FIRST_SYLLABLE) % FINALS === PAST_FINAL);
  if (at < 0) return undefined;
  const stem = word.slice(0, at) + String.fromCharCode(word.charCodeAt(at) - PAST_FINAL);
  return stem.replace(/(?:하여|되어|이어|시켜|하게|되게|[해돼여어아이])$/, '');
}

/** A Korean word without its verb ending or particle. */
export function withoutEndings(word: string): string {
  if (!/^[가-힣]+$/.test(word)) return word.replace(KOREAN_PARTICLE, '');
  return pastStem(word) ?? word.replace(KOREAN_VERB, '').replace(KOREAN_PARTICLE, '');
}

/** Pairs of syllables find a noun inside a compound however it is spaced, with no dictionary. */
function koreanTerms(word: string, followsOtherScript: boolean): string[] {
  const bare = withoutEndings(word);
  if (STOP_WORDS.has(word) || STOP_WORDS.has(bare) || (bare === '' && (followsOtherScript || word.length > 2)))
    return [];
  // In a two-syllable word the second may be a particle (차는) or part of the noun (나이), so both readings count.
  if (bare.length < 2) return word.length === 2 ? [word, ...bare] : bigrams(bare || word);
  return bigrams(bare);
}

function hanTerms(run: string): string[] {
  const pairs = bigrams(run);
  return run.length === 1
    ? pairs.filter((letter) => /\p{sc=Han}/u.test(letter))
    : [...pairs, ...(run.match(/\p{sc=Han}/gu) ?? [])];
}

function stemOf(word: string): string[] {
  const lower = word.toLowerCase();
  // "US", "IT" and "WHO" are names.
  if (STOP_WORDS.has(lower) && (word.length < 2 || word !== word.toUpperCase())) return [];
  // The stemmer would make "use" the same as "US".
  if (/^us(?:e[sd]?|ing)$/.test(lower)) return ['use'];
  if (/^[a-z]+$/.test(lower)) return [stemmer(inAmericanSpelling(lower))];
  if (/^[!-~]+$/.test(lower)) return [lower];
  const unaccented = lower
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC');
  return [/^[a-z]+$/.test(unaccented) ? stemmer(inAmericanSpelling(unaccented)) : unaccented];
}

function alphabeticTerms(run: string): string[] {
  const word = withGreekSpelled(run)
    .replace(/^[._,]+|[._,]+$|,/g, '')
    .replace(/^v(?=\d+\.\d)/i, '');
  if (word === '' || word.length > MAX_WORD_LENGTH) return [];
  if (/^\d+(?:\.\d+)*$/.test(word)) return [...new Set([word, word.split('.').slice(0, 2).join('.')])];
  if (/^(?:\p{Lu}\.)+\p{Lu}$/u.test(word)) return stemOf(word.replaceAll('.', ''));
  const parts = word.match(IDENTIFIER_PART) ?? [];
  if (parts.length < 2) return stemOf(word);
  const whole = word.replace(/_/g, '').toLowerCase();
  return [...new Set([...stemOf(whole), ...parts.filter((part) => part.length > 1).flatMap(stemOf)])];
}

/** The terms under which one word is indexed. A stop word has none. */
function analyse(word: string): string[] {
  if (PLAIN_WORD.test(word)) return stemOf(word);
  if (/^[!-~]+$/.test(word)) return alphabeticTerms(word);
  return [...word.normalize('NFKC').matchAll(SCRIPT_RUN)].flatMap(({ 0: run, 1: hangul, 2: han, index }) =>
    hangul ? koreanTerms(hangul, index > 0) : han ? hanTerms(han) : alphabeticTerms(run),
  );
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** `termsOf` for a caller that remembers the result itself. */
export function analyseStretch(text: string): string[] {
  return PLAIN_WORD.test(text) ? stemOf(text) : wordsOf(text).flatMap(analyse);
}

/** Analyses each distinct stretch of text once. */
class TermCache {
  size = 0;
  /** By a stretch's number in the table, which is never 0. */
  private readonly analysed: string[][] = [[]];
  private readonly stretches = new WordTable((stretch) => {
    const terms = analyseStretch(stretch);
    this.size += terms.length || 1;
    return this.analysed.push(terms) - 1;
  });

  termsOf(text: string): string[] {
    const terms: string[] = [];
    this.stretches.scan(text, (number) => {
      const known = this.analysed[number] as string[];
      for (let at = 0; at < known.length; at++) terms.push(known[at] as string);
    });
    return terms;
  }
}

let cache = new TermCache();

/** The terms of a text, in the order in which they were written. */
export function termsOf(text: string): string[] {
  if (cache.size > CACHED_TERMS) cache = new TermCache();
  return cache.termsOf(text);
}

/** Whether a plain word has a term. Only one that starts alike is analysed, which spares a new process most of a list. */
export function hasTerm(word: string, term: string): boolean {
  return word.charAt(0).toLowerCase() === term.charAt(0) && termsOf(word).includes(term);
}

/** The term under which a name is found by its initials. No word has such a term. */
export function initialsTerm(letters: string): string {
  return `^${letters.toLowerCase()}`;
}

/** The initials of a title, and of each name in it: SUV, and JFK for "Inauguration of John F. Kennedy". */
export function initialsOf(title: string): string[] {
  const whole = title.includes('(') ? title.slice(0, title.indexOf('(')) : title;
  const names = new Set([...(whole.length < MAX_NAME_LENGTH ? [whole] : []), ...(title.match(CAPITALISED_RUN) ?? [])]);
  const initials: string[] = [];
  for (const name of names) {
    const words = (name.match(/[A-Za-z]+/g) ?? []).filter((word) => !STOP_WORDS.has(word));
    if (words.length >= 2 && words.length <= MAX_INITIALS)
      initials.push(initialsTerm(words.map((word) => word[0]).join('')));
  }
  return initials;
}

/** The terms of a page's title and aliases. */
export function nameTermsOf({ title, aliases = [] }: { title: string; aliases?: string[] }): string[] {
  return [title, ...aliases].flatMap((name) => [...termsOf(name), ...initialsOf(name)]);
}

/** The share of terms that two texts have in common, from 0 to 1. */
export function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}
