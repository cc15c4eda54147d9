import { blockText } from '../markdown/blocks.js';
import { digest } from '../markdown/fingerprint.js';
import { escapeText, oneLine, plainText, shorten, wikilink } from '../markdown/inline.js';
import { changesSince } from '../memory/changes.js';
import { citeClaim, citePage, statementOf } from '../memory/citing.js';
import type { Claim } from '../memory/claims.js';
import { addDays, daysBetween, findDay } from '../memory/dates.js';
import type { Knowledge } from '../memory/knowledge.js';
import { describeUnread } from '../memory/library.js';
import { actionsAndQuestions, onePerGroup } from '../memory/listing.js';
import { compareText, isTopicType } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import { foldQuote } from '../memory/quotes.js';
import { retentionOf } from '../memory/rules.js';
import { restingReason } from '../memory/source-state.js';
import { isInForce } from '../memory/standing.js';
import type { Language } from '../memory/words.js';
import type { Reader } from '../search/reader.js';
import { fileLink } from '../wiki/source-page.js';
import { openNotes } from '../wiki/working-notes.js';

export const WEEK_DAYS = 7;

export type Happening =
  'done' | 'decided' | 'replaced' | 'open' | 'overdue' | 'disputed' | 'faded' | 'noted' | 'learned';

/** One thing that a week's review can say and cite. */
export interface WeekItem {
  id: string;
  kind: Happening;
  /** Markdown for one line. */
  text: string;
  /** Links to where it is said. */
  cites: string[];
  /** The day by which an open action is due. */
  due?: string;
}

/** Which review: that of the seven days up to `last`, for the person or for their manager. */
export interface Edition {
  last: string;
  isForManager: boolean;
}

/** A manager hears of results and risks, and not of reading or the upkeep of the wiki. */
const PERSONAL: Happening[] = ['learned', 'faded'];
const PHRASES = {
  was: { en: 'Was', ko: '이전' },
  removed: { en: 'No longer stated', ko: '더 이상 언급되지 않음' },
  against: { en: 'Against', ko: '반대' },
  unconfirmed: { en: 'not confirmed since', ko: '마지막 확인' },
};
const DONE_HEADING = /^(?:done|한 ?일)/i;
const TO_DO_HEADING = /^(?:to[- ]?do|할 ?일)/i;
/** The tag by which a person lets a line of their own notes into the review for their manager. */
const REPORT_TAG = /(?<!\S)#(?:report|보고)(?![\p{L}\p{N}_/-]) ?/giu;
const JOTTING_LENGTH = 400;
const FADED_PAGES = 5;

export function firstDayOfWeek(last: string): string {
  return addDays(last, 1 - WEEK_DAYS);
}

function item(kind: Happening, text: string, cites: string[], due?: string): WeekItem {
  return { id: digest(`${text}${cites}`, 6), kind, text, cites, due };
}

/** The lines of a daily or scratch note. A check box says how one stands, and else the heading above it. */
function jottings(note: Note): (WeekItem & { isReported: boolean })[] {
  let heading = '';
  return note.blocks.flatMap((block) => {
    const written = oneLine(plainText(blockText(note.text, block)));
    if (block.kind === 'heading') heading = written;
    const untagged = written.replace(REPORT_TAG, '').trim();
    const [, box, text = ''] = /^(?:\[(.)\](?: |$))?(.*)/.exec(untagged) ?? [];
    if (!['item', 'paragraph'].includes(block.kind) || !/[\p{L}\p{N}]/u.test(text) || box === '-') return [];
    const isDone = box ? /x/i.test(box) : DONE_HEADING.test(heading);
    const kind = isDone ? 'done' : box || TO_DO_HEADING.test(heading) ? 'open' : 'noted';
    const cite = fileLink(note.path, note.date ?? note.title);
    const due = kind === 'open' ? findDay(text) : undefined;
    return [
      { ...item(kind, escapeText(shorten(text, JOTTING_LENGTH)), [cite], due), isReported: untagged !== written },
    ];
  });
}

function weekNotes(reader: Reader, last: string): Note[] {
  const { knowledge } = reader;
  const daily = knowledge.library.list('raw').filter((file) => restingReason(file) === 'daily note');
  return [...daily, ...openNotes(knowledge)]
    .filter((file) => file.date && file.date >= firstDayOfWeek(last) && file.date <= last && reader.maySee(file))
    .sort((a, b) => compareText(a.date ?? '', b.date ?? '') || compareText(a.path, b.path))
    .flatMap((file) => knowledge.note(file.path) ?? []);
}

/** One claim from each source in turn, so that a long source does not crowd out the others. */
function acrossSources(claims: Claim[]): Claim[] {
  const counts = new Map<Note, number>();
  return claims
    .map((claim) => ({ claim, turn: counts.set(claim.note, (counts.get(claim.note) ?? 0) + 1).get(claim.note) ?? 0 }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ claim }) => claim);
}

/** Whether a claim comes from a daily note, a scratch note or the session that took one in. */
function isJotted(knowledge: Knowledge, { note }: Claim): boolean {
  const page = knowledge.library.info(note.path);
  const raw = page?.raw ? (knowledge.rawOf(page) ?? describeUnread(page.raw, 'raw')) : undefined;
  return note.tier === 'L1' || note.type === 'session' || (raw !== undefined && restingReason(raw) === 'daily note');
}

function claimItems({ knowledge }: Reader, { last, isForManager }: Edition, language: Language): WeekItem[] {
  const changes = changesSince(knowledge, firstDayOfWeek(last), last);
  // A manager hears a statement only in the words of a source that is not the person's own note.
  const sayable = (claim: Claim): Claim[] =>
    isForManager
      ? knowledge
          .standing(claim)
          .group.filter((member) => !isJotted(knowledge, member))
          .slice(0, 1)
      : [claim];
  const [learned, closed] = [changes.learned.flatMap(sayable), changes.closed.flatMap(sayable)];
  const disputed = changes.disputed.map((sides) => sides.flatMap(sayable)).filter((sides) => sides.length > 1);
  const replaced = changes.replaced.flatMap(({ claim, by }) => {
    const [[old], [successor]] = [sayable(claim), by ? sayable(by) : []];
    return old && (successor || !by) ? [{ claim: old, by: successor }] : [];
  });
  const cite = (claim: Claim): string =>
    claim.entry.id ? citeClaim(knowledge, claim) : citePage(knowledge, claim.note);
  const say = (claim: Claim): string => statementOf(claim, language);
  const contrast = (claims: Claim[], phrase: 'was' | 'against'): string =>
    claims
      .map((claim, at) => statementOf(claim, language, at > 0 ? claims[0]?.kind : undefined))
      .reduce((said, next) => `${said.replace(/[\p{L}\p{N}]$/u, '$&.')} ${PHRASES[phrase][language]}: ${next}`);
  const plain = (kind: Happening, claim: Claim): WeekItem => item(kind, say(claim), [cite(claim)]);
  const told = new Set([...replaced.flatMap(({ by }) => by ?? []), ...disputed.flat()]);
  // Minutes may arrive a week late. An older decision is something that was learned, and not this week's work.
  const isDecided = ({ kind, date = last }: Claim): boolean =>
    kind === 'decision' && date > addDays(last, -2 * WEEK_DAYS);
  const news = learned.filter((claim) => !told.has(claim) && !claim.isClosable);
  const open = onePerGroup(knowledge, actionsAndQuestions(knowledge))
    .flatMap(sayable)
    .filter((claim) => isInForce(knowledge.standing(claim)) && (claim.note.knownSince ?? '') <= last)
    .sort((a, b) => compareText(a.date ?? '', b.date ?? ''));
  return [
    ...closed.map((claim) => plain('done', claim)),
    ...news.filter(isDecided).map((claim) => plain('decided', claim)),
    ...replaced.map(({ claim, by }) =>
      by
        ? item('replaced', contrast([by, claim], 'was'), [cite(by), cite(claim)])
        : item('replaced', `${PHRASES.removed[language]}: ${say(claim)}`, [cite(claim)]),
    ),
    ...open.map((claim) => item('open', say(claim), [cite(claim)], findDay(claim.field('due') ?? ''))),
    ...disputed.map((sides) => item('disputed', contrast(sides, 'against'), sides.map(cite))),
    ...acrossSources(news.filter((claim) => !isDecided(claim))).map((claim) => plain('learned', claim)),
  ];
}

/** The pages that have faded most recently, so that each week brings others. */
function fadedItems(reader: Reader, last: string, language: Language): WeekItem[] {
  const { knowledge } = reader;
  return knowledge.library
    .list('page')
    .filter(({ type, stale, lastConfirmed, decayClass = type }) => {
      const isKept = isTopicType(type) && !stale && lastConfirmed !== undefined;
      return isKept && retentionOf(daysBetween(lastConfirmed, last), decayClass, knowledge.rules).band === 'faded';
    })
    .filter((page) => reader.maySee(page))
    .sort((a, b) => compareText(b.lastConfirmed ?? '', a.lastConfirmed ?? '') || compareText(a.path, b.path))
    .slice(0, FADED_PAGES)
    .map((page) =>
      item('faded', `${escapeText(page.title)}: ${PHRASES.unconfirmed[language]} ${page.lastConfirmed}`, [
        wikilink(knowledge.linkTo(page)),
      ]),
    );
}

/** All that bears on a review, chosen by date. Nothing in it is confidential. */
export function weekItems(reader: Reader, edition: Edition): WeekItem[] {
  const { last, isForManager } = edition;
  const { language } = reader.index.vault;
  const jotted = weekNotes(reader, last).flatMap(jottings);
  // By its words, since a to-do may be tagged on one day and ticked on another.
  const reported = new Set(jotted.flatMap(({ text, isReported }) => (isReported ? text : [])));
  const all: WeekItem[] = [
    ...claimItems(reader, edition, language),
    ...jotted.filter(({ text }) => !isForManager || reported.has(text)),
    ...fadedItems(reader, last, language),
  ].filter(({ kind }) => !isForManager || !PERSONAL.includes(kind));
  // A to-do is carried from day to day, and a daily note may also have been ingested. Once done, it is done.
  const items = new Map<string, WeekItem>();
  for (const next of all) {
    const [words = ''] = plainText(next.text).split(/ — (?:action|question|할 일|질문)/);
    const key = `${foldQuote(words)} ${words.match(/[\d.-]*\d/g)}`;
    const earlier = items.get(key);
    const isSecondLoop = earlier && next.kind === 'open' && next.cites[0]?.includes('#^');
    if (isSecondLoop) items.set(next.id, next);
    else if (!earlier || (next.kind === 'done' && earlier.kind !== 'done' && !earlier.cites[0]?.includes('#^')))
      items.set(key, next);
  }
  return [...items.values()].map((one) =>
    one.kind === 'open' && one.due && one.due < last ? { ...one, kind: 'overdue' } : one,
  );
}
