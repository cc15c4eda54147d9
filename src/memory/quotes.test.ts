import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SEEDED } from '../../test/fuzz.js';
import { Note } from './note.js';

const sourceOf = (text: string) => new Note('raw/a.md', text, 'raw').sourceText;

describe('a quote', () => {
  const source = sourceOf(
    "---\ntitle: Review\n---\n<!-- page 3 -->\n> We're **cutting** the [[Budget|budget]]\n> to $1,200.50 a day.\n\n[07:15] It is impossible to ship.\n\n%% Hidden remark. %%\n",
  );

  it.each([
    ['we’re cutting the budget to $1,200', "We're cutting the budget to $1,200.50", 5, 'page 3'],
    ['cutting … a day', 'cutting the budget to $1,200.50 a day.', 5, 'page 3'],
    ['possible to ship', 'impossible to ship.', 8, '07:15'],
  ])('"%s" is stored in the whole words of the source, with their place', (quote, text, line, place) => {
    expect(source.find(quote)).toMatchObject({ text, line, place });
  });

  it.each(['raising the budget', 'to', 'Hidden remark', 'a day … cutting'])('"%s" is not found', (quote) => {
    expect(source.find(quote)).toBeUndefined();
  });

  it('of any run of words is found, whatever the case, marks and line ends', () => {
    const word = fc.constantFrom('green', 'Kettle', '녹차입니다', 'café', '1200', 'ΟΔΟΣ');
    const gap = fc.constantFrom(' ', ', ', '\r\n', '\n\n- ', ' — ', ' [00:12] ');
    fc.assert(
      fc.property(fc.array(fc.tuple(word, gap), { minLength: 1 }), fc.nat(), (pairs, skip) => {
        const words = pairs.slice(skip % pairs.length).map(([text]) => text);
        const text = pairs.map(([written, after]) => `**${written}**${after}`.normalize('NFD')).join('');
        expect(sourceOf(text).find(words.join(' ').toLowerCase())?.text).toContain(words.at(-1));
      }),
      { ...SEEDED, numRuns: 300 },
    );
  });
});
