import type { Stats } from 'node:fs';
import { tally } from '../counting.js';
import { systemCode } from '../errors.js';
import { digest, foldPath } from '../markdown/fingerprint.js';
import { describe, describeUnread, type FileInfo, keysOf } from '../memory/library.js';
import { folderOf } from '../memory/names.js';
import { Note } from '../memory/note.js';
import { causeOf, childPath, type Folder, isTextName, readText, statOf, type Walking, walk } from '../vault/files.js';
import { RAW_FOLDER, type Vault } from '../vault/vault.js';
import { isSpeltSo } from '../vault/writer.js';
import { bookkeeping, chunksOf, searchableText } from './chunks.js';
import { IN_HEADING, IN_TITLE } from './postings.js';
import type { IndexStore, StoredFile } from './store.js';
import { initialsOf } from './terms.js';

/** Stands for a signature or digest that the next check must not trust. */
const UNSETTLED = 0;
const MODULUS = 2 ** 50;

/** Tells versions of a file apart. The change time gives away an edit that restored size and modification time. */
export function signatureOf(stats: Stats | undefined): number {
  if (!stats) return 1;
  return (
    2 +
    ((Math.round(stats.ctimeMs * 1000) +
      ((stats.mtimeMs * 1009) % 2 ** 40) * 31 +
      stats.size * 1_000_003 +
      (stats.ino % 2 ** 32) * 8191) %
      MODULUS)
  );
}

/** A second write within one tick of the disk's clock would leave the signature as it is. */
export function isSettled(stats: Stats | undefined): boolean {
  return !stats || Math.abs(Date.now() - stats.ctimeMs) > (stats.ctimeMs % 1000 === 0 ? 2000 : 20);
}

function isIndexed(vault: Vault, path: string): boolean {
  return vault.areaOf(path) !== 'other' && !vault.isIgnored(path);
}

function indexedFolders(vault: Vault, beforeListing: Walking['beforeListing']): Folder[] {
  const coversRaw = vault.pages === '' || vault.pages === RAW_FOLDER;
  const folders = (coversRaw ? [vault.pages] : [vault.pages, RAW_FOLDER]).flatMap((top) => [
    ...walk(vault.root, top, { isIgnored: vault.isIgnored, beforeListing }),
  ]);
  return [...new Map(folders.map((folder) => [folder.path, folder])).values()];
}

/** One number for a folder's files, so that an unchanged folder is checked without reading a row. */
function digestOf({ names, problem = '' }: Folder, signatures: number[]): number {
  const versions = digest(new Uint8Array(new Float64Array(signatures).buffer));
  return 1 + Number.parseInt(digest(`${names.join('/')}/${problem}/${versions}`, 12), 16);
}

export function readNote(vault: Vault, path: string, stats: Stats): Note {
  return new Note(path, readText(`${vault.root}/${path}`, stats), vault.areaOf(path));
}

function inspect(vault: Vault, path: string, stats: Stats): { info: FileInfo; note?: Note; mayPass?: boolean } {
  const area = vault.areaOf(path);
  if (!isTextName(path) && stats.isFile()) return { info: describeUnread(path, area) };
  try {
    const note = readNote(vault, path, stats);
    return { info: describe(note), note };
  } catch (error) {
    // A file that is held, or is in the cloud while we are offline, becomes readable without changing.
    const mayPass = ![undefined, 'EACCES', 'EPERM'].includes(systemCode(error));
    return { info: describeUnread(path, area, causeOf(error)), mayPass };
  }
}

function addFile(store: IndexStore, { info, note }: { info: FileInfo; note?: Note }, signature: number): void {
  const chunks = note ? chunksOf(note) : [];
  const silent = note && bookkeeping(note).silent;
  const names = [info.title, ...(info.aliases ?? [])];
  store.add({ info, folder: folderOf(info.path), signature, chunks: chunks.length || 1 }, (builder, entry, index) => {
    if (index === 0) for (const key of keysOf(info, note)) builder.add(key.replace(/\s/g, ' '), entry, 0);
    const chunk = chunks[index];
    if (!note || !chunk) return 0;
    let length = 0;
    for (const name of names) {
      length += builder.addText(name, entry, IN_TITLE);
      for (const initials of initialsOf(name)) builder.add(initials, entry, IN_TITLE);
    }
    const labels = index === 0 ? [info.slug.replace(/^(?:source|concept|entity|fact)-/, ''), ...(info.tags ?? [])] : [];
    const body: string[] = [];
    for (const block of [...chunk.headings, ...chunk.blocks])
      if (!silent?.has(block)) (block.kind === 'heading' ? labels : body).push(searchableText(note, block));
    builder.addText(labels.join(' '), entry, IN_HEADING);
    length += builder.addText(body.join(' '), entry, 0);
    return length;
  });
}

/** Brings one file's entries in step with the disk, and returns the signature that it stored. */
function updateFile(vault: Vault, store: IndexStore, path: string, old: StoredFile | undefined): number {
  const stats = statOf(`${vault.root}/${path}`);
  if (stats && old?.signature === signatureOf(stats)) return old.signature;
  if (old) store.remove(old.id);
  if (!stats || stats.isDirectory()) return UNSETTLED;
  const wasSettled = isSettled(stats);
  const file = inspect(vault, path, stats);
  const signature = wasSettled && !file.mayPass ? signatureOf(stats) : UNSETTLED;
  addFile(store, file, signature);
  return signature;
}

/** Re-reads files that are known to have changed. */
export function updatePaths(vault: Vault, store: IndexStore, paths: string[]): void {
  const indexed = paths.filter((path) => isIndexed(vault, path));
  if (indexed.length === 0) return;
  const isOutdated = (path: string): boolean =>
    (store.stored(path)?.signature ?? signatureOf(undefined)) !== signatureOf(statOf(`${vault.root}/${path}`));
  // After a rename in letter case alone, macOS and Windows still find the file under its old name.
  const spellings = tally(indexed.map(foldPath));
  const respelt = indexed.filter((path) => spellings.get(foldPath(path)) !== 1 && !isSpeltSo(`${vault.root}/${path}`));
  if (respelt.length === 0 && !store.read(() => indexed.some(isOutdated))) return;
  store.write(() => {
    for (const path of indexed) {
      const old = store.stored(path);
      if (!respelt.includes(path)) updateFile(vault, store, path, old);
      else if (old) store.remove(old.id);
    }
    for (const folder of new Set(indexed.map(folderOf))) store.setFolderDigest(folder, UNSETTLED);
  });
}

/** A folder as it was listed. Its files are not looked at twice where the index has never seen it. */
interface Listing extends Folder {
  signatures?: number[];
}

/** The folders that differ from the index, with nothing for one that is gone. */
function outdatedFolders(
  vault: Vault,
  store: IndexStore,
  onFolder: (path: string) => void,
): Map<string, Listing | undefined> {
  const digests = store.folderDigests();
  const outdated = new Map<string, Listing | undefined>([...digests.keys()].map((path) => [path, undefined]));
  const seen = new Map<string, number[]>();
  const folders = indexedFolders(vault, (path) => {
    onFolder(path);
    if (!digests.has(path)) return undefined;
    const [prefix, signatures]: [string, number[]] = [`${vault.root}/${path}/`, []];
    seen.set(path, signatures);
    return (name) => {
      const stats = statOf(prefix + name);
      if (stats?.isDirectory()) return true;
      signatures.push(signatureOf(stats));
      return false;
    };
  });
  for (const folder of folders) {
    const signatures = seen.get(folder.path);
    if (signatures && digestOf(folder, signatures) === digests.get(folder.path)) outdated.delete(folder.path);
    else outdated.set(folder.path, { ...folder, signatures });
  }
  return outdated;
}

/** Re-reads the files of one folder that differ from the index, and returns their paths. */
function updateFolder(vault: Vault, store: IndexStore, path: string, folder: Listing | undefined): string[] {
  const stored = new Map(store.storedIn(path).map((file) => [file.path, file]));
  const changed: string[] = [];
  const signatures = (folder?.names ?? []).map((name, at) => {
    const file = childPath(path, name);
    const old = stored.get(file);
    const seen = folder?.signatures?.[at];
    stored.delete(file);
    if (old && old.signature === seen) return old.signature;
    if (!isIndexed(vault, file)) return seen ?? signatureOf(statOf(`${vault.root}/${file}`));
    if (old?.signature !== UNSETTLED) changed.push(file);
    return updateFile(vault, store, file, old);
  });
  for (const gone of stored.values()) {
    store.remove(gone.id);
    changed.push(gone.path);
  }
  if (folder?.problem) {
    const unlisted = `${path}/`;
    addFile(store, { info: describeUnread(unlisted, vault.areaOf(`${unlisted}.md`), folder.problem) }, UNSETTLED);
  }
  store.setFolderDigest(path, folder && (signatures.includes(UNSETTLED) ? UNSETTLED : digestOf(folder, signatures)));
  return changed;
}

/** Checks every file against the index and re-reads those that differ. Returns the paths of those. */
export function updateAll(vault: Vault, store: IndexStore, onFolder: (path: string) => void): string[] {
  const check = (): Map<string, Listing | undefined> => outdatedFolders(vault, store, onFolder);
  const seen = store.read(() => ({ generation: store.generation, outdated: check() }));
  if (seen.outdated.size === 0 && !store.isWasteful) return [];
  let changed: string[] = [];
  store.write(() => {
    // Another process may have indexed files that were made after the check began.
    const isOvertaken = store.generation !== seen.generation;
    const isRebuilt = store.isWasteful;
    if (isRebuilt) store.clear();
    const outdated = isOvertaken || isRebuilt ? check() : seen.outdated;
    const paths = [...outdated].flatMap(([path, folder]) => updateFolder(vault, store, path, folder));
    changed = isRebuilt ? [] : paths;
  });
  return changed;
}
