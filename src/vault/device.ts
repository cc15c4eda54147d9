import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { WikiError } from '../errors.js';
import { slugify } from '../memory/names.js';
import { causeOf, statOf } from './files.js';

export function configFolder(): string {
  return process.env.LLMWIKI_CONFIG_DIR || envPaths('llmwiki', { suffix: '' }).config;
}

export function cacheFolder(): string {
  return process.env.LLMWIKI_CACHE_DIR || envPaths('llmwiki', { suffix: '' }).cache;
}

/** The host's name as it was at the first write. It is remembered because macOS renames a host as networks change. */
function deviceName(remember: boolean): string {
  const file = join(configFolder(), 'device');
  const name = slugify(process.env.LLMWIKI_DEVICE || (existsSync(file) ? readFileSync(file, 'utf8') : hostname()));
  try {
    if (remember && !process.env.LLMWIKI_DEVICE && !existsSync(file)) {
      mkdirSync(configFolder(), { recursive: true });
      writeFileSync(file, name, { flag: 'wx' });
    }
  } catch {
    // Without a settings folder the host's current name serves.
  }
  return name;
}

/** This device's own folder in a vault: lock, journal, temporary files and half-finished answers. */
export function deviceFolder(root: string): string {
  return join(root, '.llmwiki', deviceName(false));
}

export function makeDeviceFolder(root: string): string {
  const shared = join(root, '.llmwiki');
  const folder = join(shared, deviceName(true));
  try {
    if ([shared, folder].some((path) => statOf(path)?.isSymbolicLink())) throw new Error('it is a symbolic link');
    mkdirSync(folder, { recursive: true });
    // The journal holds earlier versions of confidential pages too, so it must never be committed.
    if (!statOf(join(shared, '.gitignore'))) writeFileSync(join(shared, '.gitignore'), '*\n');
  } catch (error) {
    throw new WikiError('disk', `Cannot write to ${shared}: ${causeOf(error)}.`, 'Nothing was changed.');
  }
  return folder;
}
