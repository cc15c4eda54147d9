import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';

test('a corrected claim leads to the wording that stands in its place', async () => {
  const vault = await makeVault();
  await vault.learn('plan', '2026-01-01', ['The Checkout API keeps logs for 30 days.']);
  const [{ id }] = (await vault.wiki.claims()).claims;
  await vault.wiki.correct({ claim: id, text: 'The Checkout API keeps logs for 90 days.' });
  expect(vault.cli(['why', id]).stdout).toContain('  corrected to: The Checkout API keeps logs for 90 days. (');
});
