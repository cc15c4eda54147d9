import type { Flaw, Rule } from '../rule.js';

const NAMED = 3;

export const ambiguousLink: Rule = {
  name: 'ambiguous-link',
  severity: 'warning',
  *check(survey): Iterable<Flaw> {
    for (const { note, link, paths } of survey.links) {
      const visible = paths.length > 1 ? paths.filter((path) => survey.maySee(path)) : [];
      if (visible.length < 2) continue;
      const more = visible.length > NAMED ? ` or ${visible.length - NAMED} more` : '';
      yield {
        ...survey.at(note, link.start),
        message: `[[${link.target}]] can mean ${visible.slice(0, NAMED).join(' or ')}${more}: link by path`,
      };
    }
  },
};
