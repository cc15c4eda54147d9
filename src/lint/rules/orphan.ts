import { findDay } from '../../memory/dates.js';
import { isTopicType } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { crossPage } from '../cross-page.js';
import type { Flaw, Rule } from '../rule.js';
import { isTemplate } from '../survey.js';

export const orphan: Rule = {
  name: 'orphan',
  severity: 'info',
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    // Where the links to a page name the wrong folder, those are the fault.
    const { linkers, missed } = survey.once(crossPage);
    // In a plain vault a note that names its category in a property is found through that, by a query.
    const isFiled = (page: Note): boolean =>
      !survey.isInTier(page.path) && page.links.some(({ start }) => start < page.frontmatter.bodyStart);
    const unlinked = survey.pageFiles.filter(
      ({ path, type }) => isTopicType(type) && !linkers.has(path) && !missed.has(path),
    );
    for (const page of survey.readable(unlinked)) {
      const needsNoLink = isTemplate(page.path) || /^readme$/i.test(page.slug) || findDay(page.slug) === page.slug;
      if (!needsNoLink && !isFiled(page) && !survey.knowledge.isConfidential(page))
        yield { path: page.path, line: 1, message: 'no other page links to it' };
    }
  },
};
