import { describe, expect, it } from 'vitest';
import { makeVault, type TestVault } from './vault.js';

const TOPIC = 'entity-checkout-api';

async function read(
  vault: TestVault,
  name: string,
  date: string,
  text: string,
  summary: string,
  definition = 'A service.',
) {
  vault.write({ [`raw/${name}.md`]: `---\npublished: ${date}\n---\n${text}\n` });
  await vault.answer('extract', () => ({
    summary,
    topics: [{ name: 'Checkout API', type: 'entity', aliases: [], definition }],
    claims: [{ text, topics: ['Checkout API'], quotes: [text] }],
  }));
}

async function replaced(old: string, summary: string, next: string, definition?: string) {
  const vault = await makeVault({}, { today: '2026-06-01' });
  await read(vault, 'plan', '2026-01-12', old, summary, definition);
  await read(vault, 'review', '2026-05-02', next, 'A review.', '');
  await vault.answer('match', ({ input }) => ({
    verdicts: (input.pairs as { id: string }[]).map(({ id }) => ({ id, verdict: 'replaces' })),
  }));
  return vault;
}

function rowsOf(vault: TestVault, slug: string) {
  return Object.entries(vault.snapshot())
    .filter(([path]) => path === 'index.md' || path.startsWith('wiki/moc/'))
    .flatMap(([, text]) => text.split('\n').filter((line) => line.startsWith(`- [[${slug}`)))
    .map((row) => row.replace(/^- \[\[.*?\]\](?: — )?/, ''));
}

async function expectSound(vault: TestVault) {
  const { findings } = await vault.wiki.lint();
  expect(findings.filter(({ severity, fixable }) => severity === 'error' || fixable)).toEqual([]);
}

describe('a row', () => {
  const BUDGET = ['The latency budget is 300 ms.', 'The team allows 300 ms.', 'The latency budget is 200 ms.'] as const;

  it.each([
    BUDGET,
    ['Prices are cached in Redis.', 'The team settled on Redis.', 'Prices are cached in Memcached.'],
    ['Guests can order.', 'Ordering is open to guests.', 'Guests cannot order.'],
    ['배포는 금요일에 한다.', '금요일 배포로 정했다.', '배포는 화요일에 한다.'],
  ])('does not show %j by a summary or a definition once it is replaced', async (old, summary, next) => {
    const vault = await replaced(old, summary, next, summary);
    expect(rowsOf(vault, 'source-plan')).toEqual(['']);
    expect(rowsOf(vault, TOPIC)).toEqual([next, next]);
    expect(vault.page('source-plan')).toMatch(/\[!warning\] Part of what follows was replaced[\s\S]*llmwiki:summary/);
    await expectSound(vault);

    await vault.wiki.retract({ target: 'source-review' });
    expect(rowsOf(vault, 'source-plan')).toEqual([summary]);
    expect(vault.page('source-plan')).not.toContain('[!warning]');
  });

  it('keeps a summary that does not state the old value', async () => {
    const vault = await replaced(BUDGET[0], 'A plan for the latency budget.', BUDGET[2]);
    expect(rowsOf(vault, 'source-plan')).toEqual(['A plan for the latency budget.']);
  });

  it.each(['The team allows 300 ms.', ''])(
    'drops a corrected value, in a map too, under the summary %j',
    async (summary) => {
      const vault = await makeVault();
      await read(vault, 'plan', '2026-01-12', BUDGET[0], summary);
      vault.write({
        'wiki/moc/reading-moc.md': `---\ntype: moc\n---\n${/^- \[\[source-plan.*/m.exec(vault.read('index.md'))}\n`,
      });
      const [{ ref }] = (await vault.wiki.claims()).claims;
      await vault.wiki.correct({ claim: ref, text: BUDGET[2] });
      expect(rowsOf(vault, 'source-plan')).toEqual(['', '']);
    },
  );

  it('stays without the old value while the newer source is absent, until that is dropped', async () => {
    const vault = await replaced(...BUDGET);
    vault.write({ [vault.pathOf('source-review')]: null, 'raw/review.md': null });
    await vault.wiki.lint({ fix: true });
    expect(rowsOf(vault, 'source-plan')).toEqual(['']);
    await vault.wiki.resolve({ target: (await vault.wiki.review()).items[0].id, choice: 'accept' });
    expect(rowsOf(vault, 'source-plan')).toEqual([BUDGET[1]]);
  });
});

describe('a topic whose sources are all retracted', () => {
  const GONE = 'No source supports this any more.';
  const statusOf = async (vault: TestVault) => (await vault.wiki.topics()).topics.map(({ status }) => status);

  async function learned() {
    const vault = await makeVault({}, { today: '2026-06-01' });
    await vault.learn('plan', '2026-01-12', ['The latency budget is 300 ms.']);
    return vault;
  }

  it.each(['source', 'claim'])('is stale everywhere once the %s is, and comes back on undo', async (what) => {
    const vault = await learned();
    const [before, rows] = [vault.page(TOPIC), rowsOf(vault, TOPIC)];
    const [{ ref, source }] = (await vault.wiki.claims()).claims;
    const { change } = await vault.wiki.retract({ target: what === 'claim' ? ref : source });
    expect(vault.page(TOPIC)).toMatch(new RegExp(`status: stale[\\s\\S]*${GONE}`));
    expect(rowsOf(vault, TOPIC)).toEqual([GONE, GONE]);
    expect(await statusOf(vault)).toEqual(['stale']);
    await expectSound(vault);

    await vault.wiki.note({ text: 'A later change, so that the undo computes the views.' });
    await vault.wiki.undo({ id: change as string });
    expect([vault.page(TOPIC), rowsOf(vault, TOPIC)]).toEqual([before, rows]);
  });

  it('is active again with a new source', async () => {
    const vault = await learned();
    await vault.wiki.retract({ target: 'source-plan' });
    await vault.learn('review', '2026-05-02', ['The latency budget is 200 ms.']);
    expect(await statusOf(vault)).toEqual(['active']);
    expect(vault.page(TOPIC)).not.toMatch(/unsupported|No source/);
  });

  it("stays active for a person's own text, and stale for their own ruling", async () => {
    const [written, ruled] = [await learned(), await learned()];
    written.edit(written.pathOf(TOPIC), (text) => `${text}\nIt turns a basket into an order.\n`);
    ruled.edit(ruled.pathOf(TOPIC), (text) => text.replace('status: active', 'status: stale'));
    for (const vault of [written, ruled]) await vault.wiki.retract({ target: 'source-plan' });
    await ruled.learn('review', '2026-05-02', ['The latency budget is 200 ms.']);
    expect([await statusOf(written), await statusOf(ruled)]).toEqual([['active'], ['stale']]);
  });
});
