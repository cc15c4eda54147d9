import { escapeText, shorten, wikilink } from '../markdown/inline.js';
import type { Claim } from './claims.js';
import type { Knowledge } from './knowledge.js';
import type { Note } from './note.js';
import { type Language, WORDS } from './words.js';

const LABEL_LENGTH = 48;

function label(note: Note): string {
  const month = note.date?.slice(0, 7);
  const title = shorten(note.title, LABEL_LENGTH);
  return month && !title.includes(month) ? `${title}, ${month}` : title;
}

/** A link to a page, labelled with its title and month. */
export function citePage(knowledge: Knowledge, note: Note): string {
  return wikilink(knowledge.linkTo(note), label(note));
}

/** The target of a link to a claim. */
export function claimTarget(knowledge: Knowledge, claim: Claim): string {
  return `${knowledge.linkTo(claim.note)}#^${claim.id}`;
}

export function citeClaim(knowledge: Knowledge, claim: Claim): string {
  return wikilink(claimTarget(knowledge, claim), label(claim.note));
}

/** A claim's text for a page: an opinion names its holder, a decision its reason, an action its date. `evident` is the kind that goes unsaid. */
export function statementOf(claim: Claim, language: Language, evident: Claim['kind'] = 'fact'): string {
  const [holder, reason, due] = [claim.holder, claim.field('reason'), claim.field('due')];
  const notes = [
    claim.kind === 'fact' || claim.kind === evident ? undefined : WORDS[claim.kind][language],
    holder && !claim.text.includes(holder) ? holder : undefined,
    due && !claim.text.includes(due) ? `${WORDS.due[language]} ${due}` : undefined,
    reason && !claim.text.includes(reason) ? `${WORDS.because[language]}: ${reason}` : undefined,
  ].filter(Boolean);
  return escapeText(notes.length > 0 ? `${claim.text} — ${notes.join(', ')}` : claim.text);
}
