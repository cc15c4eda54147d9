import { hasStampedPage } from '../../memory/source-state.js';
import { stamp } from '../../wiki/source-page.js';
import type { Source } from '../../wiki/sources.js';
import type { Flaw, Rule } from '../rule.js';
import type { Survey } from '../survey.js';

const STATES = ['done', 'stale', 'pending'];

function faultOf({ knowledge }: Survey, { raw }: Source): { key: string; message: string } | undefined {
  if (!raw.stamp) return undefined;
  const { page, status } = raw.stamp;
  if (!STATES.includes(status))
    return { key: 'ingest_status', message: `ingest_status is "${status}", not one of ${STATES.join(', ')}` };
  if (status !== 'done') return undefined;
  if (!page) return { key: 'ingest_status', message: 'stamped as done, but wiki_source names no page' };
  const exists = hasStampedPage(knowledge, page);
  return exists ? undefined : { key: 'wiki_source', message: `stamped as done, but there is no page ${page}` };
}

export const badStamp: Rule = {
  name: 'bad-stamp',
  severity: 'error',
  wikiOnly: true,
  repairs: true,
  *check(survey): Iterable<Flaw> {
    for (const source of survey.sources) {
      const { raw, page, state } = source;
      const fault = faultOf(survey, source);
      const note = fault && survey.note(raw.path);
      if (!fault || !note) continue;
      // Only a recorded hash proves what the stamp should say.
      const isKnown = state === 'done' && page?.hash !== undefined;
      yield {
        ...survey.atProperty(note, fault.key),
        message: fault.message,
        repair: isKnown ? (draft): void => stamp(draft, raw.path, page) : undefined,
      };
    }
  },
};
