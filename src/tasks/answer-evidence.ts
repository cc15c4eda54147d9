import { type Claim, citationsIn } from '../memory/claims.js';
import type { Note } from '../memory/note.js';
import { foldQuote } from '../memory/quotes.js';
import { claimLines } from '../search/claim-lines.js';
import { Reader } from '../search/reader.js';
import { type RecalledPage, type RecallRequest, recall } from '../search/recall.js';
import { termsOf } from '../search/terms.js';

/** One thing that an answer can cite. */
export interface Evidence {
  id: string;
  /** As recall shows it: a claim comes with what it replaced and what disputes it. */
  text: string;
  page: Note;
  confidence: number | undefined;
  /** The standing claims that it states. Prose that no claim covers has none. */
  claims: Claim[];
}

export const ANSWER_TYPES = { passing: 'query', lasting: 'synthesis' };
const RESTATED_TERMS_SHARE = 0.6;
/** What `recall` puts before the heading of the lines that follow. */
export const SECTION_MARK = '§ ';

/** The vault without the wiki's own answers, which would crowd out the evidence that they were written from. */
class WithoutAnswers extends Reader {
  override isWithheld(file: { path: string }): boolean {
    return Object.values(ANSWER_TYPES).includes(this.index.info(file.path)?.type ?? '') || super.isWithheld(file);
  }
}

function stands({ knowledge }: Reader, claim: Claim): boolean {
  return !['replaced', 'retracted'].includes(knowledge.standing(claim).state);
}

/** The claim that a line names, and the others that recall shows beneath it. */
function claimsShown(reader: Reader, page: Note, ref: string, text: string): Claim[] {
  const [citation] = citationsIn(`[[${ref}]]`);
  const lead = citation && reader.knowledge.cited(citation, page);
  if (!lead || !stands(reader, lead)) return [];
  const beneath = claimLines(reader, lead, page.path)?.covered ?? [];
  return [...new Set([lead, ...beneath.filter((claim) => claim.text !== lead.text && text.includes(claim.text))])];
}

/** Prose is tied to the claims that it restates, so that a saved answer is marked when they are replaced. */
function claimsRestated({ knowledge }: Reader, page: Note, text: string): Claim[] {
  const folded = foldQuote(text);
  const terms = new Set(termsOf(text));
  return [...page.claims, ...(page.region('claims') ? knowledge.claimsAbout(page) : [])].filter((claim) => {
    const own = termsOf(claim.text);
    return (
      claim.quotes.some((quote) => folded.includes(foldQuote(quote.text))) ||
      own.filter((term) => terms.has(term)).length > own.length * RESTATED_TERMS_SHARE
    );
  });
}

function evidenceOn(reader: Reader, { path, lines, confidence }: RecalledPage): Omit<Evidence, 'id'>[] {
  const { knowledge } = reader;
  const page = knowledge.note(path);
  if (!page || page.isStale) return [];
  let heading = '';
  return lines.flatMap(({ text, claim: ref }) => {
    if (!ref && text.startsWith(SECTION_MARK)) {
      heading = `${text}\n`;
      return [];
    }
    const stated = ref ? claimsShown(reader, page, ref, text) : claimsRestated(reader, page, text);
    const claims = stated.filter((claim) => stands(reader, claim));
    if (ref && claims.length === 0) return [];
    const own = ref && claims[0]?.note.isEvidence ? knowledge.claimConfidence(claims[0]).score : confidence;
    return { text: ref ? text : heading + text, page, claims, confidence: own };
  });
}

/** What recall finds for a question, in pieces that can be cited. Stale pages and saved answers are no evidence. */
export function gatherEvidence(given: Reader, request: RecallRequest): Evidence[] {
  const reader = new WithoutAnswers(given.index, given.knowledge, given.audience, given.today);
  return recall(reader, request)
    .pages.flatMap((page) => evidenceOn(reader, page))
    .map((evidence, index) => ({ id: `E${index + 1}`, ...evidence }));
}
