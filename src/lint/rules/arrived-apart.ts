import { canSetProperties } from '../../markdown/frontmatter.js';
import { missedArrivals } from '../../wiki/arrivals.js';
import { conflictsIn } from '../../wiki/conflicts.js';
import type { Flaw, Rule } from '../rule.js';

export const arrivedApart: Rule = {
  name: 'arrived-apart',
  severity: 'warning',
  wikiOnly: true,
  repairs: true,
  *check(survey): Iterable<Flaw> {
    const pages = survey.pages.filter(
      (page) => page.isRecord && canSetProperties(page.frontmatter) && conflictsIn(page).length === 0,
    );
    for (const [page, properties] of missedArrivals(pages.filter((page) => !survey.knowledge.isConfidential(page)))) {
      yield {
        ...survey.atProperty(page, 'arrivals'),
        message: 'was ingested on a copy of the vault that lacked earlier sources, and is yet to be compared with them',
        repair: (draft): void => draft.setProperties(page.path, properties),
      };
    }
  },
};
