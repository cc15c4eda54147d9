import { foldName } from '../../markdown/fingerprint.js';
import { FUNCTION_WORDS } from './vocabulary.js';

export interface Word {
  text: string;
  /** In lower case, without what follows an apostrophe. */
  lower: string;
  start: number;
  end: number;
  /** Nothing but a space or a hyphen parts it from the word before, so both can belong to one name. */
  joined: boolean;
}

export const HANGUL = /[가-힣]/;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;

/** Before Hangul an apostrophe closes a quotation, and what follows is a particle. */
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:(?:[._&]|['’](?![가-힣]))[\p{L}\p{N}]+)*(?:[+#]+[가-힣]*)?/gu;
const PARTICLE =
  /(?<=.)(?:(?:에서|에게|으로|로|에|와|과|부터|까지|보다|만)(?:부터|서|써)?[는도의은]?|이라는|이라고|라는|라고|이란|처럼|이었다|입니다|이다|이며|이고|였다|[은는이가을를의도란])$/;
const segmenter = new Intl.Segmenter('ja', { granularity: 'word' });

/** Japanese and Chinese, but not Korean or English that glosses a word in Chinese characters. */
export function isUnspaced(text: string): boolean {
  return UNSPACED.test(text) && !HANGUL.test(text) && !/(?:[a-z]+ ){4}/.test(text);
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  const add = (word: string, start: number): void => {
    const before = words.at(-1);
    const joined = !!before && /^[ -]?$/.test(text.slice(before.end, start));
    words.push({
      text: word,
      lower: word.toLowerCase().replace(/['’].*/, ''),
      start,
      end: start + word.length,
      joined,
    });
  };
  if (isUnspaced(text)) {
    for (const piece of segmenter.segment(text)) if (piece.isWordLike) add(piece.segment, piece.index);
  } else {
    for (const match of text.matchAll(WORD)) add(match[0], match.index);
  }
  return words;
}

/** A word without its Korean particle or English possessive. */
export function bare(word: string): string {
  return word.replace(HANGUL.test(word) ? PARTICLE : /['’]s$/, '');
}

/** What a word may be at the end of a name. Only a look-up tells the last syllable of 고양이 from a particle. */
export function readings(word: string): string[] {
  const stem = bare(word);
  if (stem === word) return [word];
  // In 제주도는 the particle is 는 alone, though 도는 can be one too.
  const shorter = HANGUL.test(word) && word.length - stem.length === 2 ? [word.slice(0, -1)] : [];
  return [word, ...shorter, stem, ...(/..들$/.test(stem) ? [stem.slice(0, -1)] : [])];
}

export function singular(phrase: string): string {
  if (!phrase.endsWith('s')) return phrase;
  return phrase
    .replace(/(?<=\p{L}{2})ies$/u, 'y')
    .replace(/(?<=ss|x|ch|sh)es$|(?<=\p{L}{2}[^sui\s])s$|(?<=[A-Z]{2})s$/u, '');
}

/** The same for names that differ only in case, spacing, article or plural. */
export function phraseKey(name: string): string {
  return singular(foldName(singular(name)).replace(/^(?:the|an?) /, '')).replaceAll(' ', '');
}

export function isFunctionWord(word: Word): boolean {
  // "US", "IT" and "Go" are names.
  if (/^(?:[A-Z]{2,}|Go)$/.test(word.text) && word.text !== 'OK') return false;
  return FUNCTION_WORDS.has(word.lower) || /n['’]t$/.test(word.text) || FUNCTION_WORDS.has(bare(word.lower));
}

export function isCapitalised(word: string): boolean {
  return /^\p{Lu}|^\p{Ll}+\p{Lu}/u.test(word);
}

export function upperFirst(text: string): string {
  return text.replace(/^\p{Ll}(?=[\p{Ll}'’-]*(?:[\s,]|$))/u, (letter) => letter.toUpperCase());
}

/** The words of a text that carry meaning, in the form in which names are compared. */
export function termsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !isFunctionWord(word))
    .map((word) => phraseKey(bare(word.text)));
}
