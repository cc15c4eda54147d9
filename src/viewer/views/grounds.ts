import * as v from 'valibot';
import { WikiError } from '../../errors.js';
import type { Claim, Quote } from '../../memory/claims.js';
import type { Confidence } from '../../memory/rules.js';
import { claimNamed } from '../../operations/find.js';
import { day, text } from '../../operations/inputs.js';
import type { Reader } from '../../search/reader.js';
import { type ClaimCard, claimCard } from './claim-card.js';
import { view } from './view.js';

/** A quote among the words that surround it in its source, where the audience may see those. */
export interface Passage extends Quote {
  before: string;
  after: string;
  /** The source is there and no longer holds the quote. */
  isGone: boolean;
}

export interface Grounds {
  claim: ClaimCard;
  confidence: Confidence;
  /** The claim itself, and then those that say the same. */
  support: { claim: ClaimCard; raw?: string; passages: Passage[] }[];
  opponents: ClaimCard[];
  predecessors: ClaimCard[];
  successor?: ClaimCard;
}

const CONTEXT_LENGTH = 160;
const MOST_SUPPORTERS = 12;

function support(reader: Reader, claim: Claim): Grounds['support'][number] {
  const { knowledge, index } = reader;
  const page = index.info(claim.note.path);
  const file = page && knowledge.rawOf(page);
  const raw = file && reader.maySee(file) ? knowledge.note(file.path) : undefined;
  const passages = claim.quotes.map((quote): Passage => {
    const source = raw?.sourceText;
    const found = source?.find(quote.text, ({ line, place }) => quote.place.endsWith(place ?? ` ${line}`));
    if (!source || !found) return { ...quote, before: '', after: '', isGone: source !== undefined };
    const before = source.text.slice(Math.max(0, found.start - CONTEXT_LENGTH), found.start);
    const after = source.text.slice(found.end, found.end + CONTEXT_LENGTH);
    return {
      ...quote,
      before: before.length < CONTEXT_LENGTH ? before : before.replace(/^\S*\s/, '… '),
      after: after.length < CONTEXT_LENGTH ? after.trimEnd() : after.replace(/\s\S*$/, ' …'),
      isGone: false,
    };
  });
  return { claim: claimCard(knowledge, claim), raw: raw?.path, passages };
}

export const grounds = view(
  'Why a claim is believed, with each quote in its surroundings',
  { claim: text('A claim'), asOf: v.optional(day('Only what was known on this day')) },
  (reader, request): Grounds => {
    const { knowledge } = reader;
    const claim = claimNamed(knowledge, request.claim, (file) => reader.maySee(file));
    if (!claim) throw new WikiError('not-found', `claim not found: ${request.claim}`);
    const { group, opponents, predecessors, successor } = knowledge.standing(claim);
    const card = (other: Claim): ClaimCard => claimCard(knowledge, other);
    return {
      claim: card(claim),
      confidence: knowledge.claimConfidence(claim),
      support: [...new Set([claim, ...group])].slice(0, MOST_SUPPORTERS).map((member) => support(reader, member)),
      opponents: opponents.map(card),
      predecessors: predecessors.map(card),
      successor: successor && card(successor),
    };
  },
);
