import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';

const PAGES = {
  'price-cache':
    '---\ntitle: Price cache\naliases: [hot prices]\ntags: [ops/caching]\ndate: 2026-03-01\n---\nIt keeps values in memory.',
  review:
    '---\ntype: source\ndate: 2026-05-01\n---\nThe price cache was praised. A price cache helps. We like the price cache.',
  pool: 'Set `maxPoolSize` in the driver.',
  swimming: 'The pool has a size limit and a maximum depth.',
  'release-a': 'Release 2.14.1 fixed the leak.',
  'release-b': 'Release 2.1.14 fixed the leak.',
  ordered: 'The drill ended with a blue green switch.',
  shuffled: 'A green switch, a blue switch, and one more blue and green switch.',
  'deep/ledger': '---\ntitle: Ledger\n---\nThe ledger service writes to [[quokka]] and logs to [[wombat]].',
  quokka: 'It is hosted in Frankfurt.',
  wombat: 'It rotates files.',
  decoy: 'Conferences are hosted in Lisbon, hosted well, and hosted often.',
  'sport-utility-vehicle': '---\ntitle: Sport utility vehicle\n---\nA tall car.',
  bridge: 'The bridge was built by a European firm.',
  'the-who': '---\ntitle: The Who\n---\nA band.',
  fees: '결제대행사의 수수료는 Stripe보다 낮다.',
  rain: '北海道には梅雨がない。',
  tea: '绿茶的产地是杭州。',
  'old-host': '---\nstatus: stale\nsuperseded_by: "[[new-host]]"\n---\nMail goes through the relay named heron.',
  asked: '---\ntype: query\ntitle: Where is the drill held?\n---\nNobody knows where the drill is held.',
  venue: 'The drill is held in Oslo.',
  'new-host': 'It took over in May.',
  joined: 'The dataflow runs nightly.',
  apart: 'Some data is old.',
  'a-trade': 'Tulip sale.',
  'b-trade': 'Tulips sold.',
};

async function searcher() {
  const files = Object.entries(PAGES).map(([name, text]) => [`wiki/${name}.md`, `${text}\n`]);
  const { wiki } = await makeVault(Object.fromEntries(files), { bare: true });
  return async (query: string, filters = {}) =>
    (await wiki.search({ query, ...filters })).results.map(({ slug }) => slug);
}

it.each([
  ['a title that the question names', 'what is the price cache for?', 'price-cache'],
  ['its own words, ahead of a saved answer', 'Where is the drill held?', 'venue'],
  ['an alias', 'hot prices', 'price-cache'],
  ['a title made of stop words', 'The Who', 'the-who'],
  ['an identifier in another case', 'MAX_POOL_SIZE', 'pool'],
  ['a version', 'what did v2.14.1 fix?', 'release-a'],
  ['a shorter version', '2.14', 'release-a'],
  ['a quoted phrase', '"blue green switch"', 'ordered'],
  ['initials', 'what is an SUV?', 'sport-utility-vehicle'],
  ['an irregular form', 'who builds?', 'bridge'],
  ['an irregular form, ahead of a related word', 'who sells tulips?', 'b-trade'],
  ['a word of the same root', 'Europe', 'bridge'],
  ['a compound that is written apart', 'data flow', 'joined'],
  ['a slip of the keyboard', 'Frankfrut', 'quokka'],
  ['Korean, however it is spaced', '결제 대행사 수수료가 얼마인가요?', 'fees'],
  ['a Latin name with a Korean particle', 'stripe는?', 'fees'],
  ['Japanese', '梅雨がないのはどこか', 'rain'],
  ['Chinese', '绿茶产地在哪里', 'tea'],
])('puts first the page found by %s', async (_, query, slug) => {
  expect((await (await searcher())(query))[0]).toBe(slug);
});

it('prefers the word that pages dwell on to one that is as rare and comes up in passing', async () => {
  const { wiki } = await makeVault(
    {
      'wiki/a.md': 'Prices plummeted in spring.\n',
      'wiki/b.md': 'Sales plummeted in autumn.\n',
      'wiki/c.md': 'Saffron sells in spring.\n',
      'wiki/d.md': `Saffron is a spice. Saffron is red. Saffron is dear. ${'It grows in dry fields. '.repeat(30)}\n`,
    },
    { bare: true },
  );
  const { results } = await wiki.search({ query: 'saffron plummeted' });
  expect(results[0]?.slug).toBe('c');
  expect(results[0]?.score).toBeGreaterThan(results.find(({ slug }) => slug === 'a')?.score ?? 0);
});

it('follows the link to the page that holds the words still unmatched', async () => {
  const found = await (await searcher())('where is the store of the ledger service hosted?');
  expect(found.slice(0, 2)).toEqual(['ledger', 'quokka']);
});

it('puts a successor above the page that it superseded', async () => {
  expect(await (await searcher())('mail relay')).toEqual(['new-host', 'old-host']);
});

it('filters by type, tag, folder and date', async () => {
  const search = await searcher();
  expect(await search('price cache', { type: ['Source'] })).toEqual(['review']);
  expect(await search('price cache', { tag: ['#ops'] })).toEqual(['price-cache']);
  expect(await search('price cache', { since: '2026-04-01' })).toEqual(['review']);
  expect(await search('price cache', { until: '2026-04-01' })).toEqual(['price-cache']);
  expect(await search('ledger hosted', { folder: 'deep' })).toEqual(['ledger']);
});

it('refuses a question past the limit', async () => {
  await expect((await searcher())('word '.repeat(1000))).rejects.toThrow('limit of 4000 characters');
});
