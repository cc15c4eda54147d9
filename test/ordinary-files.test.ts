import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { foldPath } from '../src/markdown/fingerprint.js';
import { IS_WINDOWS } from './platform.js';
import { makeVault, type TestVault } from './vault.js';

const L3 = 'wiki/L3-semantic';
const SOURCE =
  '---\ntitle: Q1 plan\npublished: 2026-01-22\n---\nThe Checkout API is the service that takes orders.\n\n- 결제 대행사는 카드 승인을 처리하는 외부 업체이다.\n';
const PAGE = '---\ntype: entity\ntitle: Café\n---\n- claim:: The kettle holds 2 litres. ^a1\n';

async function understood(vault: TestVault) {
  await vault.wiki.ingest();
  const [{ claims }, { topics }] = [await vault.wiki.claims(), await vault.wiki.topics()];
  const spaced = (text: string) => text.replace(/\s/g, ' ').normalize('NFC');
  return [claims.map(({ ref, text, date }) => [ref, spaced(text), date]), topics.map(({ title }) => title)];
}

describe('sources, pages and settings', () => {
  const saved = (save: (text: string) => string) =>
    makeVault({ 'raw/plan.md': save(SOURCE), [`${L3}/entity-cafe.md`]: save(PAGE), 'llmwiki.yaml': 'language: en\n' });

  it.each([
    ['a BOM and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['decomposed letters', (text: string) => text.normalize('NFD')],
    ['no-break spaces', (text: string) => text.replaceAll(' ', '\u00a0')],
    ['trailing spaces and no last line break', (text: string) => text.replaceAll('\n', ' \n').trimEnd()],
    [
      'keys in capitals and a date in words',
      (text: string) => text.replace('published: 2026-01-22', 'Published: Jan 22, 2026'),
    ],
  ])('mean the same with %s', async (_, save) => {
    expect(await understood(await saved(save))).toEqual(await understood(await saved(String)));
  });

  it('are named, with the cause, where their lines end in a bare CR', async () => {
    const { wiki } = await saved((text) => text.replaceAll('\n', '\r'));
    const reason = expect.stringContaining('bare CR');
    expect((await wiki.ingest()).failed).toMatchObject([{ raw: 'raw/plan.md', reason }]);
    expect((await wiki.status()).unreadable).toEqual([{ path: `${L3}/entity-cafe.md`, reason }]);
  });

  it('are all searched where one has invalid properties, which is one finding', async () => {
    const titles = ['Plan: phase one', 'Two', 'Three'];
    const { wiki } = await makeVault(
      Object.fromEntries(titles.map((title, at) => [`${L3}/${at}.md`, `---\ntitle: ${title}\n---\nOolong.\n`])),
    );
    expect((await wiki.search({ query: 'oolong' })).results.map(({ title }) => title).sort()).toEqual(titles.sort());
    expect((await wiki.lint()).findings.filter(({ rule }) => rule === 'invalid-yaml')).toHaveLength(1);
  });
});

it('an inline picture and unclosed marks of many megabytes stop nothing', async () => {
  const run = 'aB3/'.repeat(2_500_000);
  const { wiki } = await makeVault({
    'raw/tea.md': `Oolong is a tea that is partly oxidised.\n\n![leaf](data:image/png;base64,${run})\n`,
    [`${L3}/open.md`]: `---\ntags: ["a]\n---\nPot [[${run}`,
  });
  expect(await wiki.ingest()).toMatchObject({ ingested: [{ raw: 'raw/tea.md' }], failed: [] });
  expect((await wiki.recall({ question: 'oolong' })).text).toContain('partly oxidised');
});

it('a file or folder past a limit is refused by name, and the rest is read', async () => {
  const { wiki } = await makeVault({
    'raw/large.md': 'Tea.\n'.repeat(3_400_000),
    [`raw/${'d/'.repeat(33)}deep.md`]: 'Deep.',
    'raw/tea.md': SOURCE,
  });
  const { ingested, failed } = await wiki.ingest();
  expect(ingested).toMatchObject([{ raw: 'raw/tea.md' }]);
  expect(failed.map(({ reason }) => /limit of (?:16|32)/.test(reason))).toEqual([true, true]);
});

it('a rename keeps own keys, escapes a pipe only in a table, and leaves code alone', async () => {
  const links = (name: string) =>
    `| a | b |\n|---|---|\n| [[${name}\\|leaf]] | 3 |\n\n[[${name}|leaf]] and \`[[Tea]]\`\n\n\`\`\`\n[[Tea]]\n\`\`\`\n`;
  const vault = await makeVault({
    [`${L3}/Tea.md`]: '---\ntype: concept\nshelf: B2\ntags: [mine]\n---\nA drink.\n',
    [`${L3}/Pot.md`]: `${links('Tea')}[[tea]] [[Tea.md]]`,
  });
  await vault.wiki.rename({ old: 'Tea', new: 'Chai' });
  expect(vault.page('Pot')).toBe(`${links('Chai')}[[Chai]] [[Chai.md]]`);
  expect(vault.page('Chai')).toContain('shelf: B2\ntags: [mine]\n');
});

it('the names that we make are valid on Windows and differ on a disk that ignores case', async () => {
  const names = [
    'CON',
    'nul.tar',
    'What? A: "B" <c>|*',
    'dot.',
    'Tea',
    'TEA',
    'Maße',
    'Masse',
    '𠮷'.repeat(62),
    '차'.repeat(80),
  ];
  const [vault, outside] = [await makeVault(), await makeVault({}, { bare: true })];
  for (const [at, name] of names.entries()) {
    const path = join(outside.root, `${at}.md`);
    const text = `Kettle ${at} is a vessel that boils water.`;
    writeFileSync(path, text);
    await vault.wiki.add({ paths: [path] });
    await vault.answer('extract', () => ({
      summary: text,
      topics: [{ name, type: 'entity', aliases: [], definition: text }],
      claims: [{ text, topics: [name], quotes: [text] }],
    }));
    // Windows cannot hold these files in the first place.
    if (IS_WINDOWS) continue;
    outside.write({ [`${at}/${name}.md`]: `Pot ${at} is a vessel that holds tea.` });
    await vault.wiki.ingest({ paths: [join(outside.root, `${at}/${name}.md`)] });
  }
  const paths = Object.keys(vault.snapshot());
  const isUnfit = (part: string) =>
    /[<>:"\\|?*\p{Cc}]|[ .]$|^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)/iu.test(part) || Buffer.byteLength(part) > 255;
  expect(paths.filter((path) => path.split('/').some(isUnfit))).toEqual([]);
  expect(new Set(paths.map(foldPath)).size).toBe(paths.length);
});
