import { foldName } from '../markdown/fingerprint.js';
import type { Claim } from './claims.js';
import type { Knowledge } from './knowledge.js';
import { quantitiesIn } from './numbers.js';
import { foldQuote } from './quotes.js';

/** A shorter word tells no value, unless it is written as a name. */
const TELLING_WORD = /^\p{Lu}|^.{4}|^[가-힣]{2}/u;
const COMMON_WORD = /^(?:a|an|the|it|its|we|in|on|this|that|these|with|from|into|will|have|been|were|their|they)$/i;

/** The beginnings of a text's words, which stay as endings and particles change. */
function stemsOf(text: string): string[] {
  return (text.match(/[가-힣]+|(?:(?![가-힣])\p{L})+/gu) ?? [])
    .filter((word) => TELLING_WORD.test(word) && !COMMON_WORD.test(word))
    .map((word) => foldName(word).slice(0, /^[가-힣]/.test(word) ? 2 : 5));
}

function valuesOf(text: string): number[] {
  return quantitiesIn(text).map(({ value }) => value);
}

function without<Item>(items: Item[], others: Item[]): Item[] {
  return items.filter((item) => !others.includes(item));
}

/** Whether a text has what sets a claim apart from those that stand against it: its numbers, or else its words. */
function repeats(text: string, claim: Claim, rivals: Claim[]): boolean {
  if (foldQuote(text).includes(foldQuote(claim.text))) return true;
  const said = rivals.map((rival) => rival.text).join('\n');
  const [own, stated] = [valuesOf(claim.text), valuesOf(text)];
  if (own.some((value) => stated.includes(value))) return true;
  if (without(own, valuesOf(said)).length > 0) return false;
  const words = without(stemsOf(claim.text), stemsOf(claim.about.map(({ name }) => name).join(' ')));
  const telling = without(words, stemsOf(said));
  const found = stemsOf(text);
  // A claim that was merely denied or retracted has no word of its own, so most of its words must be there.
  return rivals.length > 0 && telling.length > 0
    ? telling.some((word) => found.includes(word))
    : without(words, found).length * 2 < words.length;
}

/** Whether a summary or definition may state one of some claims that is not simply current. No verdict covers such a text. */
export function statesFallenValue(knowledge: Knowledge, text: string, claims: Claim[]): boolean {
  return claims.some((claim) => {
    const { state, successor, opponents } = knowledge.standing(claim);
    if (state === 'current') return false;
    const corrections = claim.note.claims.filter((other) => other.field('corrects')?.includes(`#^${claim.id}`));
    return repeats(text, claim, [...(successor ? [successor] : []), ...opponents, ...corrections]);
  });
}
