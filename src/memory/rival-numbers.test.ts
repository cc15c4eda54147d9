import { expect, it } from 'vitest';
import { numbersDiffer, unsupportedNumbers } from './numbers.js';

it.each([
  ['The budget is 300 ms at p95.', 'The budget is 200 ms at p95.', true],
  ['The fee is 2.1%.', 'The fee is 2%.', true],
  ['The fee is about 2%.', 'The fee is 3%.', true],
  ['It opened in about 1990.', 'It opened in 1991.', true],
  ['A study (2025) agrees.', 'A study (2026) agrees.', true],
  ['The budget is 2000 ms.', 'The budget is 300 ms.', true],
  ['Time fell by 28.64%, from 98 s.', 'A study (2026) found that time fell by ~28%.', false],
  ['The budget is 200 ms.', 'The budget is two hundred ms at p95.', false],
])('"%s" and "%s" differ in their numbers: %s', (a, b, differ) => {
  expect([numbersDiffer(a, b), numbersDiffer(b, a)]).toEqual([differ, differ]);
});

it.each([
  ['It was declared on 11 March 2020.', '지난 2020. 3.11. 선언하였다'],
  ['It may cost 12.50 euros.', 'no more than twelve fifty'],
])('"%s" is borne out by "%s"', (claim, evidence) => {
  expect(unsupportedNumbers(claim, evidence)).toEqual([]);
});
