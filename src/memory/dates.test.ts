import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SEEDED } from '../../test/fuzz.js';
import { addDays, datesDiffer, daysBetween, isAmbiguousDay, readDate } from './dates.js';

describe('a date', () => {
  it.each([
    ['2026-05-02T23:30:00-08:00', '2026-05-02'],
    ['20260502', '2026-05-02'],
    ['[[2026-05-02]]', '2026-05-02'],
    ['2nd of May, 2026', '2026-05-02'],
    ['02-May-2026', '2026-05-02'],
    ['13/05/2026', '2026-05-13'],
    ['5/13/2026', '2026-05-13'],
    ['May 2026', '2026-05'],
    ['2026년 5월', '2026-05'],
    ['2026', '2026'],
    ['2026-02-30', undefined],
    ['2026-13', undefined],
    ['{{date}}', undefined],
  ])('written %s is %s', (written, date) => expect(readDate(written)).toBe(date));

  it('that reads two ways is none, and is known to be ambiguous', () => {
    expect([readDate('01/02/2026'), isAmbiguousDay('01/02/2026'), isAmbiguousDay('02/02/2026')]).toEqual([
      undefined,
      true,
      false,
    ]);
  });

  it('cannot be ordered against its own month', () => {
    expect([datesDiffer('2026-05', '2026-05-02'), datesDiffer('2026-04', '2026-05-02')]).toEqual([false, true]);
  });

  it('is read as each locale spells it', () => {
    const formats = ['en-US', 'en-GB', 'ko', 'ja'].flatMap((locale) =>
      (['full', 'long', 'medium'] as const).map(
        (dateStyle) => new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' }),
      ),
    );
    fc.assert(
      fc.property(fc.nat(40_000), fc.constantFrom(...formats), (days, spelling) => {
        const day = addDays('1950-01-01', days);
        expect(readDate(spelling.format(new Date(day)))).toBe(day);
        expect(daysBetween('1950-01-01', day)).toBe(days);
      }),
      SEEDED,
    );
  });
});
