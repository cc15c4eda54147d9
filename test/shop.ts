import { makeVault, type TestVault } from './vault.js';

export const TODAY = '2026-06-01';
export const TOPIC_PAGE = 'wiki/L3-semantic/entity-checkout-api.md';
/** A picture of one pixel. */
export const PIXEL = Buffer.from('R0lGODlhAQABAIAAAP///wAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==', 'base64');

/** A small wiki with a replaced value, a dispute, a faded page with a picture, and a confidential source. */
export async function makeShop(): Promise<TestVault> {
  const vault = await makeVault({}, { today: TODAY });
  await vault.learn('plan', '2026-01-12', ['The latency budget is 300 ms.', 'The database has two replicas.']);
  await vault.learn('review', '2026-05-02', ['The latency budget is 200 ms.', 'The database has three replicas.']);
  await vault.answer('match', ({ input }) => ({
    verdicts: (input as { pairs: { id: string; a: { text: string }; b: { text: string } }[] }).pairs.flatMap(
      ({ id, a, b }) => {
        const share = (word: string): boolean => a.text.includes(word) && b.text.includes(word);
        return share('budget') ? { id, verdict: 'replaces' } : share('replicas') ? { id, verdict: 'contradicts' } : [];
      },
    ),
  }));
  vault.write({
    'raw/private/deal.md':
      'Zebracorp is a company that buys the Checkout API for 9 million euros.\n\n![[contract.gif]]\n',
    'raw/private/contract.gif': PIXEL,
    'raw/assets/chart.gif': PIXEL,
    'wiki/L3-semantic/concept-queue.md': `---
title: Order queue
last_confirmed: 2025-01-01
---
The order queue holds orders until they are paid.

- feeds :: [[entity-checkout-api]]

> [!tip] Keep it short
> Drain it before a release.

| Shard | Orders |
|---|--:|
| [[entity-checkout-api\\|first]] | 12 |

![[chart.gif]]
`,
  });
  await vault.wiki.ingest();
  return vault;
}
