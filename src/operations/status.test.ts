import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';

it('counts what is due, and no file that can never be read', async () => {
  const review = '- [ ] Ask about the budget\n- [x] Settled\n- Which holds?\n    - [ ] One\n    - [ ] The other\n';
  const vault = await makeVault({
    'raw/tea.md': 'Tea is a leaf.',
    'raw/pots.csv': 'a,b',
    'raw/empty.md': '',
    'raw/tool.exe': 'x',
  });
  await vault.wiki.note({ text: 'Buy more tea.' });
  vault.write({ '_workspace/needs-confirm.md': review });
  expect((await vault.wiki.status()).due).toMatchObject({ tasks: { extract: 2, minutes: 0 }, review: 2, notes: 1 });
});
