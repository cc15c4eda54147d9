import type { Reader } from '../search/reader.js';
import { type Finding, type Flaw, RANKS, type Rule } from './rule.js';
import { RULES } from './rules.js';
import { Survey } from './survey.js';

export interface Health {
  /** How many pages were checked. */
  pages: number;
  findings: Finding[];
}

export function rulesFor(survey: Survey): Rule[] {
  return RULES.filter((rule) => survey.isWiki || !rule.wikiOnly);
}

export function findingOf({ name, severity }: Rule, { path, line, message, repair }: Flaw): Finding {
  return { rule: name, severity, rank: RANKS[severity], path, line, message, fixable: repair !== undefined };
}

/** Checks a vault, as far as the reader may see it. Writes nothing. */
export function lintVault(reader: Reader): Health {
  const survey = new Survey(reader);
  const findings = rulesFor(survey).flatMap((rule) => [...rule.check(survey)].map((flaw) => findingOf(rule, flaw)));
  return { pages: survey.pages.length, findings };
}
