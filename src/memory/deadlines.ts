import { addDays, daysBetween, findDay } from './dates.js';

/** From Sunday, as `Date` counts them. */
const WEEKDAYS = ['sun', 'mon', 'tues', 'wednes', 'thurs', 'fri', 'satur'].map(
  (name, at) => new RegExp(`^(?:${name}day|${'일월화수목금토'[at]}요일)$`, 'i'),
);
const DAYS_AHEAD = [/^(?:today|오늘)$/i, /^(?:tomorrow|내일)$/i, /^모레$/];
const MONTH_AND_DAY =
  /^(?:[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? (?:of )?[a-z]{3,9}|\d\d?월 ?\d\d?일)$/i;
/** Notes also list what is late already, so a date this far back is not taken for next year's. */
const MOST_DAYS_LATE = 90;

function nearestYear(monthAndDay: string, saidOn: string): string | undefined {
  const year = Number(saidOn.slice(0, 4));
  return [year - 1, year, year + 1]
    .map((one) => findDay(monthAndDay.includes('월') ? `${one}년 ${monthAndDay}` : `${monthAndDay} ${one}`))
    .find((day) => day !== undefined && daysBetween(day, saidOn) <= MOST_DAYS_LATE);
}

/**
 * The day that a deadline such as "Friday" or "12월 20일" meant on the day it was said. There is none where people
 * would disagree, as on "next Friday", on "3/4", or on "Friday" said on a Friday.
 */
export function deadlineDay(written: string, saidOn: string | undefined): string | undefined {
  const whole = findDay(written);
  if (whole || !saidOn || findDay(saidOn) !== saidOn) return whole;
  const words = written.trim().replace(/^by | ?까지$/i, '');
  if (MONTH_AND_DAY.test(words)) return nearestYear(words, saidOn);
  const ahead = DAYS_AHEAD.findIndex((name) => name.test(words));
  if (ahead >= 0) return addDays(saidOn, ahead);
  const weekday = WEEKDAYS.findIndex((name) => name.test(words));
  const days = (weekday - new Date(saidOn).getUTCDay() + 7) % 7;
  return weekday >= 0 && days > 0 ? addDays(saidOn, days) : undefined;
}
