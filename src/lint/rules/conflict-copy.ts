import { isConflictCopy } from '../../memory/names.js';
import type { Flaw, Rule } from '../rule.js';

export const conflictCopy: Rule = {
  name: 'conflict-copy',
  severity: 'error',
  *check(survey): Iterable<Flaw> {
    for (const path of survey.files.paths.filter(isConflictCopy).sort()) {
      if (survey.vault.isIgnored(path) || !survey.maySee(path)) continue;
      yield {
        path,
        line: 1,
        message: 'a copy left by a sync conflict: move what is new into the original, then delete it',
      };
    }
  },
};
