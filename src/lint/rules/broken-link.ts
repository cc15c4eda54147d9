import { deadLinks } from '../dead-links.js';
import type { Flaw, Rule } from '../rule.js';

export const brokenLink: Rule = {
  name: 'broken-link',
  severity: 'error',
  *check(survey): Iterable<Flaw> {
    for (const { note, link, cause } of survey.once(deadLinks)) {
      if (cause !== 'broken') continue;
      const namesakes = survey.files.named(link.target).filter((path) => survey.maySee(path));
      const hint = namesakes.length > 0 ? `; that name is at ${namesakes.slice(0, 2).join(' and ')}` : '';
      const isComputed = note.regionAt(link.start)?.name === 'catalogue';
      yield {
        ...survey.at(note, link.start),
        message: `[[${link.target}]] leads to no file${hint}`,
        repair: isComputed ? 'rebuild' : undefined,
      };
    }
  },
};
