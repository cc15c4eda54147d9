import { cpSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';

const IS_WINDOWS = process.platform === 'win32';
/** What npm and git call by name. */
const PROGRAMS = ['node', 'npm', 'git', 'sh', 'basename', 'dirname', 'sed', 'uname'];

export function newFolder(name: string): string {
  return mkdtempSync(join(tmpdir(), `${name} `));
}

function pathWithoutCompiler(): string {
  if (IS_WINDOWS) return ['node', 'npm', 'git', 'cmd'].map((name) => dirname(which.sync(name))).join(delimiter);
  const folder = newFolder('bin');
  for (const name of PROGRAMS) symlinkSync(which.sync(name), join(folder, name));
  return folder;
}

/** `npm run` hands its own package and folders down, which would lead another npm back to the checkout. */
const OF_THE_CHECKOUT = /^(?:path|node_path|npm_(?:package_.*|lifecycle_.*|config_(?:local_|global_)?prefix))$/i;
const inherited = Object.entries(process.env).filter(([name]) => !OF_THE_CHECKOUT.test(name));

/** The environment of a computer that has Node and git, and no compiler, make or Python. */
export const ENVIRONMENT = { ...Object.fromEntries(inherited), PATH: pathWithoutCompiler() };

/** Starts a program there. It rejects, with the program's output, unless the exit code is 0. */
export function run(cwd: string, program: string, ...words: string[]) {
  return execa(program, words, { cwd, env: ENVIRONMENT, extendEnv: false, stdin: 'ignore' });
}

/** A repository with the checkout's files as they are now, committed or not, and nothing built or installed. */
export async function freshClone(): Promise<string> {
  const clone = newFolder('clone');
  const { stdout } = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const path of stdout.split('\0').filter((path) => existsSync(path))) {
    mkdirSync(dirname(join(clone, path)), { recursive: true });
    cpSync(path, join(clone, path));
  }
  const settings = ['user.name=test', 'user.email=test@example.org', 'commit.gpgsign=false'];
  await run(clone, 'git', 'init');
  await run(clone, 'git', 'add', '.');
  await run(clone, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Test');
  return clone;
}

export function globalProgram(prefix: string, name: string): string {
  return join(prefix, IS_WINDOWS ? '' : 'bin', name);
}

export function filesBelow(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

export function megabytesOf(folder: string): number {
  return Math.round(filesBelow(folder).reduce((sum, path) => sum + lstatSync(path).size, 0) / 1e6);
}
