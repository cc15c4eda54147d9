import { abbreviates, aliasIn, glossAt, MOST_WORDS } from './names.js';
import { CALENDAR_WORDS, IMPERATIVES, NAME_JOINERS, NOT_A_NOUN, VERBS } from './vocabulary.js';
import { bare, HANGUL, isCapitalised, isFunctionWord, type Word } from './words.js';

export interface Phrase {
  name: string;
  /** It is written as a name, and not merely as nouns in a row. */
  proper: boolean;
  alias?: string;
}

/** With a word before it, this names one particular system, though without a capital. */
const SYSTEM = /^[A-Z]{2}|^(?:service|server|database|cluster|gateway|서버|서비스)$/;
const KOREAN_MODIFIER = /^\d|[고게서면히운른난진린온인한된할어아해]$/;
const KOREAN_VERB_STEM = /[하되시키지리이기라다][는도]$/;

function isNamePart(word: Word): boolean {
  return (
    isCapitalised(word.text) &&
    !isFunctionWord(word) &&
    !CALENDAR_WORDS.has(word.lower) &&
    !/^(?:Mrs?|Ms|Dr)$/.test(word.text)
  );
}

/** A lower-case word that is likely a noun. */
function isPlain(word: Word | undefined): boolean {
  if (!word?.joined || isFunctionWord(word) || VERBS.has(word.text)) return false;
  return /^[a-z]{3,}(?:['’]s)?$/.test(word.text) && !/(?:ed|ly)$/.test(word.text);
}

/** How many more words the name that has reached `words[at]` takes in. */
function continuation(sentence: string, words: Word[], at: number): number {
  const [last, next, after] = words.slice(at, at + 3);
  if (!last || !next || HANGUL.test(last.text)) return 0;
  const initial = last.text.length === 1 && sentence[last.end] === '.';
  if (!next.joined && !initial) return 0;
  const numbered = (sentence[last.end] === '-' && /^\d/.test(next.text)) || (last.text === 'War' && next.text === 'I');
  if (isNamePart(next) || numbered) return 1;
  return NAME_JOINERS.has(next.text) && after?.joined && isNamePart(after) ? 2 : 0;
}

/** Runs of capitalised words. A lone one may only open a sentence, or be an adjective as in "the Gregorian calendar". */
function capitalisedPhrases(sentence: string, words: Word[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (let at = 0; at < words.length; at++) {
    const first = words[at];
    if (!first || !isNamePart(first)) continue;
    const before = sentence.slice(Math.max(0, first.start - 2), first.start);
    const opens = at === 0 || /[:"“—] ?$/.test(before);
    if (opens && (IMPERATIVES.has(first.lower) || VERBS.has(first.lower) || /..(?:ed|ly|ing)$/.test(first.text)))
      continue;
    for (let more = continuation(sentence, words, at); more > 0; more = continuation(sentence, words, at)) at += more;
    const last = words[at] ?? first;
    const glosses = /[가-힣] ?\([^()]*$/.test(sentence.slice(0, first.start));
    if (glosses || /[`/-]$/.test(before) || (/\d $/.test(before) && first !== last) || sentence[last.end] === '-')
      continue;
    const name = sentence.slice(first.start, last.start) + bare(last.text).replace(/[가-힣]+$/, '');
    const lone = first === last && !/.\p{Lu}|[가-힣]/u.test(last.text);
    const doubtful = lone && (opens || (name === last.text && isPlain(words[at + 1])));
    // Russian inflects a name, so the form in a sentence is seldom the one to look up.
    const proper = !doubtful && !/\p{Script=Cyrillic}/u.test(name);
    phrases.push({ name, proper, alias: aliasIn(name, glossAt(sentence, last.end).text) });
  }
  return phrases;
}

/** The words that an abbreviation in brackets stands for, as in "retrieval-augmented generation (RAG)". */
function spelledOut(sentence: string, words: Word[]): Phrase[] {
  return words.flatMap((last, at) => {
    const alias = glossAt(sentence, last.end).text;
    const first = alias.length <= MOST_WORDS ? words[at + 1 - alias.replace(/s$/, '').length] : undefined;
    const name = first ? sentence.slice(first.start, last.end) : '';
    return abbreviates(alias, name) ? [{ name, alias, proper: false }] : [];
  });
}

/** Two nouns after an article, as in "the remote control" and "the checkout API". */
function englishNounPhrases(words: Word[]): Phrase[] {
  return words.flatMap((article, at) => {
    if (!/^(?:the|an?|our)$/.test(article.lower)) return [];
    const [first, second] = words.slice(at + 1, at + 3);
    if (!first || !second || !isPlain(first) || /['’]/.test(first.text)) return [];
    const proper = second.joined && !/^an?$/.test(article.lower) && SYSTEM.test(bare(second.text));
    return proper || isPlain(second) ? [{ name: `${first.text} ${bare(second.text)}`, proper }] : [];
  });
}

function isBareKoreanNoun(word: Word): boolean {
  const { text } = word;
  return (
    text.length > 1 &&
    bare(text) === text &&
    !NOT_A_NOUN.test(text) &&
    !KOREAN_MODIFIER.test(text) &&
    !isFunctionWord(word)
  );
}

/** Nouns known by their particle or their gloss, with the noun before them if there is one. */
function koreanNounPhrases(sentence: string, words: Word[]): Phrase[] {
  return words.flatMap((word, at): Phrase[] => {
    if (!HANGUL.test(word.text) || /^\d/.test(word.text)) return [];
    const alias = aliasIn(word.text, glossAt(sentence, word.end).text);
    const noun = alias ? word.text : bare(word.text).replace(/들$/, '');
    const marked = alias || (noun !== word.text && !KOREAN_VERB_STEM.test(word.text));
    if (!marked || noun.length < 2 || NOT_A_NOUN.test(noun)) return [];
    const before = word.joined ? words[at - 1] : undefined;
    const glossWords = alias?.split(' ').length;
    if (before && isBareKoreanNoun(before) && glossWords !== 1) {
      return [
        { name: `${before.text} ${noun}`, proper: SYSTEM.test(noun), alias: glossWords === 2 ? alias : undefined },
      ];
    }
    // Most nouns of two syllables are everyday words.
    return /^[가-힣]{3}/.test(noun) ? [{ name: noun, proper: false, alias }] : [];
  });
}

/** The phrases of a sentence that may be names. */
export function phrasesIn(sentence: string, words: Word[]): Phrase[] {
  const nouns = HANGUL.test(sentence) ? koreanNounPhrases(sentence, words) : englishNounPhrases(words);
  return [...capitalisedPhrases(sentence, words), ...spelledOut(sentence, words), ...nouns];
}
