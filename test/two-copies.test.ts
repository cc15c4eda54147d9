import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openWiki, type Task } from '../src/index.js';
import { gitIn } from './git.js';
import { nameModel } from './named-model.js';
import { inputOf, soundJudge } from './scripted-judge.js';
import { makeVault, type TestVault } from './vault.js';
import { compared, copyOf, TODAY } from './writing-commands.js';

const REVIEW = '_workspace/needs-confirm.md';
const TOPIC = 'wiki/L3-semantic/entity-checkout-api.md';
const budget = (ms: number) => `The Checkout API's latency budget is ${ms} ms.`;
const replicas = (count: number) => `The Checkout API runs with ${count} replicas.`;

type Files = Record<string, string>;
type Join = (base: Files, here: TestVault, there: TestVault) => Promise<void>;

function git(vault: TestVault, ...args: string[]) {
  return gitIn(vault.root, ...args).status;
}

const throughGit: Join = async (_, here, there) => {
  for (const vault of [here, there])
    expect([git(vault, 'add', '-A'), git(vault, 'commit', '-m', 'Work')]).toEqual([0, 0]);
  git(here, 'pull', '--no-rebase', '--no-edit', there.root);
};

/** Delivers the other side's files one by one in a seeded order, and mends in between if `isHasty`. */
function throughSync(seed: number, copyName: string, isHasty = false): Join {
  return async (base, here, there) => {
    const [own, theirs] = [here.snapshot(), there.snapshot()];
    const paths = Object.keys({ ...base, ...theirs }).filter(
      (path) => base[path] !== theirs[path] && !/^\./.test(path),
    );
    const [order] = fc.sample(fc.shuffledSubarray(paths, { minLength: paths.length }), { seed, numRuns: 1 });
    for (const [index, path] of order.entries()) {
      const now = here.has(path) ? here.read(path) : undefined;
      const copy = path.replace(/\.\w+$/, `${copyName}$&`);
      if (now === base[path] || now === undefined) here.write({ [path]: theirs[path] ?? (own[path] ? null : '') });
      else if (theirs[path] === undefined || theirs[path] === now) continue;
      else here.write(index % 2 ? { [copy]: theirs[path] } : { [copy]: now, [path]: theirs[path] });
      if (isHasty) await here.wiki.lint({ fix: true });
    }
  };
}

/** A vault with one source, and a copy of it. `paid` lists the pairs that a judge was given on either. */
async function twoCopies(prepare?: (vault: TestVault) => Promise<unknown>) {
  const here = await makeVault({}, { today: TODAY });
  const paid: string[] = [];
  const compare = (vault: TestVault) =>
    vault.answer('match', (task) => {
      paid.push(...(task.input.pairs as { id: string }[]).map(({ id }) => id.split(':').sort().join()));
      return compared(task);
    });
  await here.learn('plan', '2026-01-01', [budget(300), 'The Checkout API logs each call.']);
  await prepare?.(here);
  await compare(here);
  for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'Start']]) git(here, ...args);
  const there = copyOf(here);
  there.wiki = await openWiki(there.root, { today: TODAY });
  onTestFinished(() => there.wiki.close());
  return { here, there, base: here.snapshot(), paid, compare };
}

async function mended(vault: TestVault) {
  const { findings } = await vault.wiki.lint({ fix: true });
  expect(findings.filter(({ severity, fixable }) => severity === 'error' || fixable)).toEqual([]);
  expect((await vault.wiki.lint({ fix: true })).files).toEqual([]);
  expect((await vault.wiki.tasks({ kind: 'extract' })).tasks).toEqual([]);
}

async function standing(vault: TestVault) {
  return (await vault.wiki.claims()).claims.map(({ text, state, sources }) => `${text} ${state} ${sources}`).sort();
}

async function refOf(vault: TestVault, source: string, index = 0) {
  return (await vault.wiki.why({ target: source })).claims[index].ref;
}

describe.each([
  ['git', throughGit],
  ['a sync folder', throughSync(1, ' (Conflicted copy Laptop 202606011530)')],
  ['a sync folder, mended after every file', throughSync(2, '.sync-conflict-20260601-153000-ABCDEFG', true)],
])('two copies joined through %s', (_, join) => {
  it('compare the claims that arrived apart, and no pair twice', async () => {
    const { here, there, base, paid, compare } = await twoCopies();
    await here.learn('march', '2026-03-01', [budget(200)]);
    await there.learn('april', '2026-04-01', [replicas(3)]);
    await there.learn('may', '2026-05-01', [budget(150)]);
    await here.learn('february', '2026-02-01', [replicas(2)]);
    await here.learn('cache', '2026-02-01', ['It keeps prices for a minute.'], 'Price Cache');
    await there.learn('prices', '2026-02-01', ['It runs beside the shop.'], 'Price cache');
    for (const vault of [here, there]) await compare(vault);
    there.edit(TOPIC, (text) => `${text}\nAsk the platform team.\n`);
    await join(base, here, there);
    await mended(here);
    await compare(here);
    expect(await standing(here)).toEqual([
      'It keeps prices for a minute. current 1',
      'It runs beside the shop. current 1',
      'The Checkout API logs each call. current 1',
      `${replicas(3)} current 1`,
      `${budget(150)} current 1`,
    ]);
    expect(paid).toEqual([...new Set(paid)]);
    expect(here.read(TOPIC)).toMatch(/<!-- \/llmwiki:claims -->\s+Ask the platform team.\n$/);
    expect(here.page('entity-price-cache')).toMatch(/confidence: 0.85[\s\S]*<!-- \/llmwiki:claims -->\n$/);
    expect(here.read('log.md').match(/\] ingest \|/g)).toHaveLength(7);
    expect(here.page('source-may')).not.toMatch(/unseen|matched_apart/);
    await mended(here);
  });

  it('compare no pair twice where consolidate comes before the join', async () => {
    const { here, there, base } = await twoCopies();
    await here.learn('march', '2026-03-01', [budget(200)]);
    await there.learn('may', '2026-05-01', [budget(150)]);
    await join(base, here, there);
    const paid: string[] = [];
    await nameModel((request) => {
      const input = inputOf(request);
      if (!input.pairs?.[0].a.text) return soundJudge(request);
      paid.push(...input.pairs.map(({ id }: { id: string }) => id));
      return { answer: compared({ input } as Task) };
    });
    await here.wiki.consolidate();
    await mended(here);
    await here.wiki.consolidate();
    expect(paid).toEqual([...new Set(paid)]);
    expect(await standing(here)).toEqual(['The Checkout API logs each call. current 1', `${budget(150)} current 1`]);
  });

  it('hold a source that both ingested once, with the claims of both readings', async () => {
    const body = `${budget(200)}\n\n${replicas(3)}\n\nThe Checkout API is written in Go.\n`;
    const { here, there, base, compare } = await twoCopies();
    for (const [vault, today, second] of [
      [here, TODAY, replicas(3)],
      [there, '2026-06-02', 'The Checkout API is written in Go.'],
    ] as const) {
      vault.write({ 'raw/march.md': `---\npublished: 2026-03-01\n---\n${body}` });
      const [{ id }] = (await vault.wiki.tasks({ kind: 'extract' })).tasks;
      const claims = [budget(200), second].map((text) => ({ text, topics: ['Checkout API'], quotes: [text] }));
      const topics = [{ name: 'Checkout API', type: 'entity', aliases: [], definition: `Read on ${today}.` }];
      await vault.wiki.submit({ id, today, answer: { summary: second, title: second, topics, claims } });
      await compare(vault);
    }
    await join(base, here, there);
    await mended(here);
    expect((await here.wiki.tasks({ kind: 'match' })).tasks).toEqual([]);
    expect(await standing(here)).toEqual(
      ['The Checkout API is written in Go.', 'The Checkout API logs each call.', replicas(3), budget(200)].map(
        (text) => `${text} current 1`,
      ),
    );
    expect(here.read('raw/march.md').endsWith(`---\n${body}`)).toBe(true);
  });

  it('keep the verdicts, rulings and ticks of both', async () => {
    const { here, there, base } = await twoCopies(async (vault) => {
      await vault.learn('draft', '2026-01-01', [budget(250), replicas(2), 'The Checkout API is written in Go.']);
      await vault.learn('sizes', '2026-01-01', [replicas(4)]);
    });
    await here.wiki.resolve({ target: await refOf(here, 'source-plan') });
    await here.wiki.retract({ target: await refOf(here, 'source-plan', 1) });
    await here.wiki.note({ text: 'Noted here.' });
    await there.wiki.correct({ claim: await refOf(there, 'source-draft', 2), text: 'It is written in Rust.' });
    await there.wiki.retract({ target: await refOf(there, 'source-draft') });
    await there.wiki.note({ text: 'Noted there.' });
    there.edit(REVIEW, (text) => text.replace(/\[ \](?= .*4 replicas)/, '[x]'));
    await join(base, here, there);
    await mended(here);
    expect(await standing(here)).toEqual(
      ['It is written in Rust.', replicas(4), budget(300)].map((text) => `${text} current 1`),
    );
    expect(here.read(REVIEW)).not.toMatch(/^\s*(?:- |> )/m);
    expect(here.page(`note-${TODAY}`).match(/Noted t?here/g)).toHaveLength(2);
  });

  it('revive nothing that one side edited out of a source or replaced under an old name', async () => {
    const { here, there, base, compare } = await twoCopies((vault) =>
      vault.learn('sizes', '2026-01-01', [replicas(2), 'The Checkout API is written in Go.']),
    );
    await here.learn('sizes', '2026-01-01', [replicas(2)]);
    await here.wiki.rename({ old: 'source-plan', new: 'source-first-plan' });
    await here.wiki.rename({ old: 'entity-checkout-api', new: 'entity-orders' });
    await there.wiki.retract({ target: await refOf(there, 'source-sizes') });
    await there.learn('march', '2026-03-01', [budget(200)]);
    await compare(there);
    await join(base, here, there);
    await mended(here);
    expect(await standing(here)).toEqual(['The Checkout API logs each call. current 1', `${budget(200)} current 1`]);
    // The other side went on writing to the old name, which brings that page back.
    await here.wiki.merge({ from: 'entity-checkout-api', into: 'entity-orders' });
    expect(here.page('entity-orders')).toMatch(/claim:: .*200 ms[\s\S]*was:: .*300 ms/);
  });

  it('keep a topic active that one side emptied and the other added to', async () => {
    const { here, there, base } = await twoCopies();
    await here.learn('march', '2026-03-01', [replicas(3)]);
    await there.wiki.retract({ target: 'source-plan' });
    await join(base, here, there);
    await mended(here);
    expect(here.read(TOPIC)).toContain('status: active');
    expect(here.read(TOPIC) + here.read('index.md')).not.toMatch(/unsupported|No source/);
  });

  it('leave to a person what both wrote differently', async () => {
    const { here, there, base } = await twoCopies();
    here.edit(TOPIC, (text) => `${text}\nIt is too slow.\n`);
    there.edit(TOPIC, (text) => `${text}\nIt is fast enough.\n`);
    await join(base, here, there);
    await here.learn('march', '2026-03-01', [replicas(3)]);
    const { findings } = await here.wiki.lint({ fix: true });
    expect(findings.filter(({ rule }) => /conflict/.test(rule))).toMatchObject([{ fixable: false }]);
    expect(
      Object.values(here.snapshot())
        .join()
        .match(/It is (?:too slow|fast enough)/g),
    ).toHaveLength(2);
  });
});

it('a copy that works on after the other has joined it is joined again', async () => {
  const { here, there, base, paid, compare } = await twoCopies();
  await here.learn('march', '2026-03-01', [budget(200)]);
  await there.learn('april', '2026-04-01', [replicas(3)]);
  for (const step of [() => there.learn('may', '2026-05-01', [budget(150)]), () => undefined]) {
    for (const vault of [here, there]) await compare(vault);
    await throughGit(base, here, there);
    await mended(here);
    await step();
  }
  await here.learn('june', '2026-06-01', [replicas(4)]);
  await compare(here);
  expect((await here.wiki.lint({ rule: 'arrived-apart' })).findings).toEqual([]);
  expect(await standing(here)).toEqual(
    ['The Checkout API logs each call.', replicas(4), budget(150)].map((text) => `${text} current 1`),
  );
  const ids = [await refOf(here, 'source-march'), await refOf(here, 'source-may')].map((ref) => ref.split('^')[1]);
  expect(paid).toContain(ids.sort().join());
  expect(paid).toEqual([...new Set(paid)]);
});

it('one copy alone never has a source compared again', async () => {
  const { here, compare } = await twoCopies();
  await here.learn('march', '2026-03-01', [budget(200)]);
  await here.learn('plan', '2026-01-01', [budget(300), replicas(2)]);
  here.write({ 'raw/private/offer.md': `${budget(90)}\n`, 'raw/sizes.md': `${replicas(5)}\n` });
  await here.wiki.ingest({ today: '2026-05-01' });
  await here.learn('april', '2026-04-01', [budget(150)]);
  await here.wiki.rename({ old: 'source-april', new: 'source-spring', title: 'Spring' });
  await here.learn('may', '2026-05-01', [budget(120)]);
  await compare(here);
  expect((await here.wiki.lint({ rule: 'arrived-apart' })).findings).toEqual([]);
});

describe('a stamped source whose page has not arrived', () => {
  async function stampedOnly() {
    const { here, there } = await twoCopies();
    await there.learn('march', '2026-03-01', [budget(200)]);
    here.write({ 'raw/march.md': there.read('raw/march.md') });
    return { here, there };
  }

  it('is read by no judge, and is done once the page is there', async () => {
    const { here, there } = await stampedOnly();
    expect(await here.wiki.ingest()).toMatchObject({ ingested: [], awaited: 1, files: [] });
    expect((await here.wiki.tasks({ kind: 'extract' })).tasks).toEqual([]);
    const { raw, due } = await here.wiki.status();
    expect([raw[0].note, due.tasks.extract]).toEqual([expect.stringContaining('not arrived'), 0]);
    const model = await nameModel(soundJudge);
    await here.wiki.ingest();
    expect(model.requests).toEqual([]);

    here.write({ [there.pathOf('source-march')]: there.page('source-march') });
    expect(await here.wiki.ingest()).toMatchObject({ ingested: [], awaited: 0 });
    expect((await here.wiki.review()).items).toEqual([]);
  });

  it('is read again at once on the device that made the page, where no sync is bringing it', async () => {
    const { there } = await stampedOnly();
    rmSync(`${there.root}/${there.pathOf('source-march')}`);
    expect((await there.wiki.ingest()).ingested).toEqual([{ raw: 'raw/march.md', slug: 'source-march' }]);
  });

  it.each(['review', 'flag', 'name'])('is read again once a person says so by %s', async (way) => {
    const { here } = await stampedOnly();
    const [{ id, question }] = (await here.wiki.review()).items;
    expect(question).toContain('source-march is missing');
    if (way === 'review') await here.wiki.resolve({ target: id, choice: 'accept' });
    const paths = way === 'name' ? [`${here.root}/raw/march.md`] : undefined;
    const { ingested } = await here.wiki.ingest({ paths, missing: way === 'flag' });
    expect(ingested).toEqual([{ raw: 'raw/march.md', slug: 'source-march' }]);
  });
});
