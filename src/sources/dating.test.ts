import { expect, it } from 'vitest';
import { dateOf } from './dating.js';

it.each([
  ['발행일 2020년 4월 2일\n\n2020.1.1. 규정이 바뀌었다.', 'a.pdf', '2020-04-02'],
  ['# Report\n\nWednesday, 23rd September 2020', 'a.pdf', '2020-09-23'],
  ['1 May 2019\n\n**Date:** May 2, 2020', 'a.pdf', '2020-05-02'],
  ['Weekly sync\n\nMay 2, 2020, 9:00AM', 'a.docx', '2020-05-02'],
  ['Tea is a leaf.', '2019-07-01 plan.docx', '2019-07-01'],
  ['The plant opened on 3 March 2018.', 'a.pdf', undefined],
  ['Tea is a leaf.', 'a.pdf', undefined],
])('dates %j in %s as %s', (markdown, name, expected) => {
  expect(dateOf({ markdown, printsDate: true, notes: [] }, name)).toBe(expected);
});
