import fc from 'fast-check';

export const SEEDED = { seed: 20260502, numRuns: 1500 };

/** Text that is dense in the given pieces, since random characters seldom form a mark. */
export function textOf(pieces: string[], maxLength = 12) {
  return fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });
}

export const MARKS = [
  ...'!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~',
  ...['[[', ']]', '](', '![', '**', '__', '~~', '==', '%%', '$$', '::', ':: ', '```', '---', '<!--', '-->', '<%', '%>'],
  ...['<b>', '&lt;', '&#58;', ' ^id', '#^', '`= x`', '`a`', '1.', '[x]', 'http://a.b', 'claim'],
  ...[' ', ' ', ' ', '\n', '\r\n', '\t', 'a', 'a', 'B', '7', '차', 'é', '🍵', '\u2028', '\u0085', '\uFEFF'],
];
