import { mkdirSync, rmdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { TIER_FOLDERS } from '../memory/names.js';
import { childPath } from '../vault/files.js';
import { SETTINGS_FILE } from '../vault/settings.js';
import { RAW_FOLDER, type Vault } from '../vault/vault.js';
import type { Draft } from '../wiki/draft.js';

const RAW_FOLDERS = ['assets', 'meetings', 'notes', 'private'];

/** The folders that a vault has even while they are empty. */
function standingFolders(vault: Vault): string[] {
  return [
    ...RAW_FOLDERS.map((name) => childPath(RAW_FOLDER, name)),
    ...Object.values(TIER_FOLDERS).map((name) => childPath(vault.pages, name)),
  ];
}

export function makeFolders(vault: Vault): void {
  for (const folder of standingFolders(vault)) mkdirSync(join(vault.root, folder), { recursive: true });
}

/** Removes a folder and those above it, as far as they are empty. */
function prune(root: string, folder: string, kept: string[]): void {
  try {
    for (let at = folder; at !== '.' && !kept.includes(at); at = posix.dirname(at)) rmdirSync(join(root, at));
  } catch {
    // It holds something, is gone already or is in use, and none of that harms the vault.
  }
}

/** A change set knows only files, so an undo also takes away the folders that it empties, or brings back a vault's. */
export function followWithFolders(draft: Draft): void {
  const { vault } = draft;
  const removed = draft.changedPaths.filter((path) => !draft.exists(path));
  const standing = standingFolders(vault);
  const endsVault = removed.includes(SETTINGS_FILE) && draft.pageCount === 0;
  const emptied = new Set([...removed.map(posix.dirname), ...(endsVault ? standing : [])]);
  // Without the page folder no command would run here, not even the one that takes this undo back.
  const kept = endsVault ? [vault.pages] : [vault.pages, RAW_FOLDER, ...standing];
  const beginsVault = draft.changes().some(({ path, before }) => path === SETTINGS_FILE && !before);
  draft.afterwards.push(() => {
    for (const folder of emptied) prune(vault.root, folder, kept);
    if (beginsVault) makeFolders(vault);
  });
}
