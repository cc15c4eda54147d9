import type { Flaw, Rule } from '../rule.js';
import { wantedPages } from '../wanted-pages.js';

export const missingPage: Rule = {
  name: 'missing-page',
  severity: 'info',
  *check(survey): Iterable<Flaw> {
    for (const { name, pages, path, line } of survey.once(wantedPages)) {
      if (pages >= survey.vault.rules.thresholds.stub_links)
        yield { path, line, message: `${pages} pages want a page on "${name}"`, question: `What is ${name}?` };
    }
  },
};
