/** Reads a repository's own files. Git itself is never run, since a repository's settings can make it run programs. */
import { readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { realPath } from './disk-paths.js';
import { statOf } from './files.js';

/** The repository around a folder. */
export interface Repository {
  /** This working tree's own data, such as its index. */
  gitFolder: string;
  /** What all working trees share, such as `info/exclude`. */
  commonFolder: string;
  /** The folder's path in the working tree, ending in a slash unless it is the top. */
  prefix: string;
}

/** Nothing for what is absent or no ordinary file, such as a link that leads elsewhere or a pipe that never ends. */
export function plainFileText(file: string): string | undefined {
  return statOf(file)?.isFile() ? readFileSync(file, 'utf8') : undefined;
}

function repositoryAt(top: string): Omit<Repository, 'prefix'> | undefined {
  const dotGit = join(top, '.git');
  const named = /^gitdir: (.+)/.exec(plainFileText(dotGit) ?? '')?.[1];
  const gitFolder = named ? resolve(top, named.trim()) : dotGit;
  if (!statOf(join(gitFolder, 'HEAD'))) return undefined;
  const commonFolder = resolve(gitFolder, plainFileText(join(gitFolder, 'commondir'))?.trim() ?? '.');
  return statOf(join(commonFolder, 'objects')) ? { gitFolder, commonFolder } : undefined;
}

export function repositoryAround(folder: string): Repository | undefined {
  if (!statOf(folder)) return undefined;
  const real = realPath(folder);
  for (let top = real; ; top = dirname(top)) {
    const found = repositoryAt(top);
    if (found) return { ...found, prefix: top === real ? '' : `${relative(top, real).replaceAll(sep, '/')}/` };
    if (top === dirname(top)) return undefined;
  }
}
