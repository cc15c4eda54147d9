import { CALENDAR_WORDS, GENERAL_WORDS, NATIONALITY, VERBS } from './vocabulary.js';
import { HANGUL, isCapitalised, isFunctionWord, isUnspaced, singular, wordsOf } from './words.js';

export const MOST_WORDS = 6;
const LONGEST_NAME = 60;

const DOCUMENT =
  /(?:(?:^|[ _-])(?:meetings?|minutes|notes?|memo|review|plan|planning|sync|stand-?up|retro(?:spective)?|kick-?off|agenda|report|summary|update|draft|transcript|recording|interview|call|overview|guide|runbook|checklist|post-?mortem|log|journal|weekly|daily|copy)| ?(?:회의록|회의|미팅|메모|노트|회고|보고서?|정리|계획|검토|리뷰|초안|녹취록?|일지|가이드|안내|목록|방법|절차))(?:[ _-]+[\d#(][\d ()./-]*)?$/i;
export const MEETING =
  /\b(?:meeting|minutes|stand-?up|sync|retro|kick-?off|1:1|transcript)\b|회의록|회의$|회의 |미팅|녹취/i;
/** A Korean word that is a verb or an adverb, or that ends in a particle, as no noun does. */
export const NOT_A_NOUN =
  /(?:[하되있없않받이]는|[하되]고|[하되이]며|[하되]면|하여|되어|하게|하기|하지|[했였었았겠됐][가-힣]*|[한된는니이하있없]다|에서|에게|으로|부터|까지|적인|..[한된할될던며]|..적|[를는은을에]|[어아해세]요)$/;
const QUANTITY = /^[\d.,]+(?:[a-z]{0,3}|[년월일시분초개명원건회번차위만억천][가-힣]{0,3}|세기|분기)$/;

/** Whether a phrase can name something that a reader would look up. */
export function isName(phrase: string): boolean {
  if (
    phrase.length < 2 ||
    phrase.length > LONGEST_NAME ||
    /[?!;"“”`=<>{}[\]|\\@_()]|[:,] |\/.*\/|\.(?:md|txt|pdf|png|jpg)$/.test(phrase)
  )
    return false;
  const words = wordsOf(phrase);
  const [first, last] = [words[0], words.at(-1)];
  if (!first || !last || words.length > MOST_WORDS || isFunctionWord(first) || isFunctionWord(last)) return false;
  if (
    words.some((word) => VERBS.has(word.text)) ||
    (HANGUL.test(last.text) && last.text.length > 2 && /다$|[를는]$/.test(last.text) && NOT_A_NOUN.test(last.text))
  )
    return false;
  if (NATIONALITY.test(phrase)) return false;
  const telling = words.filter(
    (word) => !CALENDAR_WORDS.has(word.lower) && !QUANTITY.test(word.lower) && !isFunctionWord(word),
  );
  if (
    telling.length > 1 &&
    telling.every((word) => isCapitalised(word.text)) &&
    /^(?:New|World|First|Second|Open) /.test(phrase)
  )
    return !/^Open (?:Q|I)/.test(phrase);
  return telling.some(
    (word) =>
      !GENERAL_WORDS.has(singular(word.lower)) &&
      !GENERAL_WORDS.has(word.lower) &&
      (word.text.length > 1 || isUnspaced(phrase)),
  );
}

/** Every word that carries meaning starts with a capital, or the script has none. */
export function isProper(phrase: string): boolean {
  return wordsOf(phrase).every(
    (word) => !/^\p{Ll}/u.test(word.text) || isCapitalised(word.text) || isFunctionWord(word),
  );
}

export interface TitleName {
  name: string;
  /** The title is the name, and not that of a document about it. */
  whole: boolean;
}

/** What a title may name, without a site's name, a subtitle, a qualifier or a word such as "notes". */
export function nameInTitle(title: string): TitleName | undefined {
  const [head = ''] = title.slice(0, 200).split(/ [|–—-] |: /);
  const plain = head
    .replace(/^[^\p{L}\p{N}]+|\d{4}-\d\d-\d\d[ _-]*| ?\([^()]*\)$/gu, '')
    .replace(/^(?:the|an?) /i, '')
    .replaceAll('_', ' ')
    .trim();
  let name = plain.replace(
    /^(?:list of|notes on|introduction to|what (?:is|are)(?: an?| the)?|about|understanding) |(?:이란|란)?\?$/gi,
    '',
  );
  for (let shorter = name.replace(DOCUMENT, ''); shorter !== name; shorter = name.replace(DOCUMENT, '')) name = shorter;
  return isName(name) && !/^(?:how|why) /i.test(name) ? { name, whole: name === plain } : undefined;
}
