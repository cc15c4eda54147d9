import { decayQueue } from '../decay.js';
import type { Flaw, Rule } from '../rule.js';

export const faded: Rule = {
  name: 'faded',
  severity: 'warning',
  wikiOnly: true,
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    for (const { path, slug, title, band, retention, last } of decayQueue(survey.reader, {
      top: Number.POSITIVE_INFINITY,
    }).queue) {
      const page = band === 'faded' ? survey.note(path) : undefined;
      if (!page) continue;
      yield {
        ...survey.atProperty(page, 'last_confirmed'),
        message: `unconfirmed since ${last} (retention ${retention}): llmwiki confirm ${slug}`,
        question: `Does what the wiki says of ${title} still hold?`,
      };
    }
  },
};
