import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readTurns } from './turns.js';

it.each([
  '[00:03] Host: Hello.\n[01:10] 김 팀장: We ship: on Friday.',
  'Host   00:03\nHello.\n김 팀장   01:10\nWe ship: on Friday.',
  '[Host] 00:03\nHello.\n[김 팀장] 01:10\nWe ship: on Friday.',
])('reads the speakers and times of %j', (text) => {
  expect(readTurns(text).filter(({ said }) => said)).toMatchObject([
    { speaker: 'Host', time: '00:03', said: 'Hello.' },
    { speaker: '김 팀장', time: '01:10', said: 'We ship: on Friday.' },
  ]);
});

it('takes a rare colon for no speaker', () => {
  const turns = readTurns('[00:01] Hello.\n[00:09] One thing: the price.\n[00:20] Yes.\n[00:30] Good.');
  expect(turns[1]).toMatchObject({ speaker: undefined, time: '00:09', said: 'One thing: the price.' });
});

it('gives each line one turn, which ends as the line does', () => {
  const piece = fc.constantFrom('Host', ': ', ' ', '[00:03]', '1:10', '\n', '말', 'tea.');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const lines = pieces.join('').split('\n').filter(Boolean);
      const turns = readTurns(pieces.join(''));
      expect(turns.map(({ said }, at) => lines[at]?.endsWith(said))).toEqual(lines.map(() => true));
    }),
    { seed: 1 },
  );
});
