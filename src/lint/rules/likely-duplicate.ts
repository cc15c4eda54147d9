import { KEYS } from '../../memory/library.js';
import { fileName, folderOf } from '../../memory/names.js';
import { linkTarget } from '../../memory/note.js';
import { lookalikes, mergeablePages, namesOf, spellingsOf, verdictOn } from '../../wiki/lookalikes.js';
import type { Flaw, Rule } from '../rule.js';
import { isTemplate } from '../survey.js';

export const likelyDuplicate: Rule = {
  name: 'likely-duplicate',
  severity: 'warning',
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    const { knowledge } = survey;
    for (const tier of ['L3', 'L4'] as const) {
      const pages = mergeablePages(knowledge, tier).filter(({ path }) => survey.maySee(path) && !isTemplate(path));
      for (const { a, b } of lookalikes(pages, (page) => namesOf(page).flatMap(spellingsOf), 1)) {
        const [first, second] = [survey.note(a.path), survey.note(b.path)];
        // Outside the wiki's own folders, one name in two folders is how people keep translations and series.
        const isFiledApart =
          !survey.isInTier(a.path) && folderOf(a.path) !== folderOf(b.path) && fileName(a.path) === fileName(b.path);
        if (!first || !second || isFiledApart || verdictOn(knowledge, first, second)) continue;
        yield { path: b.path, line: 1, message: `has the same name as ${a.path}: \`llmwiki merge\` makes them one` };
      }
    }
    for (const page of survey.pagesWith(KEYS.flag('doubled'))) {
      for (const entry of page.list('maybe_same')) {
        const other = knowledge.resolve(linkTarget(entry), page.path);
        if (other && survey.maySee(other.path))
          yield {
            ...survey.atProperty(page, 'maybe_same'),
            message: `a judge took it for ${other.slug}: llmwiki merge ${page.slug} ${other.slug}`,
          };
      }
    }
  },
};
