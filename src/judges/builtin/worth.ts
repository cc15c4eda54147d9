import { tally } from '../../counting.js';
import { digest } from '../../markdown/fingerprint.js';
import type { Ranked } from './selection.js';
import type { Statement } from './statements.js';
import { HANGUL, isCapitalised, isFunctionWord, termsOf, type Word, wordsOf } from './words.js';

const QUANTITY = /\d|\b(?:twenty|thirty|forty|fifty|hundred|thousand|million|billion|percent)\b/i;
const SIGNALS: [RegExp, number][] = [
  [QUANTITY, 1.5],
  [/[$€£₩%]|\d ?(?:ms|[kMGT]B|km|kg|원|만|억|명|건|초)|\b(?:euros?|dollars?|pounds)\b/i, 1],
  [/\b(?:is|are|was|were) (?:an?|the) |\b(?:means|refers to|known as|called)\b|(?:이다|말한다|의미한다)\.$/, 1],
  [
    /\b(?:because|must|never|requires?|caus(?:es|ed)|largest|goal|aim|budget|costs?|price)\b|때문|해야|최초|가장|목표|예산|원인/i,
    0.7,
  ],
  [/\b(?:I|my|me|you|your)\b/, -0.7],
  [/\b(?:above|below|as follows|the following|this (?:post|article|section|page))\b|다음과 같|아래|위의/i, -2],
  [/!$|\.\.\.|…|^\p{Ll}+ |https?:/u, -1.5],
];
const KIND_WORTH = { decision: 4, action: 3, proposal: 1, opinion: 0.3, fact: 0, question: -1 };
const FOCUS_WORTH = 6;
const OPENING_WORTH = 1;
/** More words of substance, more names or more characters than these make a sentence no better. */
const FULL_SUBSTANCE = 8;
const FULL_NAMES = 2;
const FULL_LENGTH = 240;

/** Talk says little in each sentence, so a spoken one needs this many words of substance. */
const SPOKEN_SUBSTANCE = 3;
const SMALL_TALK =
  /\b(?:hello|good morning|thanks?|thank you|sorry|can you hear|see you|bye|dunno)\b|안녕하|감사합니다|수고하|들리시|시작하(?:겠|죠)|마치겠/i;
/** In a talk of at least so many statements, one that shares no word with the rest is an aside. */
const LONG_TALK = 60;
/** A word is part of the business once this many statements use it. */
const RECURRING = 4;

function substanceOf(words: Word[]): Word[] {
  return words.filter((word) => !isFunctionWord(word) && (word.text.length > 3 || /[^a-z]/.test(word.text)));
}

function worthOf({ text, kind, position, dangling }: Statement, spoken: boolean): number {
  const words = wordsOf(text);
  const substance = substanceOf(words);
  const names = substance.filter((word) => word.start > 0 && isCapitalised(word.text));
  // A Korean syllable carries about as much as two letters.
  const excess = Math.max(0, text.length * (HANGUL.test(text) ? 2 : 1) - FULL_LENGTH);
  let worth = KIND_WORTH[kind] - excess / 100 - (dangling ? 3 : 0);
  worth +=
    (2 * Math.min(substance.length, FULL_SUBSTANCE)) / FULL_SUBSTANCE + Math.min(names.length, FULL_NAMES) / FULL_NAMES;
  for (const [signal, weight] of SIGNALS) if (signal.test(text)) worth += weight;
  if (spoken) worth += (4 * substance.length) / Math.max(1, words.length);
  else if (position === 0) worth += OPENING_WORTH;
  // Ties fall by the words and not by the place, which would favour the start of every list.
  return worth + Number.parseInt(digest(text, 4), 16) / 2 ** 24;
}

function withoutIdleTalk(statements: Statement[]): Statement[] {
  const terms = statements.map(({ text }) => new Set(termsOf(text).filter((term) => !/^[a-z]{1,4}$/.test(term))));
  const uses = tally(terms.flatMap((set) => [...set]));
  return statements.filter(({ text, kind }, at) => {
    if (kind === 'decision' || kind === 'action') return true;
    if (SMALL_TALK.test(text)) return false;
    const substance = substanceOf(wordsOf(text)).length;
    if (QUANTITY.test(text)) return substance > 1;
    const business = [...(terms[at] ?? [])].some((term) => (uses.get(term) ?? 0) >= RECURRING);
    return substance >= SPOKEN_SUBSTANCE && (business || statements.length < LONG_TALK);
  });
}

/** Gives each statement a worth that depends on it alone, so an edit elsewhere never changes it. */
export function rank(statements: Statement[], spoken: boolean, focus: string): Ranked[] {
  const wanted = new Set(termsOf(focus));
  return (spoken ? withoutIdleTalk(statements) : statements).map((statement) => {
    const focused = wanted.size > 0 && termsOf(statement.text).some((term) => wanted.has(term));
    return { statement, worth: worthOf(statement, spoken) + (focused ? FOCUS_WORTH : 0) };
  });
}
