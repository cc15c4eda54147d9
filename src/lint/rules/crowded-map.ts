import { isGenerated } from '../../wiki/maps/map-page.js';
import { HOME_MAP, rowsOfMap } from '../../wiki/maps.js';
import type { Flaw, Rule } from '../rule.js';

export const crowdedMap: Rule = {
  name: 'crowded-map',
  severity: 'info',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    const { map_split, map_regroup } = survey.vault.rules.thresholds;
    for (const map of survey.pages.filter(({ type }) => type === 'moc')) {
      const listed = rowsOfMap(map).flatMap(({ target }) => survey.knowledge.resolve(target, map.path) ?? []);
      const maps = listed.filter(({ type }) => type === 'moc').length;
      const pages = listed.length - maps;
      const command = isGenerated(map) ? 'llmwiki moc' : 'llmwiki moc --all';
      if (pages > map_split)
        yield { path: map.path, line: 1, message: `lists ${pages} pages: \`${command}\` splits it` };
      if (map.slug === HOME_MAP && maps > map_regroup)
        yield { path: map.path, line: 1, message: `lists ${maps} maps: \`llmwiki moc\` regroups them` };
    }
  },
};
