import * as v from 'valibot';
import { changesSince } from '../memory/changes.js';
import type { Claim } from '../memory/claims.js';
import { addDays } from '../memory/dates.js';
import { type ClaimFacts, claimFacts, claimLine } from '../memory/listing.js';
import { day } from './inputs.js';
import { firstLines, reading } from './operation.js';

export interface ChangeReport {
  since: string;
  learned: ClaimFacts[];
  replaced: (ClaimFacts & { by?: ClaimFacts })[];
  disputed: { sides: ClaimFacts[] }[];
  closed: ClaimFacts[];
}

const SHOWN_LINES = 40;

export default reading({
  summary: 'Show what the wiki learned, replaced and disputed',
  group: 'Find',
  examples: ['changes --since 2026-05-01'],
  input: {
    since: v.optional(day('The first day to count. The default is a week ago')),
    until: v.optional(day('The last day to count')),
  },
  run: (request, context) =>
    context.read(({ knowledge }): ChangeReport => {
      const since = request.since ?? addDays(context.today, -6);
      const { learned, replaced, disputed, closed } = changesSince(knowledge, since, request.until);
      const facts = (claim: Claim): ClaimFacts => claimFacts(knowledge, claim);
      return {
        since,
        learned: learned.map(facts),
        replaced: replaced.map(({ claim, by }) => ({ ...facts(claim), by: by && facts(by) })),
        disputed: disputed.map((sides) => ({ sides: sides.map(facts) })),
        closed: closed.map(facts),
      };
    }),
  text({ since, learned, replaced, disputed, closed }) {
    const section = (title: string, items: string[]): string[] =>
      items.length > 0 ? [`${title} (${items.length}):`, ...firstLines(items, SHOWN_LINES)] : [];
    return (
      [
        ...section(
          'Replaced',
          replaced.map((claim) => `- was: ${claimLine(claim)}${claim.by ? `\n  now: ${claimLine(claim.by)}` : ''}`),
        ),
        ...section(
          'Disputed',
          disputed.map(({ sides }) => `- ${sides.map(claimLine).join('\n  against: ')}`),
        ),
        ...section(
          'Closed',
          closed.map((claim) => `- ${claimLine(claim)}`),
        ),
        ...section(
          'Learned',
          learned.map((claim) => `- ${claimLine(claim)}`),
        ),
      ].join('\n') || `Nothing changed since ${since}.`
    );
  },
});
