import * as v from 'valibot';
import { escapeText, plainText, shorten } from '../markdown/inline.js';
import { estimateTokens } from '../markdown/tokens.js';
import { addDays } from '../memory/dates.js';
import { BUILTIN } from '../memory/extraction.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { Note } from '../memory/note.js';
import { unsupportedNumbers } from '../memory/numbers.js';
import type { Reader } from '../search/reader.js';
import type { Draft } from '../wiki/draft.js';
import { writeReview } from '../wiki/review-page.js';
import instructions from './review.md';
import {
  type Applied,
  type DueTask,
  filledLine,
  line,
  refuseOrDrop,
  type Submission,
  subjectChanged,
  type TaskKind,
  type TaskOptions,
} from './task.js';
import { type Edition, firstDayOfWeek, type Happening, WEEK_DAYS, type WeekItem, weekItems } from './week.js';
import { extractiveReview, type Point, renderReview, reviewSlug } from './weekly-review.js';

const MATERIAL_TOKENS = 6000;
const ITEM_LENGTH = 500;
/** Where not all items fit, those of the later kinds are left out. */
const IMPORTANCE: Happening[] = [
  'overdue',
  'disputed',
  'decided',
  'replaced',
  'done',
  'open',
  'noted',
  'faded',
  'learned',
];
const PARTS = ['summary', 'done', 'learned', 'risks', 'next'] as const;

const POINTS = v.array(v.object({ text: filledLine(600), cites: v.array(line(40)) }));
const ANSWER = v.object({
  summary: POINTS,
  done: v.optional(POINTS, []),
  learned: v.optional(POINTS, []),
  risks: v.optional(POINTS, []),
  next: v.optional(POINTS, []),
});

type Answer = v.InferOutput<typeof ANSWER>;

function pageOf(knowledge: Knowledge, edition: Edition): Note | undefined {
  const page = knowledge.note(knowledge.resolve(reviewSlug(edition))?.path);
  return page?.area === 'page' && page.value('material') && knowledge.isShown(page) ? page : undefined;
}

function idOf(page: Note, { last, isForManager }: Edition): string {
  return `review.${last}.${isForManager ? 'manager' : 'own'}.${page.value('material')}`;
}

function inputOf(reader: Reader, edition: Edition, tokens: number): Record<string, unknown> | undefined {
  let used = 0;
  const items = weekItems(reader, edition)
    .sort((a, b) => IMPORTANCE.indexOf(a.kind) - IMPORTANCE.indexOf(b.kind))
    .map(({ id, kind, text, due }) => ({ id, kind, text: shorten(plainText(text), ITEM_LENGTH), due }))
    .filter((item) => {
      used += estimateTokens(JSON.stringify(item));
      return used <= tokens;
    });
  const { last, isForManager } = edition;
  return items.length > 0
    ? { from: firstDayOfWeek(last), to: last, reader: isForManager ? 'manager' : 'self', items }
    : undefined;
}

/** A review is due once `weekly` has gathered it, and only for as long as it is about the last seven days. */
function due(reader: Reader, { paths, materialTokens = MATERIAL_TOKENS }: TaskOptions): DueTask[] {
  const days = Array.from({ length: WEEK_DAYS }, (_, back) => addDays(reader.today, -back));
  return [false, true].flatMap((isForManager) => {
    const last = days.find((day) => pageOf(reader.knowledge, { last: day, isForManager }));
    const edition = { last: last ?? reader.today, isForManager };
    const page = pageOf(reader.knowledge, edition);
    if (page?.value('reviewed_by') !== BUILTIN || (paths && !paths.includes(page.path))) return [];
    return [{ id: idOf(page, edition), subject: page.path, input: () => inputOf(reader, edition, materialTokens) }];
  });
}

function checkedPoints(
  answer: Answer,
  part: (typeof PARTS)[number],
  items: Map<string, WeekItem>,
  problems: string[],
): Point[] {
  return answer[part].flatMap(({ text, cites }, index) => {
    const cited = cites.flatMap((id) => items.get(id) ?? []);
    const evidence = `${cited.map((item) => plainText(`${item.text} ${item.cites.join(' ')}`)).join('\n')} ${cited.length}`;
    const invented = unsupportedNumbers(text, evidence);
    const problem = [
      cites.length === 0 && 'it cites no item',
      cited.length < cites.length &&
        `${cites.filter((id) => !items.has(id)).join(', ')} is not the id of an item of this week`,
      invented.length > 0 && `the number ${invented.join(', ')} is not in the items that it cites`,
    ].find(Boolean);
    if (problem) problems.push(`${part}[${index}]: ${problem}`);
    return problem ? [] : [{ text: escapeText(text), cites: [...new Set(cited.flatMap((item) => item.cites))] }];
  });
}

function apply(draft: Draft, id: string, answer: Answer, submission: Submission): Applied {
  const [, last = '', reader] = id.split('.');
  const edition = { last, isForManager: reader === 'manager' };
  const page = pageOf(draft.knowledge, edition);
  if (!page || idOf(page, edition) !== id) throw subjectChanged(id);
  if (page.value('reviewed_by') !== BUILTIN) return { status: 'repeated', slug: page.slug };
  const items = weekItems(draft.reader, edition);
  const byId = new Map(items.map((item) => [item.id, item]));
  const problems: string[] = [];
  const review = extractiveReview(items, edition, draft.language);
  for (const part of PARTS) {
    const points = checkedPoints(answer, part, byId, problems);
    // A part that the judge says nothing of keeps the week's own words.
    if (points.length > 0) review[part] = points;
  }
  const dropped = refuseOrDrop(problems, submission);
  draft.setProperties(page.path, { reviewed_by: submission.judge });
  writeReview(draft, page.path, renderReview(review, edition, draft.language));
  return { status: 'applied', slug: page.slug, dropped };
}

export const review: TaskKind<Answer> = { kind: 'review', role: 'deep', instructions, answer: ANSWER, due, apply };
