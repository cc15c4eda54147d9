import { tally } from '../counting.js';
import type { Claim } from '../memory/claims.js';
import { nameKey } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { type CloseClaim, closeClaims } from '../search/close-claims.js';
import type { Reader } from '../search/reader.js';
import { similarity, termsOf } from '../search/terms.js';
import { arrivedBefore } from '../wiki/twins.js';

const CANDIDATES = 5;
const SEARCHED_PAGES = 30;
const RERANKED = 40;
const MIN_CLOSENESS = 0.05;
/** Claims that share no topic must share much more of their wording. */
const MIN_CLOSENESS_APART = 0.2;
/** The claims of one page share many words without saying the same. */
const MIN_CLOSENESS_ON_PAGE = 0.4;
/** Beside a close candidate, one with less than this share of its closeness is noise that a judge would be paid to read. */
const MIN_SHARE_OF_BEST = 0.2;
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

/** Korean keeps a word's first syllables where it changes the rest. Endings say only how polite a sentence is. */
function syllablesOf({ text }: Claim): Set<string> {
  const words =
    text.replace(/[았었였겠]?(?:습니[다까]|니[다까]|[어아해네세에예]요|십시오)/g, '').match(/[가-힣]+/g) ?? [];
  return new Set(words.flatMap((word) => [`^${word[0]}`, ...word]));
}

/** Orders close claims by how well each could be a restatement. What most of them share counts for little. */
function byLikeness(claim: Claim, close: CloseClaim[]): Claim[] {
  const own = syllablesOf(claim);
  const sets = close.map((other) => syllablesOf(other.claim));
  const counts = tally(sets.flatMap((set) => [...set]));
  const size = (syllables: Iterable<string>): number =>
    [...syllables].reduce((sum, syllable) => sum + Math.log(1 + RERANKED / (counts.get(syllable) ?? 1)), 0);
  return close
    .map(({ claim: other, closeness, covers }, at) => {
      const theirs = sets[at] as Set<string>;
      const alike =
        size([...theirs].filter((syllable) => own.has(syllable))) / (Math.sqrt(size(own) * size(theirs)) || 1);
      return { other, score: closeness + covers / 2 + alike * 2 };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ other }) => other);
}

/** No reading of a source ends a person's own claim, so a judge must set it beside what an edit brought. */
function closeOnItsPage(claim: Claim): Claim[] {
  const own = claim.isPersonsOwn ? [] : claim.note.claims.filter((other) => other.isPersonsOwn);
  return own.filter(
    (other) =>
      other.editedAway === undefined &&
      !other.isRetracted &&
      other.arrived <= claim.arrived &&
      similarity(new Set(termsOf(claim.text)), new Set(termsOf(other.text))) >= MIN_CLOSENESS_ON_PAGE,
  );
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
  const close = closeClaims(reader, claim, isEligible, SEARCHED_PAGES);
  const floor = Math.max(MIN_CLOSENESS, (close[0]?.closeness ?? 0) * MIN_SHARE_OF_BEST);
  const topicsOf = ({ about, note }: Claim): string[] =>
    about.map((ref) => knowledge.topicOf(ref, note)?.path ?? nameKey(ref.name));
  const topics = topicsOf(claim);
  const areFiledApart = (other: Claim): boolean =>
    topics.length > 0 && other.about.length > 0 && !topicsOf(other).some((topic) => topics.includes(topic));
  const found = byLikeness(
    claim,
    close
      .slice(0, RERANKED)
      .filter(
        ({ claim: other, closeness }) =>
          closeness >= (areFiledApart(other) ? Math.max(floor, MIN_CLOSENESS_APART) : floor),
      ),
  );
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
  return [...new Set([...closeOnItsPage(claim), ...spokesmen, ...found])].slice(0, CANDIDATES);
}
