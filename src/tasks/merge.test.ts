import { expect, test } from 'vitest';
import { makeVault, type TestVault } from '../../test/vault.js';
import type { Task } from './task.js';

type Pair = { id: string; a: { name: string }; b: { name: string } };

const pairsOf = (task: Task | undefined) => (task?.input.pairs ?? []) as Pair[];
const names = ({ a, b }: Pair) => [a.name, b.name].sort().join(' | ');
const due = async (vault: TestVault) => (await vault.wiki.tasks({ kind: 'merge' })).tasks;
const allSame = (task: Task) => ({ verdicts: pairsOf(task).map(({ id }) => ({ id, verdict: 'same' })) });

async function withTopics(topics: string[], files: Record<string, string> = {}) {
  const vault = await makeVault(files);
  for (const [at, topic] of topics.entries()) await vault.learn(`note-${at}`, '', [`${topic} matters.`], topic);
  return vault;
}

async function withProcedures(titles: string[]) {
  const vault = await makeVault();
  for (const [at, title] of titles.entries()) {
    vault.write({ [`raw/run-${at}.md`]: `${title}. Stop the writes. Promote a replica.\n` });
    const procedures = [{ title, steps: ['Stop the writes.', 'Promote a replica.'], quote: 'Promote a replica.' }];
    await vault.answer('extract', () => ({ summary: 'An outage.', topics: [], claims: [], procedures }));
  }
  return vault;
}

test('lookalikes share one task, each verdict is recorded, and nothing is asked twice or merged', async () => {
  const vault = await withTopics([
    'Postgres',
    'PostgreSQL',
    'Checkout API',
    'Checkout team',
    'RAG',
    'Retrieval-augmented generation',
    'Q1 plan',
    'Q2 plan',
  ]);
  const [task, ...others] = await due(vault);
  expect(others).toEqual([]);
  expect(pairsOf(task).map(names)).toEqual([
    'Checkout API | Checkout team',
    'PostgreSQL | Postgres',
    'RAG | Retrieval-augmented generation',
  ]);
  const request = { id: task?.id ?? '', answer: { verdicts: [{ id: 'p2', verdict: 'Same' }] } };
  await vault.wiki.submit(request);
  expect(vault.page('entity-postgresql')).toContain('maybe_same: ["[[entity-postgres]]"]');
  expect(vault.page('entity-checkout-team')).toContain('distinct_from: ["[[entity-checkout-api]]"]');
  expect(await due(vault)).toEqual([]);
  expect(await vault.wiki.submit(request)).toMatchObject({ status: 'repeated', files: [] });
  await vault.wiki.merge({ from: 'entity-postgresql', into: 'entity-postgres' });
  expect(vault.page('entity-postgres')).not.toContain('maybe_same');
});

test('an unknown pair, or a task whose pages are gone, is refused', async () => {
  const vault = await withTopics(['Postgres', 'PostgreSQL']);
  const id = (await due(vault))[0]?.id ?? '';
  await expect(vault.wiki.submit({ id, answer: { verdicts: [{ id: 'p9', verdict: 'same' }] } })).rejects.toThrow(
    '"p9" is not the id',
  );
  await vault.wiki.merge({ from: 'entity-postgresql', into: 'entity-postgres' });
  await expect(vault.wiki.submit({ id, answer: { verdicts: [] } })).rejects.toThrow('has changed or is gone');
});

test('old pages are compared only with new ones, and confidential ones with none', async () => {
  const page = (title: string, more = '') => `---\ntype: entity\ntitle: ${title}\n${more}---\nOld.\n`;
  const vault = await withTopics(['PostgreSQL'], {
    'wiki/L3-semantic/a.md': page('Postgres'),
    'wiki/L3-semantic/b.md': page('Postgres9', 'sensitivity: confidential\n'),
    'wiki/L3-semantic/c.md': page('Price cache'),
    'wiki/L3-semantic/d.md': page('Price caches'),
  });
  expect((await due(vault)).flatMap(pairsOf).map(names)).toEqual(['PostgreSQL | Postgres']);
});

test('batches can be answered side by side, in any order', async () => {
  const page = (title: string) => `---\ntitle: ${title}\n---\n<!-- llmwiki:claims -->\n<!-- /llmwiki:claims -->\n`;
  const titles = Array.from({ length: 45 }, (_, n) => [`Tool${n}`, `Tool ${n}`]).flat();
  const vault = await makeVault(
    Object.fromEntries(titles.map((title, at) => [`wiki/L3-semantic/t${at}.md`, page(title)])),
  );
  const tasks = await due(vault);
  expect(tasks.map((task) => pairsOf(task).length)).toEqual([40, 5]);
  for (const task of tasks)
    expect((await vault.wiki.submit({ id: task.id, answer: allSame(task) })).status).toBe('applied');
  expect(await due(vault)).toEqual([]);
});

test('procedures that are the same share one runbook', async () => {
  const vault = await withProcedures(['Fail over Postgres', 'Recover the database', 'Switch primaries']);
  await vault.answer('merge', allSame);
  const pages = Object.entries(vault.snapshot()).filter(([path]) => path.includes('L4'));
  expect(pages).toHaveLength(1);
  expect(pages[0]?.[1]).toMatch(
    /aliases: \["Recover the database", "Switch primaries"\][\s\S]*confidence: 0.95[\s\S]*1\. Stop the writes/,
  );
});

test('procedures that differ get no page, and are not asked about again', async () => {
  const vault = await withProcedures(['Fail over Postgres', 'Fail back Postgres']);
  expect(await due(vault)).toHaveLength(1);
  await vault.answer('merge', () => ({ verdicts: [] }));
  expect(vault.page('source-run-1')).toContain('    - distinct_from:: Fail over Postgres');
  expect(Object.keys(vault.snapshot()).filter((path) => path.includes('L4'))).toEqual([]);
});
