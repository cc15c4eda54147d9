import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';

it.each([['consolidate'], ['note', 'Tea']])('%s says that it applied a tick', async (...words) => {
  const vault = await makeVault({
    'wiki/L3-semantic/concept-tea.md': '---\nmaybe_same: ["[[concept-chai]]"]\n---\nA drink.\n',
    'wiki/L3-semantic/concept-chai.md': 'A spiced drink.\n',
  });
  await vault.wiki.consolidate();
  vault.edit('_workspace/needs-confirm.md', (text) => text.replace('[ ] Keep', '[x] Keep'));
  expect(vault.cli([...words, '--dry-run', '--json']).stdout).toContain('"ticked": 1');
  const { stdout } = vault.cli(words);
  expect(stdout).toMatch(/^Applied 1 ruling that you ticked in _workspace\/needs-confirm.md.\n/);
  expect(stdout).not.toContain('Nothing is left');
  expect(vault.cli(['consolidate']).stdout).toBe('Nothing is left to compare, promote or map.\n');
});
