import type { Flaw, Rule } from '../rule.js';

export const changedSource: Rule = {
  name: 'changed-source',
  severity: 'warning',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    for (const { raw, state, page } of survey.sources) {
      if (state === 'stale' && page)
        yield { path: raw.path, line: 1, message: `changed since it became ${page.slug}: run \`llmwiki ingest\`` };
    }
  },
};
