import type { Claim, TopicRef } from './claims.js';
import type { Knowledge } from './knowledge.js';
import { nameKey } from './names.js';
import type { Note } from './note.js';
import { foldQuote } from './quotes.js';
import { type RelationRecord, topicsOf } from './record.js';

function namesOf(topic: TopicRef, note: Note): string[] {
  const aliases = topicsOf(note).find(({ name }) => nameKey(name) === nameKey(topic.name))?.aliases ?? [];
  return [topic.name, ...aliases].map(foldQuote).filter(Boolean);
}

export function mentions(text: string, topic: TopicRef, note: Note): boolean {
  const folded = foldQuote(text);
  return namesOf(topic, note).some((name) => folded.includes(name));
}

/** Whether some claims of a source name a topic, but only such as gave way to others that do not. */
export function isFormerMention(knowledge: Knowledge, claims: Claim[], topic: TopicRef): boolean {
  const naming = claims.filter((claim) => claim.editedAway === undefined && mentions(claim.text, topic, claim.note));
  const hasEnded = (claim: Claim): boolean => {
    const { state, successor } = knowledge.standing(claim);
    return state === 'retracted' || (state === 'replaced' && !mentions(successor?.text ?? '', topic, claim.note));
  };
  return naming.length > 0 && naming.every(hasEnded);
}

/** No verdict is given on a relation, so it ends with the claims that say it. */
export function isFormerRelation(knowledge: Knowledge, { from, to, quote, note }: RelationRecord): boolean {
  if (!from) return false;
  const passage = quote && foldQuote(quote.text);
  const saysIt = (claim: Claim): boolean =>
    passage
      ? claim.quotes.map(({ text }) => foldQuote(text)).some((own) => own.includes(passage) || passage.includes(own))
      : mentions(claim.text, from, note);
  return isFormerMention(knowledge, note.claims.filter(saysIt), to);
}
