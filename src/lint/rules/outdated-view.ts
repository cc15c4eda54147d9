import { isEdited } from '../../markdown/regions.js';
import { rebuiltPages } from '../rebuild.js';
import type { Flaw, Rule } from '../rule.js';

export const outdatedView: Rule = {
  name: 'outdated-view',
  severity: 'warning',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const draft = survey.once(rebuiltPages);
    for (const page of survey.pages) {
      const rebuilt = draft.note(page.path)?.text ?? page.text;
      if (rebuilt === page.text) continue;
      const region = page.region('claims');
      const message =
        region && isEdited(region)
          ? 'its computed region was edited: the added lines will move below it'
          : 'its computed region or properties differ from what the source pages say';
      yield { ...survey.at(page, region?.start ?? 0), message, repair: 'rebuild' };
    }
  },
};
