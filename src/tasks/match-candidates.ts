import type { Claim } from '../memory/claims.js';
import type { Note } from '../memory/note.js';
import { closeClaims } from '../search/close-claims.js';
import type { Reader } from '../search/reader.js';
import { similarity } from '../search/terms.js';
import { arrivedBefore } from '../wiki/twins.js';

const CANDIDATES = 5;
const RERANKED = 40;
const MIN_CLOSENESS = 0.1;
/** Beside a close candidate, one with less than this share of its closeness is noise that a judge would be paid to read. */
const MIN_SHARE_OF_BEST = 0.25;
/** A topic with no more claims than this has them all compared, even where they share no word. */
const SMALL_TOPIC = 12;

/** The claims of a page that no judge has compared yet. `all` includes those that were there before llmwiki. */
export function unmatchedClaims(page: Note, all = false): Claim[] {
  const matched = page.value('matched');
  const open = page.claims.filter(
    (claim) =>
      claim.editedAway === undefined &&
      !claim.isRetracted &&
      (claim.arrived > (matched ?? '') || (all && matched === undefined)),
  );
  return open.slice(open.findIndex((claim) => claim.id === page.value('matched_through')) + 1);
}

function syllablesOf(claim: Claim): Set<string> {
  return new Set(claim.text.match(/[가-힣]/g));
}

/** At most five close claims that arrived earlier. */
export function candidatesFor(reader: Reader, claim: Claim): Claim[] {
  const { knowledge } = reader;
  const isEligible = (other: Claim): boolean =>
    other.note !== claim.note &&
    other.note.type !== 'query' &&
    other.editedAway === undefined &&
    !other.isRetracted &&
    arrivedBefore(other, claim);
  const close = closeClaims(reader, claim, isEligible);
  const floor = Math.max(MIN_CLOSENESS, (close[0]?.closeness ?? 0) * MIN_SHARE_OF_BEST);
  const own = syllablesOf(claim);
  // A restatement keeps most of what it restates, and in Korean keeps its syllables where it changes its words.
  const found = close
    .slice(0, RERANKED)
    .filter(({ closeness }) => closeness >= floor)
    .map((other) => ({ ...other, score: other.closeness + other.covers + similarity(own, syllablesOf(other.claim)) }))
    .sort((a, b) => b.score - a.score)
    .map((candidate) => candidate.claim);
  if (found.length < CANDIDATES) {
    for (const ref of claim.about) {
      const topic = knowledge.topicOf(ref, claim.note);
      const page = (topic?.cites?.length ?? 0) <= SMALL_TOPIC ? knowledge.note(topic?.path) : undefined;
      const others = page ? [...knowledge.claimsAbout(page), ...page.claims].filter(isEligible) : [];
      if (others.length <= CANDIDATES) found.push(...others);
    }
  }
  // Five repeats of an old value must not crowd out the value that holds now, so each group is heard once first.
  const spokesmen = found.slice(0, CANDIDATES * 4).flatMap((other) => {
    const { group, successor } = knowledge.standing(other);
    return [group.find(isEligible) ?? other, ...(successor && isEligible(successor) ? [successor] : [])];
  });
  return [...new Set([...spokesmen, ...found])].slice(0, CANDIDATES);
}
