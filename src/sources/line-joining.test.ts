import { expect, it } from 'vitest';
import { lineJoiner } from './line-joining.js';

const join = lineJoiner(['a hand-made pot', '올해 재해보험금 지급 기준'], false);

it.each([
  ['the lat-', 'ency', 'the latency'],
  ['a hand-', 'made cup', 'a hand-made cup'],
  ['a well-', 'known cup', 'a well-known cup'],
  ['COVID-', '19', 'COVID-19'],
  ['재해보', '험금 청구', '재해보험금 청구'],
  ['약관', '에서 정한', '약관에서 정한'],
  ['약관을', '살펴본다', '약관을 살펴본다'],
  ['お茶を', '飲む', 'お茶を飲む'],
])('joins "%s" and "%s"', (before, line, joined) => {
  expect(join(before, line)).toBe(joined);
});
