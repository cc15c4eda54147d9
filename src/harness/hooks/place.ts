import { dirname, join, posix, relative, resolve, sep } from 'node:path';
import { readFrontmatter } from '../../markdown/frontmatter.js';
import { TIER_FOLDERS } from '../../memory/names.js';
import { realPath } from '../../vault/disk-paths.js';
import { readVaultText, statOf } from '../../vault/files.js';

/** A file within a vault. */
export interface Place {
  root: string;
  /** The page folder with a closing `/`, or nothing where it is the root itself. */
  pagePrefix: string;
  /** From the root, with `/` on every system. */
  path: string;
}

// Hooks run around every edit. `openVault` loads two parsers that would double their time, so this file stands apart.
const SETTINGS_FILE = 'llmwiki.yaml';

/** A plugin's hooks run in every project, and many a project has a `wiki` folder that is none of ours. */
export function vaultAround(folder: string): string | undefined {
  if (statOf(join(folder, SETTINGS_FILE)) || statOf(join(folder, 'wiki', TIER_FOLDERS.L2))) return folder;
  return dirname(folder) === folder ? undefined : vaultAround(dirname(folder));
}

/** Where a tool's file really lies, whatever link, letter case or relative path leads to it. */
export function placeOf(file: string, cwd = '.'): Place | undefined {
  const named = resolve(cwd, file.replaceAll('\\', '/'));
  if (!statOf(named)) return undefined;
  const real = realPath(named);
  const root = vaultAround(dirname(real));
  if (!root || !statOf(real)?.isFile()) return undefined;
  const settings = readFrontmatter(`---\n${(readVaultText(root, SETTINGS_FILE) ?? '').trim()}\n---\n`);
  const pages = settings.properties.get('pages')?.values[0] ?? 'wiki';
  return {
    root,
    pagePrefix: posix.normalize(`${pages.replaceAll('\\', '/')}/`).replace(/^\.\//, ''),
    path: relative(root, real).split(sep).join('/'),
  };
}
