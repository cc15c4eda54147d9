import { entryEnd } from '../../markdown/entries.js';
import { removeLines } from '../../markdown/splice.js';
import { conflictsIn } from '../../wiki/conflicts.js';
import type { Flaw, Rule } from '../rule.js';

export const duplicateId: Rule = {
  name: 'duplicate-id',
  severity: 'error',
  wikiOnly: true,
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const note of survey.pages.filter((page) => conflictsIn(page).length === 0)) {
      const seen = new Map<string, string>();
      for (const entry of note.entries) {
        if (!entry.id) continue;
        const range = { start: entry.block.start, end: entryEnd(entry) };
        const text = note.text.slice(range.start, range.end);
        const first = seen.get(entry.id);
        if (first === undefined) seen.set(entry.id, text);
        else
          yield {
            ...survey.at(note, range.start),
            message: `^${entry.id} is on this page twice, so a link to it can mean either`,
            repair: first === text ? [removeLines(note.text, range)] : undefined,
          };
      }
    }
  },
};
