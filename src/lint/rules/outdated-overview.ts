import { isEdited } from '../../markdown/regions.js';
import { isOverviewOutdated } from '../../memory/overview.js';
import type { Flaw, Rule } from '../rule.js';

export const outdatedOverview: Rule = {
  name: 'outdated-overview',
  severity: 'warning',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    for (const page of survey.pages) {
      const overview = page.region('overview');
      if (!overview || !isOverviewOutdated(survey.knowledge, page)) continue;
      const advice = isEdited(overview)
        ? 'it was edited, so revise it by hand'
        : '`llmwiki consolidate` has it written again';
      yield {
        ...survey.at(page, overview.start),
        message: `the overview cites a claim that no longer holds: ${advice}`,
      };
    }
  },
};
