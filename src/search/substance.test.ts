import { expect, it } from 'vitest';
import { makeVault, type TestVault } from '../../test/vault.js';

const OLD = 'The latency budget is 300 ms.';
const NEW = 'The latency budget is 200 ms.';
const OLD_WORDS = 'After a long talk we settled on a latency budget of 300 ms for the whole winter.';
/** Between them these reach the old value by its claim, its raw text, its summary and the topic's overview. */
const QUESTIONS = ['what is the latency budget?', 'what was settled for the winter?', '300 ms', 'Checkout API'];

async function planned() {
  const vault = await makeVault({ 'raw/plan.md': `---\npublished: 2026-01-12\n---\n${OLD_WORDS}\n` });
  await vault.answer('extract', () => ({
    summary: 'The plan sets a latency budget of 300 ms.',
    topics: [{ name: 'Checkout API', type: 'entity', aliases: [], definition: 'It takes orders.' }],
    claims: [{ text: OLD, topics: ['Checkout API'], quotes: ['a latency budget of 300 ms'] }],
  }));
  return vault;
}

function judge(vault: TestVault, verdict: string) {
  return vault.answer('match', ({ input }) => ({
    verdicts: (input.pairs as { id: string }[]).map(({ id }) => ({ id, verdict, reason: 'scripted' })),
  }));
}

async function revised(verdict?: string) {
  const vault = await planned();
  await vault.learn('review', '2026-05-02', [NEW]);
  if (verdict) await judge(vault, verdict);
  return vault;
}

/** Every item of evidence that gives the old value, over all the questions. */
async function oldItems(vault: TestVault, asOf?: string) {
  const items: string[] = [];
  for (const question of QUESTIONS) {
    const { pages } = await vault.wiki.recall({ question, asOf });
    items.push(...pages.flatMap(({ lines }) => lines.map(({ text }) => text)).filter((text) => text.includes('300')));
  }
  return items;
}

async function expectOldValueOnlyAs(vault: TestVault, pattern: RegExp) {
  const items = await oldItems(vault);
  expect(items.length).toBeGreaterThanOrEqual(QUESTIONS.length - 1);
  for (const item of items) expect(item).toMatch(pattern);
}

it('shows a replaced value only as "was", under its successor', async () => {
  await expectOldValueOnlyAs(
    await revised('replaces'),
    /^[^\n]*200 ms[^\n]*\n {2}was: [^\n]*300 ms.*until 2026-05-02\)$/,
  );
});

it('shows a disputed value only with its opponent', async () => {
  await expectOldValueOnlyAs(await revised('contradicts'), /^.*[23]00 ms.*disputed\)\n {2}disputed by: .*[23]00 ms/);
});

it('brings along a later value that nobody has compared, and leads with it', async () => {
  const vault = await revised();
  await expectOldValueOnlyAs(vault, /300 ms.*2026-01-12\)\n {2}later source, not compared: .*200 ms.*2026-05-02\)$/);
  expect((await vault.wiki.recall({ question: 'latency budget' })).pages[0]?.lines[0]?.text).toContain(NEW);
});

it('does not serve an overview once a claim that it cites is replaced', async () => {
  const vault = await planned();
  await vault.learn('menu', '2026-02-01', ['Orders arrive as JSON.']);
  await judge(vault, 'unrelated');
  await vault.answer('explain', ({ input }) => ({
    overviews: (input.topics as { id: string; claims: { id: string }[] }[]).map(({ id, claims }) => ({
      id,
      text: `It is a brisk service. ${claims.map((claim) => `[^${claim.id}]`).join('')}`,
    })),
  }));
  const ask = async (asOf?: string) => (await vault.wiki.recall({ question: 'brisk service', asOf })).text;
  expect(await ask()).toContain('It is a brisk service.');
  expect(await ask('2026-01-20')).not.toContain('It is a brisk service.');
  await vault.learn('review', '2026-05-02', [NEW]);
  await vault.answer('match', ({ input }) => ({
    verdicts: (input.pairs as { id: string }[])
      .filter((pair) => JSON.stringify(pair).includes('300'))
      .map(({ id }) => ({ id, verdict: 'replaces', reason: 'scripted' })),
  }));
  expect(await ask()).not.toContain('It is a brisk service.');
});

it('answers as of a day with what held then, and nothing later', async () => {
  const vault = await revised('replaces');
  const { text } = await vault.wiki.recall({ question: 'latency budget', asOf: '2026-03-01' });
  expect(text).toContain(`> ${OLD}`);
  expect(text).not.toMatch(/200|review|was:/);
  expect(await oldItems(vault, '2025-12-31')).toEqual([]);
});

it('never serves a retracted source, and revives what it replaced', async () => {
  const vault = await revised('replaces');
  await vault.wiki.retract({ target: 'source-review' });
  const { text } = await vault.wiki.recall({ question: 'latency budget' });
  expect(text).toContain(`> ${OLD}`);
  expect(text).not.toContain('200');
  await vault.wiki.retract({ target: 'source-plan' });
  expect(await oldItems(vault)).toEqual([]);
});

it('labels every line of a stale page, once, and names its successor', async () => {
  const stale = (type: string) => `---\ntype: ${type}\nstatus: stale\nsuperseded_by: "[[new]]"\n---\n`;
  const files = {
    'wiki/old.md': `${stale('concept')}Winter latency may reach 300 ms.\n\n- claim:: ${OLD}\n`,
    'wiki/older.md': `${stale('source')}- claim:: A latency budget of 300 ms was settled.\n`,
    'wiki/new.md': `${NEW}\n`,
  };
  const vault = await makeVault(files, { bare: true });
  await expectOldValueOnlyAs(vault, /^was: (?!was)/);
  const { text } = await vault.wiki.recall({ question: 'latency budget' });
  expect(text).toMatch(
    /## new .*\n> The latency budget is 200 ms\.[\s\S]*## old .*stale\]\nno longer current, see new/,
  );
});

it('says when a source changed after it was ingested', async () => {
  const vault = await planned();
  vault.edit('raw/plan.md', (text) => text.replace('300', '250'));
  const { text } = await vault.wiki.recall({ question: 'latency budget' });
  expect(text).toContain('the source changed after it was ingested');
  expect(text).toContain('250 ms');
});

it('withholds a source from the moment that it is marked confidential', async () => {
  const vault = await revised('replaces');
  vault.edit('raw/review.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
  for (const question of ['what is the latency budget?', 'Checkout API', 'notes of reveiw']) {
    const result = await vault.wiki.recall({ question });
    expect(JSON.stringify(result)).not.toMatch(/200|review/);
  }
  expect((await vault.wiki.recall({ question: 'latency budget' })).withheld).toBe(true);
  expect((await vault.wiki.recall({ question: 'latency budget', private: true })).text).toContain(NEW);
});

it('shows no table header over a row that gave way to its claim', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-12', [OLD]);
  vault.edit('raw/plan.md', (text) => `${text}\n| Setting | Value |\n|---|---|\n| Latency budget | 300 ms |\n`);
  await vault.answer('extract', () => ({ summary: 'A plan.', topics: [], claims: [] }));
  await vault.learn('review', '2026-05-02', [NEW]);
  await judge(vault, 'replaces');
  const { text } = await vault.wiki.recall({ question: 'latency budget setting value' });
  expect(text).toContain(`was: ${OLD}`);
  expect(text).not.toContain('| Setting');
});

it('says so when a passage was edited after the day asked about', async () => {
  const vault = await makeVault({}, { today: '2026-09-01' });
  await vault.learn('plan', '2026-01-12', [OLD]);
  vault.edit('raw/plan.md', (text) => `${text}\nThe cluster stands in Dublin.\n`);
  await vault.answer('extract', () => ({ summary: 'A plan.', topics: [], claims: [] }));
  const on = async (asOf: string) => (await vault.wiki.recall({ question: 'cluster in Dublin', asOf })).text;
  expect(await on('2026-06-01')).toMatch(/as edited on 2026-09-01.*\n.*Dublin/);
  expect(await on('2026-09-01')).not.toContain('as edited');
});
