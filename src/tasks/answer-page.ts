import { escapeParagraph, escapeText, oneLine } from '../markdown/inline.js';
import { isEdited } from '../markdown/regions.js';
import { citeClaim, citePage } from '../memory/citing.js';
import { KEYS } from '../memory/library.js';
import { slugify } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { overviewNote } from '../memory/overview.js';
import type { Language } from '../memory/words.js';
import type { Draft } from '../wiki/draft.js';
import { ClaimEdits } from '../wiki/record-edit.js';
import { withRegion } from '../wiki/region-edit.js';
import type { CheckedAnswer, Support } from './answer-checks.js';
import { ANSWER_TYPES } from './answer-evidence.js';

export const ANSWER_WORDS = {
  missing: { en: 'Not in the wiki', ko: '위키에 없음' },
  disputed: { en: 'disputed', ko: '상충' },
} satisfies Record<string, Record<Language, string>>;

export interface Filing {
  question: string;
  lasting?: boolean;
}

function typeOf({ lasting }: Filing): string {
  return lasting ? ANSWER_TYPES.lasting : ANSWER_TYPES.passing;
}

/** The pages that already answer a question. */
export function answerPages(draft: Draft, filing: Filing): Note[] {
  return draft.knowledge.pages(KEYS.name(oneLine(filing.question))).filter((page) => page.type === typeOf(filing));
}

function citation({ knowledge, language }: Draft, { page, claim, confidence, isDisputed }: Support): string {
  const link = claim ? citeClaim(knowledge, claim) : citePage(knowledge, page);
  return [link, confidence ?? [], isDisputed ? ANSWER_WORDS.disputed[language] : []].flat().join(' · ');
}

/** A query page is the record of its day, while a synthesis is kept up to date. A person's edit is never replaced. */
function pathFor(draft: Draft, filing: Filing): string {
  const earlier = answerPages(draft, filing).find((page) => {
    const overview = page.region('overview');
    const isOurs = overview !== undefined && !isEdited(overview) && !draft.knowledge.isConfidential(page);
    return isOurs && (filing.lasting || page.value('created') === draft.today);
  });
  const slug = `${typeOf(filing)}-${slugify(filing.question)}`;
  return (
    earlier?.path ?? (filing.lasting ? draft.freePath('L3', slug) : draft.freePath('L2', `${slug}-${draft.today}`))
  );
}

/**
 * Files an answer as an overview. That holds no claim, so it supports nothing, and it gets a notice once a claim
 * that it cites is replaced. `mark` goes into its marker. Returns the page's slug.
 */
export function fileAnswer(draft: Draft, filing: Filing, { statements, missing }: CheckedAnswer, mark: string): string {
  const paragraphs = statements.map(
    ({ text, support }) => `${escapeParagraph(text)} (${support.map((one) => citation(draft, one)).join('; ')})`,
  );
  if (missing) paragraphs.push(`${ANSWER_WORDS.missing[draft.language]}: ${escapeText(missing)}`);

  const path = pathFor(draft, filing);
  const title = oneLine(filing.question);
  const created = draft.note(path)?.value('created') ?? draft.today;
  draft.setProperties(path, { type: typeOf(filing), title, created, updated: draft.today });
  const page = draft.note(path) as Note;
  const cited = statements.flatMap(({ support }) => support.flatMap(({ claim }) => claim ?? []));
  const note = `${overviewNote(draft.before, page, cited)} ${mark}`;
  draft.write(path, withRegion(page, { name: 'overview', content: paragraphs.join('\n\n'), note }));
  const edits = new ClaimEdits();
  for (const claim of cited) edits.identify(claim);
  edits.writeTo(draft);
  draft.log('query', title);
  return page.slug;
}
