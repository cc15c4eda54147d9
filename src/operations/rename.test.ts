import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';

const FORMS = (name: string, encoded = name) =>
  [
    `---\nup: "[[${name}]]"\nsee: [[${name}]], [[Pots]]\n---`,
    `[[${name}]] [[${name}|leaf]] [[${name}#Brewing]] ![[${name}#^b1]] [[${name}.md]] [[wiki/drinks/${name}]] [[drinks/${name}]]`,
    `[a](drinks/${encoded}.md) [b](./drinks/${encoded}.md#Brewing) [c](/wiki/drinks/${encoded}.md)`,
    `| [[${name}\\|leaf]] | 3 |`,
    '`[[Tea]]` and [[Old-Tea]]\n```\n[[Tea]]\n```\n',
  ].join('\n\n');

test('every form of link follows, in any folder, and a plain vault gains no file of ours', async () => {
  const files = {
    'wiki/drinks/Tea.md': '# Brewing\nHot. ^b1\n',
    'wiki/Menu.md': FORMS('Tea'),
    'Journal/today.md': 'Had [[tea]].\r\nMore [[Tea]].\r\n',
    'Board.canvas': '{"nodes":[{"type":"file","file":"wiki/drinks/Tea.md"}]}',
    'raw/note.md': '---\ntopic: "[[Tea]]"\n---\nAbout [[Tea]].\n',
  };
  const vault = await makeVault(files, { bare: true });
  const result = await vault.wiki.rename({ old: 'Tea', new: 'Masala chai' });
  expect(result.left).toEqual(['raw/note.md']);
  expect(vault.snapshot()).toEqual({
    'wiki/drinks/Masala chai.md': files['wiki/drinks/Tea.md'],
    'wiki/Menu.md': FORMS('Masala chai', 'Masala%20chai'),
    'Journal/today.md': 'Had [[Masala chai]].\r\nMore [[Masala chai]].\r\n',
    'Board.canvas': files['Board.canvas'].replace('Tea', 'Masala chai'),
    'raw/note.md': '---\ntopic: "[[Masala chai]]"\n---\nAbout [[Tea]].\n',
  });
  await vault.wiki.undo();
  expect(vault.snapshot()).toEqual(files);
});

test('a link to a namesake is left alone, and a page that moves keeps its own links', async () => {
  const vault = await makeVault(
    {
      'wiki/a/Plan.md': '[next](Steps.md) [[./Steps]]\n',
      'wiki/a/Steps.md': '[back](Plan.md)\n',
      'work/Plan.md': 'Mine.\n',
      'work/x.md': '[[Plan]]\n',
    },
    { bare: true },
  );
  await vault.wiki.rename({ old: 'wiki/a/Plan', new: 'wiki/b/Roadmap' });
  expect(vault.read('work/x.md')).toBe('[[Plan]]\n');
  expect(vault.read('wiki/b/Roadmap.md')).toBe('[next](../a/Steps.md) [[../a/Steps]]\n');
  expect(vault.read('wiki/a/Steps.md')).toBe('[back](../b/Roadmap.md)\n');
});

test('later sources find a renamed topic by its old name and its new one', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-01', ['The budget is 300 ms.']);
  await vault.wiki.rename({ old: 'entity-checkout-api', new: 'entity-order-api', title: 'Orders' });
  await vault.learn('review', '2026-02-01', ['It runs in two regions.']);
  await vault.learn('audit', '2026-03-01', ['It logs each call.'], 'Order API');
  expect(Object.keys(vault.snapshot()).filter((path) => path.includes('L3'))).toEqual([
    'wiki/L3-semantic/entity-order-api.md',
  ]);
  expect(vault.page('entity-order-api').match(/^- claim::/gm)).toHaveLength(3);
  expect(vault.read('index.md')).toContain('[[entity-order-api|Orders]]');
  expect((await vault.wiki.lint({ fix: true })).files).toEqual([]);
});

test('a renamed source page keeps its stamp, its citations and its place in `sources`', async () => {
  const old = '---\ntype: fact\nsources: [plan]\nsupersedes: source-plan\n---\nOld.\n';
  const vault = await makeVault({ 'wiki/L3-semantic/fact-old.md': old });
  await vault.learn('plan', '2026-01-01', ['The budget is 300 ms.']);
  const before = vault.snapshot(['log.md']);
  await vault.wiki.rename({ old: 'source-plan', new: 'source-q1' });
  expect(vault.read('raw/plan.md')).toContain('wiki_source: "[[source-q1]]"');
  expect(vault.page('fact-old')).toContain('sources: ["q1"]\nsupersedes: source-q1\n');
  expect(vault.page('entity-checkout-api')).toMatch(/sources: \["q1"\][\s\S]*\[\[source-q1#\^/);
  expect((await vault.wiki.tasks({ kind: 'extract' })).tasks).toEqual([]);
  await vault.wiki.undo();
  expect(vault.snapshot(['log.md'])).toEqual(before);
});

test('a rename in letter case alone is undone to the byte', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-01', ['The Checkout API logs each call.']);
  const before = vault.snapshot(['log.md']);
  await vault.wiki.rename({ old: 'source-plan', new: 'Source-Plan' });
  await vault.wiki.undo();
  expect(vault.snapshot(['log.md'])).toEqual(before);
});

test.each([
  ['Nothing', 'Chai', /page not found: Nothing/],
  ['Tea', 'pots', /Pots.md has that name/],
  ['Tea', 'a#b', /cannot hold that name/],
  ['Tea', '../Tea', /cannot hold that name/],
  ['Tea', 'raw/Tea', /outside the page folder/],
  ['Tea', 'x'.repeat(300), /longer than/],
])('renaming %s to %s is refused and writes nothing', async (old, name, message) => {
  const files = { 'wiki/Tea.md': 'Tea.\n', 'Pots.md': 'Pots.\n' };
  const vault = await makeVault(files, { bare: true });
  await expect(vault.wiki.rename({ old, new: name })).rejects.toThrow(message);
  expect(vault.snapshot()).toEqual(files);
});
