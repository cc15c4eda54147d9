import type { Note } from '../memory/note.js';
import type { Fit, Fitter } from './fit.js';
import type { Hit, Place } from './rank.js';
import type { Reader } from './reader.js';

/** A passage that may be shown, under the page that it was found through. */
export interface Candidate {
  hit: Hit;
  note: Note;
  fit: Fit;
  /** The date that the page gives itself, which is not the day on which it was ingested. */
  date: string | undefined;
  /** The logarithm of the odds that it answers the question, up to a constant. */
  merit: number;
  /** How much it has to do with the question, from 0 to 1. */
  bearing: number;
  /** Its place within the page. Passages that follow each other differ by one. */
  order: number;
}

const CHUNKS_OF_A_PAGE = 3;
const MIN_CHUNK_SHARE = 0.5;
const MIN_OPENING_TIE = 0.5;
const AFTER_MATCH_BEARING = 0.5;
const POINTER_BEARING = 0.5;
/** A page is one of the subjects of a comparison where its name is this much of the question. */
const MIN_COMPARED_SHARE = 0.2;
const MIN_SEQUEL_TERMS = 5;
const PASSAGES_OF_A_CHUNK = 1e4;
const PASSAGES_OF_A_FILE = 1e9;

/** What each sign adds to a passage's merit. */
const PAGE_MERIT = 9;
const COMPARED_PAGE_MERIT = 2;
const CHUNK_MERIT = 2;
const OWN_MERIT = 3.5;
const REPEAT_MERIT = 0.3;
const CONTEXT_MERIT = 2.5;
const NEAR_MERIT = 0.5;
const AFTER_MATCH_MERIT = 0.7;
const BEFORE_MATCH_MERIT = 0.3;
const LEAD_MERIT = 0.4;
const EXPECTED_MERIT = 1.2;
const EXPECTED_COVER_MERIT = 2.5;
const COMPLEMENT_MERIT = 1;
const NAMED_LEAD_MERIT = 3;
const LEAD_SENTENCES = 3;
const LINKED_LEAD_MERIT = 0.4;
const LENGTH_COST = 0.5;
const USUAL_TERMS = 15;
const NAMED_MERIT = 2;
const LINKED_MERIT = 3;
/** Each further line of a page is worth less, so that the subjects of a comparison share the budget. */
const CROWDING_COST = 1.1;
const POINTER_COST = 4;

/** A claim that a judge wrote stands alone. A sentence of running text leans on those around it. */
function isRunningText({ passage }: Fit, note: Note): boolean {
  return passage.kind !== 'listed' && passage.kind !== 'relation' && !note.isRecord;
}

function isProse({ passage: { kind, isPointer } }: Fit): boolean {
  return kind !== 'row' && kind !== 'code' && !isPointer;
}

/** The share of the question that a passage covers, or that it takes over from the sentence before it. */
function bearingOf(fits: Fit[], at: number, note: Note): number {
  const fit = fits[at] as Fit;
  if (fit.passage.isPointer) return POINTER_BEARING * fit.own;
  const [{ kind, terms }, before] = [fit.passage, fits[at - 1]];
  if (kind === 'code' && before?.passage.kind === 'sentence') return Math.max(fit.covers, before.covers);
  const mayGoOn = isRunningText(fit, note) && kind !== 'row' && terms.length >= MIN_SEQUEL_TERMS;
  const ownBearing = fit.own + fit.context > 0 ? fit.covers : fit.covers ** 2;
  return Math.max(ownBearing, mayGoOn ? AFTER_MATCH_BEARING * (before?.covers ?? 0) : 0);
}

function meritInChunk(fits: Fit[], at: number, note: Note): number {
  const fit = fits[at] as Fit;
  const beside = (other: Fit | undefined): number =>
    other?.passage.heading === fit.passage.heading && isRunningText(fit, note) ? other.own : 0;
  return (
    OWN_MERIT * fit.own +
    REPEAT_MERIT * fit.repeats +
    CONTEXT_MERIT * fit.context +
    NEAR_MERIT * fit.near +
    AFTER_MATCH_MERIT * beside(fits[at - 1]) +
    BEFORE_MATCH_MERIT * beside(fits[at + 1]) +
    (fit.hasExpected ? EXPECTED_MERIT + EXPECTED_COVER_MERIT * fit.covers : 0) -
    LENGTH_COST *
      Math.log(
        fit.passage.kind === 'steps' && fit.hasExpected ? USUAL_TERMS : Math.max(fit.passage.terms.length, USUAL_TERMS),
      ) -
    (fit.passage.isPointer ? POINTER_COST : 0)
  );
}

/** What the passages of one page have in common. */
interface PageStanding {
  merit: number;
  /** The share of the question that names the page. Each subject of a comparison counts as the whole of it. */
  named: number;
  isCompared: boolean;
}

function pageStanding(fitter: Fitter, hit: Hit, top: Hit): PageStanding {
  const isCompared = fitter.query.isComparison && hit.named >= MIN_COMPARED_SHARE;
  const named = isCompared ? 1 : hit.named;
  const merit =
    (isCompared ? COMPARED_PAGE_MERIT : PAGE_MERIT) * Math.log(hit.score / top.score) +
    COMPLEMENT_MERIT * fitter.share((term) => hit.holds(term) && !top.holds(term)) +
    NAMED_MERIT * named +
    LINKED_MERIT * hit.tie;
  return { merit, named, isCompared };
}

/** The chunks of a file that are read, each with its share of the page's best score. A page's opening defines it. */
function chunksToRead(hit: Hit, { chunks }: Place, named: number): { chunk: number; share: number }[] {
  const best = Math.max(...hit.places.map((place) => place.chunks[0]?.score ?? 0));
  return chunks.flatMap(({ chunk, score }, rank) => {
    const share = best > 0 ? Math.max(score / best, chunk === 0 ? named : 0) : Number(chunk === 0);
    const isOpening = chunk === 0 && (named > 0 || hit.tie >= MIN_OPENING_TIE);
    return isOpening || (rank < CHUNKS_OF_A_PAGE && share >= MIN_CHUNK_SHARE) ? { chunk, share } : [];
  });
}

function candidatesOfPage(reader: Reader, fitter: Fitter, hit: Hit, top: Hit): Candidate[] {
  const candidates: Candidate[] = [];
  const { merit: pageMerit, named, isCompared } = pageStanding(fitter, hit, top);
  const leadMerit = LEAD_MERIT + LINKED_LEAD_MERIT * hit.tie + NAMED_LEAD_MERIT * named ** 2;
  const date = hit.page.date && reader.knowledge.note(hit.page.path)?.date;
  for (const place of hit.places) {
    const note = reader.knowledge.note(place.file.path);
    if (!note || (note.isMarkedConfidential && !reader.audience.private)) continue;
    // A short page is about one thing, so any line of it may answer. A source or a long page is not.
    const isShort = !hit.page.hash && place.chunks.length === 1;
    for (const { chunk, share } of chunksToRead(hit, place, named)) {
      const fits = fitter.chunk(hit.page, note, chunk);
      for (const [at, fit] of fits.entries()) {
        const isLead =
          chunk === 0 && !note.isRecord && at < LEAD_SENTENCES && fit.passage.block === fits[0]?.passage.block;
        const merit = pageMerit + CHUNK_MERIT * (share - 1) + (isLead ? leadMerit : 0) + meritInChunk(fits, at, note);
        const isOnSubject = isCompared || (named > 0 && fit.hasExpected) || (isShort && isRunningText(fit, note));
        const bearing = isOnSubject && isProse(fit) ? 1 : bearingOf(fits, at, note);
        const order = (note.area === 'raw' ? PASSAGES_OF_A_FILE : 0) + chunk * PASSAGES_OF_A_CHUNK + at;
        candidates.push({ hit, note, fit, date, merit, bearing, order });
      }
    }
  }
  candidates.sort((a, b) => b.merit - a.merit);
  for (const [rank, candidate] of candidates.entries()) candidate.merit -= CROWDING_COST * Math.log1p(rank);
  return candidates;
}

/** Every passage of the best pages' best chunks, the most telling first. */
export function candidatesFor(reader: Reader, fitter: Fitter, hits: Hit[]): Candidate[] {
  const [top] = hits;
  // Being linked must not lift a page above the one that it was reached from.
  if (top) top.tie = Math.max(...hits.map(({ tie }) => tie));
  return hits.flatMap((hit) => candidatesOfPage(reader, fitter, hit, top ?? hit)).sort((a, b) => b.merit - a.merit);
}
