import type { Claim } from '../../memory/claims.js';
import type { Knowledge } from '../../memory/knowledge.js';
import { type ClaimFacts, claimFacts } from '../../memory/listing.js';

/** A claim with the page that holds it. Its `ref` has that page's whole path, since two pages can share a slug. */
export interface ClaimCard extends Omit<ClaimFacts, 'source'> {
  source: { path: string; title: string };
}

export function claimCard(knowledge: Knowledge, claim: Claim): ClaimCard {
  const { path, title } = claim.note;
  return { ...claimFacts(knowledge, claim), ref: claim.key, source: { path, title } };
}
