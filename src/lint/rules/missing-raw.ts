import { orphanedPages } from '../../wiki/sources.js';
import { deadLinks } from '../dead-links.js';
import type { Flaw, Rule } from '../rule.js';

export const missingRaw: Rule = {
  name: 'missing-raw',
  severity: 'warning',
  *check(survey): Iterable<Flaw> {
    const orphaned = new Set(orphanedPages(survey.knowledge).map(({ path }) => path));
    for (const page of survey.pages.filter(({ path }) => orphaned.has(path))) {
      yield {
        ...survey.atProperty(page, 'source_url'),
        message: `its source ${page.value('source_url')} is gone: put it back, or \`llmwiki retract\` it`,
      };
    }
    for (const { note, link, cause } of survey.once(deadLinks)) {
      if (cause === 'raw' && !note.value('source_url'))
        yield {
          ...survey.at(note, link.start),
          message: `links to ${link.target}, and this copy of the vault has no sources`,
        };
    }
  },
};
