import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { MARKS, SEEDED, textOf } from '../../test/fuzz.js';
import { readFrontmatter, setProperties } from './frontmatter.js';

const values = (text: string, key: string) => readFrontmatter(text).properties.get(key)?.values;
const asYaml = (text: string) => parse(text.slice(4, readFrontmatter(text).closeAt));

describe('reading properties', () => {
  it.each([
    ['a: 007', ['007']],
    ['a: 1.10 # old', ['1.10']],
    ['A: Plan: phase two', ['Plan: phase two']],
    ['a: C# tips', ['C# tips']],
    ['a: {{date}}', ['{{date}}']],
    ['a: [[Tea]]', ['[[Tea]]']],
    ['a: [[Tea]], [[Pots]]', ['[[Tea]]', '[[Pots]]']],
    ['a: [1984, 007, Nan]', ['1984', '007', 'Nan']],
    ['a: ["x, y", \'it\'\'s\', ""]', ['x, y', "it's"]],
    ['a:\n- ', []],
    ['a: ""', []],
    ['a: Null', []],
    ['a:\n  - one\n    long item\n  # why\n  - two', ['one long item', 'two']],
    ['a: [\n  x, # first\n  y\n]', ['x', 'y']],
    ['a: |-\n  # Top\n  text', ['# Top text']],
    ['a: "caf\\xE9 \\U0001F375 \\\\xE9"', ['café 🍵 \\xE9']],
  ])('reads %j', (lines, expected) => {
    const text = `---\n${lines}\nz: 1\n---\nText\n`;
    for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
      expect([values(saved, 'a'), values(saved, 'z')]).toEqual([expected, ['1']]);
    }
  });

  it('takes prose between two rules for text', () => {
    expect(readFrontmatter('---\nOnce upon a time.\n---\n')).toMatchObject({ state: 'none', bodyStart: 0 });
  });
});

describe('setting a property', () => {
  it.each([
    'seen: 2025-02-03\nwho: "[[Ada]]"\nver: 1.10\nzip: 007',
    'owner: Mina\naliases:\n  - @mina',
    'title: Tea: a history',
    'made: {{date}}',
    'up: [[Tea]]',
  ])('adds one line to %j, with the line ends and the BOM of the file', (lines) => {
    for (const save of [(text: string) => text, (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
      expect(setProperties(save(`---\n${lines}\n---\nText`), { status: 'done' })).toBe(
        save(`---\n${lines}\nstatus: done\n---\nText`),
      );
    }
  });

  it('keeps comments and the style of other lists', () => {
    const text = '---\n# ask first\ntags: [tea,pots]\nn: 1 # cups\n---\n';
    expect(setProperties(text, { n: 2 })).toBe(text.replace('n: 1', 'n: 2'));
  });

  it('puts a new block after the BOM', () => {
    expect(setProperties('\uFEFF# Top', { a: 1 })).toBe('\uFEFF---\na: 1\n---\n# Top');
  });

  it('removes a key that stands twice', () => {
    expect(setProperties('---\na: 1\nb: 2\nA: 3\n---\n', { a: undefined })).toBe('---\nb: 2\n---\n');
  });

  it.each([
    '---\ntitle: Tea\nText',
    '---\n{"title": "Tea"}\n---\n',
    '---\n{title: Tea}\n---\n',
    '---\n  title: Tea\n---\n',
    '---\ntitle:Tea\n---\n',
  ])('refuses %j by file and line, and never stacks a second block', (text) => {
    expect(() => setProperties(text, { id: 1 }, 'a.md')).toThrow('a.md: the properties at line 1');
  });
});

describe('for any value', () => {
  const word = textOf([...MARKS, 'null', 'No', '0x1', '1e3', '.inf', '2026-05-02', '\x7f'], 6).filter(
    (text) => text.trim() !== '',
  );
  const value = fc.oneof(word, fc.array(word, { maxLength: 3 }));

  it('what we write reads back the same, here and in a YAML parser', () =>
    fc.assert(
      fc.property(value, (given) => {
        const text = setProperties('Text', { a: given });
        expect(values(text, 'a')).toEqual([given].flat());
        expect(asYaml(text)).toEqual({ a: given });
        expect(text).not.toMatch(/<[%!]/);
      }),
      SEEDED,
    ));

  it('an edit of what another program wrote changes one key and no other byte', () =>
    fc.assert(
      fc.property(value, value, value, fc.option(value, { nil: undefined }), (a, b, c, next) => {
        const [head, tail] = [`---\n${stringify({ a })}`, `${stringify({ c })}---\nText`];
        const edited = setProperties(head + stringify({ b }) + tail, { b: next });
        expect([edited.startsWith(head), edited.endsWith(tail)]).toEqual([true, true]);
        expect(asYaml(edited).b).toEqual(next);
      }),
      SEEDED,
    ));
});
