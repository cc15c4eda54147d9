import type { Claim } from '../memory/claims.js';
import type { FileInfo } from '../memory/library.js';
import { compareText } from '../memory/names.js';
import { remembered } from '../remembered.js';
import { Matches } from './match.js';
import { passagesOf } from './passages.js';
import { hiddenFlags, type QueryTerm, weigh } from './query.js';
import type { Reader } from './reader.js';
import { RAW_ENTRY } from './store.js';
import { termsOf } from './terms.js';

export interface CloseClaim {
  claim: Claim;
  /** The cosine of the two texts' terms, weighted by rarity. */
  closeness: number;
  /** The share of the first claim's weight that this one holds. */
  covers: number;
}

/** In a long page, chunks are searched while they score this share of its best, up to a number. */
const CHUNK_SHARE = 0.25;
const SEARCHED_CHUNKS = 16;
/** Pages that are looked at and hold no acceptable claim, such as later ones, count for this much of a page. */
const EMPTY_PAGE_COST = 0.1;

const COMMON_FROM = 300;
const LEAST_SEARCHED_TERMS = 5;

const claimTerms = new WeakMap<Claim, Set<string>>();

function termsOfClaim(claim: Claim): Set<string> {
  return remembered(claimTerms, claim, () => new Set(termsOf(claim.text)));
}

/** Words that many pages hold take most of a search's time, and say little of where a close claim is. */
function searchedTerms(terms: QueryTerm[]): QueryTerm[] {
  // A word that only the claim's own page holds leads nowhere, so it does not count among the few that always stay.
  const shared = terms.map(({ frequency }) => frequency).filter((frequency) => frequency > 1);
  const kept = shared.sort((a, b) => a - b)[LEAST_SEARCHED_TERMS - 1] ?? Number.POSITIVE_INFINITY;
  return terms.filter(({ frequency }) => frequency <= Math.max(COMMON_FROM, kept));
}

/** The claims on other pages that are closest in wording to a claim, the closest first. */
export function closeClaims(
  reader: Reader,
  claim: Claim,
  accept: (other: Claim) => boolean,
  pages = 20,
  acceptPage: (page: FileInfo) => boolean = () => true,
): CloseClaim[] {
  const { index, knowledge } = reader;
  const weights = index.memo(`weights:${hiddenFlags(reader)}`, () => new Map<string, QueryTerm>());
  const weighed = (term: string): QueryTerm => remembered(weights, term, () => weigh(reader, term));
  const size = (terms: Iterable<string>): number => [...terms].reduce((sum, term) => sum + weighed(term).weight, 0);
  const own = termsOfClaim(claim);
  const ownSize = size(own);
  const matches = new Matches(index.store, searchedTerms([...own].map(weighed)));
  const found: CloseClaim[] = [];
  let spent = 0;
  for (const id of matches.files(hiddenFlags(reader) | RAW_ENTRY)) {
    const page = index.store.info(id);
    const note = acceptPage(page) ? knowledge.note(page.path) : undefined;
    const before = found.length;
    if (note && note !== claim.note && note.claims.length > 0 && knowledge.isShown(note)) {
      const chunks = matches.chunksOf(id).slice(0, SEARCHED_CHUNKS);
      for (const { chunk } of chunks.filter(({ score }) => score >= (chunks[0]?.score ?? 0) * CHUNK_SHARE)) {
        for (const { claim: other } of passagesOf(note, chunk)) {
          const terms = other ? termsOfClaim(other) : new Set<string>();
          const shared = size([...terms].filter((term) => own.has(term)));
          if (other && shared > 0 && accept(other))
            found.push({
              claim: other,
              closeness: shared / Math.sqrt(ownSize * size(terms)),
              covers: shared / ownSize,
            });
        }
      }
    }
    spent += found.length > before ? 1 : EMPTY_PAGE_COST;
    if (spent >= pages) break;
  }
  return found.sort((a, b) => b.closeness - a.closeness || compareText(a.claim.key, b.claim.key));
}
