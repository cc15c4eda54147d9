import { type Claim, citationsIn } from '../memory/claims.js';
import type { Note } from '../memory/note.js';
import { quantitiesIn } from '../memory/numbers.js';
import { foldQuote } from '../memory/quotes.js';
import { isInForce } from '../memory/standing.js';
import { type Passage, passagesOf } from './passages.js';
import { coverage, type Query } from './query.js';
import type { Hit } from './rank.js';
import type { Reader } from './reader.js';
import { termsOf } from './terms.js';

/** A passage that may be shown, under the page that it was found through. */
export interface Candidate {
  hit: Hit;
  note: Note;
  passage: Passage;
  /** The share of the question that it covers, its title and headings included. */
  covers: number;
  priority: number;
  /** Its place within the page, for showing passages in the order in which they were written. */
  order: number;
}

const CHUNKS_OF_A_PAGE = 4;
const CONTEXT_SHARE = 0.4;
const NEIGHBOUR_SHARE = 0.3;
const BASE = 0.2;
const LEAD_BONUS = 0.15;
const PAGE_EXPONENT = 2;
const HELD_TERMS_SHARE = 0.7;

/** Every passage of the best pages' best chunks, the most telling first. */
export function candidatesFor(reader: Reader, query: Query, hits: Hit[]): Candidate[] {
  const top = hits[0]?.score ?? 1;
  const candidates: Candidate[] = [];
  for (const hit of hits) {
    const titleTerms = new Set([hit.page.title, ...(hit.page.aliases ?? [])].flatMap(termsOf));
    const pageWeight = (hit.score / top) ** PAGE_EXPONENT;
    const bestChunk = Math.max(...hit.places.map((place) => place.chunks[0]?.score ?? 0)) || 1;
    for (const [placeIndex, { file, chunks }] of hit.places.entries()) {
      const note = reader.knowledge.note(file.path);
      if (!note || (note.isMarkedConfidential && !reader.audience.private)) continue;
      const read = chunks.filter(
        ({ chunk, score }, at) => (at < CHUNKS_OF_A_PAGE && score > 0) || (chunk === 0 && (hit.named || hit.via)),
      );
      for (const { chunk, score } of read) {
        const passages = passagesOf(note, chunk);
        const own = passages.map(({ terms }) => coverage(query, (term) => terms.has(term) && !titleTerms.has(term)));
        for (const [at, passage] of passages.entries()) {
          const inContext = (term: string): boolean => titleTerms.has(term) || passage.headingTerms.has(term);
          const weighted = coverage(query, (term) =>
            passage.terms.has(term) ? 1 : inContext(term) ? CONTEXT_SHARE : 0,
          );
          const covers = coverage(query, (term) => passage.terms.has(term) || inContext(term));
          const beside = NEIGHBOUR_SHARE * Math.max(own[at - 1] ?? 0, own[at + 1] ?? 0);
          const lead = chunk === 0 && at === 0 ? LEAD_BONUS : 0;
          const priority = pageWeight * (BASE * (score / bestChunk) + weighted + beside + lead);
          candidates.push({ hit, note, passage, covers, priority, order: placeIndex * 1e9 + chunk * 1e4 + at });
        }
      }
    }
  }
  return candidates.sort((a, b) => b.priority - a.priority);
}

/** Whether a passage states what a claim does, in the claim's quoted words or in others. */
function holds(passage: Passage, claim: Claim): boolean {
  const folded = foldQuote(passage.text);
  const quotes = claim.quotes.map((quote) => foldQuote(quote.text));
  if (quotes.some((quote) => folded.includes(quote) || (folded.length > 12 && quote.includes(folded)))) return true;
  const terms = new Set(termsOf(claim.text));
  const shared = [...terms].filter((term) => passage.terms.has(term)).length;
  const values = new Set(quantitiesIn(passage.text).map((quantity) => quantity.value));
  const stated = quantitiesIn(claim.text);
  if (stated.length === 0) return shared >= terms.size * HELD_TERMS_SHARE;
  return shared >= Math.min(terms.size, 3) && stated.some((quantity) => values.has(quantity.value));
}

/**
 * What a candidate stands for once every status is taken into account: claims, its own text, or nothing. A passage
 * that holds a claim which is no longer current gives way to that claim, so an old value never looks current.
 */
export function substanceOf(reader: Reader, { hit, note, passage }: Candidate): Claim[] | 'text' {
  const { knowledge } = reader;
  if (passage.claim) return [passage.claim];
  const cited = passage.citations.flatMap((citation) => knowledge.cited(citation, note) ?? []);
  if (passage.kind === 'listed') return cited.slice(0, 1);
  const isOutdated = (claim: Claim): boolean => !isInForce(knowledge.standing(claim));
  if (passage.region === 'overview') {
    const citations = citationsIn(note.region('overview')?.content ?? '');
    const claims = citations.map((citation) => knowledge.cited(citation, note));
    return claims.some((claim) => !claim || isOutdated(claim)) ? [] : 'text';
  }
  if (cited.some(isOutdated)) return cited;
  if (passage.region === 'claims') return knowledge.viewpoint.asOf ? [] : 'text';
  const record = knowledge.note(hit.page.path);
  // Only a claim with an id or a field can be tied to another or ruled on.
  const own = (record?.claims ?? []).filter((claim) => claim.entry.id || claim.entry.fields.length > 0);
  const folded = foldQuote(passage.text);
  const held = own.filter((claim) => {
    if (passage.terms.size > 0 && !termsOfClaim(claim).some((term) => passage.terms.has(term))) return false;
    if (foldQuote(claim.text) === folded) return true;
    // Raw text that a later edit brought is not the old claim, however alike they are.
    if (note.area === 'raw' && claim.editedAway !== undefined) return false;
    return (
      holds(passage, claim) &&
      (knowledge.standing(claim).state !== 'current' || knowledge.standing(claim).predecessors.length > 0)
    );
  });
  return held.length > 0 ? held : 'text';
}

const claimTerms = new WeakMap<Claim, string[]>();

function termsOfClaim(claim: Claim): string[] {
  if (!claimTerms.has(claim))
    claimTerms.set(claim, termsOf([claim.text, ...claim.quotes.map((quote) => quote.text)].join(' ')));
  return claimTerms.get(claim) as string[];
}
