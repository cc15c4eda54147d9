import fc from 'fast-check';
import { format } from 'prettier';
import { describe, expect, it } from 'vitest';
import { SEEDED } from '../../test/fuzz.js';
import { bodyHash, foldPath } from './fingerprint.js';

const fenced = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;

describe('the hash of a body', () => {
  it('ignores a BOM, line ends, Unicode form and ticks', () => {
    expect(bodyHash('\uFEFF# 회의\r\n- [x] call  \r\n'.normalize('NFD'))).toBe(bodyHash('# 회의\n- [ ] call'));
  });

  it('is the same after Prettier', () => {
    const piece = fc.constantFrom(
      ...[
        'Top\n===',
        '## Notes ##',
        '*a* __b__ snake_case 2 * 3 *c_d*',
        '* a\n    + b',
        '1) a\n1) b',
        '___',
        '[a](https://b.example/c_(d))',
        '>a\n>b',
      ],
      ...[
        'a|b\n-|:-:\n1|22',
        '|a|b|\n|-|-|\n||x|\n|y||',
        'Either a | b, or a || b, as the long line of this test says.',
      ],
      ...['~~~sh\n# a\n~~~', '* ```\n  - a\n  ```', '> ```sh\n> a\n>\n> b\n> ```', 'Text\n\n    a  b'],
      ...[fenced('js', "let a = {b:'C', d:0XAB}"), fenced('css', 'a{color:#FFF;}'), fenced('md', '* a\n* *b*')],
    );
    return fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 5 }), fc.boolean(), async (pieces, wraps) => {
        const text = pieces.join('\n\n');
        const options = { parser: 'markdown', printWidth: 40, proseWrap: wraps ? 'always' : 'preserve' } as const;
        expect(bodyHash(await format(text, options))).toBe(bodyHash(text));
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });

  it.each([
    ['It is 1.5 ms.', 'It is 15 ms.'],
    ['It is -5.', 'It is 5.'],
    ['now here', 'nowhere'],
    ['We ship.', '~~We ship.~~'],
    ['a_b', 'a*b'],
    ['a || b', 'a | b'],
    ['[a](https://a.example)', '[a](https://b.example)'],
    ['| a | x | |', '| a | | x |'],
    ['2026. 5. 2. 회의', '2026. 5. 9. 회의'],
    ['The budget is\n300. It holds.', 'The budget is\n200. It holds.'],
    [fenced('sh', 'rm -r cache'), fenced('sh', '# rm -r cache')],
    [fenced('sh', 'rm \\*'), fenced('sh', 'rm *')],
    [fenced('diff', '- a'), fenced('diff', '+ a')],
    [fenced('yaml', 'user: Admin'), fenced('yaml', 'user: admin')],
  ])('tells %j from %j', (a, b) => expect(bodyHash(a)).not.toBe(bodyHash(b)));
});

it('compares paths as a disk that ignores case does', () => {
  expect(['Maße', 'ΟΔΟΣ', '회의'.normalize('NFD')].map(foldPath)).toEqual(['masse', 'οδοσ', '회의']);
});
