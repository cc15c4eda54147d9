import { findDay } from '../../memory/dates.js';

const MONTH = String.raw`(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?\b`;
/** A date stands within so many characters of its label. */
const DATE_LENGTH = 32;
const DATE_LABEL =
  /(?:^|[·|] )(?:(?:meeting )?date|published(?: on)?|posted(?: on)?|when(?=:)|(?:회의 ?)?(?:일시|일자)|날짜|작성일|발행일|게시일|입력|日付|日期|Дата) ?[:：|]? {1,2}(?=\d|\w{3,9}\.?,? (?:\w{3,9}\.? )?\d)/i;
const WEEKDAY = '(?:mon|tues|wednes|thurs|fri|satur|sun)day';
/** Each takes in all the words that fix the day, since a bare weekday is read as the coming one. */
const DUE = [
  new RegExp(
    String.raw`(?:\b(?:by|due|before|until|deadline)|기한|마감|📅):? (?:on |by )?(?:${WEEKDAY},? (?!next))?((?:\d{4}-\d\d-\d\d|${MONTH} ${DAY}(?:,? \d{4})?|${DAY} ${MONTH}(?: \d{4})?|\d\d?/\d\d?|\d\d?월 \d\d?일|(?:next )?${WEEKDAY}(?:,? (?:the )?${DAY}(?![:.]\d| ?[ap]m))?|tomorrow|next (?:week|month)|(?:the )?end of (?:the )?\w+)(?:,? (?:of )?next (?:week|year)| after next)?)`,
    'i',
  ),
  /(\d{4}-\d\d-\d\d|(?:(?:\d{4}|내)년 ?)?\d\d?월 ?\d\d?일|\d\d?\/\d\d?|(?:(?:(?:이번|다?다음|[차담내금]|[첫둘셋넷]째|마지막) ?주|\d\d?일) ?)?[월화수목금토일]요일|(?:이번|다음) ?[주달]|내일)(?: [월화수목금토일]요일| ?\([월화수목금토일]\))? ?까지/,
];

/** The date in a line such as "Date: 2 May 2026". */
export function statedDate(line: string): string | undefined {
  const label = DATE_LABEL.exec(line);
  // "Published in 2020, the standard…" is a sentence about something else.
  if (label && !/[:：|] ?$/.test(label[0]) && /\p{Ll}{2}[.!?]$|(?: \p{Ll}+){3}/u.test(line)) return undefined;
  return label ? findDay(line.slice(label.index + label[0].length).slice(0, DATE_LENGTH)) : undefined;
}

/** A deadline as YYYY-MM-DD where it is a whole date, else as written. */
export function deadline(written: string): string {
  return findDay(written) ?? written;
}

export function dueIn(sentence: string): string | undefined {
  const written = DUE.map((pattern) => pattern.exec(sentence)?.[1]).find(Boolean);
  return written && deadline(written);
}
