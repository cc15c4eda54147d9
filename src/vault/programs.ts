import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { WikiError } from '../errors.js';
import { oneLine, shorten } from '../markdown/inline.js';

/** Something outside the package that the person installs. */
export interface Program {
  command: string;
  howToGet: string;
}

export interface ProgramRun {
  failed: boolean;
  stdout: string;
  /** Its error lines, else the end of what it wrote to standard error, else how it ended. */
  complaint: string;
}

const COMPLAINT_LINES = 3;
const COMPLAINT_LENGTH = 400;

/** What the batch file that npm or pnpm installs for a program starts, from the file's own folder. */
const SHIM_TARGET = /"%(?:dp0%|~dp0)([^"%]+)" +%\*/;

/** Left to itself, `which` on Windows looks in the working folder first, and that may be someone else's vault. */
async function onPath(command: string): Promise<string | undefined> {
  const folders = (process.env.PATH ?? '').split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  for (const folder of folders.filter(isAbsolute)) {
    const path = await which(join(folder, command), { nothrow: true });
    if (path) return path;
  }
  return undefined;
}

/**
 * The words that start a program. A batch file is passed by where it only starts another, since cmd.exe takes no more
 * than 8,191 characters, reads `&` and `|` within JSON as its own, and leaves that other running when it is ended.
 */
export async function startOf(path: string): Promise<[file: string, ...args: string[]]> {
  const shim = /\.cmd$/i.test(path) ? await readFile(path, 'utf8') : '';
  const named = SHIM_TARGET.exec(shim)?.[1];
  if (!named) return [path];
  const target = join(dirname(path), named.replaceAll('\\', '/'));
  if (/\.exe$/i.test(target)) return [target];
  return /\bnode\.exe"/i.test(shim) ? [process.execPath, target] : [path];
}

export async function isInstalled({ command }: Program): Promise<boolean> {
  return (await onPath(command)) !== undefined;
}

export async function locate({ command, howToGet }: Program): Promise<string> {
  const path = await onPath(command);
  if (!path) throw new WikiError('missing-program', `${command} is not installed, or is not on the PATH.`, howToGet);
  return path;
}

export function complaintOf(ending: { stderr: string; exitCode?: number; signal?: string; code?: string }): string {
  const lines = ending.stderr.trim().split('\n');
  const errors = lines.filter((line) => /^error\b/i.test(line));
  const said = oneLine((errors.length > 0 ? errors : lines).slice(-COMPLAINT_LINES).join(' ')).replace(/\.$/, '');
  return (
    shorten(said, COMPLAINT_LENGTH) || `it ended with ${ending.signal ?? ending.code ?? `code ${ending.exitCode}`}`
  );
}

/** Runs a program without a shell and closes its input. Throws only if it is missing or `signal` stops it. */
export async function run(
  program: Program,
  args: string[],
  options: { cwd?: string; input?: string; env?: NodeJS.ProcessEnv; signal?: AbortSignal },
): Promise<ProgramRun> {
  const { signal, input = '', ...place } = options;
  const [file, ...start] = await startOf(await locate(program));
  const result = await execa(file, [...start, ...args], { ...place, input, cancelSignal: signal, reject: false });
  signal?.throwIfAborted();
  return { failed: result.failed, stdout: result.stdout, complaint: complaintOf(result) };
}

/** Lends an empty folder that only this user can read, outside every vault. */
export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'llmwiki-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
