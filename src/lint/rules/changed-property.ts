import { statedDate } from '../../wiki/source-page.js';
import type { Flaw, Rule } from '../rule.js';

/** A source's hash covers only its body, so an edit of these properties does not make it stale. */
export const changedProperty: Rule = {
  name: 'changed-property',
  severity: 'warning',
  wikiOnly: true,
  *check(survey): Iterable<Flaw> {
    for (const { raw, state, page, as } of survey.sources) {
      const isRead = state === 'done' && page?.extractedBy && as !== 'copy' && survey.maySee(page.path);
      const record = isRead ? survey.note(page.path) : undefined;
      const source = record && survey.knowledge.library.note(raw.path);
      if (!record || !source) continue;
      const properties = [
        { key: 'published', stated: statedDate(source, survey.today), recorded: record.date },
        { key: 'source_kind', stated: source.value('source_kind') && source.sourceKind, recorded: record.sourceKind },
      ];
      for (const { key, stated, recorded } of properties) {
        if (!stated || stated === recorded) continue;
        const message = `${key} is ${recorded ?? 'not set'}, but ${raw.path} gives ${stated}: only this page's value counts`;
        yield { ...survey.atProperty(record, key), message };
      }
    }
  },
};
