import { accessSync, constants, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../markdown/fingerprint.js';
import { cacheFolder } from '../vault/device.js';
import { statOf } from '../vault/files.js';
import type { Vault } from '../vault/vault.js';

export const IN_MEMORY = ':memory:';
const UNUSED_MS = 60 * 86_400_000;
/** The build replaces this with a hash of the code that fills the index, so a new release never reads an old one. */
const FORMAT = process.env.LLMWIKI_INDEX_FORMAT ?? 'source';

/** Drops this vault's indexes in other formats, and those of vaults that have not changed for two months. */
function prune(folder: string, vaultKey: string): void {
  for (const name of readdirSync(folder).filter((name) => /^[0-9a-f]{16}-\w+\.index/.test(name))) {
    const isOtherFormat = name.startsWith(vaultKey) && !name.startsWith(`${vaultKey}-${FORMAT}.`);
    const age = Date.now() - (statOf(join(folder, name))?.mtimeMs ?? Date.now());
    if (age > (isOtherFormat ? UNUSED_MS / 60 : UNUSED_MS)) rmSync(join(folder, name), { force: true });
  }
}

/** Where a vault's index is kept: in the user's cache folder, or in memory where that is off or cannot be written. */
export function indexFile(vault: Vault): string {
  if (process.env.LLMWIKI_CACHE === '0') return IN_MEMORY;
  const folder = cacheFolder();
  const vaultKey = digest(JSON.stringify([vault.root, vault.pages, vault.settings.ignore]));
  const file = join(folder, `${vaultKey}-${FORMAT}.index`);
  try {
    if (!statOf(file)) {
      // The index holds the words of confidential sources too.
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      prune(folder, vaultKey);
    }
    accessSync(folder, constants.W_OK);
    return file;
  } catch {
    return IN_MEMORY;
  }
}
