import type { Knowledge } from '../../memory/knowledge.js';
import { isConflictCopy } from '../../memory/names.js';
import { Note } from '../../memory/note.js';
import type { Language } from '../../memory/words.js';
import { conflictsIn } from '../../wiki/conflicts.js';
import type { Draft } from '../../wiki/draft.js';
import { joinSides, writeJoined } from '../merged-sides.js';
import type { Flaw, Rule } from '../rule.js';

const MARK = / ?\([^()/]*\)(?=(?:\.\w+)?$)|\.sync-conflict-[^./]*|\.conflict(?=\.)/i;

function joined(knowledge: Knowledge, original: string, copy: string, language: Language): string | undefined {
  const [ours, theirs] = [knowledge.note(original), knowledge.note(copy)];
  if (!ours || !theirs || isConflictCopy(original) || [ours, theirs].some((note) => conflictsIn(note).length > 0))
    return undefined;
  return joinSides(knowledge, ours, new Note(original, theirs.text, ours.area), language);
}

/** Joined anew, since another copy of the same file may have been taken in just before. */
function takeIn(draft: Draft, original: string, copy: string): void {
  const text = joined(draft.knowledge, original, copy, draft.language);
  if (text === undefined) return;
  draft.remove(copy);
  writeJoined(draft, original, text);
}

export const conflictCopy: Rule = {
  name: 'conflict-copy',
  severity: 'error',
  repairs: true,
  wholeVault: true,
  *check(survey): Iterable<Flaw> {
    const { knowledge, vault } = survey;
    for (const path of survey.files.paths.filter(isConflictCopy).sort()) {
      if (vault.isIgnored(path) || !survey.maySee(path)) continue;
      const original = path.replace(MARK, '');
      const canJoin =
        survey.isWiki && survey.maySee(original) && joined(knowledge, original, path, vault.language) !== undefined;
      yield {
        path,
        line: 1,
        message: canJoin
          ? `a copy left by a sync conflict, which can be joined with ${original}`
          : 'a copy left by a sync conflict: move what is new into the original, then delete it',
        repair: canJoin ? (draft): void => takeIn(draft, original, path) : undefined,
      };
    }
  },
};
