import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SEEDED, textOf } from '../../test/fuzz.js';
import { numbersDiffer, quantitiesIn, unsupportedNumbers } from './numbers.js';

describe('a number', () => {
  it.each([
    ['1,200', 'twelve hundred'],
    ['2500000', '2.5 million'],
    ['325', 'three hundred and twenty-five'],
    ['40,000', '40k'],
    ['120,000,000', '1억 2천만 원'],
    ['35,000', '삼만오천 원'],
    ['3', '세 번'],
    ['1.5', '1,5'],
    ['0.5', 'p < .5'],
    ['1200.5', '1.200,50'],
    ['2.5', 'two point five'],
    ['12.50', "the cost's at twelve fifty"],
    ['1984', 'nineteen eighty-four'],
  ])('%s is supported by "%s"', (claim, source) => expect(unsupportedNumbers(claim, source)).toEqual([]));

  it.each([
    ['200', '1200'],
    ['15', '1.5'],
    ['0.5', '1.5'],
    ['5 million', '5 billion'],
    ['20.5', 'twenty five'],
  ])('%s is not supported by "%s"', (claim, source) => expect(unsupportedNumbers(claim, source)).toEqual([claim]));

  it('differs where it is replaced, and not where a detail is added', () => {
    expect([numbersDiffer('300 ms', '200 ms'), numbersDiffer('300 ms', '300 ms on 4 nodes')]).toEqual([true, false]);
  });

  it('is supported as each locale groups it', () =>
    fc.assert(
      fc.property(fc.nat(2e9), fc.constantFrom('en', 'de', 'fr', 'ko'), (number, locale) => {
        expect(unsupportedNumbers(`${number}`, `It is ${number.toLocaleString(locale)}.`)).toEqual([]);
      }),
      SEEDED,
    ));

  it('in any text has a value, and is supported by that text', () =>
    fc.assert(
      fc.property(textOf([...'019,. -k만억천', 'one', 'twenty', ' hundred', ' million', ' and ', 'a']), (text) => {
        expect(quantitiesIn(text).filter(({ value }) => !Number.isFinite(value))).toEqual([]);
        expect(unsupportedNumbers(text, text)).toEqual([]);
      }),
      SEEDED,
    ));
});
