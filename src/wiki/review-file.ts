import { escapeText, wikilink } from '../markdown/inline.js';
import { removeLines } from '../markdown/splice.js';
import { citeClaim, statementOf } from '../memory/citing.js';
import type { Claim } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import { KEYS } from '../memory/library.js';
import { linkTarget, Note } from '../memory/note.js';
import { type ReviewItem, reviewItems } from '../memory/review.js';
import { awaitedPage } from '../memory/source-state.js';
import type { Language } from '../memory/words.js';
import { remembered } from '../remembered.js';
import { REVIEW_FILE } from '../vault/vault.js';
import type { Draft } from './draft.js';
import { mergePages } from './merge-pages.js';
import { ClaimEdits } from './record-edit.js';
import { withRegion } from './region-edit.js';
import { overrule, reconcile, settleJoin, withLink } from './rulings.js';
import { unstamp } from './source-page.js';
import { refreshPages } from './views.js';

const PHRASES = {
  title: { en: 'Needs a ruling', ko: '확인 필요' },
  intro: {
    en: 'Tick one box for an item. The next command that writes, such as `llmwiki consolidate`, applies it.',
    ko: '항목마다 하나를 체크하세요. `llmwiki consolidate` 같은 다음 쓰기 명령이 반영합니다.',
  },
  dispute: { en: 'Disputes', ko: '상충' },
  join: { en: 'Claims that may belong together', ko: '하나일 수 있는 주장' },
  merge: { en: 'Pages that may be one', ko: '하나일 수 있는 페이지' },
  missing: { en: 'Missing source pages', ko: '사라진 출처 페이지' },
  which: { en: 'Which holds?', ko: '어느 쪽이 맞나요?' },
  all: { en: 'They can all be true', ko: '모두 맞을 수 있음' },
  maybe_same: { en: 'They say the same', ko: '같은 내용임' },
  maybe_series: { en: 'They are successive values of one thing', ko: '같은 대상의 달라진 값임' },
  apart: { en: 'Keep them apart', ko: '따로 둠' },
  mergeInto: { en: 'Merge them into', ko: '하나로 합침:' },
  drop: {
    en: 'It is gone for good: drop what rests on it, and read its source anew',
    ko: '완전히 삭제된 페이지임: 그에 근거한 내용을 빼고 원본을 다시 읽음',
  },
} satisfies Record<string, Record<Language, string>>;

const TICKED = /^\s*[-*+] \[[xX]\] .* \^(r[0-9a-f]{7})-([a-z0-9]+)\s*$/gm;
/** A person reads the top of a long queue. The rest follows as items are settled. */
const SHOWN_ITEMS = 200;

/** An item's heading line, and its boxes by choice: `accept`, `reject`, `all` or a claim's id. */
function itemLines(knowledge: Knowledge, item: ReviewItem, language: Language): string[] {
  const say = (phrase: keyof typeof PHRASES): string => PHRASES[phrase][language];
  const claim = (side: Claim): string => `${statementOf(side, language)} (${citeClaim(knowledge, side)})`;
  const page = (note: Note): string => wikilink(knowledge.linkTo(note), note.title);
  const lines = (head: string, boxes: [choice: string, text: string][]): string[] => [
    `- ${head}`,
    ...boxes.map(([choice, text]) => `    - [ ] ${text} ^${item.id}-${choice}`),
  ];
  switch (item.kind) {
    case 'dispute':
      return lines(say('which'), [
        ...item.sides.map((side): [string, string] => [side.id.toLowerCase(), claim(side)]),
        ['all', say('all')],
      ]);
    case 'join':
      return lines(`${claim(item.edge.from)} / ${claim(item.edge.to)}`, [
        ['accept', say(item.edge.kind as 'maybe_same' | 'maybe_series')],
        ['reject', say('apart')],
      ]);
    case 'merge':
      return lines(`${page(item.from)} / ${page(item.into)}`, [
        ['accept', `${say('mergeInto')} ${page(item.into)}`],
        ['reject', say('apart')],
      ]);
    case 'missing':
      return lines(escapeText(item.target), [['accept', say('drop')]]);
  }
}

function render(knowledge: Knowledge, language: Language): string {
  const items = reviewItems(knowledge).slice(0, SHOWN_ITEMS);
  return [...new Set(items.map((item) => item.kind))]
    .map((kind) =>
      [
        `## ${PHRASES[kind][language]}`,
        ...items.filter((item) => item.kind === kind).flatMap((item) => itemLines(knowledge, item, language)),
      ].join('\n'),
    )
    .join('\n\n');
}

/** What a review region holds besides our headings and items. */
export function withoutItems(content: string): string {
  const headings = Object.values(PHRASES).flatMap((phrase) => Object.values(phrase).map((words) => `## ${words}`));
  return content
    .replace(/^(?:[-*+] .*\n)?(?:\s+[-*+] \[.\] .* \^r[0-9a-f]{7}-\w+\s*$)+/gm, '')
    .split('\n')
    .filter((line) => line.trim() !== '' && !headings.includes(line))
    .join('\n');
}

function dropMissing(draft: Draft, target: string, pages: string[]): void {
  const edits = new ClaimEdits();
  for (const page of draft.knowledge.pages(KEYS.link(target))) {
    const ties = page.claims
      .flatMap((claim) => claim.entry.fields)
      .filter((field) => field.value.startsWith(`[[${target}#^`));
    edits.splice(page, ...ties.map((field) => removeLines(page.text, field.block)));
  }
  edits.writeTo(draft);
  for (const path of pages) {
    const page = draft.note(path);
    const sources = page?.list('sources').filter((entry) => ![entry, `source-${entry}`].includes(target));
    if (sources) draft.setProperties(path, { sources });
  }
  for (const raw of draft.lookup(KEYS.stamp(target))) if (awaitedPage(draft.knowledge, raw)) unstamp(draft, raw.path);
  const cited = pages.flatMap((path) =>
    (draft.info(path)?.cites ?? []).flatMap((name) => draft.knowledge.resolve(name, path)?.path ?? []),
  );
  refreshPages(draft, new Set([...pages, ...cited]), true);
}

function keepApart(draft: Draft, pages: [Note, Note]): void {
  for (const [page, other] of [pages, pages.toReversed()] as [Note, Note][]) {
    const left = page
      .list('maybe_same')
      .filter((name) => draft.knowledge.resolve(linkTarget(name), page.path)?.path !== other.path);
    if (left.length === page.list('maybe_same').length) continue;
    draft.setProperties(page.path, {
      maybe_same: left.length > 0 ? left : undefined,
      distinct_from: withLink(draft, page, 'distinct_from', other),
    });
  }
}

/** The choices that an item offers. */
export function choicesOf(item: ReviewItem): string[] {
  if (item.kind === 'dispute') return [...item.sides.map((side) => side.id), 'all'];
  return item.kind === 'missing' ? ['accept'] : ['accept', 'reject'];
}

/** Applies a person's choice for an item, which must be one of `choicesOf`. */
export function settleItem(draft: Draft, item: ReviewItem, choice: string): void {
  if (item.kind === 'dispute') {
    const winner = item.sides.find((side) => side.id === choice);
    if (winner) overrule(draft, winner, draft.knowledge.standing(winner).opponents);
    else reconcile(draft, item.sides);
  } else if (item.kind === 'join') settleJoin(draft, item.edge, choice === 'accept');
  else if (item.kind === 'missing') dropMissing(draft, item.target, item.pages);
  else if (choice === 'accept') mergePages(draft, item.from.path, item.into.path);
  else keepApart(draft, [item.from, item.into]);
  draft.log('resolve', `${item.kind} ${item.id}`);
}

function reviewFile(draft: Draft): Note | undefined {
  const text = draft.text(REVIEW_FILE);
  return text === undefined ? undefined : new Note(REVIEW_FILE, text, 'other');
}

/** Applies the boxes that a person ticked in the review file. Returns how many items that settled. */
export function applyTicks(draft: Draft): number {
  let settled = 0;
  const ticks = new Map<string, string[]>();
  for (const [, id = '', choice = ''] of (reviewFile(draft)?.region('review')?.content ?? '').matchAll(TICKED))
    remembered(ticks, id, () => []).push(choice);
  for (const [id, ticked] of ticks) {
    // Each ruling outdates the claims that were read before it.
    const item = reviewItems(draft.knowledge).find((open) => open.id === id);
    if (!item) continue;
    const groupOf = (choice: string): string[] =>
      item.kind === 'dispute'
        ? item.sides
            .filter((side) => draft.knowledge.standing(side).group.some((claim) => claim.id.toLowerCase() === choice))
            .map((side) => side.id)
        : [];
    const choices = ticked.flatMap((choice) => (choicesOf(item).includes(choice) ? choice : groupOf(choice)));
    const isEverySide = item.kind === 'dispute' && item.sides.every((side) => choices.includes(side.id));
    const choice = isEverySide ? 'all' : choices.length === 1 ? choices[0] : undefined;
    if (!choice) continue;
    settleItem(draft, item, choice);
    settled++;
  }
  if (ticks.size > 0) refreshReview(draft);
  return settled;
}

/** Clears the ticks, so that an undone ruling is not made again by the next command. */
export function clearTicks(draft: Draft): void {
  const text = draft.changedPaths.includes(REVIEW_FILE) ? draft.text(REVIEW_FILE) : undefined;
  if (text)
    draft.write(
      REVIEW_FILE,
      text.replace(TICKED, (line) => line.replace(/\[[xX]\]/, '[ ]')),
    );
}

/** Whether a draft can have opened or closed an item. Most changes cannot, and skip the work. */
export function bearsOnReview(draft: Draft): boolean {
  if (draft.touched.size > 0) return true;
  return [draft.before, draft.knowledge].some((knowledge) =>
    draft.changedPaths.some((path) => {
      const note = draft.vault.areaOf(path) === 'page' ? knowledge.note(path) : undefined;
      const isContested = (claim: Claim): boolean =>
        knowledge.cluster(claim).edges.some((edge) => edge.kind !== 'same');
      return (
        note !== undefined &&
        (note.list('maybe_same').length > 0 ||
          note.claims.some(isContested) ||
          knowledge.library.lookup(KEYS.flag('doubled')).length > 0)
      );
    }),
  );
}

/** Lists the open items in the review file, which is made when the first one opens. */
export function refreshReview(draft: Draft): void {
  const { language } = draft;
  const content = render(draft.knowledge, language);
  const existing = reviewFile(draft);
  if (content === '' && !existing?.region('review')) return;
  const file =
    existing ?? new Note(REVIEW_FILE, `# ${PHRASES.title[language]}\n\n${PHRASES.intro[language]}\n`, 'other');
  draft.write(
    REVIEW_FILE,
    withRegion(file, { name: 'review', content, earlier: () => render(draft.before, language) }),
  );
}
