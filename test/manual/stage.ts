import { readdirSync, readFileSync } from 'node:fs';
import { docx, pdf, pptx, printed, shape } from '../samples.js';
import { makeVault, type TestVault } from '../vault.js';
import { codeBlocks } from './pages.js';

const CAPTIONS = `WEBVTT

00:00:01.000 --> 00:00:05.000
<v Engineer>We decided to cache the prices for an hour.

00:00:06.000 --> 00:00:09.000
<v Manager>I will send the rollout plan by Friday.
`;

/** The files that the manual names, below the folder in which its commands are typed. That is also the home folder. */
const FILES = {
  'report.pdf': pdf([printed(['The order queue holds 500 entries.'], 40, 170)]),
  'slides/plan.pptx': pptx([shape(['The order queue is emptied every night.'])]),
  'contract.docx': docx('<w:p><w:r><w:t>The contract runs for 3 years.</w:t></w:r></w:p>'),
  'notes.txt': Buffer.from('c1d6b9ae0a', 'hex'),
  'call.vtt': CAPTIONS,
  'Downloads/zoom.vtt': CAPTIONS,
  'Downloads/article.md': 'The price cache costs 40 dollars a month.\n',
  'part1.m4a': 'First sound',
  'part2.m4a': 'Second sound',
  'review.m4a': 'Third sound',
  'event.json': JSON.stringify({ tool_name: 'Read', tool_input: { file_path: 'index.md' } }),
  'answer.json': JSON.stringify({ summary: 'Some news.', topics: [], claims: [] }),
};

/** Pages as llmwiki-harness or a person writes them. */
const OWN_PAGES = {
  'wiki/L3-semantic/concept-rag.md': '---\ntype: concept\ntitle: RAG\n---\n- claim:: RAG looks passages up first.\n',
  'wiki/L3-semantic/concept-old-cache.md': '---\ntype: concept\ntitle: Old cache\n---\nPrices were kept on disk.\n',
  'wiki/L3-semantic/entity-postgresql.md':
    '---\ntype: entity\ntitle: PostgreSQL\nmaybe_same: ["[[entity-postgres]]"]\n---\nThe database.\n',
};

export interface Stage {
  vault: TestVault;
  /** What a reader would type for a placeholder: by `COMMAND PLACEHOLDER`, or else by the placeholder alone. */
  values: Record<string, string | null | undefined>;
}

/** The vault that the manual speaks of: the example's sources, the guide's runbook, a dispute and a source that waits. */
export async function buildStage(): Promise<Stage> {
  const sources = readdirSync('examples/checkout').map((name) => [
    `raw/${name}`,
    readFileSync(`examples/checkout/${name}`),
  ]);
  const runbook = codeBlocks('docs/daily-use.md', 'markdown').find((text) => text.includes('fail over'));
  const vault = await makeVault({
    ...FILES,
    ...Object.fromEntries(sources),
    'raw/incident.md': `${runbook}`,
    'raw/private/offer.md': 'The offer is 90,000 dollars a year.\n',
  });
  const { wiki } = vault;
  await wiki.ingest();
  await vault.learn('audit', '2026-01-12', ['The queue of orders has 2 replicas.'], 'Order queue');
  await vault.learn('memo', '2026-01-12', ['The queue of orders has 3 replicas.'], 'Order queue');
  await vault.answer('match', ({ input }) => ({
    verdicts: (input.pairs as { id: string }[])
      .filter((pair) => ['has 2 replicas', 'has 3 replicas'].every((words) => JSON.stringify(pair).includes(words)))
      .map(({ id }) => ({ id, verdict: 'contradicts' })),
  }));
  vault.write({ ...OWN_PAGES, 'raw/news.md': 'Some news.\n' });
  await wiki.consolidate();

  const { claims } = await wiki.claims();
  const claim = (words: string) => claims.find(({ text }) => text.includes(words))?.id;
  const values = {
    CLAIM_ID: claim('200 ms'),
    'done CLAIM_ID': claim('add an alert'),
    'resolve CLAIM_ID': claim('3 replicas'),
    OLD_CLAIM: claim('300 ms'),
    NEW_CLAIM: claim('200 ms'),
    ITEM_ID: (await wiki.review()).items.find(({ kind }) => kind === 'merge')?.id,
    TASK_ID: (await wiki.tasks({ kind: 'extract' })).tasks[0]?.id,
    CHANGE_ID: (await wiki.note({ text: 'The cache is cold on Mondays.' })).change,
  };
  return { vault, values };
}
