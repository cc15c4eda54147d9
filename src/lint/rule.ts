import type { Splice } from '../markdown/splice.js';
import type { Draft } from '../wiki/draft.js';
import type { Survey } from './survey.js';

/** The three ranks, by severity. Only an error makes the exit code 1. */
export const RANKS = { error: 'correctness', warning: 'reliability', info: 'growth' } as const;

export type Severity = keyof typeof RANKS;

/** An edit of the flawed file as it was read, or a change that finds its own place. Either must lose nothing. */
export type Repair = Splice[] | ((draft: Draft) => void);

/** What a rule reports. */
export interface Flaw {
  path: string;
  line: number;
  message: string;
  /** `rebuild` is mended by computing the views again. */
  repair?: Repair | 'rebuild';
  /** What a person could ask or look into next. */
  question?: string;
}

export interface Finding {
  rule: string;
  severity: Severity;
  rank: (typeof RANKS)[Severity];
  path: string;
  line: number;
  message: string;
  /** Whether `lint --fix` mends it. */
  fixable: boolean;
}

export interface Rule {
  name: string;
  severity: Severity;
  /** Holds only in a vault with the wiki's layout, and not in someone's plain vault. */
  wikiOnly?: true;
  /** Checks the vault once, and not a part at a time. It must then read few pages, or only their properties. */
  wholeVault?: true;
  /** Some of its flaws carry a `Repair`. */
  repairs?: true;
  /** The most important first, or else in path order. */
  check(survey: Survey): Iterable<Flaw>;
}
