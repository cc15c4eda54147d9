import type { Claim } from '../memory/claims.js';
import { compareText } from '../memory/names.js';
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
}

const SEARCHED_CHUNKS = 3;
/** Pages that are looked at and hold no acceptable claim, such as later ones, count for this much of a page. */
const EMPTY_PAGE_COST = 0.1;

/** The claims on other pages that are closest in wording to a claim, the closest first. */
export function closeClaims(reader: Reader, claim: Claim, accept: (other: Claim) => boolean, pages = 20): CloseClaim[] {
  const { index, knowledge } = reader;
  const weights = index.memo(`weights:${hiddenFlags(reader)}`, () => new Map<string, QueryTerm>());
  const weighed = (term: string): QueryTerm =>
    weights.get(term) ?? (weights.set(term, weigh(reader, term)).get(term) as QueryTerm);
  const size = (terms: Iterable<string>): number => [...terms].reduce((sum, term) => sum + weighed(term).weight, 0);
  const own = new Set(termsOf(claim.text));
  const ownSize = size(own);
  const matches = new Matches(index.store, [...own].map(weighed));
  const found: CloseClaim[] = [];
  let spent = 0;
  for (const id of matches.files(hiddenFlags(reader) | RAW_ENTRY)) {
    const note = knowledge.note(index.store.info(id).path);
    const before = found.length;
    if (note && note !== claim.note && note.claims.length > 0 && knowledge.isShown(note)) {
      for (const { chunk } of matches.chunksOf(id).slice(0, SEARCHED_CHUNKS)) {
        for (const { claim: other } of passagesOf(note, chunk)) {
          const terms = new Set(other ? termsOf(other.text) : []);
          const shared = size([...terms].filter((term) => own.has(term)));
          if (other && shared > 0 && accept(other))
            found.push({ claim: other, closeness: shared / Math.sqrt(ownSize * size(terms)) });
        }
      }
    }
    spent += found.length > before ? 1 : EMPTY_PAGE_COST;
    if (spent >= pages) break;
  }
  return found.sort((a, b) => b.closeness - a.closeness || compareText(a.claim.key, b.claim.key));
}
