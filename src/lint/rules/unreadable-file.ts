import type { Flaw, Rule } from '../rule.js';

export const unreadableFile: Rule = {
  name: 'unreadable-file',
  severity: 'error',
  *check(survey): Iterable<Flaw> {
    for (const { path, problem } of survey.pageFiles) {
      if (problem) yield { path, line: 1, message: `cannot be read: ${problem}` };
    }
  },
};
