/** Has git ignore files by lists that are never committed, since a name can say as much as its file. */
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { systemCode } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import { statOf } from './files.js';
import { plainFileText, type Repository, repositoryAround } from './git.js';

/** Our lines in a file of patterns. */
interface List {
  file: string;
  /** Tells them from those for other folders and working trees, which share the file. */
  key: string;
  prefix: string;
}

function excludeList({ gitFolder, commonFolder, prefix }: Repository): List {
  const key = digest(`${relative(commonFolder, gitFolder)}\n${prefix}`, 8);
  return { file: join(commonFolder, 'info', 'exclude'), key, prefix };
}

function ownList(folder: string): List {
  return { file: join(folder, '.gitignore'), key: 'here', prefix: '' };
}

/** A pattern cannot hold a line break, and git may see a name in another Unicode form than the disk has. */
function patternsOf({ prefix }: List, path: string): string[] {
  const pattern = `/${prefix}${path}`.replace(/[\\*?[]| $/g, '\\$&').replace(/[\r\n]/g, '?');
  return [...new Set([pattern, pattern.normalize('NFC')])];
}

function withoutList({ key }: List, text: string): string {
  return text.replace(new RegExp(`^# llmwiki ${key}:[\\s\\S]*?^# /llmwiki ${key}(?:\\r?\\n)?`, 'gm'), '');
}

/** Returns whether the file now holds these paths. Other lines stay as they are. */
function setList(list: List, paths: string[]): boolean {
  const { file, key } = list;
  const text = plainFileText(file);
  if ((text === undefined && statOf(file)) || statOf(dirname(file))?.isSymbolicLink()) return false;
  const lines = [
    `# llmwiki ${key}: confidential files`,
    ...paths.flatMap((path) => patternsOf(list, path)),
    `# /llmwiki ${key}`,
  ];
  const block = paths.length > 0 ? `${lines.join('\n')}\n` : '';
  const rest = withoutList(list, text ?? '');
  if (block ? text?.includes(block) : rest === (text ?? '')) return true;
  const next = block ? rest.replace(/[^\n]$/, '$&\n') + block : rest;
  if (next === '') rmSync(file);
  else {
    const staged = `${file}.${process.pid}.tmp`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(staged, next, { flag: 'wx' });
    renameSync(staged, file);
  }
  return true;
}

/** A sandbox may forbid reading or writing a repository, and that must not fail a change that is already made. */
function unlessDenied(step: () => boolean): boolean {
  try {
    return step();
  } catch (error) {
    if (systemCode(error)) return false;
    throw error;
  }
}

/**
 * Makes these the paths below a folder that we have git ignore. They go into the repository's `info/exclude`. While
 * there is none to write to, as before `git init`, they go into a `.gitignore` that ignores itself.
 */
export function setIgnored(folder: string, paths: string[]): void {
  const isExcluded = unlessDenied(() => {
    const repository = repositoryAround(folder);
    return repository !== undefined && setList(excludeList(repository), paths);
  });
  unlessDenied(() => {
    const own = ownList(folder);
    // A person's own `.gitignore` is meant to be committed.
    const isOurs = withoutList(own, plainFileText(own.file) ?? '') === '';
    return setList(own, isOurs && !isExcluded && paths.length > 0 ? ['.gitignore', ...paths] : []);
  });
}

/** Those of some paths below a folder that none of our lists has. */
export function notIgnored(folder: string, repository: Repository, paths: string[]): string[] {
  return [excludeList(repository), ownList(folder)].reduce((left, list) => {
    const lines = new Set(plainFileText(list.file)?.split(/\r?\n/));
    return left.filter((path) => !patternsOf(list, path).every((pattern) => lines.has(pattern)));
  }, paths);
}
