import type { Claim } from './claims.js';
import { latest } from './dates.js';
import type { Knowledge } from './knowledge.js';
import { allClaims, onePerGroup } from './listing.js';
import { isInForce, newestFirst } from './standing.js';

export interface Changes {
  /** Statements that the wiki did not hold before, and that still stand. */
  learned: Claim[];
  /** `by` is absent where the statement was edited out of its source. */
  replaced: { claim: Claim; by: Claim | undefined }[];
  /** The sides of each dispute. */
  disputed: Claim[][];
  /** Actions that were done and questions that were answered. */
  closed: Claim[];
}

function arrivalDay(claim: Claim): string {
  return (claim.arrived || (claim.note.knownSince ?? '')).slice(0, 10);
}

/** The sides of each dispute among some claims, each dispute once. */
export function disputesAmong(knowledge: Knowledge, claims: Claim[]): Claim[][] {
  const disputes = new Map<string, Claim[]>();
  for (const claim of onePerGroup(knowledge, claims)) {
    const sides = new Set([claim]);
    for (const side of sides) for (const opponent of knowledge.standing(side).opponents) sides.add(opponent);
    const ordered = [...sides].sort(newestFirst);
    if (ordered.length > 1) disputes.set(ordered.map((side) => side.key).join(), ordered);
  }
  return [...disputes.values()];
}

/** What changed in the wiki between two days, both included. The day that counts is the one on which the news arrived. */
export function changesSince(knowledge: Knowledge, since: string, until = '9999'): Changes {
  const isWithin = (day: string | undefined): boolean => day !== undefined && day >= since && day <= until;
  // Whatever changed is tied to a claim on a page with news.
  const news = allClaims(knowledge, (page) => (page.lastNews ?? '') >= since);
  const claims = onePerGroup(
    knowledge,
    news.flatMap((claim) => knowledge.cluster(claim).claims),
  ).sort(newestFirst);
  const firstHeard = (claim: Claim): string | undefined => knowledge.standing(claim).group.map(arrivalDay).sort()[0];
  const endedOn = (claim: Claim): string | undefined => {
    const { group, successor } = knowledge.standing(claim);
    const ruled = group.flatMap((member) => [member.editedAway, member.field('done'), member.field('ruled')]);
    return latest([...ruled, firstHeard(claim), successor && firstHeard(successor)]);
  };
  const ended = (state: string): Claim[] =>
    claims.filter((claim) => knowledge.standing(claim).state === state && isWithin(endedOn(claim)));
  return {
    learned: claims.filter((claim) => isInForce(knowledge.standing(claim)) && isWithin(firstHeard(claim))),
    replaced: ended('replaced').map((claim) => ({ claim, by: knowledge.standing(claim).successor })),
    disputed: disputesAmong(knowledge, claims).filter((sides) => isWithin(latest(sides.map(arrivalDay)))),
    closed: ended('closed'),
  };
}
