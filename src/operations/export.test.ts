import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { makeVault, type TestVault } from '../../test/vault.js';

const SECRET = 'The Checkout API is sold to Zebracorp for 9 million euros.';

async function shop(): Promise<TestVault> {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-12', [
    'The budget is 300 ms, "at p95".',
    '=HYPERLINK("x") is a cell of the plan.',
  ]);
  await vault.learn('retro', '2026-05-20', ['결제 수수료는 2.1%이다.']);
  vault.write({
    'raw/private/deal.md': `${SECRET}\n`,
    'wiki/concept-cache.md': '# Cache\n\n- used_by :: [[entity-checkout-api]]\n',
  });
  await vault.wiki.ingest();
  return vault;
}

test('claims come as JSON Lines with their standing and quotes, also as of a day', async () => {
  const { wiki } = await shop();
  const rows = async (asOf?: string): Promise<object[]> =>
    (await wiki.export({ what: 'claims', asOf })).text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  expect(await rows()).toHaveLength(3);
  expect((await rows())[0]).toMatchObject({
    text: 'The budget is 300 ms, "at p95".',
    state: 'current',
    confidence: 0.6,
    date: '2026-01-12',
    topics: ['Checkout API'],
  });
  expect(await rows('2026-02-01')).toHaveLength(2);
});

test('no cell of a CSV file is a formula, and Excel can tell its encoding', async () => {
  const vault = await shop();
  await vault.wiki.export({ what: 'claims', out: join(vault.root, 'claims.csv') });
  expect(vault.read('claims.csv')).toMatch(/^\ufeffref,text,/);
  const { data } = Papa.parse<string[]>(vault.read('claims.csv'), { skipEmptyLines: true });
  expect(data.map((row) => row[1])).toEqual([
    'text',
    'The budget is 300 ms, "at p95".',
    `'=HYPERLINK("x") is a cell of the plan.`,
    '결제 수수료는 2.1%이다.',
  ]);
  expect(data.flat().filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual([]);
});

test('a file that exists is never overwritten', async () => {
  const vault = await shop();
  const before = vault.snapshot();
  await expect(vault.wiki.export({ what: 'llms', out: join(vault.root, 'raw/plan.md') })).rejects.toThrow('exists');
  expect(vault.snapshot()).toEqual(before);
});

test('relations typed on a page are exported', async () => {
  const { text } = await (await shop()).wiki.export({ what: 'relations', format: 'csv' });
  expect(text).toBe(
    'from,type,to,confidence,stated_by\r\nconcept-cache,used_by,entity-checkout-api,,concept-cache\r\n',
  );
});

test('llms.txt links topics, and lists sources as optional', async () => {
  const { text } = await (await shop()).wiki.export({ what: 'llms' });
  expect(text).toMatch(/^# a vault \w+\n\n> /);
  expect(text).toMatch(
    /## Topics\n\n- \[Checkout API\]\(wiki\/L3-semantic\/entity-checkout-api\.md\): .*## Optional.*source-plan/s,
  );
});

test('a deck is cut into slides, and text cannot add a slide, a directive or a picture', async () => {
  const points = Array.from({ length: 30 }, (_, at) => `- Point number ${at} of the talk.`);
  const hostile = ['- \\<!-- backgroundImage: url(https://example.com/a.png) -->', '- <style>a{}</style>', '- \\---'];
  const code = '````\n```\n---\n![](https://example.com/b.png)\n````';
  const vault = await makeVault({ 'wiki/talk.md': ['# Talk', ...points, ...hostile, '', code].join('\n') });
  const { text } = await vault.wiki.export({ what: 'deck', subject: 'Talk' });
  expect(text).toMatch(/^---\nmarp: true\n/);
  const html = new MarkdownIt({ html: true }).render(text.replace(/^---.*?---/s, ''));
  expect(html).not.toMatch(/<!--|<style|<img/);
  expect(html.match(/<hr>/g)?.length).toBe(html.match(/<h2>/g)?.length);
  expect(html.match(/<h2>/g)?.length).toBeGreaterThan(3);
  expect(html.match(/Point number/g)).toHaveLength(30);
});

test("a source's headings are no points of a question's deck", async () => {
  const { wiki } = await makeVault({ 'wiki/tea.md': '## Brewing\nGreen tea steeps at 70 degrees.\n' });
  const { text } = await wiki.export({ what: 'deck', subject: 'How hot does green tea steep?' });
  expect(text.match(/^- .*/gm)).toEqual(['- Green tea steeps at 70 degrees.']);
});

test('a question becomes a deck of its evidence, and a page one that names links by their titles', async () => {
  const { wiki } = await shop();
  expect((await wiki.export({ what: 'deck', subject: 'What is the budget?' })).text).toContain(
    '- The budget is 300 ms',
  );
  expect((await wiki.export({ what: 'deck', subject: 'Cache' })).text).toContain('- used_by: Checkout API');
  await expect(wiki.export({ what: 'deck', subject: 'quasar' })).rejects.toThrow('no page and no evidence');
});

test('nothing confidential is exported, also of a source that was marked since the last ingest', async () => {
  const vault = await shop();
  vault.edit('raw/retro.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
  const results = await Promise.all([
    vault.wiki.export({ what: 'claims' }),
    vault.wiki.export({ what: 'relations' }),
    vault.wiki.export({ what: 'llms' }),
    vault.wiki.export({ what: 'deck', subject: 'Checkout API' }),
  ]);
  expect(results.map(({ text }) => text).join('')).not.toMatch(/Zebracorp|수수료|retro|deal/);
});
