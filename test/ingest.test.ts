import { chmodSync, mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { needsPosix } from './platform.js';
import { makeVault, type TestVault } from './vault.js';

const PLAN = `---
published: 2026-01-12
---
The Checkout API is the service that turns a basket into an order.
The Checkout API's latency budget is 300 ms at p95.
The Checkout API keeps its orders in Postgres.
`;
const REVIEW = "---\npublished: 2026-05-02\n---\nThe Checkout API's latency budget is 200 ms at p95.\n";

async function ingested(files: Record<string, string | Uint8Array> = { 'raw/plan.md': PLAN }) {
  const vault = await makeVault(files, { today: '2026-06-01' });
  return Object.assign(vault, { result: await vault.wiki.ingest() });
}

async function states(vault: TestVault) {
  return Object.fromEntries((await vault.wiki.status()).raw.map(({ path, state }) => [path, state]));
}

function ids(page: string) {
  return Object.fromEntries([...page.matchAll(/^- claim:: (.*) \^(\w+)$/gm)].map(([, text, id]) => [text, id]));
}

describe('ingest', () => {
  it('writes the source page, a topic, its place in a map, the catalogue, the log and the stamp', async () => {
    const vault = await ingested();
    expect(vault.result.ingested).toEqual([{ raw: 'raw/plan.md', slug: 'source-plan' }]);
    expect(vault.page('source-plan')).toContain(
      `- quote:: "The Checkout API's latency budget is 300 ms at p95." ([[raw/plan|line 5]])`,
    );
    expect(vault.page('entity-checkout-api')).toMatch(
      /confidence: 0.6\n[\s\S]*300 ms at p95\. \(\[\[source-plan#\^\w+\|plan, 2026-01\]\] · 0.6\)/,
    );
    const maps = Object.entries(vault.snapshot()).filter(([path]) => path.startsWith('wiki/moc/'));
    expect(maps.map(([, text]) => text).join()).toContain('[[entity-checkout-api');
    expect(vault.read('index.md')).toContain('[[source-plan');
    expect(vault.read('log.md')).toContain('## [2026-06-01] ingest | plan');
    expect(vault.read('raw/plan.md')).toBe(
      PLAN.replace('\n---\n', '\ningested: 2026-06-01\nwiki_source: "[[source-plan]]"\ningest_status: done\n---\n'),
    );
    expect((await vault.wiki.lint()).findings.filter(({ rule }) => rule === 'broken-link')).toEqual([]);
  });

  it('shows an old and a new value with their dates', async () => {
    const vault = await ingested({ 'raw/plan.md': PLAN, 'raw/review.md': REVIEW });
    const { text } = await vault.wiki.recall({ question: 'What is the latency budget?' });
    expect(text).toMatch(/300 ms.*2026-01-12/);
    expect(text).toMatch(/200 ms.*2026-05-02/);
  });

  it('keeps ids through an edit, and dates what was edited away', async () => {
    const vault = await ingested();
    const before = ids(vault.page('source-plan'));
    vault.edit('raw/plan.md', (text) =>
      text.replace('300 ms', '250 ms').replace('The Checkout API is', 'A line above.\n\n$&'),
    );
    expect(await states(vault)).toEqual({ 'raw/plan.md': 'stale' });
    await vault.wiki.ingest({ today: '2026-07-01' });
    const page = vault.page('source-plan');
    const { "The Checkout API's latency budget is 300 ms at p95.": edited, ...kept } = before;
    expect(ids(page)).toMatchObject(kept);
    expect(page).toContain(`- was:: The Checkout API's latency budget is 300 ms at p95. ^${edited}`);
    expect(page).toContain('in Postgres." ([[raw/plan|line 11]])');
    expect(vault.page('entity-checkout-api')).toMatch(/claim:: .*250 ms[\s\S]*was:: .*300 ms.*until 2026-07-01/);
    const lines = (await vault.wiki.recall({ question: 'latency budget' })).text.split('\n');
    expect(lines.filter((line) => line.includes('300 ms') && !line.includes('was:'))).toEqual([]);

    vault.edit('raw/plan.md', (text) => text.replace('250 ms', '300 ms'));
    await vault.wiki.ingest({ today: '2026-08-01' });
    expect(ids(vault.page('source-plan'))).toMatchObject(before);
  });

  it('recognises a moved source, also one that was edited on the way', async () => {
    const vault = await ingested();
    renameSync(join(vault.root, 'raw/plan.md'), join(vault.root, 'raw/notes/Q1 #1.md'));
    expect(await states(vault)).toEqual({ 'raw/notes/Q1 #1.md': 'done' });
    expect((await vault.wiki.ingest()).recognised).toEqual([
      { raw: 'raw/notes/Q1 #1.md', slug: 'source-plan', as: 'moved' },
    ]);
    expect(vault.page('source-plan')).toContain('([line 5](raw/notes/Q1%20%231.md))');

    vault.write({
      'raw/final.md': `${vault.read('raw/notes/Q1 #1.md')}The Checkout API runs in 3 regions.\n`,
      'raw/notes/Q1 #1.md': null,
    });
    expect((await vault.wiki.ingest()).ingested).toEqual([{ raw: 'raw/final.md', slug: 'source-plan' }]);
    expect(vault.page('source-plan')).not.toContain('Q1');
  });

  it('gives no support to a copy, an edited copy or a conflict copy', async () => {
    const vault = await ingested({ 'raw/plan.md': PLAN, 'raw/twin.md': `\uFEFF${PLAN.replaceAll('\n', '\r\n')}` });
    vault.write({
      'raw/plan 2.md': `${vault.read('raw/plan.md')}The Checkout API runs in 3 regions.\n`,
      'raw/plan (Conflicted copy Laptop 202601021530).md': `${PLAN}The Checkout API has 4 owners.\n`,
    });
    await vault.wiki.ingest();
    expect(vault.read('raw/twin.md')).toContain('wiki_source: "[[source-plan]]"\r\n');
    expect(vault.page('entity-checkout-api')).toContain('confidence: 0.6\n');
    expect((await vault.wiki.status()).conflicts).toEqual(['raw/plan (Conflicted copy Laptop 202601021530).md']);
  });

  it('reports a deleted source and keeps its claims', async () => {
    const vault = await ingested();
    vault.write({ 'raw/plan.md': null });
    expect(await states(vault)).toEqual({ 'raw/plan.md': 'missing' });
    await vault.wiki.ingest();
    expect(vault.page('entity-checkout-api')).toContain('300 ms');
  });

  it('leaves daily notes and transcripts alone, and gives a named daily note no topics', async () => {
    const vault = await ingested({
      'raw/notes/2026-03-02.md': PLAN,
      'raw/meetings/transcripts/x.transcript.md': REVIEW,
    });
    expect(await states(vault)).toEqual({});
    expect((await vault.wiki.ingest({ paths: ['raw/notes/2026-03-02.md'] })).ingested).toHaveLength(1);
    expect((await vault.wiki.status()).pages).toMatchObject({ L2: 1, L3: 0 });
  });

  it('names each bad file and its cause, leaves it pending and goes on', async () => {
    const bad = {
      'raw/empty.md': '---\ntitle: x\n---\n \n',
      'raw/binary.md': Uint8Array.of(65, 0, 66),
      'raw/cp949.txt': Uint8Array.of(0x8c, 0x63, 0xb9, 0xe6),
    };
    const vault = await makeVault({ ...bad, 'raw/plan.md': PLAN });
    const { ingested, failed } = await vault.wiki.ingest();
    expect(ingested).toHaveLength(1);
    expect(Object.fromEntries(failed.map(({ raw, reason }) => [raw, reason]))).toEqual({
      'raw/empty.md': expect.stringContaining('empty'),
      'raw/binary.md': expect.stringContaining('binary'),
      'raw/cp949.txt': expect.stringContaining('not UTF-8'),
    });
    expect(await states(vault)).toMatchObject({ 'raw/empty.md': 'pending', 'raw/cp949.txt': 'pending' });
  });

  it('follows no link', async (context) => {
    needsPosix(context, 'links');
    const vault = await makeVault();
    symlinkSync(join(vault.root, 'index.md'), join(vault.root, 'raw/link.md'));
    expect((await vault.wiki.ingest()).failed).toEqual([
      { raw: 'raw/link.md', reason: expect.stringContaining('symbolic link') },
    ]);
  });

  it('reports a folder that is nested too deep', async () => {
    const vault = await makeVault();
    mkdirSync(join(vault.root, 'raw', 'a/'.repeat(34)), { recursive: true });
    expect((await vault.wiki.ingest()).failed).toEqual([
      { raw: expect.stringMatching(/^raw\/a\//), reason: expect.stringContaining('32 folders') },
    ]);
  });

  it('does not stamp plain text, a read-only file or unclosed properties', async () => {
    const files = {
      'raw/a.txt': REVIEW,
      'raw/b.md': PLAN,
      'raw/c.md': '---\ntitle: open\nThe price cache holds each price for 60 seconds.\n',
    };
    const vault = await makeVault(files);
    chmodSync(join(vault.root, 'raw/b.md'), 0o444);
    await vault.wiki.ingest();
    expect(vault.snapshot()).toMatchObject(files);
    expect(Object.values(await states(vault))).toEqual(['done', 'done', 'done']);
  });

  it('gives Korean names pages of their own, whatever their Unicode form', async () => {
    const vault = await ingested({
      [`raw/${'녹차'.normalize('NFD')}.md`]: '녹차는 발효하지 않은 찻잎으로 만든 차이다.\n',
      'raw/홍차.md': '홍차는 완전히 발효한 찻잎으로 만든 차이다.\n',
    });
    expect(vault.result.ingested.map(({ slug }) => slug)).toEqual(['source-녹차', 'source-홍차']);
    expect(Object.values(await states(vault))).toEqual(['done', 'done']);
    expect((await vault.wiki.ingest()).change).toBeNull();
  });

  it('finds a fact on the last line of a megabyte', async () => {
    const filler = Array.from(
      { length: 14_000 },
      (_, line) => `Entry ${line} of the ledger lists the usual stock of flour and salt.`,
    );
    const vault = await ingested({
      'raw/long.md': `${filler.join('\n\n')}\n\nso the vault's spare key hangs behind the zither\n`,
    });
    expect((await vault.wiki.recall({ question: 'Where is the spare key?' })).text).toContain('behind the zither');
  });

  it.each([
    ['May 2, 2026', '2026-05-02'],
    ['2026년 5월 2일', '2026-05-02'],
    ['"2026/5/2"', '2026-05-02'],
    ['2026-05-02T23:30:00-07:00', '2026-05-02'],
    ['25/12/2025', '2025-12-25'],
    ['2031-01-01', undefined],
    ['01/02/2026', undefined],
  ])('reads the date %s', async (written, date) => {
    const vault = await ingested({ 'raw/a.md': REVIEW.replace('2026-05-02', written) });
    expect(/^published: (.*)$/m.exec(vault.page('source-a'))?.[1]).toBe(date);
    expect(vault.result.warnings).toHaveLength(written === '01/02/2026' ? 1 : 0);
  });

  it('lists a large vault in linked parts', async () => {
    const vault = await makeVault(
      { 'llmwiki.yaml': 'thresholds:\n  catalogue_pages: 2\n', 'raw/plan.md': PLAN },
      { bare: true },
    );
    vault.write({ 'wiki/L3-semantic/concept-tea.md': 'Tea is a drink.\n' });
    await vault.wiki.ingest();
    expect(vault.read('index.md')).toContain('[[index/L3-t|L3-t]]');
    expect(vault.read('index/L3-t.md')).toContain('[[concept-tea]] — Tea is a drink.');
  });
});

describe('a harness vault', () => {
  const HARNESS = {
    'index.md': '# 색인\n\n## L3 의미\n- [[entity-checkout-api]] — 결제 서비스\n',
    'raw/old.md': '---\ningested: 2025-01-01\nwiki_source: [[source-old]]\ningest_status: done\n---\nOld text.\n',
    'wiki/L2-episodic/source-old.md':
      '---\ntype: source\ntitle: Old: a history\nsource_kind: official # checked\n---\n- claim:: The shop opened in 2019.\n',
    'wiki/L3-semantic/entity-checkout-api.md':
      '---\ntype: entity\ntitle: Checkout API\nconfidence: "0.9"\nshelf: B2\nsources:\n  - old\n---\nOur own prose.\n\n## 주장 (claims)\n- claim:: It was written in Go.\n',
  };

  it('opens unchanged', async () => {
    const vault = await makeVault(HARNESS, { bare: true });
    expect(await states(vault)).toEqual({ 'raw/old.md': 'done' });
    expect((await vault.wiki.recall({ question: 'When did the shop open?' })).text).toContain('opened in 2019');
    await vault.wiki.ingest();
    expect(vault.snapshot()).toEqual(HARNESS);
  });

  it('gains a region in its own language, and keeps its text, keys and support', async () => {
    const vault = await makeVault({ ...HARNESS, 'raw/plan.md': PLAN }, { bare: true });
    await vault.wiki.ingest();
    const page = vault.page('entity-checkout-api');
    expect(page).toContain('confidence: 0.95\nshelf: B2\nsources: ["old", "plan"]');
    expect(page).toMatch(
      /Our own prose\.\n\n## 주장 \(claims\)\n- claim:: It was written in Go\.\n\n<!-- llmwiki:claims \w+ -->\n## 주장/,
    );
    expect(vault.read('index.md').startsWith(HARNESS['index.md'])).toBe(true);
    expect(vault.read('index.md').match(/entity-checkout-api/g)).toHaveLength(1);
  });
});

describe('a region that a person edited', () => {
  it('gives up their lines, keeps a reworded one as a quotation, and is computed again', async () => {
    const vault = await ingested();
    const path = vault.pathOf('entity-checkout-api');
    vault.edit(path, (text) =>
      text.replace('## Claims\n', '$&- my own remark\n').replace('keeps its orders', 'keeps ALL its orders'),
    );
    vault.write({ 'raw/review.md': REVIEW });
    await vault.wiki.ingest();
    const [region, rest] = vault.read(path).split('<!-- /llmwiki:claims -->');
    expect(region).toMatch(/keeps its orders/);
    expect(region).toMatch(/200 ms/);
    expect(rest).toMatch(
      /^\n\n- my own remark\n\n> The Checkout API keeps ALL its orders in Postgres\. \(\[\[source-plan#.*\n$/,
    );
  });

  it('is left alone while a source page that it cites is absent', async () => {
    const vault = await ingested({ 'raw/plan.md': PLAN, 'raw/review.md': REVIEW });
    const topic = vault.page('entity-checkout-api');
    vault.write({ [vault.pathOf('source-review')]: null, 'raw/review.md': null });
    await vault.wiki.lint({ fix: true });
    expect(vault.page('entity-checkout-api')).toBe(topic);
    expect((await vault.wiki.recall({ question: 'latency budget' })).text).toMatch(/missing.*source-review/);
    const [item] = (await vault.wiki.review()).items;
    await vault.wiki.resolve({ target: item.id, choice: 'accept' });
    expect(vault.page('entity-checkout-api')).not.toContain('review');
  });
});
