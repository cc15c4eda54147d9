import { cpSync } from 'node:fs';
import { openWiki, type Task, type Wiki } from '../src/index.js';
import { makeVault, TestVault } from './vault.js';

export const TODAY = '2026-06-01';
/** `npm run test:kills` runs the long form of the seeded tests. */
export const IS_THOROUGH = process.env.npm_lifecycle_event === 'test:kills';

type Pair = { id: string; a: { text: string }; b: { text: string } };

/** Answers a `match` task: claims that differ only in their numbers are values of one thing. */
export function compared(task: Task) {
  const verdict = (a: string, b: string) =>
    a === b ? 'same' : a.replace(/\d+/, '') === b.replace(/\d+/, '') ? 'replaces' : 'unrelated';
  return { verdicts: (task.input.pairs as Pair[]).map(({ id, a, b }) => ({ id, verdict: verdict(a.text, b.text) })) };
}

/** A copy of a vault's folder as it is at this instant, which is what a kill would leave. */
export function copyOf(vault: TestVault) {
  const copy = new TestVault();
  cpSync(vault.root, copy.root, { recursive: true });
  return copy;
}

/** Opens a vault for one piece of work, and removes it afterwards. */
export async function using<Result>(vault: TestVault, work: (vault: TestVault) => Promise<Result>) {
  vault.wiki = await openWiki(vault.root, { today: TODAY });
  try {
    return await work(vault);
  } finally {
    vault.wiki.close();
    vault.write({ '.': null });
  }
}

export interface WritingCommand {
  name: string;
  args: string[];
  run: (wiki: Wiki) => Promise<unknown>;
}

/** A small vault in which every writing command has something to do, and those commands. */
export async function busyVault(): Promise<{ vault: TestVault; commands: WritingCommand[] }> {
  const vault = await makeVault({}, { today: TODAY });
  const budget = (ms: number) => `The latency budget is ${ms} ms.`;
  await vault.learn('plan', '2026-01-01', [budget(300), { text: 'Ask for a quota.', kind: 'action' }]);
  await vault.learn('draft', '2026-01-01', [budget(250)]);
  await vault.answer('match', compared);
  await vault.learn('cache', '2026-02-01', ['It keeps prices for a minute.'], 'Price Cache');
  for (const name of ['audit', 'review', 'survey']) await vault.learn(name, '2026-03-01', ['It logs each call.']);
  vault.write({ 'raw/private/offer.md': 'The Checkout API is offered for 9 euros a day.\n' });
  await vault.wiki.ingest();
  await vault.wiki.note({ text: 'The Checkout API slowed down at noon.' });
  await vault.wiki.rename({ old: 'source-survey', new: 'source-poll' });
  vault.edit(vault.pathOf('entity-price-cache'), (text) => `${text.replace('0.6\n', '0.1\n')}\nOur own remark.\n`);
  vault.write({
    'raw/new.md': 'The Order Queue is the service that holds orders.\nThe Order Queue keeps 4 replicas.\n',
    'raw/table.csv': 'service,replicas\ncheckout,3\n',
    'raw/meetings/sync.transcript.md': '[00:01] Lead: We decided to move the Checkout API to two regions.\n',
    'wiki/L3-semantic/concept-retry.md':
      '---\ntype: concept\ntitle: Retry\nsources: [plan]\n---\nTrying again.\n\n- claim:: A retry waits 2 seconds.\n',
    templates: null,
  });
  const [value, action] = (await vault.wiki.why({ target: 'source-plan' })).claims.map(({ ref }) => ref);
  const [task] = (await vault.wiki.tasks({ kind: 'extract', limit: 1 })).tasks;
  const answer = { summary: 'A queue.', topics: [], claims: [] };
  vault.write({ 'answer.json': JSON.stringify(answer) });
  const [api, cache] = ['entity-checkout-api', 'entity-price-cache'];
  const table: [string[], WritingCommand['run']][] = [
    [['merge', cache, api], (wiki) => wiki.merge({ from: cache, into: api })],
    [['consolidate'], (wiki) => wiki.consolidate()],
    [['ingest'], (wiki) => wiki.ingest()],
    [['init'], (wiki) => wiki.init()],
    [['add'], (wiki) => wiki.add()],
    [['submit', task.id, 'answer.json'], (wiki) => wiki.submit({ id: task.id, answer })],
    [['release', 'raw/private/offer.md'], (wiki) => wiki.release({ source: 'raw/private/offer.md' })],
    [['promote', action], (wiki) => wiki.promote({ target: action })],
    [['supersede', cache, api], (wiki) => wiki.supersede({ old: cache, new: api })],
    [['confirm', api], (wiki) => wiki.confirm({ slugs: [api] })],
    [['done', action], (wiki) => wiki.done({ claim: action })],
    [['correct', value, budget(310)], (wiki) => wiki.correct({ claim: value, text: budget(310) })],
    [['retract', 'source-draft'], (wiki) => wiki.retract({ target: 'source-draft' })],
    [['resolve', value], (wiki) => wiki.resolve({ target: value })],
    [['rename', api, 'entity-orders'], (wiki) => wiki.rename({ old: api, new: 'entity-orders' })],
    [['undo'], (wiki) => wiki.undo()],
    [['weekly'], (wiki) => wiki.weekly()],
    [['session', 'close'], (wiki) => wiki.session({ action: 'close' })],
    [['adopt'], (wiki) => wiki.adopt()],
    [['moc'], (wiki) => wiki.moc()],
    [['note', 'Look again.'], (wiki) => wiki.note({ text: 'Look again.' })],
    [['lint', '--fix'], (wiki) => wiki.lint({ fix: true })],
    [['minutes'], (wiki) => wiki.minutes()],
  ];
  return { vault, commands: table.map(([args, run]) => ({ name: args[0], args, run })) };
}
