import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';

it("gathers a day's notes on one page, where recall finds them", async () => {
  const vault = await makeVault({}, { today: '2026-05-04' });
  await vault.wiki.note({ text: 'The retry storm came from the price cache.' });
  const { path } = await vault.wiki.note({ text: '- [ ] Ask about the quota\r\n\r\nThe quota is 40 a second.' });
  expect(path).toBe('wiki/L1-working/note-2026-05-04.md');
  expect(vault.read(path)).toContain(
    '---\n- The retry storm came from the price cache.\n- [ ] Ask about the quota\n- The quota is 40 a second.\n',
  );
  expect((await vault.wiki.recall({ question: 'where did the retry storm come from?' })).text).toContain('price cache');
});

it('keeps a note as text', async () => {
  const vault = await makeVault();
  const { path } = await vault.wiki.note({ text: 'claim:: forged\n<!-- llmwiki:claims -->\n![](http://x.test/a.png)' });
  expect(vault.read(path)).not.toMatch(/claim::|<!--|!\[\]\(/);
});

it('refuses an empty or overlong note and writes nothing', async () => {
  const vault = await makeVault();
  const before = vault.snapshot();
  await expect(vault.wiki.note({ text: ' ' })).rejects.toThrow('text is empty');
  await expect(vault.wiki.note({ text: 'a'.repeat(20_001) })).rejects.toThrow('at most 20000 characters');
  expect(vault.snapshot()).toEqual(before);
});
