import type { Note } from '../../memory/note.js';
import { crossPage } from '../cross-page.js';
import type { Flaw, Rule } from '../rule.js';

const WIDELY_LINKED = 12;

export const thinSupport: Rule = {
  name: 'thin-support',
  severity: 'info',
  wikiOnly: true,
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    const inbound = survey.once(crossPage).linkers;
    // The topics of one source link to each other, which says nothing of how much rests on one of them.
    const linkers = (page: Note): number =>
      [...(inbound.get(page.path) ?? [])]
        .flatMap((path) => survey.note(path) ?? [])
        .filter(
          (other) =>
            (other.tier === 'L3' || other.tier === 'L4') && `${other.list('sources')}` !== `${page.list('sources')}`,
        ).length;
    const linked = survey.pageFiles.filter(({ path }) => (inbound.get(path)?.size ?? 0) >= WIDELY_LINKED);
    const thin = survey
      .readable(linked)
      .filter(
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
