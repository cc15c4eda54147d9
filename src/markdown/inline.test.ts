import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { MARKS, SEEDED, textOf } from '../../test/fuzz.js';
import { Note } from '../memory/note.js';
import { escapeParagraph, escapeText, oneLine, plainText, shorten, wikilink, withoutCode } from './inline.js';
import { linksIn } from './links.js';

const line = textOf(MARKS).filter((text) => oneLine(text) !== '');

describe('plain text', () => {
  it.each([
    ['**Bold**, *thin*, __both__ and ==marked==', 'Bold, thin, both and marked'],
    ['[[a/Tea.md#Top]], [[Tea|leaf]] and [pot](https://example.com/a_(b))', 'Tea, leaf and pot'],
    ['snake_case_name and 2 * 3 * 4', 'snake_case_name and 2 * 3 * 4'],
    ['`**[[kept]]**` %%gone%%![[a.png]]', '`**[[kept]]**`'],
    ['\x1b[1;32mpassed\x1b[0m', 'passed'],
    ['a<br>b &lt; c', 'a b < c'],
  ])('of %j is %j', (markdown, text) => expect(plainText(markdown)).toBe(text));

  it('is shortened at a word, and never within a character', () => {
    expect([shorten('green tea, black tea', 14), shorten('🍵🍵🍵', 4)]).toEqual(['green tea…', '🍵…']);
  });
});

describe('any text, once escaped,', () => {
  it('reads back the same', () =>
    fc.assert(
      fc.property(line, (text) => {
        expect([plainText(escapeText(text)), plainText(escapeParagraph(text))]).toEqual([oneLine(text), oneLine(text)]);
      }),
      SEEDED,
    ));

  it('is a plain paragraph to a Markdown parser, and holds no link, field or template', () =>
    fc.assert(
      fc.property(line, (text) => {
        const escaped = escapeParagraph(text);
        const tags = new MarkdownIt({ html: true }).render(escaped).match(/<\w+/g);
        expect(tags?.filter((tag) => tag !== '<code')).toEqual(['<p']);
        expect(linksIn(escaped)).toEqual([]);
        expect(escaped).not.toMatch(/<%|<!--/);
        expect(withoutCode(escaped)).not.toMatch(/::|%%/);
      }),
      SEEDED,
    ));

  it('stays one claim with its own id and quote', () =>
    fc.assert(
      fc.property(line, line, (text, quote) => {
        const page = `- claim:: ${escapeText(text)} ^k3f9a1\n    - quote:: "${escapeText(quote)}" ([[raw/a|line 1]])\n`;
        const { claims } = new Note('wiki/a.md', page, 'page');
        expect(claims.map((claim) => [claim.text, claim.id, claim.quotes])).toEqual([
          [oneLine(text), 'k3f9a1', [{ text: oneLine(quote), place: 'line 1' }]],
        ]);
      }),
      { ...SEEDED, examples: [['Run `git log HEAD ^main --oneline`.', 'a'] as [string, string]] },
    ));

  it('cannot leave the label of a link', () =>
    fc.assert(
      fc.property(line, line, (label, next) => {
        const links = linksIn(`${wikilink('tea', label)} ${wikilink('pot', next)}`);
        expect(links.map((link) => link.target)).toEqual(['tea', 'pot']);
      }),
      SEEDED,
    ));
});
