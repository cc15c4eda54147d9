import type { Claim } from '../memory/claims.js';
import type { FileInfo } from '../memory/library.js';
import type { Note } from '../memory/note.js';
import { quantitiesIn } from '../memory/numbers.js';
import { isOverviewOutdated } from '../memory/overview.js';
import { foldQuote } from '../memory/quotes.js';
import { laterUncompared } from './claim-lines.js';
import type { Passage } from './passages.js';
import type { Reader } from './reader.js';
import { termsOf } from './terms.js';

/** What a claim says, prepared for comparing it with many passages. */
interface Statement {
  claim: Claim;
  folded: string;
  quotes: string[];
  terms: string[];
  quotedTerms: string[];
}

const HELD_TERMS_SHARE = 0.7;
const MAX_ADDED_SHARE = 0.15;
const TERMS_BESIDE_A_VALUE = 3;
const MIN_FRAGMENT_CHARACTERS = 12;

const statements = new WeakMap<Note, Statement[]>();

/** Only a claim with an id or a field can be tied to another or ruled on. */
function statementsOf(record: Note): Statement[] {
  let known = statements.get(record);
  if (!known) {
    known = record.claims
      .filter(({ entry }) => entry.id || entry.fields.length > 0)
      .map((claim) => {
        const quotes = claim.quotes.map(({ text }) => text);
        const terms = [...new Set(termsOf(claim.text))];
        return {
          claim,
          folded: foldQuote(claim.text),
          quotes: quotes.map(foldQuote).filter(Boolean),
          terms,
          quotedTerms: quotes.flatMap(termsOf),
        };
      });
    statements.set(record, known);
  }
  return known;
}

/** Whether a passage states what a claim does, in the claim's quoted words or in others. */
function states(text: string, folded: string, terms: Set<string>, statement: Statement): boolean {
  const isFragment = folded.length > MIN_FRAGMENT_CHARACTERS;
  if (statement.quotes.some((quote) => folded.includes(quote) || (isFragment && quote.includes(folded)))) return true;
  const shared = statement.terms.filter((term) => terms.has(term)).length;
  if (shared === 0 || shared < Math.min(statement.terms.length * HELD_TERMS_SHARE, TERMS_BESIDE_A_VALUE)) return false;
  const stated = quantitiesIn(statement.claim.text);
  if (stated.length === 0) return shared >= statement.terms.length * HELD_TERMS_SHARE;
  return quantitiesIn(text).some(({ value }) => stated.some((quantity) => quantity.value === value));
}

/** A judge's claim is often its source's sentence with a small word changed. */
function addsNothing(terms: Set<string>, statement: Statement): boolean {
  const added = [...terms].filter((term) => !statement.terms.includes(term));
  return added.length <= terms.size * MAX_ADDED_SHARE && !added.some((term) => /\d|^(?:not?|never)$/.test(term));
}

/** Whether a claim may not be shown without a word on where it stands. */
function needsRemark(reader: Reader, claim: Claim): boolean {
  const { state, predecessors } = reader.knowledge.standing(claim);
  return state !== 'current' || predecessors.length > 0 || laterUncompared(reader, claim) !== undefined;
}

/** The claims of its own source page that a passage of raw text, a summary or a relation must give way to. */
function claimsHeld(reader: Reader, record: Note, note: Note, passage: Passage): Claim[] {
  const all = statementsOf(record);
  if (all.length === 0) return [];
  const text = passage.quote ?? passage.text;
  const folded = foldQuote(text);
  const terms = new Set(termsOf(text));
  return all
    .filter((statement) => {
      const { claim } = statement;
      if (statement.folded === folded) return true;
      // Raw text that a later edit brought is not the old claim, however alike they are.
      if (note.area === 'raw' && claim.editedAway !== undefined) return false;
      const isRelated = [statement.terms, statement.quotedTerms].some((own) => own.some((term) => terms.has(term)));
      return (
        isRelated &&
        states(text, folded, terms, statement) &&
        (addsNothing(terms, statement) || needsRemark(reader, claim))
      );
    })
    .map(({ claim }) => claim);
}

/**
 * What a passage stands for once every status is taken into account: claims, its own text, or nothing. A passage
 * that holds a claim which is no longer current gives way to that claim, so an old value never looks current.
 */
export function substanceOf(reader: Reader, page: FileInfo, note: Note, passage: Passage): Claim[] | 'text' {
  const { knowledge } = reader;
  if (passage.claim) return [passage.claim];
  const cited = passage.citations.flatMap((citation) => knowledge.cited(citation, note) ?? []);
  if (passage.kind === 'listed') return cited.slice(0, 1);
  if (passage.region === 'overview' && isOverviewOutdated(knowledge, note)) return [];
  if (cited.some((claim) => knowledge.standing(claim).state !== 'current' || laterUncompared(reader, claim)))
    return cited;
  // A view shows today's state, whatever day was asked about.
  if (passage.region === 'claims') return knowledge.viewpoint.asOf ? [] : 'text';
  const record = knowledge.note(page.path);
  const held = record ? claimsHeld(reader, record, note, passage) : [];
  return held.length > 0 ? held : 'text';
}
