import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';

const page = (properties: string, body = '') => `---\n${properties}\n---\n${body}\n`;

test('both formulas work outside a vault', async () => {
  const folder = await makeVault({}, { bare: true });
  const json = (line: string) => JSON.parse(folder.cli([...line.split(' '), '--json']).stdout);
  expect(json('confidence --count 2 --official').score).toBe(0.95);
  expect(json('decay --class concept --last 2026-01-01 --today 2026-05-01')).toMatchObject({
    retention: 0.368,
    band: 'aging',
  });
  expect(folder.cli(['decay']).stderr).toContain('is not a vault');
  expect(folder.snapshot()).toEqual({});
});

test.each([
  [{ count: 0 }, 0.3],
  [{ count: 1, official: true, verbal: true }, 0.6],
  [{ count: 9, official: true }, 1],
  [{ kinds: 'Official, code' }, 0.95],
  [{ kinds: 'verbal,verbal,normal' }, 0.85],
])('the confidence of %o is %d', async (input, score) => {
  const { wiki } = await makeVault({}, { bare: true });
  expect((await wiki.confidence(input)).score).toBe(score);
});

test('bad input is named', async () => {
  const { wiki } = await makeVault({}, { bare: true, today: '2026-06-01' });
  await expect(wiki.confidence({})).rejects.toThrow('--count N or --kinds');
  await expect(wiki.confidence({ kinds: 'rumour' })).rejects.toThrow('"rumour" is no kind');
  await expect(wiki.decay({ class: 'concept' })).rejects.toThrow('--class needs --last');
  await expect(wiki.decay({ last: '2026-02-30' })).rejects.toThrow('must be a real date');
  await expect(wiki.decay({ last: '2027-01-01' })).rejects.toThrow('is after today');
});

test('the queue puts the most used and most faded first, and holds no source, stale or confidential page', async () => {
  const { wiki } = await makeVault(
    {
      'wiki/L3-semantic/concept-hub.md': page('last_confirmed: 2025-12-01'),
      'wiki/L3-semantic/concept-lonely.md': page('last_confirmed: 2025-11-01'),
      'wiki/L3-semantic/concept-aging.md': page('last_confirmed: 2026-02-15'),
      'wiki/L3-semantic/concept-fresh.md': page('last_confirmed: 2026-05-30', '[[concept-hub]]'),
      'wiki/L3-semantic/concept-stale.md': page('last_confirmed: 2020-01-01\nstatus: stale'),
      'wiki/L3-semantic/concept-secret.md': page('last_confirmed: 2020-01-01\nsensitivity: confidential'),
      'wiki/L2-episodic/source-old.md': page('updated: 2020-01-01', '[[concept-hub]]'),
    },
    { today: '2026-06-01' },
  );
  expect(await wiki.decay()).toMatchObject({
    bands: { fresh: 1, aging: 1, faded: 2 },
    queue: [{ slug: 'concept-hub', links: 2 }, { slug: 'concept-lonely' }, { slug: 'concept-aging', band: 'aging' }],
  });
});

test("the study queue counts only the person's own confirmation", async () => {
  const supported = 'created: 2025-01-01\nlast_confirmed: 2026-05-30';
  const { wiki } = await makeVault(
    {
      'wiki/L3-semantic/concept-unread.md': page(supported),
      'wiki/L3-semantic/concept-studied.md': page(`${supported}\nconfirmed: 2026-05-20`),
    },
    { today: '2026-06-01' },
  );
  expect(await wiki.decay()).toMatchObject({ queue: [] });
  expect(await wiki.decay({ study: true })).toMatchObject({ queue: [{ slug: 'concept-unread', last: '2025-01-01' }] });
});
