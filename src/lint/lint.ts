import type { Reader } from '../search/reader.js';
import { type Finding, RANKS, type Rule } from './rule.js';
import { RULES } from './rules.js';
import { Survey } from './survey.js';
import { wantedPages } from './wanted-pages.js';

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

/** So that the questions are not all of one kind. */
const QUESTIONS_A_RULE = 2;
const MISSING_PAGES = 20;

export function rulesFor(survey: Survey): Rule[] {
  return RULES.filter((rule) => survey.isWiki || !rule.wikiOnly);
}

/** Checks a vault, as far as the reader may see it. Writes nothing. */
export function lintVault(reader: Reader): Health {
  const survey = new Survey(reader);
  const findings: Finding[] = [];
  const questions: string[] = [];
  for (const { name, severity, check } of rulesFor(survey)) {
    const flaws = [...check(survey)];
    for (const { path, line, message, repair } of flaws)
      findings.push({
        rule: name,
        severity,
        rank: RANKS[severity],
        path,
        line,
        message,
        fixable: repair !== undefined,
      });
    questions.push(...[...new Set(flaws.flatMap(({ question }) => question ?? []))].slice(0, QUESTIONS_A_RULE));
  }
  const missing = survey.once(wantedPages).slice(0, MISSING_PAGES);
  return {
    pages: survey.pages.length,
    withheld: survey.knowledge.library.list('page').length - survey.pageFiles.length,
    findings,
    questions,
    missing: missing.map(({ name, pages }) => ({ name, pages })),
  };
}
