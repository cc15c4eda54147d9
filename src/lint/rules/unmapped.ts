import { HOME_MAP } from '../../wiki/maps.js';
import type { Flaw, Rule } from '../rule.js';

export const unmapped: Rule = {
  name: 'unmapped',
  severity: 'warning',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const topics = survey.pages.filter(
      (page) => (page.tier === 'L3' || page.tier === 'L4') && !survey.knowledge.isConfidential(page),
    );
    const home = survey.knowledge.resolve(HOME_MAP);
    // A map that the reader may not see still leads to its pages.
    const reached = new Set(home ? [home.path] : []);
    for (const path of reached) {
      const map = survey.knowledge.library.info(path)?.type === 'moc' ? survey.note(path) : undefined;
      for (const { target } of map?.links ?? [])
        for (const file of survey.files.resolve(target, path)) reached.add(file);
    }
    for (const { path } of topics.filter((page) => !reached.has(page.path) && survey.isInTier(page.path))) {
      yield { path, line: 1, message: `no map leads to it from ${HOME_MAP}: \`llmwiki moc\` gives it a place` };
    }
  },
};
