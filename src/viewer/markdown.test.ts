import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Note } from '../memory/note.js';
import { markQuote } from './article.js';
import { type Branch, isBranch, type Piece, parseBody, textOf } from './markdown.js';

function parse(text: string): Piece[] {
  return parseBody(new Note('wiki/a.md', text, 'page'));
}

function branches(pieces: Piece[]): Branch[] {
  return pieces.filter(isBranch).flatMap((branch) => [branch, ...branches(branch.children)]);
}

test('links within the vault are read in both forms, and not in code', () => {
  const links = branches(parse('[[a#Part|first]] [second](sub/b%20c.md) `[[code]]` \\[[escaped]] ![[d.png]]'));
  expect(links.flatMap(({ link }) => link ?? [])).toEqual([
    { target: 'a', anchor: 'Part', embed: false },
    { target: 'sub/b c', anchor: '', embed: false },
    { target: 'd.png', anchor: '', embed: true },
  ]);
});

test('a file with CRLF and a BOM gives the same tree, with comments left out and lines counted from its start', () => {
  const text = '---\ntitle: A\n---\n<!-- llmwiki:claims 00 -->\nShown%%hidden%% here.\n\n<!--\nlong\n-->\n- item\n';
  expect(parse(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(parse(text));
  expect(textOf(parse(text))).toBe('Shown here.item');
  expect(branches(parse(text)).flatMap(({ line }) => line ?? [])).toEqual([5, 10]);
});

test('a quote is marked across markup and line breaks', () => {
  const marked = markQuote(parse('Before. The **budget** is\n200 ms. After.'), 'The budget is 200 ms.');
  expect(textOf(branches(marked).filter(({ tag }) => tag === 'mark'))).toBe('The budget is\n200 ms');
});

test('no text gives an element or address that could run or load anything, and marking loses none', () => {
  const parts = [
    '<script>',
    '<img src=x onerror=a>',
    '[',
    ']',
    '(',
    ')',
    '!',
    '[[',
    ']]',
    'javascript:a',
    'data:image/png;a',
    'https://a.example',
    '//a.example',
    '<',
    '>',
    '`',
    '|',
    '\n',
    '\n\n',
    '- ',
    '# ',
    '*',
    '==',
    '%%',
    '<!--',
    '-->',
    ' word ',
    '한글',
  ];
  const inert =
    /^(?:p|h\d|ul|ol|li|blockquote|pre|code|hr|br|em|strong|s|mark|span|a|page-link|t(?:able|head|body|[rhd]))$/;
  const property = fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 40, size: 'max' }), (chosen) => {
    const tree = parse(chosen.join(''));
    for (const { tag, href = 'https://' } of branches(tree)) {
      expect(tag).toMatch(inert);
      expect(href).toMatch(/^(?:https?:\/\/|mailto:)/);
    }
    expect(textOf(markQuote(tree, 'word 한글'))).toBe(textOf(tree));
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
