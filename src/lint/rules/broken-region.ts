import type { Region } from '../../markdown/regions.js';
import { conflictsIn } from '../../wiki/conflicts.js';
import { mendedRegion, REBUILT_REGIONS } from '../merged-text.js';
import type { Flaw, Rule } from '../rule.js';

export const brokenRegion: Rule = {
  name: 'broken-region',
  severity: 'error',
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const note of [...survey.pages, ...survey.catalogues].filter((page) => conflictsIn(page).length === 0)) {
      for (const name of new Set(note.regions.map((region) => region.name))) {
        const copies = note.regions.filter((region) => region.name === name);
        const { start } = copies[0] as Region;
        const last = copies.at(-1) as Region;
        const isClosed = note.text.slice(last.start, last.end).includes('\n');
        if (copies.length === 1 && isClosed) continue;
        const span = note.text.slice(start, last.end);
        const enclosesOthers = note.regions.some(
          (other) => other.name !== name && start < other.start && other.start < last.end,
        );
        const canMend = isClosed && REBUILT_REGIONS.includes(name) && !enclosesOthers;
        yield {
          ...survey.at(note, last.start),
          message: isClosed
            ? `the ${name} region opens ${copies.length} times, as after a merge`
            : `the ${name} region has no closing marker`,
          repair: canMend
            ? [{ start, end: last.end, text: mendedRegion(survey.knowledge, note, name, [span]) }]
            : undefined,
        };
      }
    }
  },
};
