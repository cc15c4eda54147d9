import { CALENDAR_WORDS, GENERAL_WORDS, NAME_JOINERS, NATIONALITY, VERBS } from './vocabulary.js';
import { isCapitalised, isFunctionWord, singular, type Word, wordsOf } from './words.js';

export const MOST_WORDS = 6;
const LONGEST_NAME = 60;

const NOT_IN_A_NAME = /[?!;"“”‘`=<>{}[\]|\\@_()「」《》]|[:,] |\/.*\/|'$|\.(?:md|txt|pdf|png|jpg)$/;
const KOREAN_SENTENCE = /(?:[한된는니했였었았있없]다|..[를는])$/;
const QUANTITY = /^[\d.,]+(?:[a-z]{0,3}|[년월일시분초개명원건회번차위만억천][가-힣]{0,3}|세기|분기)$/;
const GLOSS = /['"’”》〉」]? ?[(（]((?:[^()（）]|\([^()]*\)){0,200})[)）]/y;

function isTelling(word: Word): boolean {
  const general = GENERAL_WORDS.has(word.lower) || GENERAL_WORDS.has(singular(word.lower));
  return !general && !isFunctionWord(word) && !CALENDAR_WORDS.has(word.lower) && !QUANTITY.test(word.lower);
}

/** Whether a phrase can name something that a reader would look up. */
export function isName(phrase: string): boolean {
  if (phrase.length > LONGEST_NAME || NOT_IN_A_NAME.test(phrase)) return false;
  if (KOREAN_SENTENCE.test(phrase) || NATIONALITY.test(phrase)) return false;
  const words = wordsOf(phrase);
  const [first, last] = [words[0], words.at(-1)];
  if (!first || !last || words.length > MOST_WORDS || isFunctionWord(first)) return false;
  if (isFunctionWord(last) && last.text !== 'I') return false;
  return words.some(isTelling) && !words.some((word) => VERBS.has(word.text));
}

/** Every word that carries meaning starts with a capital, or the script has none. */
export function isProper(phrase: string): boolean {
  return wordsOf(phrase).every(
    (word) =>
      !/^\p{Ll}/u.test(word.text) || isCapitalised(word.text) || isFunctionWord(word) || NAME_JOINERS.has(word.text),
  );
}

/** What stands in brackets at `at`, if anything, and where the sentence goes on. */
export function glossAt(sentence: string, at: number): { text: string; end: number } {
  GLOSS.lastIndex = at;
  const gloss = GLOSS.exec(sentence);
  return { text: gloss?.[1] ?? '', end: at + (gloss?.[0].length ?? 0) };
}

/** Whether the capitals of `short` occur in `long` in their order, from its first letter on. */
export function abbreviates(short: string, long: string): boolean {
  if (!/^[A-Z][A-Za-z0-9&]{0,6}[A-Z]s?$/.test(short) || long.length <= short.length * 2) return false;
  const letters = long.toUpperCase();
  let at = 0;
  for (const capital of short.replace(/[^A-Z]/g, '')) {
    at = letters.indexOf(capital, at) + 1;
    if (at === 0) return false;
  }
  return letters[0] === short[0];
}

/** The other name in a gloss such as "MLB" or "영어: machine learning, 1959년~". */
export function aliasIn(name: string, gloss: string): string | undefined {
  if (!gloss) return undefined;
  const alias = (gloss.split(/[,;，、]/)[0] ?? '').replace(/^[가-힣]+어: ?/, '').trim();
  const translates = !/[A-Za-z]/.test(name) && /^[A-Za-z][A-Za-z .'-]+$/.test(alias) && isName(alias);
  return translates || abbreviates(alias, name) || abbreviates(name, alias) ? alias : undefined;
}
