import type { Note } from '../../memory/note.js';
import { LEDGER_FILE, LOG_FILE, REVIEW_FILE } from '../../vault/vault.js';
import { conflictsIn, settled } from '../../wiki/conflicts.js';
import { joinSides, writeJoined } from '../merged-sides.js';
import type { Flaw, Rule } from '../rule.js';
import type { Survey } from '../survey.js';

/** Git compares our own files too, and the stamps of a source that both sides ingested. Its body is not ours to judge. */
function otherFiles({ knowledge, sources, hasRest }: Survey): Note[] {
  const isStampTorn = (raw: Note): boolean => conflictsIn(raw).some(({ index }) => index < raw.frontmatter.bodyStart);
  return [
    ...(hasRest ? [LOG_FILE, LEDGER_FILE, REVIEW_FILE] : []).flatMap((path) => knowledge.note(path) ?? []),
    ...sources.flatMap(({ raw }) => (raw.stamp && knowledge.note(raw.path)) || []).filter(isStampTorn),
  ];
}

export const mergeConflict: Rule = {
  name: 'merge-conflict',
  severity: 'error',
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const note of [...survey.pages, ...survey.catalogues, ...(survey.isWiki ? otherFiles(survey) : [])]) {
      const [first] = conflictsIn(note);
      if (!first) continue;
      const [ours, theirs] = [settled(note, (own) => own), settled(note, (_, other) => other)];
      const text = joinSides(survey.knowledge, ours, theirs, survey.vault.language);
      yield {
        ...survey.at(note, first.index),
        message:
          text === undefined
            ? 'git left two versions of written text: keep one by hand'
            : 'git left two versions of computed text',
        repair: text === undefined ? undefined : (draft): void => writeJoined(draft, note.path, text),
      };
    }
  },
};
