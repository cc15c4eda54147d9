import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import instructions from './answer.md';
import { checkAnswer, type GivenAnswer } from './answer-checks.js';
import { type Evidence, gatherEvidence } from './answer-evidence.js';
import { answerPages, fileAnswer } from './answer-page.js';
import {
  type Applied,
  type DueTask,
  filledLine,
  line,
  refuseOrDrop,
  type Submission,
  subjectChanged,
  type TaskKind,
} from './task.js';

export const MAX_QUESTION_CHARACTERS = 1000;
export const MAX_EVIDENCE_TOKENS = 100_000;
const MOST_STATEMENTS = 100;

const ANSWER = v.object({
  statements: v.pipe(
    v.array(v.object({ text: filledLine(2000), evidence: v.array(line(40)) })),
    v.maxLength(MOST_STATEMENTS, `has more than ${MOST_STATEMENTS} entries`),
  ),
  missing: v.optional(line(500)),
});

const INQUIRY = v.object({
  question: v.pipe(v.string(), v.maxLength(MAX_QUESTION_CHARACTERS)),
  also: v.optional(v.array(v.string())),
  budget: v.optional(v.pipe(v.number(), v.maxValue(MAX_EVIDENCE_TOKENS))),
  lasting: v.optional(v.boolean()),
  /** Set where the asker may not see the text of raw files. */
  pagesOnly: v.optional(v.boolean()),
});

/** All that is needed to find a question's evidence again. */
export type Inquiry = v.InferOutput<typeof INQUIRY>;

function evidenceCheck(evidence: Evidence[]): string {
  return digest(evidence.map(({ page, text }) => `${page.path}\n${text}`).join('\n'), 8);
}

/** A question is no part of the vault's state, so the id carries it, and nothing is stored until it is answered. */
export function answerTask(inquiry: Inquiry, evidence: Evidence[]): DueTask {
  return {
    id: `answer.${evidenceCheck(evidence)}.${Buffer.from(JSON.stringify(inquiry)).toString('base64url')}`,
    subject: 'question',
    input: () => ({
      question: inquiry.question,
      evidence: evidence.map(({ id, text, page, confidence }) => ({ id, text, page: page.title, confidence })),
    }),
  };
}

function inquiryIn(id: string): Inquiry {
  try {
    return v.parse(INQUIRY, JSON.parse(Buffer.from(id.split('.')[2] ?? '', 'base64url').toString()));
  } catch {
    throw subjectChanged(id);
  }
}

function evidenceFor(reader: Reader, inquiry: Inquiry): Evidence[] {
  return gatherEvidence(reader.with({ audience: { raw: !inquiry.pagesOnly, private: false } }), inquiry);
}

function apply(draft: Draft, id: string, given: GivenAnswer, submission: Submission): Applied {
  const inquiry = inquiryIn(id);
  const mark = `answer=${digest(id + JSON.stringify(given), 8)}`;
  const filed = answerPages(draft, inquiry).find((page) => page.region('overview')?.note.endsWith(mark));
  if (filed) return { status: 'repeated', slug: filed.slug };
  const evidence = evidenceFor(draft.reader, inquiry);
  if (id.split('.')[1] !== evidenceCheck(evidence)) {
    throw new WikiError('conflict', 'The evidence for this question has changed.', 'Ask it again.');
  }
  const { answer, problems } = checkAnswer(draft.before, inquiry.question, evidence, given);
  const dropped = refuseOrDrop(problems, submission);
  // "The evidence does not say" is a right answer, and leaves nothing to save.
  if (answer.statements.length === 0) return { status: 'applied', dropped };
  return { status: 'applied', slug: fileAnswer(draft, inquiry, answer, mark), dropped };
}

/** It is never due: `ask` hands it out. Submitting an answer saves it. */
export const answer: TaskKind<GivenAnswer> = {
  kind: 'answer',
  role: 'deep',
  instructions,
  answer: ANSWER,
  due: () => [],
  apply,
};
