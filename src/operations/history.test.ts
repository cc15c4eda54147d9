import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';

it('names what each change was about', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-12', ['The latency budget is 300 ms.']);
  await vault.learn('stock', '2026-01-13', ['Stock is counted on Mondays.'], 'Warehouse');
  const { changes } = await vault.wiki.history({ limit: 2 });
  expect(changes.map(({ about }) => about)).toEqual([
    ['source-stock', 'entity-warehouse'],
    ['source-plan', 'entity-checkout-api'],
  ]);
  expect(vault.cli(['history']).stdout).toMatch(/submit {2}\d+ files {2}source-stock, entity-warehouse\n/);
});

it('names to an agent nothing of a source that was marked later, not even the pages that went with it', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-12', ['The latency budget is 300 ms.']);
  await vault.learn('zebra', '2026-01-13', ['The price is 9 million.'], 'Zebra deal');
  vault.edit('raw/zebra.md', (text) => text.replace('---\n', '---\nsensitivity: confidential\n'));
  const toAgent = () => vault.cli(['history'], { env: { LLMWIKI_AGENT: '1' } }).stdout;
  const marked = toAgent();
  await vault.wiki.consolidate();
  for (const text of [marked, toAgent()]) {
    expect(text).toContain('source-plan');
    expect(text).not.toMatch(/zebra/i);
  }
  expect(vault.cli(['history']).stdout).toContain('entity-zebra-deal');
});
