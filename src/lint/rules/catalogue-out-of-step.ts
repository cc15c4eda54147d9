import { blockText } from '../../markdown/blocks.js';
import { linksIn } from '../../markdown/links.js';
import type { Note } from '../../memory/note.js';
import { INDEX_FILE } from '../../vault/vault.js';
import { conflictsIn } from '../../wiki/conflicts.js';
import { rebuildCatalogue } from '../rebuild.js';
import type { Flaw, Rule } from '../rule.js';

function rowsOf(catalogue: Note | undefined): Map<string, { text: string; line: number }> {
  const rows = (catalogue?.blocks ?? []).filter((block) => block.kind === 'item' && catalogue?.regionAt(block.start));
  return new Map(
    rows.flatMap((block) => {
      const text = blockText(catalogue?.text ?? '', block);
      return linksIn(text)
        .slice(0, 1)
        .map(({ target }) => [target, { text, line: block.line }] as const);
    }),
  );
}

export const catalogueOutOfStep: Rule = {
  name: 'catalogue-out-of-step',
  severity: 'warning',
  wikiOnly: true,
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    if (!survey.files.paths.includes(INDEX_FILE)) {
      yield { path: INDEX_FILE, line: 1, message: 'there is no catalogue', repair: 'rebuild' };
      return;
    }
    if (!survey.note(INDEX_FILE)) {
      yield { path: INDEX_FILE, line: 1, message: 'the catalogue cannot be read as UTF-8 text' };
      return;
    }
    const draft = survey.scratchDraft();
    rebuildCatalogue(draft);
    for (const path of draft.changedPaths) {
      const [now, rebuilt] = [survey.note(path), draft.note(path)];
      if (now && (now.text === rebuilt?.text || conflictsIn(now).length > 0)) continue;
      const [listed, wanted] = [rowsOf(now), rowsOf(rebuilt)];
      const differing = [...wanted].filter(([target, { text }]) => listed.get(target)?.text !== text);
      for (const [target] of differing) {
        if (!survey.files.resolve(target, path).every((file) => survey.maySee(file))) continue;
        const line = listed.get(target)?.line;
        yield {
          path,
          line: line ?? 1,
          message: line ? `the row of ${target} is out of date` : `does not list ${target}`,
          repair: 'rebuild',
        };
      }
      if (differing.length === 0 && now?.region('catalogue'))
        yield { path, line: 1, message: 'holds rows that the pages do not give', repair: 'rebuild' };
    }
  },
};
