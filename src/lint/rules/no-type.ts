import type { Flaw, Rule } from '../rule.js';

export const noType: Rule = {
  name: 'no-type',
  severity: 'warning',
  wikiOnly: true,
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const page of survey.pages) {
      const { path, slug, type } = page;
      if (page.frontmatter.state !== 'block' || page.value('type') || !survey.isInTier(path)) continue;
      const isNamedSo = slug.startsWith(`${type}-`) || slug.endsWith(`-${type}`);
      yield {
        path,
        line: 1,
        message: `has no type, and is read as ${type}`,
        repair: isNamedSo ? (draft): void => draft.setProperties(path, { type }) : undefined,
      };
    }
  },
};
