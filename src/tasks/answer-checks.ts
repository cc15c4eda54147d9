import { CODE_SPAN, oneLine, shorten } from '../markdown/inline.js';
import type { Claim } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { Note } from '../memory/note.js';
import { quantitiesIn, unsupportedNumbers } from '../memory/numbers.js';
import type { Evidence } from './answer-evidence.js';

export interface GivenAnswer {
  statements: { text: string; evidence: string[] }[];
  missing?: string;
}

/** A claim, or a page where the evidence is prose. */
export interface Support {
  page: Note;
  claim?: Claim;
  confidence: number | undefined;
  isDisputed: boolean;
}

export interface CheckedAnswer {
  statements: { text: string; support: Support[] }[];
  missing?: string;
}

const EXCERPT_LENGTH = 60;
/** Models repeat the ids in the text, where they would mean nothing to a reader. */
const IDS_IN_TEXT = / ?[[(]E\d+(?:[,;] ?E\d+){0,20}[\])]/g;
/** Each piece of evidence carries a date, whose digits must not vouch for a figure that is no date. */
const ISO_DAY = /\d{4}-\d\d-\d\d/g;
const SPEAKS_OF_A_DAY =
  /\b(?:(?:19|20)\d\d|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:\b|uary|ruary|ch|il|e\b|y\b|ust|tember|ober|ember)|\d ?[년월일]/;

function wording({ text, page, claims }: Evidence): string {
  return [text, page.title, page.date, ...claims.flatMap((claim) => claim.quotes.map((quote) => quote.text))].join(
    '\n',
  );
}

/** Of the claims in a piece of evidence, those whose numbers a statement uses, or else all. Opponents always come. */
function supportIn(knowledge: Knowledge, { page, claims, confidence }: Evidence, statement: string): Support[] {
  if (claims.length === 0) return [{ page, confidence, isDisputed: false }];
  const isDisputed = (claim: Claim): boolean => knowledge.standing(claim).state === 'disputed';
  const numbers = quantitiesIn(statement).length;
  const used = claims.filter((claim) => unsupportedNumbers(statement, claim.text).length < numbers);
  return claims
    .filter((claim) => used.length === 0 || used.includes(claim) || isDisputed(claim))
    .map((claim) => ({
      page: claim.note,
      claim,
      confidence: claim.note.isEvidence
        ? knowledge.claimConfidence(claim).score
        : (claim.note.storedConfidence ?? confidence),
      isDisputed: isDisputed(claim),
    }));
}

function problemWith(text: string, ids: string[], cited: Evidence[]): string | undefined {
  const unknown = ids.filter((id) => !cited.some((evidence) => evidence.id === id));
  if (ids.length === 0) return 'cites no evidence';
  if (unknown.length > 0) return `cites ${unknown.join(', ')}, which is not the id of any evidence`;
  const said = oneLine(cited.map(wording).join('\n'));
  const numbers = unsupportedNumbers(text, SPEAKS_OF_A_DAY.test(text) ? said : said.replace(ISO_DAY, ''));
  if (numbers.length > 0) return `states ${numbers.join(', ')}, which the evidence that it cites does not`;
  const command = [...text.matchAll(CODE_SPAN)].find((span) => !said.includes(oneLine(span[2] as string)));
  return command && `has ${command[0]}, which is not in the evidence that it cites`;
}

/** Keeps the statements whose citations, numbers and commands hold, and says what is wrong with the others. */
export function checkAnswer(
  knowledge: Knowledge,
  question: string,
  evidence: Evidence[],
  given: GivenAnswer,
): { answer: CheckedAnswer; problems: string[] } {
  const problems: string[] = [];
  const statements = given.statements.flatMap((statement, index) => {
    const text = oneLine(statement.text.replace(IDS_IN_TEXT, ''));
    const ids = statement.evidence.map((id) => id.toUpperCase().replace(/^\[?E?(\d+)\]?$/, 'E$1'));
    const cited = evidence.filter(({ id }) => ids.includes(id));
    const problem = problemWith(text, ids, cited);
    if (problem) {
      problems.push(`statements[${index}] ("${shorten(text, EXCERPT_LENGTH)}") ${problem}`);
      return [];
    }
    const support = cited.flatMap((piece) => supportIn(knowledge, piece, text));
    return { text, support: [...new Map(support.map((one) => [one.claim ?? one.page, one])).values()] };
  });
  // `missing` cites nothing, so it must not become the place for an unsupported figure.
  const invented = unsupportedNumbers(given.missing ?? '', [question, ...evidence.map(wording)].join('\n'));
  if (invented.length > 0) problems.push(`missing states ${invented.join(', ')}, which is not in the question`);
  const missing = invented.length === 0 ? oneLine(given.missing ?? '') : '';
  return { answer: { statements, missing: missing || undefined }, problems };
}
