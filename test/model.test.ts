import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Task, WikiError } from '../src/index.js';
import { makeVault, type TestVault } from './vault.js';
import { compared, IS_THOROUGH, TODAY } from './writing-commands.js';

/** Each of the few in the quick form has found a fault. */
const SEEDS = IS_THOROUGH ? Array.from({ length: 200 }, (_, at) => at + 1) : [1, 63, 81, 93, 101, 109, 124, 162];
const STEPS = 40;
const REVIEW = '_workspace/needs-confirm.md';
const TOPICS = ['Checkout API', 'Price Cache', 'Order Queue', '결제 대행사'];
const FORMS = [
  (topic: string, number: number) => `The ${topic} has a budget of ${number}00 ms.`,
  (topic: string, number: number) => `The ${topic} keeps ${number} replicas.`,
  (topic: string) => `The ${topic} is a service that the shop runs.`,
  (topic: string) => `Someone must review the ${topic}.`,
];

/** The log only grows, and git must go on ignoring a file for as long as a person's mark is on it. */
const NOT_UNDONE = ['log.md', 'raw/.gitignore', 'wiki/.gitignore'];

/** A vault with what a person has put into it, and a seeded source of choices. */
class World {
  readonly bodies = new Map<string, string>();
  readonly marks: string[] = [];
  readonly story: string[] = [];
  private readonly numbers: number[];

  constructor(
    readonly vault: TestVault,
    seed: number,
  ) {
    this.numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: STEPS * 60 });
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new WikiError('not-found', 'There is nothing to pick.');
    return items[(this.numbers.pop() as number) % items.length];
  }

  told(word: string): string {
    this.story.push(`${this.story.pop()} ${word}`);
    return word;
  }

  paths(pattern: RegExp) {
    return Object.keys(this.vault.snapshot()).filter((path) => pattern.test(path));
  }

  slug(pattern: RegExp) {
    return this.told(this.pick(this.paths(pattern)).replace(/.*\/|\.md$/g, ''));
  }

  topic() {
    return this.slug(/\/(?:entity|concept)-/);
  }

  async claim(state?: 'disputed') {
    return this.told(this.pick((await this.vault.wiki.claims({ state, limit: 999 })).claims).ref);
  }

  sentence() {
    return this.pick(FORMS)(this.pick(TOPICS), this.pick([2, 3, 4]));
  }

  /** Writes a source, or gives an earlier one a new body beneath its stamp. */
  drop(folder = 'raw') {
    const name = `s${this.pick([1, 2, 3, 4, 5, 6])}${folder === 'raw' ? '' : 'p'}.md`;
    const path = this.told(this.paths(/^raw\//).find((known) => known.endsWith(`/${name}`)) ?? `${folder}/${name}`);
    const head = this.vault.has(path) && /^---\n[\s\S]*?\n---\n/.exec(this.vault.read(path))?.[0];
    const body = `Notes ${name}\n\n${[...new Set([this.sentence(), this.sentence(), this.sentence()])].join('\n\n')}\n`;
    this.vault.write({ [path]: (head || `---\npublished: 2026-0${this.pick([1, 2, 3, 4])}-01\n---\n`) + body });
    this.bodies.set(name, body);
  }

  /** Types a line anywhere in a page, also inside a region. */
  type() {
    const path = this.told(this.pick(this.paths(/^wiki\/.*\.md$|^index\.md$/)));
    const mark = `mine${this.marks.length}x`;
    const lines = this.vault.read(path).split('\n');
    const places = [...lines.keys()].filter((at) => at > lines.indexOf('---', 1) && !/^\s+- /.test(lines[at]));
    lines.splice(this.pick(places), 0, ...this.pick([['', `A remark ${mark}.`, ''], [`- A point ${mark}`]]));
    this.vault.write({ [path]: lines.join('\n') });
    this.marks.push(mark);
  }
}

function extracted({ input }: Task) {
  const lines = (input.text as string).split('\n').filter((line) => TOPICS.some((topic) => line.includes(topic)));
  const named = (text: string) => TOPICS.filter((topic) => text.includes(topic));
  return {
    summary: 'Notes on the shop.',
    topics: named(lines.join()).map((name) => ({ name, type: 'entity', aliases: [], definition: `${name} is ours.` })),
    claims: lines.map((text) => ({
      text,
      kind: text.startsWith('Someone') ? 'action' : 'fact',
      topics: named(text),
      quotes: [text],
    })),
  };
}

function explained({ input }: Task) {
  const topics = input.topics as { id: string; claims: { id: string; text: string; state?: string }[] }[];
  const cited = (claims: (typeof topics)[0]['claims']) =>
    claims.filter(({ state }) => !state).map(({ id, text }) => `In short, ${text} [^${id}]`);
  return { overviews: topics.map(({ id, claims }) => ({ id, text: cited(claims).join(' ') })) };
}

function submitting(kind: string, judge: (task: Task) => unknown) {
  return async (world: World) => {
    const task = world.pick((await world.vault.wiki.tasks({ kind, upgrade: kind === 'extract' })).tasks);
    return world.vault.wiki.submit({ id: world.told(task.id), answer: judge(task) });
  };
}

type Step = (world: World, wiki: TestVault['wiki']) => unknown;

const HAND_EDITS: Record<string, Step> = {
  drop: (world) => world.drop(),
  dropPrivate: (world) => world.drop('raw/private'),
  type: (world) => world.type(),
  conceal: (world) => {
    const path = world.told(world.pick(world.paths(/^raw\/s/)));
    world.vault.write({
      [path]: world.vault.read(path).replace(/^---\n(?!sensitivity)/, '$&sensitivity: confidential\n'),
    });
  },
  tick: (world) => {
    const path = world.pick(world.paths(/needs-confirm/));
    const box = world.pick(world.vault.read(path).match(/- \[ \] .*/g) ?? []);
    world.vault.edit(path, (text) => text.replace(box, box.replace('[ ]', '[x]')));
  },
};

const COMMANDS: Record<string, Step> = {
  extract: submitting('extract', extracted),
  match: submitting('match', compared),
  explain: submitting('explain', explained),
  ingest: (_, wiki) => wiki.ingest(),
  init: (_, wiki) => wiki.init(),
  add: (_, wiki) => wiki.add(),
  consolidate: (_, wiki) => wiki.consolidate(),
  release: (world, wiki) => wiki.release({ source: world.told(world.pick(world.paths(/^raw\/private\/s/))) }),
  promote: async (world, wiki) => wiki.promote({ target: await world.claim() }),
  supersede: async (world, wiki) => wiki.supersede({ old: await world.claim(), new: await world.claim() }),
  supersedePage: (world, wiki) => wiki.supersede({ old: world.topic(), new: world.topic() }),
  confirm: (world, wiki) => wiki.confirm({ slugs: [world.topic()] }),
  done: async (world, wiki) => wiki.done({ claim: await world.claim() }),
  correct: async (world, wiki) => wiki.correct({ claim: await world.claim(), text: world.sentence() }),
  retract: async (world, wiki) => wiki.retract({ target: await world.claim() }),
  retractSource: (world, wiki) => wiki.retract({ target: world.slug(/\/source-/) }),
  resolve: async (world, wiki) => wiki.resolve({ target: await world.claim('disputed') }),
  rename: (world, wiki) => {
    const old = world.slug(/\/(?:entity|concept|source|fact)-/);
    return wiki.rename({ old, new: `${old.split('-')[0]}-named-${world.story.length}` });
  },
  merge: (world, wiki) => wiki.merge({ from: world.topic(), into: world.topic() }),
  undoEarlier: async (world, wiki) =>
    wiki.undo({ id: world.told(world.pick((await wiki.history({ limit: 5 })).changes.filter(isUndoable)).id) }),
  weekly: (_, wiki) => wiki.weekly(),
  note: (world, wiki) => wiki.note({ text: world.sentence() }),
  session: (_, wiki) => wiki.session({ action: 'close' }),
  adopt: (_, wiki) => wiki.adopt(),
  moc: (_, wiki) => wiki.moc({ all: true }),
  lint: (_, wiki) => wiki.lint({ fix: true }),
};

function isUndoable({ label }: { label: string }) {
  return label !== 'init';
}

const OFTEN =
  'drop drop drop type type extract extract extract match match match explain undoEarlier undoEarlier'.split(' ');
const NAMES = [...OFTEN, ...Object.keys({ ...HAND_EDITS, ...COMMANDS })];
const OUR_FAULTS = ['broken-link', 'broken-anchor', 'broken-region', 'missing-source', 'duplicate-id', 'invalid-yaml'];

async function checkInvariants({ vault, bodies, marks }: World, isTypedIn: boolean) {
  const files = vault.snapshot();
  const raw = (name: string) => Object.entries(files).find(([path]) => /^raw\//.test(path) && path.endsWith(name))?.[1];
  for (const [name, body] of bodies) expect(raw(`/${name}`)?.slice(-body.length), name).toBe(body);
  const all = Object.values(files).join('\n');
  expect(
    marks.filter((mark) => !all.includes(mark)),
    'lost text',
  ).toEqual([]);

  const { findings } = await vault.wiki.lint({ private: true });
  const wrong = [...OUR_FAULTS, 'arrived-apart', ...(isTypedIn ? [] : ['outdated-view', 'catalogue-out-of-step'])];
  expect(findings.filter(({ rule }) => wrong.includes(rule)).map(({ path, message }) => `${path}: ${message}`)).toEqual(
    [],
  );

  const listed = (all.match(/^(?:> )?- claim:: .*#\^.*/gm) ?? []).join('\n');
  for (const state of ['replaced', 'retracted'] as const) {
    const { claims } = await vault.wiki.claims({ state, limit: 999 });
    expect(
      claims.filter(({ ref }) => listed.includes(`[[${ref}`)),
      `${state}, and shown as current`,
    ).toEqual([]);
  }
}

/** An undo clears the ticks that it takes back, so that the next command does not apply them again. */
function unticked(files: Record<string, string>) {
  return { ...files, [REVIEW]: files[REVIEW]?.replaceAll('[x]', '[ ]') };
}

async function play(world: World) {
  const { vault, story } = world;
  const state = () => vault.snapshot(NOT_UNDONE);
  // What a person typed changes a view only when it is next computed.
  let isTypedIn = false;
  for (const name of [
    'drop',
    'extract',
    'drop',
    'extract',
    ...Array.from({ length: STEPS }, () => world.pick(NAMES)),
  ]) {
    story.push(name);
    const before = state();
    let change: string | null | undefined;
    let label = '';
    try {
      const outcome = await (HAND_EDITS[name] ?? COMMANDS[name])(world, vault.wiki);
      ({ change, label = '' } = (outcome ?? {}) as { change?: string; label?: string });
    } catch (error) {
      if (!(error instanceof WikiError)) throw error;
      world.told('(refused)');
      expect(state()).toEqual(before);
      continue;
    }
    isTypedIn = name === 'type' || name === 'conceal' || label.includes('lint') || (isTypedIn && name !== 'lint');
    if (change && world.pick([true, false, false, false])) {
      world.told('(undone and redone)');
      const after = state();
      const undone = await vault.wiki.undo({ id: change });
      expect(unticked(state())).toEqual(unticked(before));
      if (undone.change) await vault.wiki.undo({ id: undone.change });
      expect(state()).toEqual(after);
    }
    if (change) await checkInvariants(world, isTypedIn);
  }
}

it.each(SEEDS)(
  'random commands and hand edits lose nothing, break no link and show no old value as current (seed %i)',
  async (seed) => {
    const world = new World(await makeVault({}, { today: TODAY }), seed);
    await play(world).catch((error: Error) => {
      throw Object.assign(error, { message: `${error.message}\nAfter:\n${world.story.join('\n')}` });
    });
  },
);
