import { expect, test } from 'vitest';
import { makeVault } from '../../test/vault.js';

test('reaches the pages that link to a seed, and no confidential or retracted one', async () => {
  const { wiki } = await makeVault(
    {
      'wiki/walrus.md': 'Tusks grow long.',
      'wiki/pool.md': 'Home of [[walrus|it]].',
      'wiki/source-secret.md': '---\nsensitivity: confidential\n---\nSee [[walrus|it]].',
      'wiki/source-hoax.md': '---\nretracted: 2026-05-02\n---\nSee [[walrus|it]].',
    },
    { bare: true },
  );
  const { rows } = await wiki.expand({ terms: ['tusks'] });
  expect(rows.map(({ tier, slug }) => `${tier} ${slug}`)).toEqual(['seed walrus', '1hop pool']);
});

test('a stale page is marked, and follows its successor', async () => {
  const vault = await makeVault(
    {
      'wiki/L3-semantic/fact-old.md': '---\nsuperseded_by: "[[fact-new]]"\n---\nThe gateway listens on port 80.',
      'wiki/L3-semantic/fact-new.md': 'It moved to 443.',
    },
    { bare: true },
  );
  expect(vault.cli(['expand', 'gateway']).stdout).toBe('1hop\t1\tfact-new\tfact\nseed\t101\tfact-old\tfact\tstale\n');
});

test('keeps to the limits on seeds, rows and reranked rows', async () => {
  const pages = Array.from({ length: 12 }, (_, at) => [
    [`wiki/seed-${at}.md`, `A walrus. [[next-${at}|More]]`],
    [`wiki/next-${at}.md`, 'Nothing.'],
  ]);
  const { wiki } = await makeVault(Object.fromEntries(pages.flat()), { bare: true });
  const tiers = async (limits: object) =>
    (await wiki.expand({ terms: ['walrus'], ...limits })).rows.map(({ tier }) => tier).join(' ');
  expect(await tiers({ topSeed: 2 })).toBe('seed seed 1hop 1hop');
  expect(await tiers({ max: 2 })).toBe('seed seed');
  expect(await tiers({ topSeed: 2, rerank: 3 })).toBe('seed seed 1hop');
});
