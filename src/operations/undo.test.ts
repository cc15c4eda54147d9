import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { makeVault, type TestVault } from '../../test/vault.js';

async function corrected() {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-12', ['The latency budget is 300 ms.', 'It runs on 3 replicas.']);
  const { claims } = await vault.wiki.claims();
  const refOf = (words: string) => claims.find(({ text }) => text.includes(words))?.ref as string;
  const { change } = await vault.wiki.correct({ claim: refOf('budget'), text: 'The latency budget is 250 ms.' });
  return { vault, id: change as string, next: refOf('replicas') };
}

function entries(vault: TestVault) {
  const paths = readdirSync(vault.root, { recursive: true, encoding: 'utf8' });
  return paths.filter((path) => !path.startsWith('.llmwiki')).sort();
}

it('names the later change that is in its way, and works once that is undone', async () => {
  const { vault, id, next } = await corrected();
  await vault.wiki.retract({ target: next });
  const { change } = await vault.wiki.rename({ old: 'entity-checkout-api', new: 'Order API' });
  const hint = expect.stringContaining(`The later rename (${change})`);
  await expect(vault.wiki.undo({ id })).rejects.toMatchObject({ hint });
  await vault.wiki.undo({ id: change as string });
  await vault.wiki.undo({ id });
  expect(vault.page('source-plan')).not.toContain('250');
});

it('blames no command for an edit by hand', async () => {
  const { vault, id, next } = await corrected();
  await vault.wiki.retract({ target: next });
  vault.edit(vault.pathOf('source-plan'), (text) => text.replaceAll('250', '240'));
  await expect(vault.wiki.undo({ id })).rejects.toMatchObject({ hint: expect.stringContaining('outside llmwiki') });
});

it('takes away the folders of init, and brings them back', async () => {
  const vault = await makeVault({ '.claude/mine.md': 'Mine.' });
  const made = entries(vault);
  const { change } = await vault.wiki.undo();
  expect(entries(vault).map((path) => path.replace('\\', '/'))).toEqual([
    '.claude',
    '.claude/mine.md',
    'log.md',
    'wiki',
  ]);
  expect(vault.cli(['undo', change as string]).status).toBe(0);
  expect(entries(vault)).toEqual(made);
});

it("keeps the vault's own folders when it empties them", async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-12', ['The latency budget is 300 ms.']);
  await vault.wiki.undo();
  expect(['wiki/L2-episodic', 'wiki/L3-semantic'].map((path) => vault.has(path))).toEqual([true, true]);
});
