import { coverage, type Query, totalWeight } from './query.js';
import type { Candidate } from './select.js';

/** `loose` evidence has some of the question's words, and may well not answer it. */
export type Verdict = 'found' | 'loose' | 'absent';

const JUDGED_LINES = 12;
const MIN_LINE_SHARE = 0.17;

/** A logistic model of whether the wiki answers a question, fitted on questions that it does and does not. */
const LINE_ODDS = 7.2;
const RARE_WORD_ODDS = 1.8;
const MOST_RARE_WORDS = 4;
const TITLE_ODDS = 6.5;
const NAMES_ODDS = 1.5;
const PRIOR_ODDS = -8.1;
/** About one answerable question in 200 falls below the first, and one in ten below the second. */
const ABSENT_BELOW = -2.9;
const LOOSE_BELOW = 0.3;
/** The name of a page alone does not answer a question of which it is less than this. */
const ENOUGH_NAMED = 0.7;
const BEYOND_NAME = 0.05;

/** Whether the best candidates answer the question. */
export function verdictOn(query: Query, candidates: Candidate[]): Verdict {
  const slots = new Map(query.terms.map(({ term }, slot) => [term, slot]));
  const names = query.terms.filter(({ isName }) => isName);
  const judged = candidates.slice(0, JUDGED_LINES);
  const best = (measure: (candidate: Candidate) => number): number => Math.max(0, ...judged.map(measure));
  const inLine = ({ fit }: Candidate, term: string): number => fit.held[slots.get(term) as number] as number;
  const line = best((candidate) => coverage(query, (term) => inLine(candidate, term)));
  if (line < MIN_LINE_SHARE) return 'absent';
  // Many rare words that meet in one line are no accident, however long the question.
  const rareWords =
    best((candidate) => query.terms.reduce((sum, { term, weight }) => sum + weight * inLine(candidate, term), 0)) /
    query.rarest;
  const heldNames = best(({ hit }) => totalWeight(names.filter(({ term }) => hit.holds(term))) / totalWeight(names));
  const named = best(({ hit }) => hit.named);
  const odds =
    PRIOR_ODDS +
    LINE_ODDS * line +
    RARE_WORD_ODDS * Math.min(rareWords, MOST_RARE_WORDS) +
    TITLE_ODDS * named +
    NAMES_ODDS * (names.length > 0 ? heldNames : 1);
  if (odds < ABSENT_BELOW) return 'absent';
  const knowsOnlySubject = line < Math.min(ENOUGH_NAMED, named + BEYOND_NAME);
  return odds < LOOSE_BELOW || knowsOnlySubject ? 'loose' : 'found';
}
