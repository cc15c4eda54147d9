import { foldPath } from '../markdown/fingerprint.js';
import { KEYS } from '../memory/library.js';
import { fileName, folderOf, isConflictCopy, TIER_FOLDERS, withoutMd } from '../memory/names.js';
import { linkCandidates } from '../memory/resolve.js';
import { remembered } from '../remembered.js';
import { childPath, statOf, walk } from '../vault/files.js';
import type { Vault } from '../vault/vault.js';
import type { Draft } from './draft.js';

/** Whether a vault has the wiki's layout. Any other is someone's plain vault, which gets none of our files. */
export function isWiki(vault: Vault): boolean {
  const has = (folder: string): boolean => statOf(`${vault.root}/${childPath(vault.pages, folder)}`) !== undefined;
  // Git keeps no empty folder, so any one of them is enough.
  return Object.values(TIER_FOLDERS).some((folder) => has(folder) && (folder !== 'moc' || has('moc/home-moc.md')));
}

/** The path of every file that Obsidian shows, also those that llmwiki is told to ignore. */
export function listVault(root: string): string[] {
  return [...walk(root, '')].flatMap(({ path, names }) => names.map((name) => childPath(path, name)));
}

const listings = new WeakMap<Draft, string[]>();

/** The files, as a draft leaves them, of which the index does not hold the name or the links. */
export function unindexedFiles(draft: Draft): string[] {
  const { vault } = draft;
  const isUnindexed = (path: string): boolean =>
    vault.areaOf(path) === 'other' || vault.isIgnored(path) || isConflictCopy(path);
  const listed = remembered(listings, draft, () => listVault(vault.root).filter(isUnindexed));
  const changed = new Set(draft.changedPaths.filter(isUnindexed));
  return [...listed.filter((path) => !changed.has(path)), ...[...changed].filter((path) => draft.exists(path))];
}

/** Enough of a vault, as a draft leaves it, to resolve links to files with these names. */
export function namesakesIn(draft: Draft, names: string[]): VaultFiles {
  const indexed = names.flatMap((name) => draft.lookup(KEYS.file(name))).map(({ path }) => path);
  return new VaultFiles([...new Set([...indexed, ...unindexedFiles(draft)])]);
}

function lastParts(path: string, count: number): string {
  return foldPath(withoutMd(path)).split('/').slice(-count).join('/');
}

/** Resolves links against a whole vault. The index knows only pages and sources. */
export class VaultFiles {
  /** By name and by `folder/name`, so that a name which every folder repeats is not searched for each link. */
  private readonly byEnding = new Map<string, { path: string }[]>();
  private readonly resolved = new Map<string, string[]>();

  constructor(readonly paths: string[]) {
    for (const path of paths) {
      for (const ending of new Set([lastParts(path, 1), lastParts(path, 2)])) {
        remembered(this.byEnding, ending, () => []).push({ path });
      }
    }
  }

  /** The paths of the files with this name, in any folder. */
  named(target: string): string[] {
    return (this.byEnding.get(lastParts(target, 1)) ?? []).map(({ path }) => path);
  }

  /** The files that a link can mean. None means that it is broken, and several that it is ambiguous. */
  resolve(target: string, from: string): string[] {
    if (target === '') return [from];
    const key = `${folderOf(from)}\n${target}`;
    return remembered(this.resolved, key, () =>
      linkCandidates(target, from, this.near(target, from)).map(({ path }) => path),
    );
  }

  private near(target: string, from: string): { path: string }[] {
    const namesFolder = /[^./]\/[^/]+$/.test(target);
    const beside = foldPath(withoutMd(childPath(folderOf(from), target)));
    const close = this.byEnding.get(lastParts(beside, 2)) ?? [];
    if (namesFolder || close.some(({ path }) => foldPath(withoutMd(path)) === beside)) return close;
    return this.byEnding.get(lastParts(fileName(target), 1)) ?? [];
  }
}
