import { KEYS } from '../../memory/library.js';
import { missedArrivals } from '../../wiki/arrivals.js';
import type { Flaw, Rule } from '../rule.js';

export const arrivedApart: Rule = {
  name: 'arrived-apart',
  severity: 'warning',
  wikiOnly: true,
  repairs: true,
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    for (const [page, properties] of missedArrivals(survey.knowledge, survey.pagesWith(KEYS.type('source')))) {
      yield {
        ...survey.atProperty(page, 'arrivals'),
        message: 'was ingested on a copy of the vault that lacked earlier sources, and is yet to be compared with them',
        repair: (draft): void => draft.setProperties(page.path, properties),
      };
    }
  },
};
