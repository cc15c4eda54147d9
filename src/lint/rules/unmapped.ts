import { HOME_MAP, isMappable } from '../../wiki/maps/map-page.js';
import { reachFrom } from '../../wiki/maps/reach.js';
import type { Flaw, Rule } from '../rule.js';

export const unmapped: Rule = {
  name: 'unmapped',
  severity: 'warning',
  wikiOnly: true,
  wholeVault: true,
  *check({ knowledge, pageFiles }): Iterable<Flaw> {
    const home = knowledge.resolve(HOME_MAP);
    const reached = home ? reachFrom(knowledge, home.path) : new Set<string>();
    for (const { path } of pageFiles.filter((page) => !reached.has(page.path) && isMappable(knowledge, page))) {
      yield { path, line: 1, message: `no map leads to it from ${HOME_MAP}: \`llmwiki moc\` gives it a place` };
    }
  },
};
