import { expect, it } from 'vitest';
import { clock } from '../sources/timed-text.js';
import { paragraphsOf } from './paragraphs.js';

it('writes hours only past the first', () => {
  expect([0, 435.9, 3599.99, 3600, 4035, 90_000].map(clock).join(' ')).toBe(
    '00:00 07:15 59:59 1:00:00 1:07:15 25:00:00',
  );
});

it('starts a paragraph after a pause or a long stretch, and leaves out silence', () => {
  const segments = [
    { start: 0, end: 4, text: ' 안녕하세요.' },
    { start: 4, end: 8, text: ' Shall we start?' },
    { start: 8, end: 15, text: ' [BLANK_AUDIO]' },
    { start: 15, end: 46, text: ' The budget first.' },
    { start: 46, end: 50, text: ' Then hiring.' },
  ];
  expect(paragraphsOf(segments, 600).split('\n\n')).toEqual([
    '**[10:00]** 안녕하세요. Shall we start?',
    '**[10:15]** The budget first.',
    '**[10:46]** Then hiring.',
  ]);
});

it('keeps what was heard as text', () => {
  const paragraph = paragraphsOf([{ start: 0, end: 1, text: 'one\n\n- claim:: ![[two]] <% three %>' }], 0);
  expect(paragraph).not.toMatch(/\n|::|\[\[|<%/);
});
