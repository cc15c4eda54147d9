import type { Reader } from '../search/reader.js';
import { crossPage } from './cross-page.js';
import { type Finding, type Flaw, RANKS, type Rule } from './rule.js';
import { RULES } from './rules.js';
import { Survey } from './survey.js';

export interface Health {
  /** How many pages were checked. */
  pages: number;
  /** By rank, then by rule. */
  findings: Finding[];
  /** How many confidential pages were left out. */
  withheld: number;
  /** What would be worth asking, or finding a source for. */
  questions: string[];
  /** The pages that others want and nobody has written, the most wanted first. */
  missing: { name: string; pages: number }[];
}

type Noted = Omit<Flaw, 'repair'> & { fixable: boolean };

/** So that the questions are not all of one kind. */
const QUESTIONS_A_RULE = 2;
const MISSING_PAGES = 20;

export function rulesFor(survey: Survey): Rule[] {
  return RULES.filter((rule) => survey.isWiki || !rule.wikiOnly);
}

/** Checks a vault, as far as the reader may see it. Writes nothing. */
export function lintVault(reader: Reader, pagesOfAPart?: number): Health {
  const survey = new Survey(reader);
  const found = new Map(rulesFor(survey).map((rule): [Rule, Noted[]] => [rule, []]));
  const check = (checked: Survey, isWhole: boolean): void => {
    for (const [rule, flaws] of found) {
      // A repair holds on to the notes that it was planned from.
      for (const { repair, ...flaw } of Boolean(rule.wholeVault) === isWhole ? rule.check(checked) : [])
        flaws.push({ ...flaw, fixable: repair !== undefined });
    }
  };
  let pages = 0;
  for (const part of survey.parts(pagesOfAPart)) {
    check(part, false);
    survey.once(crossPage).gather(part);
    pages += part.pages.length;
  }
  check(survey, true);
  const findings: Finding[] = [];
  const questions: string[] = [];
  for (const [{ name, severity }, flaws] of found) {
    for (const { path, line, message, fixable } of flaws)
      findings.push({
        rule: name,
        severity,
        rank: RANKS[severity],
        path,
        line,
        message,
        fixable,
      });
    questions.push(...[...new Set(flaws.flatMap(({ question }) => question ?? []))].slice(0, QUESTIONS_A_RULE));
  }
  const missing = survey.once(crossPage).wanted.slice(0, MISSING_PAGES);
  return {
    pages,
    withheld: survey.knowledge.library.list('page').length - survey.pageFiles.length,
    findings,
    questions,
    missing: missing.map(({ name, pages }) => ({ name, pages })),
  };
}
