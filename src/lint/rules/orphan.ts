import { findDay } from '../../memory/dates.js';
import type { Note } from '../../memory/note.js';
import { deadLinks } from '../dead-links.js';
import { inboundLinks } from '../inbound-links.js';
import type { Flaw, Rule } from '../rule.js';
import { isTemplate } from '../survey.js';

export const orphan: Rule = {
  name: 'orphan',
  severity: 'info',
  *check(survey): Iterable<Flaw> {
    const inbound = survey.once(inboundLinks);
    // Where the links to a page name the wrong folder, those are the fault.
    const missed = new Set(
      survey.once(deadLinks).flatMap(({ link, meant }) => meant ?? survey.files.named(link.target)),
    );
    // In a plain vault a note that names its category in a property is found through that, by a query.
    const isFiled = (page: Note): boolean =>
      !survey.isInTier(page.path) && page.links.some(({ start }) => start < page.frontmatter.bodyStart);
    for (const page of survey.pages) {
      const isTopic = (page.tier === 'L3' || page.tier === 'L4') && !survey.knowledge.isConfidential(page);
      const needsNoLink = isTemplate(page.path) || /^readme$/i.test(page.slug) || findDay(page.slug) === page.slug;
      if (isTopic && !needsNoLink && !inbound.has(page.path) && !missed.has(page.path) && !isFiled(page))
        yield { path: page.path, line: 1, message: 'no other page links to it' };
    }
  },
};
