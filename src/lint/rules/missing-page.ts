import { crossPage } from '../cross-page.js';
import type { Flaw, Rule } from '../rule.js';

export const missingPage: Rule = {
  name: 'missing-page',
  severity: 'info',
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    for (const { name, pages, path, line } of survey.once(crossPage).wanted) {
      if (pages >= survey.vault.rules.thresholds.stub_links)
        yield { path, line, message: `${pages} pages want a page on "${name}"`, question: `What is ${name}?` };
    }
  },
};
