import type { Flaw, Rule } from '../rule.js';

export const noFrontmatter: Rule = {
  name: 'no-frontmatter',
  severity: 'warning',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    for (const { path, frontmatter, body } of survey.pages) {
      if (frontmatter.state !== 'none' || !survey.isInTier(path)) continue;
      const isHidden = /^\s*(?:```\w*\s*)?---\s*\n\w+:/.test(body);
      yield {
        path,
        line: 1,
        message: isHidden
          ? 'its properties do not start on the first line, so they are read as text'
          : 'has no properties',
      };
    }
  },
};
