import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';

it.each(['en', 'ko'] as const)("does not give the names of a runbook's sources as evidence, in %s", async (lang) => {
  const steps =
    '1. Run `systemctl stop worker` on the host.\n2. Clear the lock file.\n3. Run `systemctl start worker`.\n';
  const report = (name: string) =>
    `---\ntitle: ${name} outage\n---\nThe ${name} site was down.\n\n## Restart the worker\n\n${steps}`;
  const vault = await makeVault({ 'raw/a.md': report('Lisbon'), 'raw/b.md': report('Oslo') }, { lang });
  await vault.wiki.ingest();
  const { promoted } = await vault.wiki.consolidate();
  expect(promoted).toEqual(['procedure-restart-the-worker']);
  for (const question of ['restart the worker after the Lisbon outage', 'restart the worker after the Oslo outage']) {
    const { text } = await vault.wiki.recall({ question });
    const shown = text.split(/^## /m).find((page) => page.startsWith('procedure-'));
    expect(text).toContain('2. Clear the lock file.');
    expect(shown ?? '').not.toContain('outage');
  }
});
