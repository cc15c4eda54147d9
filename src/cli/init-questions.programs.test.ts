import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { CLI, makeVault, type TestVault } from '../../test/vault.js';
import { readUserSettings, userSettingsPath } from '../vault/user-settings.js';

const [DOWN, ENTER, CTRL_C] = ['\x1b[B', '\r', '\x03'];
const SCRIPT = '.claude/skills/wiki-lint/scripts/decay.py';

/** Runs `init` on the terminal that util-linux's `script` lends, and types each answer once its question shows. */
async function initOnTerminal(vault: TestVault, answers: [question: string, keys: string][]) {
  const command = 'stty cols 200 rows 50; exec "$NODE" "$CLI" init';
  const env = { ...process.env, NODE: process.execPath, CLI, SHELL: '/bin/sh' };
  const terminal = spawn('script', ['-qec', command, '/dev/null'], { cwd: vault.root, env, timeout: 30_000 });
  let shown = '';
  terminal.stdout.on('data', (chunk) => {
    shown += chunk;
    if (answers[0] && shown.includes(answers[0][0])) terminal.stdin.write(answers.shift()?.[1]);
  });
  const [status] = await once(terminal, 'close');
  return { status, shown };
}

beforeEach(() => rmSync(userSettingsPath(), { force: true }));

test('asks once who the judge is, and saves that outside the vault', async () => {
  const vault = await makeVault({}, { bare: true });
  const answers: [string, string][] = [
    ['Who should read', DOWN.repeat(4) + ENTER],
    ["The model's id", `small${ENTER}`],
  ];
  expect((await initOnTerminal(vault, answers)).status).toBe(0);
  expect(readUserSettings().judge).toBe('local:small');
  expect(JSON.stringify(vault.snapshot())).not.toContain('local:small');
  expect(await initOnTerminal(vault, [])).toEqual({ status: 0, shown: expect.not.stringContaining('Who should') });
});

test.each([
  ['y', false],
  ['n', true],
])('offers to replace the Python harness, and takes "%s"', async (key, isKept) => {
  const vault = await makeVault({ [SCRIPT]: 'print()' }, { bare: true });
  const answers: [string, string][] = [
    ['Who should read', ENTER],
    ['Replace the Python', key],
  ];
  expect((await initOnTerminal(vault, answers)).status).toBe(0);
  expect([vault.has(SCRIPT), readUserSettings().judge]).toEqual([isKept, 'agent']);
});

test('writes nothing when the person breaks off', async () => {
  const vault = await makeVault({}, { bare: true });
  expect((await initOnTerminal(vault, [['Who should read', CTRL_C]])).status).toBe(130);
  expect(vault.snapshot()).toEqual({});
});
