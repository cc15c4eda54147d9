import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitSentences } from './sentences.js';

test.each([
  [['The budget is 2.5 ms.', 'Is it enough?', 'Yes!']],
  [['Dr. Watson met J. Moriarty, e.g. in Jan. 1891.', 'Nothing came of it.']],
  [['Viruses cause it.[4][12]', 'Bacteria can too.']],
  [['Run `make. Then` once.', 'See [[Notes. Old]] too.']],
  [['회의는 2026. 5. 2. 열렸다.', '예산을 줄였다.']],
  [['2020.3.30. 0시 기준 확진자는 9,661명이다.', 'API도 바뀌었다.']],
  [['東京は首都である。', '人口が多い。']],
])('splits into %j', (sentences) => {
  expect(splitSentences(sentences.join(' ')).map(({ text }) => text)).toEqual(sentences);
});

test('loses no text, and gives the range of each sentence', () => {
  const piece = fc.constantFrom('Word', 'word', '했다', '.', '?', '。', ' ', ' ', '`', '[[', ']]', '[1]', '2026', 'Dr');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const paragraph = pieces.join('');
      const sentences = splitSentences(paragraph);
      for (const { text, start, end } of sentences) expect(paragraph.slice(start, end)).toBe(text);
      expect(sentences.map(({ text }) => text.replaceAll(' ', '')).join('')).toBe(paragraph.replaceAll(' ', ''));
    }),
    { seed: 1 },
  );
});
