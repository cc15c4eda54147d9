import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Task } from '../src/index.js';
import { makeVault, type TestVault } from './vault.js';

type Pair = { id: string; a: { text: string }; b: { text: string } };
type Topic = { id: string; claims: { id: string; text: string; state?: string }[] };

const budget = (ms: number) => `The Checkout API's latency budget is ${ms} ms.`;
const replicas = (count: number) => `The Checkout API runs with ${count} replicas.`;

function verdicts(task: Task, judge: (a: string, b: string) => string) {
  return {
    verdicts: (task.input.pairs as Pair[]).map(({ id, a, b }) => ({
      id,
      verdict: judge(a.text, b.text),
      reason: 'scripted',
    })),
  };
}

/** Claims that differ only in their numbers are values of one thing. */
function oracle(a: string, b: string) {
  return a === b ? 'same' : a.replace(/\d+/, '') === b.replace(/\d+/, '') ? 'replaces' : 'unrelated';
}

function explained(task: Task) {
  const article = ({ claims }: Topic) =>
    claims
      .filter(({ state }) => !state)
      .map(({ id, text }) => `In short, ${text} [^${id}]`)
      .join(' ');
  return { overviews: (task.input.topics as Topic[]).map((topic) => ({ id: topic.id, text: article(topic) })) };
}

async function learn(
  vault: TestVault,
  name: string,
  date: string,
  statements: Parameters<TestVault['learn']>[2],
  judge = oracle,
) {
  await vault.learn(name, date, statements);
  await vault.answer('match', (task) => verdicts(task, judge));
}

async function standing(vault: TestVault, asOf?: string) {
  const { claims } = await vault.wiki.claims({ asOf });
  return claims.map(({ text, state, confidence }) => `${text} ${state} ${confidence}`).sort();
}

async function refOf(vault: TestVault, source: string) {
  return (await vault.wiki.why({ target: source })).claims[0].ref;
}

it('plays a year of a project through the command line', async () => {
  const vault = await makeVault();
  const run = (...args: string[]) => {
    const { status, stdout, stderr } = vault.cli(args);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  const answer = (kind: string, judge: (task: Task) => unknown, today: string) => {
    for (const task of JSON.parse(run('tasks', '--kind', kind, '--json')).tasks) {
      expect(vault.cli(['submit', task.id, '-', '--today', today], { input: JSON.stringify(judge(task)) }).stderr).toBe(
        '',
      );
    }
  };
  const meeting = (name: string, date: string, text: string, judge = oracle) => {
    vault.write({ [`raw/${name}.md`]: `---\ndate: ${date}\n---\nThe ${name} meeting.\n\n${text}\n` });
    const topics = [
      { name: 'Checkout API', type: 'entity', aliases: [], definition: 'The service that takes orders.' },
    ];
    answer(
      'extract',
      () => ({ summary: text, topics, claims: [{ text, kind: 'decision', topics: ['Checkout API'], quotes: [text] }] }),
      date,
    );
    answer('match', (task) => verdicts(task, judge), date);
  };
  /** The values that recall gives as holding, and those that it gives as history. */
  const recalled = (...args: string[]) => {
    const lines = run('recall', 'What is the latency budget?', ...args).split('\n');
    const values = (wanted: string[]) =>
      [...new Set(wanted.flatMap((line) => /(\d+) ms/.exec(line)?.[1] ?? []))].sort().join();
    return [
      values(lines.filter((line) => !line.includes('was:'))),
      values(lines.filter((line) => line.includes('was:'))),
    ];
  };
  const topic = () => vault.page('entity-checkout-api');

  meeting('january', '2026-01-10', budget(300));
  meeting('february', '2026-02-10', budget(300));
  answer('explain', explained, '2026-02-10');
  vault.edit(vault.pathOf('entity-checkout-api'), (text) => `${text}\nAsk the platform team first.\n`);
  expect(recalled()).toEqual(['300', '']);
  expect(topic()).toMatch(/confidence: 0.85[\s\S]*In short.*300 ms\. \(\[\[source-february#/);

  meeting('may', '2026-05-02', budget(200));
  expect(recalled()).toEqual(['200', '300']);
  expect(recalled('--as-of', '2026-03-01')).toEqual(['300', '']);
  expect(topic()).toMatch(/no longer current[\s\S]*claim:: .*200 ms[\s\S]*was:: .*300 ms.*until 2026-05-02/);
  expect(run('why', await refOf(vault, 'source-may'))).toMatch(
    /quote found[\s\S]*confidence 0.6 = 0.6 \(1 independent source\)\n {2}replaced: .*300 ms/,
  );
  expect(run('changes', '--since', '2026-05-01')).toMatch(/Replaced \(1\):\n- was: .*300 ms.*\n {2}now: .*200 ms/);
  answer('explain', explained, '2026-05-02');
  expect(topic()).not.toMatch(/no longer current|In short.*300/);

  vault.edit(vault.pathOf('entity-checkout-api'), (text) => text.replace('## History', 'Typed inside the region.\n$&'));
  meeting('august', '2026-08-20', budget(250), (a, b) => (`${a}${b}`.includes('200') ? 'contradicts' : 'unrelated'));
  expect(recalled()[0]).toBe('200,250');
  expect(topic()).toMatch(/> \[!warning\] Disputed\n> - .*250 ms.*\n> - .*200 ms/);
  expect(run('claims', '--state', 'disputed')).toMatch(/250 ms.*\n {2}against: .*200 ms/);

  vault.edit('_workspace/needs-confirm.md', (text) => text.replace(/\[ \](?=.*250 ms)/, '[x]'));
  run('consolidate', '--today', '2026-09-01');
  expect(recalled()[0]).toBe('250');
  expect(vault.read('_workspace/needs-confirm.md')).not.toContain('- [');
  run('lint', '--fix', '--today', '2026-09-01');
  expect(recalled('--as-of', '2026-06-01')).toEqual(['200', '300']);

  run('retract', 'source-august');
  expect(recalled()).toEqual(['200', '300']);
  run('retract', 'raw/may.md');
  expect(recalled()).toEqual(['300', '']);
  run('undo');
  expect(recalled()).toEqual(['200', '300']);
  expect(topic()).toMatch(/Typed inside the region\.[\s\S]*Ask the platform team first\./);
});

describe('with a fixed oracle', () => {
  const RUNS = { seed: 300200300, numRuns: 15 };
  /** At most six claims, so that each is paired with all that came before it. */
  const history = fc
    .array(
      fc.tuple(
        fc.constantFrom(budget, budget, replicas),
        fc.constantFrom(100, 200, 300),
        fc.integer({ min: 1, max: 7 }),
      ),
      { minLength: 2, maxLength: 6 },
    )
    .map((rows) =>
      rows.map(([form, value, month], index) => ({ name: `n${index}`, date: `2026-0${month}-01`, text: form(value) })),
    );

  async function played(sources: { name: string; date: string; text: string }[]) {
    const vault = await makeVault();
    for (const { name, date, text } of sources) await learn(vault, name, date, [text]);
    return vault;
  }

  it('the order of ingest changes neither what is current nor its confidence', () =>
    fc.assert(
      fc.asyncProperty(
        history.chain((sources) =>
          fc.tuple(fc.constant(sources), fc.shuffledSubarray(sources, { minLength: sources.length })),
        ),
        async ([sources, shuffled]) => {
          expect(await standing(await played(shuffled))).toEqual(await standing(await played(sources)));
        },
      ),
      RUNS,
    ));

  it('retracting a source is the same as never having had it', () =>
    fc.assert(
      fc.asyncProperty(history, fc.nat(), async (sources, pick) => {
        const gone = sources[pick % sources.length];
        const vault = await played(sources);
        await vault.wiki.retract({ target: `source-${gone.name}` });
        expect(await standing(vault)).toEqual(
          await standing(await played(sources.filter((source) => source !== gone))),
        );
      }),
      RUNS,
    ));

  it('a second consolidate or rebuild changes nothing', () =>
    fc.assert(
      fc.asyncProperty(history, async (sources) => {
        const { wiki } = await played(sources);
        await wiki.consolidate();
        expect((await wiki.consolidate()).files).toEqual([]);
        expect((await wiki.lint({ fix: true, dryRun: true })).diff).toBe('');
      }),
      RUNS,
    ));

  it('a value that goes from 300 to 200 and back is right on every date', () => {
    const sources = [300, 200, 300].map((value, index) => ({
      name: `n${index}`,
      date: `2026-0${2 * index + 2}-01`,
      text: budget(value),
    }));
    return fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(sources, { minLength: 3 }), async (order) => {
        const vault = await played(order);
        const days = await Promise.all([1, 2, 3, 4, 5, 6].map((month) => standing(vault, `2026-0${month}-15`)));
        const [early, middle, late] = [
          `${budget(300)} current 0.6`,
          `${budget(200)} current 0.6`,
          `${budget(300)} current 0.85`,
        ];
        expect(days).toEqual([[], [early], [early], [middle], [middle], [late]]);
      }),
      RUNS,
    );
  });
});

describe('a verdict', () => {
  it.each([
    ['has no second date', '', {}, {}],
    ['has one date twice', '2026-01-01', {}, {}],
    [
      "sets one person's opinion against another's",
      '2026-02-01',
      { kind: 'opinion', holder: 'Sales' },
      { kind: 'opinion', holder: 'Support' },
    ],
    ['sets a proposal against a decision', '2026-02-01', { kind: 'decision' }, { kind: 'proposal' }],
  ] as const)('of replaces that %s is a dispute', async (_, date, first, second) => {
    const vault = await makeVault();
    await learn(vault, 'a', '2026-01-01', [{ text: budget(300), ...first }]);
    await learn(vault, 'b', date, [{ text: budget(200), ...second }]);
    expect(await standing(vault)).toEqual([`${budget(200)} disputed 0.6`, `${budget(300)} disputed 0.6`]);
    await vault.wiki.resolve({ target: await refOf(vault, 'source-a') });
    await learn(vault, 'c', '2026-01-01', [budget(200)], (a, b) => (a === b ? 'same' : 'unrelated'));
    expect(await standing(vault)).toEqual([`${budget(300)} current 0.6`]);
  });

  it('of same is refused where the numbers differ', async () => {
    const vault = await makeVault();
    await vault.learn('a', '2026-01-01', [budget(300)]);
    await expect(learn(vault, 'b', '2026-02-01', [budget(200)], () => 'same')).rejects.toThrow('the numbers differ');
  });

  it('that only repeats a replaced value opens a dispute', async () => {
    const vault = await makeVault();
    await learn(vault, 'a', '2026-01-01', [budget(300)]);
    await learn(vault, 'b', '2026-02-01', [budget(200)]);
    await learn(vault, 'c', '2026-03-01', [budget(300)], (a, b) => (a === b ? 'same' : 'unrelated'));
    expect(await standing(vault)).toEqual([`${budget(200)} disputed 0.6`, `${budget(300)} disputed 0.85`]);
  });

  it('that would fuse two groups waits for review', async () => {
    const vault = await makeVault();
    for (const name of ['a', 'b']) await learn(vault, name, '2026-01-01', ['The Checkout API is fast.']);
    for (const name of ['c', 'd']) await learn(vault, name, '2026-01-01', ['The Checkout API is quick.']);
    await learn(vault, 'e', '2026-01-01', ['The Checkout API is speedy.'], () => 'same');
    expect(await standing(vault)).toHaveLength(2);
    const { items } = await vault.wiki.review();
    expect(items.map(({ kind }) => kind)).toEqual(['join']);
    await vault.wiki.resolve({ target: items[0].id, choice: 'accept' });
    expect(await standing(vault)).toHaveLength(1);
    expect((await vault.wiki.review()).items).toEqual([]);
  });

  it.each([
    ['Sessions are kept in Postgres.', false],
    ['Sessions are kept in Redis for a day.', true],
  ])('of replaces by "%s" decides the relation and definition that said the same', async (later, stays) => {
    const stated = 'Sessions are kept in Redis.';
    const vault = await makeVault({ 'raw/plan.md': `---\npublished: 2026-01-12\n---\n${stated}\n` });
    await vault.answer('extract', () => ({
      summary: 'A plan.',
      topics: [
        { name: 'Checkout API', type: 'entity', aliases: [], definition: 'A service on top of Redis.' },
        { name: 'Redis', type: 'entity', aliases: [], definition: 'A cache.' },
      ],
      claims: [{ text: stated, topics: ['Checkout API', 'Redis'], quotes: [stated] }],
      relations: [{ from: 'Checkout API', type: 'uses', to: 'Redis', quote: stated }],
    }));
    vault.write({ 'raw/review.md': `---\npublished: 2026-05-02\n---\n${later}\n` });
    await vault.answer('extract', () => ({
      summary: 'A review.',
      topics: [],
      claims: [{ text: later, topics: ['Checkout API'], quotes: [later] }],
    }));
    await vault.answer('match', (task) => verdicts(task, () => 'replaces'));
    const page = vault.page('entity-checkout-api');
    const { text } = await vault.wiki.recall({ question: 'Does the Checkout API use Redis?' });
    const shown = [page.includes('uses ::'), page.includes('on top of Redis'), text.includes('→ uses →')];
    expect(shown).toEqual([stays, stays, stays]);
    expect(JSON.stringify(await vault.wiki.pack({ slugs: ['source-plan'] })).includes('→ uses →')).toBe(stays);
  });

  it('is asked for where an edit brings a value beside a correction of the same source', async () => {
    const vault = await makeVault();
    await learn(vault, 'plan', '2026-01-12', [budget(300)]);
    await vault.wiki.correct({ claim: (await vault.wiki.claims({})).claims[0]?.id as string, text: budget(30) });
    await learn(vault, 'plan', '2026-01-12', [budget(60)]);
    const disputed = (await standing(vault)).filter((line) => line.includes('disputed'));
    expect(disputed).toEqual([`${budget(30)} disputed 0.6`, `${budget(60)} disputed 0.6`]);
    expect((await vault.wiki.lint()).findings.map(({ rule }) => rule)).toEqual(['contradiction']);
  });

  it('never sets a claim against its own words on another page', async () => {
    const page = `- claim:: ${budget(300)}\n`;
    const vault = await makeVault({ 'wiki/L2-episodic/source-old.md': page, 'wiki/L3-semantic/entity-api.md': page });
    await learn(vault, 'review', '2026-05-02', [budget(200)]);
    const { claims } = await vault.wiki.claims({});
    await vault.wiki.resolve({ target: claims.find(({ text }) => text === budget(300))?.id as string });
    expect((await standing(vault)).join('\n')).not.toMatch(/300 ms\. (?:replaced|disputed)/);
    expect((await standing(vault)).filter((line) => line.includes('300 ms. current'))).toHaveLength(2);
  });

  it("compares a harness vault's claims with new ones, and with each other only on request", async () => {
    const old = (ms: number) => `---\ntype: source\npublished: 2025-0${ms / 100}-01\n---\n- claim:: ${budget(ms)}\n`;
    const vault = await makeVault({
      'wiki/L2-episodic/source-a.md': old(300),
      'wiki/L2-episodic/source-b.md': old(400),
    });
    expect((await vault.wiki.tasks({ kind: 'match' })).tasks).toEqual([]);
    const [task] = (await vault.wiki.tasks({ kind: 'match', all: true })).tasks;
    await vault.wiki.submit({ id: task.id, answer: verdicts(task, oracle) });
    expect(await standing(vault)).toEqual([`${budget(400)} current 0.6`]);
    await learn(vault, 'new', '2026-01-01', [budget(200)]);
    expect(await standing(vault)).toEqual([`${budget(200)} current 0.6`]);
  });
});

describe('an action', () => {
  const ACTION = { text: 'The platform team will add a cache alert.', kind: 'action' } as const;

  it.each([
    [
      'a later source',
      (vault: TestVault) => learn(vault, 'b', '2026-02-01', ['The cache alert is live.'], () => 'completes'),
    ],
    ['done', async (vault: TestVault) => vault.wiki.done({ claim: await refOf(vault, 'source-a') })],
    [
      'a tick in its note',
      async (vault: TestVault) => vault.edit('raw/a.md', (text) => text.replace('The platform', '- [x] $&')),
    ],
  ])('is closed by %s', async (_, close) => {
    const vault = await makeVault();
    await learn(vault, 'a', '2026-01-01', [ACTION]);
    expect((await vault.wiki.claims({ open: true })).total).toBe(1);
    await close(vault);
    expect((await vault.wiki.claims({ open: true })).total).toBe(0);
    await vault.wiki.consolidate();
    expect(vault.page('entity-checkout-api')).toMatch(/was:: The platform team.*done/);
  });
});

describe('a ruling', () => {
  it('to correct a claim outlives a new reading of its source', async () => {
    const vault = await makeVault();
    await learn(vault, 'a', '2026-01-01', [budget(300)]);
    await learn(vault, 'b', '2026-02-01', [budget(200)]);
    await vault.wiki.correct({ claim: await refOf(vault, 'source-b'), text: budget(220) });
    await vault.learn('b', '2026-02-01', [budget(200), replicas(3)]);
    expect(await standing(vault)).toEqual([`${replicas(3)} current 0.6`, `${budget(220)} current 0.6`]);
    expect((await vault.wiki.recall({ question: 'latency budget' })).text).not.toContain('200 ms');
  });

  it.each([
    [budget(200), 'Responses may take 200 ms at most.'],
    ['The Checkout API is owned by the platform team.', '결제 API는 플랫폼 팀이 맡는다.'],
  ])('to retract "%s" outlives a reading in other words', async (stated, reworded) => {
    const vault = await makeVault();
    await learn(vault, 'plan', '2026-01-12', [stated]);
    await vault.wiki.retract({ target: (await vault.wiki.claims({})).claims[0]?.id as string });
    vault.edit('raw/plan.md', (text) => `${text}\n${replicas(3)}\n`);
    await vault.answer('extract', () => ({
      summary: 'Notes of plan.',
      topics: [],
      claims: [
        { text: reworded, topics: ['Checkout API'], quotes: [stated] },
        { text: replicas(3), topics: ['Checkout API'], quotes: [replicas(3)] },
      ],
    }));
    expect(await standing(vault)).toEqual([`${replicas(3)} current 0.6`]);
  });

  it('to supersede a page strikes through its row in the catalogue and in maps', async () => {
    const vault = await makeVault();
    await vault.learn('plan', '2026-01-12', [budget(300)], 'Old gateway');
    await vault.learn('review', '2026-05-02', [replicas(3)], 'New gateway');
    await vault.wiki.supersede({ old: 'entity-old-gateway', new: 'entity-new-gateway' });
    for (const text of [vault.read('index.md'), vault.page('unsorted-moc')]) {
      expect(text).toContain('— ~~Old gateway is a part of the shop.~~');
      expect(text).toContain('— New gateway is a part of the shop.');
    }
  });

  it('to supersede a page marks and links both, and makes no circle', async () => {
    const vault = await makeVault({
      'wiki/L3-semantic/fact-old.md': 'Old.\n',
      'wiki/L3-semantic/fact-new.md': 'New.\n',
    });
    await vault.wiki.supersede({ old: 'fact-old', new: '[[fact-new]]' });
    expect(vault.page('fact-old')).toContain('status: stale\nsuperseded_by: "[[fact-new]]"');
    expect(vault.page('fact-new')).toContain('supersedes: "[[fact-old]]"');
    await expect(vault.wiki.supersede({ old: 'fact-new', new: 'fact-old' })).rejects.toThrow('circle');
  });

  it('by a tick is not made again once it is undone', async () => {
    const vault = await makeVault();
    await learn(vault, 'a', '', [budget(300)]);
    await learn(vault, 'b', '', [budget(200)]);
    vault.edit('_workspace/needs-confirm.md', (text) => text.replace('[ ]', '[x]'));
    await vault.wiki.consolidate();
    expect(await standing(vault)).toHaveLength(1);
    await vault.wiki.undo();
    await vault.wiki.consolidate();
    expect(await standing(vault)).toHaveLength(2);
  });

  it.each([
    [['retract', 'source-nowhere'], 1, 'source-nowhere'],
    [['correct', 'source-a#^zzzzzz', 'x'], 1, 'zzzzzz'],
    [['confirm', 'source-a', 'nowhere'], 1, 'nowhere'],
    [['confirm', 'source-a', '--today', '2026-02-30'], 2, '2026-02-30'],
  ])('%j names what is wrong and writes nothing', async (args, code, named) => {
    const vault = await makeVault();
    await vault.learn('a', '2026-01-01', [budget(300)]);
    const before = vault.snapshot();
    expect(vault.cli(args)).toMatchObject({ status: code, stderr: expect.stringContaining(named) });
    expect(vault.snapshot()).toEqual(before);
  });
});

describe('promotion', () => {
  it('makes a fact of what three sources say, which goes stale when it is replaced', async () => {
    const vault = await makeVault();
    for (const name of ['a', 'b']) await learn(vault, name, '2026-01-01', [budget(300)]);
    expect((await vault.wiki.consolidate()).promoted).toEqual([]);
    await learn(vault, 'c', '2026-02-01', [budget(300)]);
    const [slug] = (await vault.wiki.consolidate()).promoted;
    expect(vault.page(slug)).toMatch(/type: fact[\s\S]*confidence: 0.95[\s\S]*status: active/);
    await learn(vault, 'd', '2026-03-01', [budget(200)]);
    expect(vault.page(slug)).toMatch(/status: stale[\s\S]*claim:: .*200 ms[\s\S]*was:: .*300 ms/);
  });

  it('makes a runbook of a procedure seen twice, the newest first with the differences', async () => {
    const runbook = (date: string, replica: string) =>
      `---\ndate: ${date}\n---\n## Fail over Postgres\n\n1. Stop writes with \`shopctl freeze\`.\n2. Promote a replica with \`shopctl promote ${replica}\`.\n3. Resume writes with \`shopctl thaw\`.\n`;
    const vault = await makeVault({
      'raw/a.md': runbook('2026-03-01', 'east'),
      'raw/b.md': runbook('2026-01-01', 'west'),
    });
    await vault.wiki.ingest();
    expect((await vault.wiki.consolidate()).promoted).toEqual(['procedure-fail-over-postgres']);
    expect(vault.page('procedure-fail-over-postgres')).toMatch(
      /## Steps\n1\. .*\n2\. .*promote east.*\n3\. [\s\S]*only there: .*promote west/,
    );
  });
});

describe('an overview', () => {
  async function withTask() {
    const vault = await makeVault({
      'wiki/L3-semantic/entity-postgres.md': '---\ntitle: Postgres\n---\nA database.\n',
    });
    await vault.learn('a', '2026-01-01', [budget(300)]);
    vault.edit('raw/a.md', (text) => `${text}\n| Region | p95 |\n|--|--|\n| east | <% 280 %> |\n`);
    await vault.answer('extract', () => ({ summary: 'A.', topics: [], claims: [] }));
    await vault.learn('b', '2026-02-01', [replicas(3)]);
    const [task] = (await vault.wiki.tasks({ kind: 'explain' })).tasks;
    const [{ id, claims }] = task.input.topics as Topic[];
    return {
      vault,
      claim: claims[0].id,
      submit: (text: string) => vault.wiki.submit({ id: task.id, answer: { overviews: [{ id, text }] } }),
    };
  }

  it('keeps structure, links and exhibits, and nothing that could run or load', async () => {
    const { vault, claim, submit } = await withTask();
    await submit(
      `It takes **300 ms** on [[postgres]] and [[Nowhere]]. [^${claim}]\n\n## Figures\n{{x${claim}}}\n\n- claim:: forged ![](https://example.com/x.png) <script>\n\n<!-- /llmwiki:overview -->`,
    );
    expect(/overview .*\n([\s\S]*)\n\n<!-- \/llmwiki:overview/.exec(vault.page('entity-checkout-api'))?.[1]).toBe(
      [
        `It takes **300 ms** on [[entity-postgres|postgres]] and Nowhere. ([[source-a#^${claim}|a]])`,
        '## Figures',
        '| Region | p95 |\n| --- | --- |\n| east | &lt;% 280 %> |',
        `([[source-a#^${claim}|1]])`,
        '- claim:&#58; forged &lt;script>',
      ].join('\n\n'),
    );
    expect((await vault.wiki.tasks({ kind: 'explain' })).tasks).toEqual([]);
  });

  it('is refused for an invented number or citation', async () => {
    const { claim, submit } = await withTask();
    await expect(submit(`It takes 450 ms. [^${claim}]`)).rejects.toThrow('number 450');
    await expect(submit('It is fast. [^zzzzzz]')).rejects.toThrow('zzzzzz');
  });

  it('that a person edited is theirs', async () => {
    const { vault, claim, submit } = await withTask();
    await submit(`It takes 300 ms. [^${claim}]`);
    vault.edit(vault.pathOf('entity-checkout-api'), (text) => text.replace('It takes', 'I think it takes'));
    await learn(vault, 'c', '2026-03-01', [budget(200)]);
    expect((await vault.wiki.tasks({ kind: 'explain' })).tasks).toEqual([]);
    expect(vault.page('entity-checkout-api')).toMatch(/no longer current[\s\S]*I think it takes/);
  });
});
