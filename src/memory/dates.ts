export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const DAY_MS = 86_400_000;
const MONTH_NAME =
  '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?';
const YEAR = '((?:1[5-9]|2\\d)\\d\\d)';
const YEAR_FIRST = new RegExp(`(?<!\\d)${YEAR}\\s?[-./_년年]\\s?(\\d\\d?)\\s?[-./_월月]\\s?(\\d\\d?)(?!\\d)`);
const COMPACT = /(?<![\da-z])((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?(?![\da-su-z])/i;
const MONTH_FIRST = new RegExp(`\\b${MONTH_NAME}[ -](\\d\\d?)(?:st|nd|rd|th)?,?[ -]${YEAR}\\b`, 'i');
const DAY_FIRST = new RegExp(`\\b(\\d\\d?)(?:st|nd|rd|th)?\\.?[ -](?:of )?${MONTH_NAME},?[ -]${YEAR}\\b`, 'i');
const YEAR_LAST = new RegExp(`(?<!\\d)(\\d\\d?)([-./])(\\d\\d?)\\2${YEAR}(?!\\d)`);
const MONTH_ONLY = new RegExp(`^(?:${YEAR}(?:\\s?[-./년年]\\s?(\\d\\d?)[월月.]?|년)?|${MONTH_NAME},? ${YEAR})$`, 'i');

function monthNumber(name = ''): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function calendarDay(year: unknown, month: unknown, day: unknown): string | undefined {
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  const real = date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day);
  return real ? date.toISOString().slice(0, 10) : undefined;
}

/** Both readings of a date such as 01/02/2026, or the one that is possible. */
function yearLastReadings(text: string): string[] {
  const [, first, separator, second, year] = YEAR_LAST.exec(text) ?? [];
  if (!year) return [];
  const readings = [calendarDay(year, second, first), separator === '.' ? undefined : calendarDay(year, first, second)];
  return [...new Set(readings.filter((day) => day !== undefined))];
}

/** The first whole date in a text, as YYYY-MM-DD. One that reads two ways counts as none. */
export function findDay(text: string): string | undefined {
  // Many names hold a lone year, and compiling the patterns below takes a new process some milliseconds.
  if (!/\d{4}/.test(text) || /^\D*\d{4}\D*$/.test(text)) return undefined;
  let match = YEAR_FIRST.exec(text) ?? COMPACT.exec(text);
  if (match) return calendarDay(match[1], match[2], match[3]);
  match = MONTH_FIRST.exec(text);
  if (match) return calendarDay(match[3], monthNumber(match[1]), match[2]);
  match = DAY_FIRST.exec(text);
  if (match) return calendarDay(match[3], monthNumber(match[2]), match[1]);
  const readings = yearLastReadings(text);
  return readings.length === 1 ? readings[0] : undefined;
}

export function isAmbiguousDay(text: string): boolean {
  return yearLastReadings(text).length > 1;
}

/** A property's date, however it is spelt, as YYYY-MM-DD, YYYY-MM or YYYY. */
export function readDate(text: string | undefined): string | undefined {
  if (!text) return undefined;
  const [whole, year, month, name, namedYear] = MONTH_ONLY.exec(text.trim()) ?? [];
  if (!whole) return findDay(text);
  if (year && !month) return year;
  return calendarDay(year ?? namedYear, month ?? monthNumber(name), 1)?.slice(0, 7);
}

/** Whether two dates can be put in order. A month cannot be ordered against a day within it. */
export function datesDiffer(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && !a.startsWith(b) && !b.startsWith(a);
}

export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** The day on the person's own calendar. */
export function localDay(time = new Date()): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function latest(dates: (string | undefined)[]): string | undefined {
  return dates.reduce(
    (best, date) => (date !== undefined && (best === undefined || date > best) ? date : best),
    undefined,
  );
}
