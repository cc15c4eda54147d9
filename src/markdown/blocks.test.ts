import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { MARKS, SEEDED, textOf } from '../../test/fuzz.js';
import { blockText, parseBlocks, sectionBlocks } from './blocks.js';
import { readEntries } from './entries.js';
import { linksInBlocks } from './links.js';
import { findRegions, isEdited, renderRegion } from './regions.js';

const linksOf = (text: string) => linksInBlocks(text, parseBlocks(text));
const regionsOf = (text: string) => findRegions(text, parseBlocks(text));

describe('blocks', () => {
  it('give the section under a heading', () => {
    const text = '# A\n## B ##\none\ntwo\n### C\n- three\n\nD\n---\nfour';
    const section = sectionBlocks(text, parseBlocks(text), (heading) => heading === 'B');
    expect(section.map((block) => blockText(text, block))).toEqual(['B', 'one two', 'C', 'three']);
  });

  it('of any text are in order, and leave out only blank lines', () =>
    fc.assert(
      fc.property(textOf([...MARKS, '\n', '\n', '\n- ', '\n> '], 30), (text) => {
        let position = 0;
        for (const block of parseBlocks(text)) {
          expect(block.start).toBeGreaterThanOrEqual(position);
          expect(text.slice(position, block.start)).toMatch(/^[\s>]*$/);
          expect(block.line).toBe(text.slice(0, block.start).split('\n').length);
          position = block.end;
        }
        expect(text.slice(position)).toMatch(/^[\s>]*$/);
      }),
      SEEDED,
    ));

  it('agree with a Markdown parser on what is a heading and what is code', () => {
    const piece = fc.constantFrom(
      ...['# H', 'H\n===', '#tag [[x]]', 'Text [[x]]\nmore', '- [[x]]\n  - [[x]]', '1. [[x]]', '> [[x]]', '***'],
      ...['```sh\n# [[x]]\n\n```', '````\n```\n[[x]]\n````', '~~~\n```\n[[x]]\n~~~', 'Text\n\n    # [[x]]'],
      ...['- ```\n  [[x]]\n  ```', '- a\n  ```\n  [[x]]\n  ```', '> ```\n> [[x]]\n> ```', '`[[x]]` ``a`[[x]]``'],
      'a | b\n--|--\n[[x]] | 1',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 6 }), fc.constantFrom('\n', '\r\n'), (pieces, eol) => {
        const text = pieces.join('\n\n').replaceAll('\n', eol);
        const html = new MarkdownIt().render(text).replace(/<code[\s\S]*?<\/code>/g, '');
        expect(linksOf(text)).toHaveLength(html.split('[[x]]').length - 1);
        expect(parseBlocks(text).filter(({ kind }) => kind === 'heading')).toHaveLength(html.split(/<h\d/).length - 1);
      }),
      { ...SEEDED, numRuns: 400 },
    );
  });
});

describe('links', () => {
  it.each([
    ['[[Tea.md#Top#Sub|leaf]]', { target: 'Tea', anchor: 'Top#Sub', label: 'leaf' }, 'Tea.md'],
    ['| [[Tea\\|leaf]] | 3 |', { target: 'Tea', label: 'leaf' }, 'Tea'],
    ['![[a.png|100]]', { target: 'a.png', embed: true }, 'a.png'],
    ['[[#^id]]', { target: '', anchor: '^id' }, ''],
    ['[[Tea|the `brew` step]]', { target: 'Tea', label: 'the `brew` step' }, 'Tea'],
    ['[[The `brew` step]]', { target: 'The `brew` step' }, 'The `brew` step'],
    ['[`a`](../Green%20tea.md#Top "Title")', { target: '../Green tea', label: '`a`' }, '../Green%20tea.md'],
    ["[a](<Green tea.md> 'Title')", { target: 'Green tea' }, 'Green tea.md'],
    ['[a](100%.md)', { target: '100%' }, '100%.md'],
  ])('reads %s', (text, expected, written) => {
    const links = linksOf(`Before\n\n${text}`);
    expect(links).toMatchObject([expected]);
    expect(`Before\n\n${text}`.slice(links[0]?.targetStart, links[0]?.targetEnd)).toBe(written);
  });

  it.each([
    '```\nif [[ -d out ]]; then\n```',
    '`[[Demo]]`',
    'a %% [[x]] %%',
    '%%\n\n[[x]]\n\n%%',
    '\\[[x]]',
    '[a](https://b.c)',
  ])('finds none in %j', (text) => expect(linksOf(text)).toEqual([]));
});

describe('fields', () => {
  it('are not read in code', () => {
    const text = '```\nclaim:: demo\n```\n`(std::sort)`\n- claim:: tea is hot ^a1\n';
    expect(readEntries(text, parseBlocks(text), new Set())).toMatchObject([{ value: 'tea is hot', id: 'a1' }]);
  });
});

describe('a region', () => {
  const region = renderRegion('claims', '- one ([[a#^b|A]])\n- two');

  it('is not edited by line ends, bullets or a rename, and is by a word', () => {
    const saved = region.replaceAll('\n', '\r\n').replaceAll('\n- ', '\n* ').replace('[[a', '[[moved/c');
    expect(regionsOf(`${saved}\n${region.replace('two', 'too')}`).map(isEdited)).toEqual([false, true]);
  });

  it('is empty while it is not closed, and is none in code', () => {
    expect(regionsOf(`<!-- llmwiki:claims 1 -->\nMine.\n\n~~~\n${region}\n~~~`)).toMatchObject([{ content: '' }]);
  });
});
