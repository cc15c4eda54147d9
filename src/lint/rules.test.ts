import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { makeVault } from '../../test/vault.js';
import { applySplices } from '../markdown/splice.js';
import { Note } from '../memory/note.js';
import { openVault } from '../vault/vault.js';
import { Workspace } from '../wiki/workspace.js';
import { lintVault } from './lint.js';
import { unquotedLinks } from './rules/unquoted-link.js';
import { RULES } from './rules.js';

const L2 = 'wiki/L2-episodic';
const L3 = 'wiki/L3-semantic';
const A = `${L3}/concept-a.md`;
const B = `${L3}/concept-b.md`;
const page = (properties = '', body = 'Text.') => `---\ntype: concept\n${properties}---\n${body}\n`;
const several = (count: number, file: (number: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, number) => file(number)));

interface Case {
  rule: string;
  files: Record<string, string | Uint8Array>;
  /** Each finding as `path:line`. */
  at: string[];
  /** The files that `--fix` changes, after which the rule finds nothing. */
  mended?: Record<string, string>;
}

const CASES: Case[] = [
  {
    rule: 'broken-link',
    files: {
      [A]: page(
        'up: "[[Gone]]"\n',
        '[[concept-b]] [[gone]] [[gone]]\n\n![[lost.png]] [x](nowhere.md) [[wrong/concept-b]]',
      ),
      [B]: page(),
    },
    at: [3, 5, 5, 7, 7, 7].map((line) => `${A}:${line}`),
  },
  {
    rule: 'broken-link',
    files: {
      [A]: page(
        '',
        '[[CONCEPT-B.md]] [[L3-semantic/concept-b]] [[Diary]] ![[pic.png]] [[회의]] [up](../moc) [[{{date}}]] [w](https://example.com)\n\n| [[concept-b\\|b]] |\n\n`[[code]]` %%[[hidden]]%%\n```\n[[fenced]]\n```',
      ),
      [B]: page(),
      'Journal/Diary.md': '',
      'attachments/pic.png': new Uint8Array([0, 255]),
      [`${L3}/${'회의'.normalize('NFD')}.md`]: page(),
      'wiki/moc/tea-moc.md': '## 미작성 (stub)\n- [[concept-unwritten]]\n',
    },
    at: [],
  },
  {
    rule: 'alias-link',
    files: {
      [A]: page('', '[[Kettle]] [[Kettle#Use|it]]\n\n| [[Kettle]] |'),
      [B]: page('aliases: [Kettle]\n', '## Use'),
    },
    at: [`${A}:4`, `${A}:4`, `${A}:6`],
    mended: { [A]: page('', '[[concept-b|Kettle]] [[concept-b#Use|it]]\n\n| [[concept-b\\|Kettle]] |') },
  },
  {
    rule: 'ambiguous-link',
    files: { [A]: page('', '[[Plan]] [[a/Plan]]'), 'a/Plan.md': '', 'b/Plan.md': '', 'c/Old-Plan.md': '' },
    at: [`${A}:4`],
  },
  {
    rule: 'broken-anchor',
    files: {
      [A]: page('', '[[concept-b#Why not]] [x](concept-b.md#why-not) [[concept-b#^x1]]\n[[concept-b#^x2]] [[#None]]'),
      [B]: page('', '## Why: *not*?\nSo. ^x1'),
    },
    at: [`${A}:5`, `${A}:5`],
  },
  {
    rule: 'unquoted-link',
    files: {
      [A]: page('up: [[a]] # why\r\nsee: [[a]], [[b|c]]\nall:\n  - [[a]]\nmix: [[[a]], "[[b]]"]\ngrid: [[1, 2]]\n'),
    },
    at: [3, 4, 6, 7].map((line) => `${A}:${line}`),
    mended: {
      [A]: page(
        'up: "[[a]]" # why\r\nsee: ["[[a]]", "[[b|c]]"]\nall:\n  - "[[a]]"\nmix: ["[[a]]", "[[b]]"]\ngrid: [[1, 2]]\n',
      ),
    },
  },
  {
    rule: 'invalid-yaml',
    files: { [A]: page('zip: 007\ntitle: Tea: a history\naliases:\n  - @mina\n'), [B]: page('made: {{date}}\n') },
    at: [`${A}:4`],
    mended: { [A]: page('zip: 007\ntitle: "Tea: a history"\naliases: ["@mina"]\n') },
  },
  {
    rule: 'invalid-yaml',
    files: { [A]: page('shelf: A\nshelf: B\n'), [B]: '---\ntype: fact\nText' },
    at: [`${A}:4`, `${B}:1`],
  },
  {
    rule: 'stray-tag',
    files: { [A]: page('', 'Text.\n</content>\n\n<details>\nMore\n</details>\n```\n</x>\n```') },
    at: [`${A}:5`],
    mended: { [A]: page('', 'Text.\n\n<details>\nMore\n</details>\n```\n</x>\n```') },
  },
  {
    rule: 'no-frontmatter',
    files: { [A]: '```yaml\n---\ntype: fact\n---\n```\n', 'wiki/loose.md': 'Mine.' },
    at: [`${A}:1`],
  },
  {
    rule: 'no-type',
    files: { [A]: '---\ntitle: A\n---\n' },
    at: [`${A}:1`],
    mended: { [A]: '---\ntitle: A\ntype: concept\n---\n' },
  },
  {
    rule: 'bad-value',
    files: {
      [A]: page('status: old\nconfidence: 85\nupdated: 2026-02-30\n'),
      [B]: page('status: Active\nconfidence: "0.6"\nupdated: 2026.2.3\n'),
    },
    at: [`${A}:3`, `${A}:4`, `${A}:5`],
  },
  { rule: 'unreadable-file', files: { [A]: new Uint8Array([0x8c, 0x63]) }, at: [`${A}:1`] },
  {
    rule: 'conflict-copy',
    files: { 'Tea (Conflicted copy Laptop 202601021530).md': '' },
    at: ['Tea (Conflicted copy Laptop 202601021530).md:1'],
  },
  {
    rule: 'merge-conflict',
    files: { [A]: page('', '<<<<<<< HEAD\nMine.\n=======\nYours.\n>>>>>>> other') },
    at: [`${A}:4`],
  },
  { rule: 'broken-region', files: { [A]: page('', '<!-- llmwiki:overview 12ab -->\nText.') }, at: [`${A}:4`] },
  {
    rule: 'duplicate-id',
    files: { [A]: page('', '- claim:: Hot. ^a1\n- claim:: Hot. ^a1') },
    at: [`${A}:5`],
    mended: { [A]: page('', '- claim:: Hot. ^a1') },
  },
  {
    rule: 'missing-source',
    files: { [A]: page('sources: [here, gone]\n'), [`${L2}/source-here.md`]: 'Here.' },
    at: [`${A}:3`],
  },
  {
    rule: 'bad-stamp',
    files: {
      'raw/a.md': '---\ningest_status: finished\n---\nA.',
      'raw/b.md': '---\nwiki_source: [[source-b]]\ningest_status: done\n---\nB.',
      'raw/c.md': '---\ningest_status: pending\n---\nC.',
    },
    at: ['raw/a.md:2', 'raw/b.md:2'],
  },
  {
    rule: 'unpaired-supersession',
    files: { [A]: page('superseded_by: "[[concept-b]]"\n'), [B]: page() },
    at: [`${A}:3`, `${A}:3`],
    mended: {
      [A]: page('superseded_by: "[[concept-b]]"\nstatus: stale\n'),
      [B]: page('supersedes: ["[[concept-a]]"]\n'),
    },
  },
  {
    rule: 'unpaired-supersession',
    files: { [A]: page('status: stale\n'), [B]: page('supersedes: concept-a\n') },
    at: [`${A}:3`, `${B}:3`],
  },
  {
    rule: 'confidence-mismatch',
    files: {
      [A]: page('sources: [x]\nconfidence: 0.95\n'),
      [B]: page('sources: [x]\nconfidence: 0.7\n'),
      [`${L2}/source-x.md`]: '---\nsource_kind: code\n---\n',
    },
    at: [`${A}:4`],
  },
  { rule: 'contradiction', files: { [A]: page('', '> [!warning] 상충\n> One says hot.') }, at: [`${A}:4`] },
  {
    rule: 'likely-duplicate',
    files: {
      [A]: page('title: Price caches\n'),
      [B]: page('title: Price-cache\n'),
      [`${L3}/concept-c.md`]: page('title: Price list\n'),
    },
    at: [`${B}:1`],
  },
  {
    rule: 'faded',
    files: { [A]: page('last_confirmed: 2025-01-01\n'), [`${L2}/source-x.md`]: '---\nupdated: 2020-01-01\n---\n' },
    at: [`${A}:3`],
  },
  {
    rule: 'orphan',
    files: { [A]: page('', '[[concept-a]] [[concept-b]]'), [B]: page(), 'index.md': '- [[concept-a]]\n' },
    at: [`${A}:1`],
  },
  {
    rule: 'unmapped',
    files: {
      [A]: page('', '[[concept-b]]'),
      [B]: page(),
      'wiki/moc/home-moc.md': '- [[tea-moc]]\n',
      'wiki/moc/tea-moc.md': '- [[concept-a]]\n',
    },
    at: [`${B}:1`],
  },
  {
    rule: 'missing-page',
    files: several(3, (n) => [`${L3}/concept-${n}.md`, page('', `[[Oolong]] [[only-${n}]]`)]),
    at: [`${L3}/concept-0.md:4`],
  },
  {
    rule: 'thin-support',
    files: { [A]: page('sources: [x]\n'), ...several(12, (n) => [`${L3}/concept-${n}.md`, page('', '[[concept-a]]')]) },
    at: [`${A}:3`],
  },
  {
    rule: 'thin-support',
    files: {
      [A]: page('sources: [x]\n'),
      ...several(12, (n) => [`${L3}/concept-${n}.md`, page('sources: [x]\n', '[[concept-a]]')]),
    },
    at: [],
  },
  {
    rule: 'crowded-map',
    files: {
      ...several(21, (n) => [`${L3}/concept-${n}.md`, page()]),
      'wiki/moc/tea-moc.md': Array.from({ length: 21 }, (_, n) => `- [[concept-${n}]]\n`).join(''),
    },
    at: ['wiki/moc/tea-moc.md:1'],
  },
  {
    rule: 'promotion-due',
    files: several(3, (n) => [
      `${L2}/source-${n}.md`,
      `- claim:: Hot. ^c${n}\n${n ? '    - same:: [[source-0#^c0]]\n' : ''}`,
    ]),
    at: [`${L2}/source-0.md:1`],
  },
  {
    rule: 'catalogue-out-of-step',
    files: { [A]: page(), [B]: page(), 'index.md': '- [[home-moc]]\n- [[concept-a]] — mine\n' },
    at: ['index.md:1'],
  },
];

test.each(CASES)('$rule is found where it is, and nowhere else (%#)', async ({ rule, files, at, mended }) => {
  const vault = await makeVault(files, { today: '2026-06-01' });
  const { findings } = await vault.wiki.lint({ rule });
  expect(findings.map(({ path, line }) => `${path}:${line}`)).toEqual(at);
  const after = await vault.wiki.lint({ rule, fix: true });
  if (mended) expect(after.findings).toEqual([]);
  for (const [path, text] of Object.entries({ ...files, ...mended }))
    if (typeof text === 'string' && path.startsWith(L3) && rule !== 'broken-region')
      expect(vault.read(path)).toBe(text);
  expect((await vault.wiki.lint({ fix: true })).files).toEqual([]);
});

test.each(CASES)('a vault with $rule gives the same findings when it is checked in parts (%#)', async ({ files }) => {
  const vault = await makeVault(files, { today: '2026-06-01' });
  const workspace = new Workspace(await openVault({ root: vault.root }));
  const lint = (pagesOfAPart?: number) => workspace.read('2026-06-01', (reader) => lintVault(reader, pagesOfAPart));
  expect(await lint(1)).toEqual(await lint());
  workspace.close();
});

test("the command that is advised for a person's own crowded map does split it", async () => {
  const subject = (n: number) => (n < 11 ? 'tea' : 'rail');
  const vault = await makeVault({
    ...several(22, (n) => [`${L3}/concept-${n}.md`, page(`tags: [${subject(n)}]\n`, `On ${subject(n)}.`)]),
    'wiki/moc/mine-moc.md': `## Notes\n${Array.from({ length: 22 }, (_, n) => `- [[concept-${n}]]\n`).join('')}`,
  });
  const crowded = async () => (await vault.wiki.lint({ rule: 'crowded-map' })).findings;
  const [{ message }] = await crowded();
  vault.cli(/`llmwiki (.*)`/.exec(message)?.[1]?.split(' ') ?? []);
  expect(await crowded()).toEqual([]);
});

test('quoting links gives valid YAML with the same links', () => {
  const link = fc.stringMatching(/^[a-z가-힣][a-z0-9 '"\\:,#|가-힣]{0,8}[a-z]$/).map((name) => `[[${name}]]`);
  const forms = [
    (links: string[]) => ` ${links.join(', ')}`,
    (links: string[]) => links.map((one) => `\n  - ${one}`).join(''),
  ];
  fc.assert(
    fc.property(fc.array(link, { minLength: 1, maxLength: 3 }), fc.constantFrom(...forms), (links, form) => {
      const note = new Note(A, `---\nsee:${form(links)}\n---\n`, 'page');
      expect([parse(applySplices(note.text, unquotedLinks(note)).slice(4, -4)).see].flat()).toEqual(links);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('the manual lists every rule with its severity', () => {
  const manual = readFileSync('docs/lint.md', 'utf8').replace(/ +/g, ' ');
  for (const { name, severity } of RULES) expect(manual).toContain(`| \`${name}\` | ${severity} |`);
});
