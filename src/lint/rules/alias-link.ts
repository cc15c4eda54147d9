import { slugOf, withoutMd } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { remembered } from '../../remembered.js';
import { retarget } from '../../wiki/relink.js';
import { deadLinks } from '../dead-links.js';
import type { Flaw, Rule } from '../rule.js';

export const aliasLink: Rule = {
  name: 'alias-link',
  severity: 'warning',
  repairs: true,
  *check(survey): Iterable<Flaw> {
    const tableRows = new Map<Note, Set<number>>();
    for (const { note, link, meant } of survey.once(deadLinks)) {
      if (!meant) continue;
      const target = survey.files.named(meant).length > 1 ? withoutMd(meant) : slugOf(meant);
      // The old text becomes the label, so the sentence reads as before.
      const rows = remembered(
        tableRows,
        note,
        () => new Set(note.blocks.flatMap(({ kind, line }) => (kind === 'row' ? line : []))),
      );
      const inTable = rows.has(survey.at(note, link.start).line);
      const isLabelled = link.label !== '' || link.embed || link.start < note.frontmatter.bodyStart;
      const label = { start: link.end - 2, end: link.end - 2, text: `${inTable ? '\\|' : '|'}${link.target}` };
      yield {
        ...survey.at(note, link.start),
        message: `[[${link.target}]] is a title or alias, which Obsidian does not follow: it means [[${target}]]`,
        repair:
          note.regionAt(link.start) || /[#|^[\]]/.test(target)
            ? undefined
            : [retarget(note, link, target), ...(isLabelled ? [] : [label])],
      };
    }
  },
};
