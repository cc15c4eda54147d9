import { digest } from '../../markdown/fingerprint.js';
import type { Statement } from './statements.js';
import { bare, HANGUL, isCapitalised, isFunctionWord, nameKey, wordsOf } from './words.js';

/** A source with no more statements than this keeps them all. */
const SHORT_SOURCE = 16;
/** Decisions and actions that the source files as such are all kept up to this many. */
const FILED_IN_FULL = 200;
/** Past those limits, this many picks for each square root of the rest. */
const GROWTH = 2.5;
/** A statement is kept when fewer than this many of its neighbours are better. */
const RIVALS = 4;
/** Talk says little in each sentence, so a spoken one needs this many words of substance. */
const SPOKEN_SUBSTANCE = 3;
const FOCUS_BONUS = 6;

const QUANTITY = /\d|\b(?:twenty|thirty|forty|fifty|hundred|thousand|million|billion|percent)\b/i;
const SIGNALS: [RegExp, number][] = [
  [QUANTITY, 1.5],
  [/[$€£₩%]|\d ?(?:ms|[kMGT]B|km|kg|원|만|억|명|건|초)|\b(?:euros?|dollars?|pounds)\b/i, 1],
  [/\b(?:is|are|was|were) (?:an?|the) |\b(?:means|refers to|known as|called)\b|(?:이다|말한다|의미한다)\.$/, 1],
  [
    /\b(?:because|must|never|requires?|caus(?:es|ed)|first|largest|most|goal|aim|budget|costs?|price)\b|때문|해야|최초|가장|목표|예산|원인/i,
    0.7,
  ],
  [/\b(?:I|my|me|you|your)\b/, -0.7],
  [/\b(?:above|below|as follows|the following|this (?:post|article|section|page))\b|다음과 같|아래|위의|살펴보/i, -2],
  [/!$|\.\.\.|…|^\p{Ll}+ |https?:/u, -1.5],
];
const SMALL_TALK =
  /\b(?:hello|good morning|thanks?|thank you|sorry|can you hear|see you|bye|don't know|dunno)\b|안녕하|감사합니다|수고하|들리시|시작하(?:겠|죠)|마치겠/i;
const KIND_WORTH = { decision: 4, action: 3, proposal: 1, opinion: 0.3, fact: 0, question: -1 };

export interface Ranked {
  statement: Statement;
  worth: number;
}

export function termsOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !isFunctionWord(word))
    .map((word) => nameKey(bare(word.text)));
}

/** Depends on the statement alone, so an edit elsewhere never changes it. Undefined for idle talk. */
export function worthOf(statement: Statement, spoken: boolean, focus: ReadonlySet<string>): number | undefined {
  const { text, kind, position, dangling } = statement;
  const words = wordsOf(text);
  const substance = words.filter(
    (word) => !isFunctionWord(word) && (word.text.length > 3 || /[^a-z]/i.test(word.text)),
  );
  const counts = QUANTITY.test(text) || kind === 'decision' || kind === 'action';
  if (spoken && !counts && (substance.length < SPOKEN_SUBSTANCE || SMALL_TALK.test(text))) return undefined;
  const names = words.filter((word, at) => at > 0 && isCapitalised(word.text) && !isFunctionWord(word)).length;
  const length = text.length * (HANGUL.test(text) ? 2 : 1);
  let worth =
    KIND_WORTH[kind] + Math.min(substance.length, 8) / 4 + Math.min(names, 2) / 2 - Math.max(0, length - 240) / 100;
  for (const [signal, weight] of SIGNALS) if (signal.test(text)) worth += weight;
  if (spoken) worth += (4 * substance.length) / words.length - (statement.quote.split('{').length - 1) / 2;
  else if (position === 0) worth += 1;
  if (dangling) worth -= 3;
  if (focus.size > 0 && termsOf(text).some((term) => focus.has(term))) worth += FOCUS_BONUS;
  // Ties fall by the words and not by the place, which would favour the start of every list.
  return worth + Number.parseInt(digest(text, 4), 16) / 2 ** 24;
}

/**
 * Keeps the statements that stand out among their neighbours. Unlike a ranking of the whole source, this covers
 * every part of it, and an edit can only change the picks nearby.
 */
function standingOut(ranked: Ranked[], inFull: number): Ranked[] {
  if (ranked.length <= inFull) return ranked;
  const wanted = inFull + GROWTH * Math.sqrt(ranked.length - inFull);
  const reach = Math.round(((RIVALS * ranked.length) / wanted - 1) / 2);
  return ranked.filter(({ worth }, at) => {
    let better = 0;
    for (let step = 1; step <= reach && better < RIVALS; step++) {
      if ((ranked[at - step]?.worth ?? -Infinity) >= worth) better++;
      if ((ranked[at + step]?.worth ?? -Infinity) > worth) better++;
    }
    return better < RIVALS;
  });
}

export function pick(ranked: Ranked[]): Set<Statement> {
  const filed = ranked.filter(({ statement }) => statement.filed);
  const rest = ranked.filter(({ statement }) => !statement.filed);
  const alone = rest.filter(({ statement }) => !statement.dangling || statement.kind === 'decision');
  const picks = [...standingOut(filed, FILED_IN_FULL), ...standingOut(alone.length > 0 ? alone : rest, SHORT_SOURCE)];
  return new Set(picks.map(({ statement }) => statement));
}
