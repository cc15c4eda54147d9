import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { useEnvironment, useStandIn } from '../../test/stand-ins.js';
import { TestVault } from '../../test/vault.js';
import { isInstalled, run, startOf } from './programs.js';

const KETTLE = { command: 'kettle', howToGet: '' };

it('finds no program in the working folder, which may be the vault of someone else', async () => {
  const vault = new TestVault();
  vault.write({ kettle: '#!/bin/sh\n', 'kettle.cmd': '' });
  chmodSync(join(vault.root, 'kettle'), 0o755);
  const cwd = process.cwd();
  process.chdir(vault.root);
  onTestFinished(() => process.chdir(cwd));
  useEnvironment({ PATH: `.${delimiter}` });
  expect(await isInstalled(KETTLE)).toBe(false);
  useEnvironment({ PATH: vault.root });
  expect(await isInstalled(KETTLE)).toBe(true);
});

it('hands a program long and awkward arguments as they are', async () => {
  const calls = useStandIn('kettle', '');
  const args = ['', JSON.stringify({ pattern: '^(a|b) & <c> %PATH% 차' }), 'x'.repeat(9000)];
  await run(KETTLE, args, { cwd: new TestVault().root });
  expect(calls()[0].args).toEqual(args);
});

it('starts what a batch file from npm or pnpm would start, and any other batch file itself', async () => {
  const folder = new TestVault();
  const at = (path: string) => join(folder.root, path);
  folder.write({
    'script.cmd': 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\n"%_prog%"  "%dp0%\\node_modules\\kettle\\cli.js" %*\r\n',
    'pnpm.CMD': '"%~dp0\\node.exe"  "%~dp0\\global\\cli.js" %*\r\n',
    'native.cmd': '"%dp0%\\node_modules\\kettle\\kettle.exe"   %*\r\n',
    'other.cmd': 'python "%~dp0\\kettle.py" %*\r\n',
  });
  expect(await startOf(at('script.cmd'))).toEqual([process.execPath, at('node_modules/kettle/cli.js')]);
  expect(await startOf(at('pnpm.CMD'))).toEqual([process.execPath, at('global/cli.js')]);
  expect(await startOf(at('native.cmd'))).toEqual([at('node_modules/kettle/kettle.exe')]);
  expect(await startOf(at('other.cmd'))).toEqual([at('other.cmd')]);
});
