import { plainText } from '../markdown/inline.js';
import { findDay } from '../memory/dates.js';
import type { Converted } from './converted.js';

/** A document prints its own date within so many characters of its start. */
const HEAD_LENGTH = 1500;
const DATE_LABEL =
  /^(?:(?:meeting )?date[d]?|published(?: on)?|issued(?: on)?|(?:발행|작성|게시|회의)? ?일[자시]?|날짜)\s*[:：]?\s*/i;
/** "Wednesday, 23 September 2026" is about the longest line that is a date and nothing else. */
const DATE_LINE =
  /^(?:\p{L}+day,? )?(?:[\d년월일.,/\s-]|st|nd|rd|th|of)*(?:[a-z]{3,9}\.?)?(?:[\d.,/\s-]|st|nd|rd|th)*(?:\(.\))?$/iu;
const TIME_OF_DAY = /,? (?:at |오[전후] )?\d\d?:\d\d(?::\d\d)? ?(?:[ap]m)?$/i;
const LONGEST_DATE_LINE = 40;

function printedDate(head: string): string | undefined {
  const lines = head.split('\n').map((line) => plainText(line.replace(/^#+ /, '')).replace(TIME_OF_DAY, ''));
  const labelled = lines.filter((line) => DATE_LABEL.test(line)).map((line) => line.replace(DATE_LABEL, ''));
  return [...labelled, ...lines]
    .filter((line) => line.length <= LONGEST_DATE_LINE && DATE_LINE.test(line))
    .map(findDay)
    .find(Boolean);
}

/**
 * A file's own times never date it: an old plan may be saved or exported today, and a new one made from an old template.
 * A date in a sentence may or may not be the document's own, which is for a judge to say.
 */
export function dateOf({ published, printsDate, markdown }: Converted, name: string): string | undefined {
  return printsDate ? (printedDate(markdown.slice(0, HEAD_LENGTH)) ?? findDay(name)) : published;
}
