import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { deviceFolder } from '../src/vault/device.js';
import { Journal } from '../src/vault/journal.js';
import { Writer } from '../src/vault/writer.js';
import { CLI, type TestVault } from './vault.js';
import { busyVault, copyOf, IS_THOROUGH, TODAY, using, type WritingCommand } from './writing-commands.js';

type State = Record<string, string>;

const NAMES = IS_THOROUGH
  ? `merge consolidate ingest init add submit release promote supersede confirm done correct retract resolve rename undo
     weekly session adopt moc note lint minutes`.split(/\s+/)
  : ['merge'];
const REAL_KILLS = IS_THOROUGH ? 200 : 4;
const NEEDS_ROOM = ['writeFileSync', 'appendFileSync', 'linkSync', 'copyFileSync'] as const;
const CHANGES_DISK = [...NEEDS_ROOM, 'renameSync', 'rmSync'] as const;
const EDIT = '\nTyped meanwhile.\n';

vi.setConfig({ testTimeout: 1_800_000 });
afterEach(() => vi.restoreAllMocks());

function stateOf(vault: TestVault): State {
  return JSON.parse(JSON.stringify(vault.snapshot()).replace(/T[\d:.]+Z/g, ''));
}

/** Calls `step` before each of some file-system calls in a vault, and before each write to its journal. */
function inject(vault: TestVault, calls: readonly (typeof CHANGES_DISK)[number][], step: () => void) {
  let isInside = false;
  const wrap = <Owner extends object>(owner: Owner, name: keyof Owner & string) => {
    const real = owner[name] as (...args: unknown[]) => unknown;
    vi.spyOn(owner as Record<string, typeof real>, name).mockImplementation(function (this: unknown, ...args) {
      if (!isInside && (owner !== fs || String(args[0]).startsWith(vault.root))) {
        isInside = true;
        try {
          step();
        } finally {
          isInside = false;
        }
      }
      return real.apply(this, args);
    });
  };
  for (const call of calls) wrap(fs, call);
  for (const call of ['begin', 'finish', 'abandon'] as const) wrap(Journal.prototype, call);
}

/** Runs a command on a copy. Returns the vault before and after each change set, and at each step if asked. */
function traced(start: TestVault, { run }: WritingCommand, withSteps = false) {
  return using(copyOf(start), async (vault) => {
    const states = [stateOf(vault)];
    const steps: TestVault[] = [];
    const { commit } = Writer.prototype;
    vi.spyOn(Writer.prototype, 'commit').mockImplementation(function (this: Writer, ...args) {
      commit.apply(this, args);
      states.push(stateOf(vault));
    });
    if (withSteps) inject(vault, CHANGES_DISK, () => steps.push(copyOf(vault)));
    await run(vault.wiki);
    vi.restoreAllMocks();
    expect(states.length).toBeGreaterThan(1);
    return { states, steps };
  });
}

async function prepared(name: string) {
  const { vault, commands } = await busyVault();
  return { start: vault, command: commands.find((command) => command.name === name) as WritingCommand };
}

/** A writing command that recovers and then has nothing to do. */
function nextWriter(vault: TestVault) {
  return expect(vault.wiki.undo({ id: 'none' })).rejects.toThrow('There is no change none');
}

/** Returns how many change sets are in. */
function expectWhole(vault: TestVault, states: State[], except = '') {
  const without = (state: State) => ({ ...state, [except]: '' });
  const now = without(stateOf(vault));
  const distance = (state: State) =>
    Object.keys({ ...state, ...now }).filter((path) => without(state)[path] !== now[path]).length;
  const [nearest] = states.toSorted((a, b) => distance(a) - distance(b));
  expect(now).toEqual(without(nearest));
  return states.indexOf(nearest);
}

describe.each(NAMES)('%s', (name) => {
  it('is wholly in or out after a kill at any step, also with an edit or a ruined journal in between', async () => {
    const { start, command } = await prepared(name);
    const { states, steps } = await traced(start, command, true);
    const changed = Object.keys(states.at(-1) as State).filter((path) => states[0][path] !== states.at(-1)?.[path]);
    expect(steps.length).toBeGreaterThan(changed.length);
    for (const [index, killed] of steps.entries()) {
      await using(copyOf(killed), async (vault) => {
        const pages = changed.filter((path) => vault.has(path) && path !== 'log.md');
        const edited = pages[index % pages.length] ?? 'index.md';
        vault.edit(edited, (text) => text + EDIT);
        await nextWriter(vault);
        expect(vault.read(edited)).toContain(EDIT);
        expectWhole(vault, states, edited);
      });
      await using(copyOf(killed), async (vault) => {
        fs.writeFileSync(join(deviceFolder(vault.root), 'journal'), 'ruined'.repeat(999));
        await nextWriter(vault);
        expectWhole(vault, states, 'log.md');
      });
      await using(killed, async (vault) => {
        await nextWriter(vault);
        expectWhole(vault, states);
      });
    }
  });

  it('is wholly in or out at once when the disk fills at any step', async () => {
    const { start, command } = await prepared(name);
    const { states } = await traced(start, command);
    for (let room = 0, wasFull = true; wasFull; room++) {
      await using(copyOf(start), async (vault) => {
        let left = room;
        inject(vault, NEEDS_ROOM, () => {
          if (left-- <= 0) throw Object.assign(new Error('full'), { code: 'ENOSPC' });
        });
        const failure = await command.run(vault.wiki).then(
          () => undefined,
          (error: Error) => error.message,
        );
        vi.restoreAllMocks();
        wasFull = left < 0;
        if (failure) expect(failure).toMatch(/^Cannot write .*: the disk is full/);
        const kept = expectWhole(vault, states);
        await nextWriter(vault);
        expect(expectWhole(vault, states)).toBe(kept);
      });
    }
  });
});

it('the next command writes the catalogue that a killed one had left for its end', async () => {
  const { start, command } = await prepared('consolidate');
  const { steps } = await traced(start, command, true);
  const isHalfway = (vault: TestVault) =>
    Object.keys(vault.snapshot()).some((path) => path.includes('/fact-')) &&
    !vault.read('index.md').includes('[[fact-');
  const halfway = steps.filter(isHalfway);
  await using(halfway[0], async (vault) => {
    await vault.wiki.ingest({ paths: [join(vault.root, 'raw/plan.md')] });
    expect(vault.read('index.md')).toContain('[[fact-');
  });
});

/** A quick disk puts a change set in place so fast that hardly any kill would land within it. */
const SLOW_DISK = `data:text/javascript,import fs from 'node:fs'; const { renameSync } = fs;
  fs.renameSync = (...paths) => { renameSync(...paths); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15); };`;

/** Runs the built program, and kills it some time after it began to write. Returns for how long it wrote. */
async function runUntil(vault: TestVault, { args }: WritingCommand, delay?: number) {
  fs.rmSync(join(deviceFolder(vault.root), 'tmp'), { recursive: true });
  const writes: number[] = [];
  const watcher = fs.watch(deviceFolder(vault.root), () => writes.push(performance.now()));
  const command = ['--import', SLOW_DISK, CLI, ...args, '--today', TODAY];
  const child = spawn(process.execPath, command, { cwd: vault.root, stdio: 'ignore' });
  const exit = once(child, 'exit');
  await Promise.race([once(watcher, 'change'), exit]);
  if (delay !== undefined) await sleep(delay).then(() => child.kill('SIGKILL'));
  const [, signal] = await exit;
  watcher.close();
  return { took: (writes.at(-1) ?? 0) - writes[0], wasKilled: signal !== null };
}

it(`every change set is wholly in or out after ${REAL_KILLS} real kills at random moments`, async () => {
  const { vault: start, commands } = await busyVault();
  const known = new Map<WritingCommand, { states: State[]; took: number }>();
  const tally = { killed: 0, torn: 0 };
  const chosen = IS_THOROUGH ? commands : commands.slice(0, 2);
  const shares = fc.sample(fc.noBias(fc.nat(999)), { seed: 9, numRuns: REAL_KILLS * 10 });
  for (const [round, share] of shares.entries()) {
    if (tally.killed === REAL_KILLS) break;
    const command = chosen[round % chosen.length];
    const { states, took } = known.get(command) ?? {
      ...(await traced(start, command)),
      ...(await using(copyOf(start), (vault) => runUntil(vault, command))),
    };
    known.set(command, { states, took });
    await using(copyOf(start), async (vault) => {
      const { wasKilled } = await runUntil(vault, command, (took * share) / 1000);
      const found = JSON.stringify(stateOf(vault));
      tally.killed += Number(wasKilled);
      tally.torn += Number(!states.some((state) => JSON.stringify(state) === found));
      await nextWriter(vault);
      expectWhole(vault, states);
    });
  }
  expect(tally.killed).toBe(REAL_KILLS);
  if (!IS_THOROUGH) return;
  console.log(`${tally.torn} of ${tally.killed} kills left a change set half written, until the next writer came.`);
  expect(tally.torn).toBeGreaterThan(0);
});
