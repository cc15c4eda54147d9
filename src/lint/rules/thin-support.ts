import type { Note } from '../../memory/note.js';
import { inboundLinks } from '../inbound-links.js';
import type { Flaw, Rule } from '../rule.js';

const WIDELY_LINKED = 12;

export const thinSupport: Rule = {
  name: 'thin-support',
  severity: 'info',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const inbound = survey.once(inboundLinks);
    // The topics of one source link to each other, which says nothing of how much rests on one of them.
    const linkers = (page: Note): number =>
      [...(inbound.get(page.path) ?? [])].filter(
        (other) =>
          (other.tier === 'L3' || other.tier === 'L4') && `${other.list('sources')}` !== `${page.list('sources')}`,
      ).length;
    const thin = survey.pages.filter(
      (page) =>
        page.tier === 'L3' && !page.isStale && page.list('sources').length === 1 && linkers(page) >= WIDELY_LINKED,
    );
    for (const page of thin.sort((a, b) => linkers(b) - linkers(a))) {
      yield {
        ...survey.atProperty(page, 'sources'),
        message: `${linkers(page)} topics link to it, and it rests on one source`,
        question: `Which second source would confirm ${page.title}?`,
      };
    }
  },
};
