import { distance } from 'fastest-levenshtein';
import { hasTerm, initialsTerm, termsOf } from './terms.js';
import type { VaultIndex } from './vault-index.js';
import { IRREGULAR_FORMS, WORD_FAMILIES } from './vocabulary.js';

const MIN_CORRECTED_LETTERS = 5;
const MIN_ROOT_LETTERS = 4;
const MAX_SUFFIX_LETTERS = 3;
/** Words that agree in this many letters are kin however they end. */
const SURE_ROOT_LETTERS = 7;

const FORM_SHARE = 0.9;
const KIN_SHARE = 0.6;

/** Finds the terms of the group that holds a term, in a list of groups of words. */
function groupFinder(list: string): (term: string) => string[] {
  const groups = list.split(',').map((group) => group.trim().split(' '));
  return (term) => groups.find((words) => words.some((word) => hasTerm(word, term)))?.flatMap(termsOf) ?? [];
}

const formsOf = groupFinder(IRREGULAR_FORMS);
const familyOf = groupFinder(WORD_FAMILIES);

/** A term that may stand for another, and the share of that one's weight which it earns. */
export interface Kin {
  term: string;
  share: number;
}

export function asKin(term: string): Kin {
  return { term, share: KIN_SHARE };
}

/** The terms that may stand for a word although they are not its own: Europe and European, died and death, SUV. */
export function kinOf(index: VaultIndex, term: string, word: string): Kin[] {
  if (!/^[a-z]+$/.test(term)) return [];
  const root = term.slice(0, MIN_ROOT_LETTERS);
  const sharesRoot = (other: string): boolean =>
    (other.startsWith(term) || term.startsWith(other)) &&
    /^[a-z]+$/.test(other) &&
    (Math.abs(other.length - term.length) <= MAX_SUFFIX_LETTERS ||
      Math.min(other.length, term.length) >= SURE_ROOT_LETTERS);
  const [forms, family] = [formsOf(term), familyOf(term)];
  const isAbbreviation = /^[A-Z][A-Z.]+$/.test(word);
  const kin = new Set([
    ...forms,
    ...family,
    ...(root.length === MIN_ROOT_LETTERS ? index.store.termsStartingWith(root).filter(sharesRoot) : []),
    ...(isAbbreviation ? [word.replaceAll('.', ''), ...family].map(initialsTerm) : []),
  ]);
  kin.delete(term);
  return [...kin].sort().map((other) => (forms.includes(other) ? { term: other, share: FORM_SHARE } : asKin(other)));
}

function isSlipOf(typed: string, known: string): boolean {
  if (Math.abs(typed.length - known.length) > 1) return false;
  const edits = distance(typed, known);
  if (edits !== 2 || typed.length !== known.length) return edits === 1;
  const at = [...typed].findIndex((letter, index) => letter !== known[index]);
  return typed[at] === known[at + 1] && typed[at + 1] === known[at];
}

/** The terms that are one slip of the keyboard away. A slip may have kept the stemmer from finding the word's ending. */
export function slipsOf(index: VaultIndex, term: string, word: string): string[] {
  if (word.length < MIN_CORRECTED_LETTERS || !/^[A-Za-z][a-z]+$/.test(word)) return [];
  const letter = term.charAt(0);
  const lower = word.toLowerCase();
  const swapped = [...lower].flatMap((first, at) =>
    termsOf(lower.slice(0, at) + lower.charAt(at + 1) + first + lower.slice(at + 2)),
  );
  const known = index.memo(`terms:${letter}`, () => index.store.termsStartingWith(letter));
  return known.filter((other) => isSlipOf(term, other) || swapped.includes(other));
}
