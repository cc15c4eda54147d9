import { WikiError } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { addDays } from '../memory/dates.js';
import { BUILTIN } from '../memory/extraction.js';
import { compareText } from '../memory/names.js';
import type { Language } from '../memory/words.js';
import type { Draft } from '../wiki/draft.js';
import { REVIEW_REGION, writeReview } from '../wiki/review-page.js';
import { type Edition, firstDayOfWeek, type Happening, WEEK_DAYS, type WeekItem, weekItems } from './week.js';

/** A line of a review, as Markdown, with the links to what it rests on. */
export type Point = Pick<WeekItem, 'text' | 'cites'>;

const HEADINGS = {
  summary: { en: 'In short', ko: '요약' },
  done: { en: 'Done', ko: '한 일' },
  decided: { en: 'Decided', ko: '결정' },
  changed: { en: 'Changed', ko: '바뀐 것' },
  learned: { en: 'Learned', ko: '배운 것' },
  noted: { en: 'From your notes', ko: '메모' },
  open: { en: 'Open loops', ko: '열린 일' },
  risks: { en: 'Stale or risky', ko: '오래되었거나 위험한 것' },
  next: { en: "Next week's priorities", ko: '다음 주 우선순위' },
};
const PHRASES = {
  title: { en: 'Weekly review', ko: '주간 리뷰' },
  managerTitle: { en: 'Weekly report', ko: '주간 보고' },
  overdue: { en: 'Overdue', ko: '기한 지남' },
  disputed: { en: 'Disputed', ko: '상충' },
  more: { en: 'More not listed', ko: '생략한 항목' },
  quiet: {
    en: 'Nothing was recorded this week, and nothing is open.',
    ko: '이번 주에 기록된 것도, 열린 일도 없습니다.',
  },
};

export type Part = keyof typeof HEADINGS;
export type Review = Partial<Record<Part, Point[]>>;

/** The most lines in each part. A person's own review lists every open loop up to a number that nobody reads past. */
const OWN_LINES: Record<Part, number> = {
  summary: 5,
  done: 40,
  decided: 20,
  changed: 20,
  learned: 12,
  noted: 15,
  open: 300,
  risks: 20,
  next: 5,
};
const MANAGER_LINES = 8;
const PRIORITIES = 5;

export function reviewSlug({ last, isForManager }: Edition): string {
  return `query-weekly-review-${last}${isForManager ? '-manager' : ''}`;
}

/** The review that needs no judge: the week's own words, sorted. */
export function extractiveReview(items: WeekItem[], { last }: Edition, language: Language): Review {
  const of = (...kinds: Happening[]): WeekItem[] => kinds.flatMap((kind) => items.filter((item) => item.kind === kind));
  const marked = (kind: 'overdue' | 'disputed'): Point[] =>
    of(kind).map(({ text, cites }) => ({ text: `${PHRASES[kind][language]}: ${text}`, cites }));
  const open = of('overdue', 'open').sort((a, b) => compareText(a.due ?? '9', b.due ?? '9'));
  const pressing = open.filter(({ due }) => due && due <= addDays(last, WEEK_DAYS));
  // Without a deadline to go by, the latest loops are the likeliest to be alive.
  const latest = open.filter(({ due }) => !due).reverse();
  return {
    done: of('done'),
    decided: of('decided'),
    changed: of('replaced'),
    learned: of('learned'),
    noted: of('noted'),
    open,
    risks: [...marked('overdue'), ...marked('disputed'), ...of('faded')],
    next: [...pressing, ...latest].slice(0, PRIORITIES),
  };
}

export function renderReview(review: Review, { isForManager }: Edition, language: Language): string {
  const parts = (Object.keys(HEADINGS) as Part[]).flatMap((part) => {
    const points = review[part] ?? [];
    const shown = points.slice(0, isForManager ? MANAGER_LINES : OWN_LINES[part]);
    const lines = shown.map(({ text, cites }) => `- ${text.replace(/^[#>[+-]/, '\\$&')} (${cites.join('; ')})`);
    if (points.length > shown.length) lines.push(`- ${PHRASES.more[language]}: ${points.length - shown.length}`);
    return lines.length > 0 ? [[`## ${HEADINGS[part][language]}`, ...lines].join('\n')] : [];
  });
  return parts.join('\n\n') || PHRASES.quiet[language];
}

/** Saves a week's review. One that a judge wrote stays for as long as the week's material is the same. */
export function saveReview(draft: Draft, edition: Edition): string {
  const { language, knowledge } = draft;
  const { last, isForManager } = edition;
  const items = weekItems(draft.reader, edition);
  const material = digest(items.map(({ id, kind }) => id + kind).join(), 12);
  const found = knowledge.resolve(reviewSlug(edition));
  const path = found?.area === 'page' ? found.path : draft.freePath('L2', reviewSlug(edition));
  const old = draft.note(path);
  if (old && (knowledge.isConfidential(old) || !canSetProperties(old.frontmatter))) {
    const cause = knowledge.isConfidential(old) ? 'is marked confidential' : 'has properties that cannot be read';
    throw new WikiError(
      'bad-input',
      `The review of this week ${cause}.`,
      `Rename ${reviewSlug(edition)} to get a new one.`,
    );
  }
  if (old?.value('material') === material && old.region(REVIEW_REGION)) return path;
  const title = `${PHRASES[isForManager ? 'managerTitle' : 'title'][language]} ${last}`;
  draft.setProperties(path, {
    type: 'query',
    title: old?.value('title') ?? title,
    description: old?.value('description') ?? `${firstDayOfWeek(last)} – ${last}`,
    date: last,
    ...(old ? { updated: draft.today } : { created: draft.today }),
    reviewed_by: BUILTIN,
    material,
  });
  writeReview(draft, path, renderReview(extractiveReview(items, edition, language), edition, language));
  draft.log('query', title);
  return path;
}
