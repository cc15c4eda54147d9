import fc from 'fast-check';
import { expect, it } from 'vitest';
import { COUNT_MASK, forEachTerm } from './postings.js';
import { SegmentBuilder } from './segment-builder.js';
import { analyseStretch, initialsOf, termsOf } from './terms.js';

it.each([
  ['caching', 'cached'],
  ['Café', 'cafe'],
  ['ＡＰＩ', 'api'],
  ['APIs', 'API'],
  ['behavioural', 'behavioral'],
  ['summarised', 'summarizing'],
  ['analyse', 'analyzed'],
  ['centres', 'center'],
  ['anaemia', 'anemia'],
  ['licence', 'license'],
  ['revise', 'revision'],
  ['TGF-β', 'TGF-beta'],
  ['TNFα', 'TNFalpha'],
  ['U.S.', 'US'],
  ['v2.14', '2.14'],
  ['1,000', '1000'],
  ['수수료는', '수수료를'],
  ['태어났나요', '태어났으며'],
  ['설립되었는가', '설립했다'],
  ['Postgres에서', 'postgres'],
  ['결제'.normalize('NFD'), '결제'],
])('reads %s and %s as the same terms', (a, b) => {
  expect(termsOf(a)).not.toEqual([]);
  expect(termsOf(a)).toEqual(termsOf(b));
});

it('keeps an identifier whole and in its parts, however it is cased', () => {
  expect(termsOf('maxPoolSize')).toEqual(termsOf('MAX_POOL_SIZE'));
  expect(termsOf('maxPoolSize')).toEqual(expect.arrayContaining(termsOf('pool size')));
});

it('tells C, C++ and C# apart', () => {
  expect(new Set(['C', 'C++', 'C#'].map((name) => termsOf(name)[0])).size).toBe(3);
});

it('leaves alone what only looks like a British spelling or a Greek symbol', () => {
  expect(termsOf('four tour flour aerial λόγος')).toEqual(['four', 'tour', 'flour', 'aerial', 'λόγος']);
});

it('tells the US from its use', () => {
  expect(termsOf('US uses')).toEqual(['us', 'use']);
});

it('has no terms for words that only ask', () => {
  expect(termsOf('what is the 무엇인가요 어떻게 하지')).toEqual([]);
});

it('knows a title by its initials and by those of the names in it', () => {
  expect(initialsOf('Sport utility vehicle')).toEqual(['^suv']);
  expect(initialsOf('Inauguration of John F. Kennedy')).toContain('^jfk');
});

it('indexes any text under exactly the terms that a question would be read as', () => {
  const piece = fc.constantFrom(
    ...'the|Cache|maxPool|C|++|#|v2|.|,|_|000|14| |-|결제는|했다|梅雨|の|é|’|😀|\n'.split('|'),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const text = pieces.join('');
      const builder = new SegmentBuilder();
      builder.addText(text, 1, 0);
      const indexed: string[] = [];
      for (const [, bucket] of builder.buckets())
        forEachTerm(bucket, (term, [posting = 0]) => indexed.push(...Array(posting & COUNT_MASK).fill(term)));
      expect(termsOf(text)).toEqual(analyseStretch(text));
      expect(indexed.sort()).toEqual(termsOf(text).sort());
    }),
    { seed: 1, numRuns: 1000 },
  );
});
