import { closeSync, lstatSync, openSync, readdirSync, readFileSync, readSync, type Stats } from 'node:fs';
import { systemCode, WikiError } from '../errors.js';
import { readingPatiently } from './held-files.js';

export const MAX_FILE_BYTES = 16 * 1024 * 1024;
export const MAX_FOLDER_DEPTH = 32;

const UTF8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: `permission is denied${process.platform === 'win32' ? ', or another program holds it' : ''}`,
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk is full',
  ENOENT: 'it does not exist',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a file stands where a folder should be',
  EEXIST: 'a file stands where a folder should be',
  ENAMETOOLONG: 'its name is too long',
  EBUSY: 'another program holds it',
};

/** Why a file could not be read or written, in words. */
export function causeOf(error: unknown): string {
  // A pattern takes stack for each letter of a word, which gives out at some millions.
  if (error instanceof RangeError && error.message.includes('call stack'))
    return 'it holds an unbroken run of millions of letters or spaces (remove it)';
  return SYSTEM_CAUSES[systemCode(error) ?? ''] ?? (error as Error).message;
}

export function isTextName(path: string): boolean {
  return /\.(?:md|markdown|txt|text)$/i.test(path);
}

export function statOf(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function readBytes(absolute: string): Buffer {
  return readingPatiently(() => readFileSync(absolute));
}

/** Decodes UTF-8, keeping a BOM so that writing the text back gives the same bytes. Throws with the bare cause. */
export function decodeText(bytes: Uint8Array, cure = 'save it as UTF-8, or name its encoding with --encoding'): string {
  let text: string;
  try {
    text = UTF8.decode(bytes);
  } catch {
    throw new WikiError('bad-input', `it is not UTF-8 text (${cure})`);
  }
  if (text.includes('\0')) throw new WikiError('bad-input', 'it is binary, not UTF-8 text');
  if (!text.includes('\n') && text.trimEnd().includes('\r'))
    throw new WikiError('bad-input', 'its lines end in a bare CR (save it with LF or CRLF line ends)');
  return text;
}

/** Reads a text file that `stats` describes. Throws with the bare cause. */
export function readText(absolute: string, stats: Stats): string {
  if (!stats.isFile())
    throw new WikiError('bad-input', stats.isSymbolicLink() ? 'it is a symbolic link' : 'it is not a file');
  if (stats.size > MAX_FILE_BYTES) throw new WikiError('limit', 'it is larger than the limit of 16 MiB (split it)');
  return decodeText(readBytes(absolute));
}

/** The text of a file in a vault, or nothing where there is no such file. */
export function readVaultText(root: string, path: string): string | undefined {
  const stats = statOf(`${root}/${path}`);
  try {
    return stats && readText(`${root}/${path}`, stats);
  } catch (error) {
    throw new WikiError('bad-input', `Cannot read ${path}: ${causeOf(error)}.`);
  }
}

/** Reads only a file's last bytes, since the files that we append to grow for years. */
export function endsInCrlf(absolute: string): boolean {
  const stats = statOf(absolute);
  if (!stats?.isFile() || stats.size < 2) return false;
  const tail = Buffer.alloc(2);
  const file = readingPatiently(() => openSync(absolute, 'r'));
  readSync(file, tail, 0, 2, stats.size - 2);
  closeSync(file);
  return tail.toString() === '\r\n';
}

export interface Folder {
  /** From the vault's root, which is the empty string. */
  path: string;
  /** The names of its files. */
  names: string[];
  /** Why it could not be listed. */
  problem?: string;
}

export function childPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function isHiddenName(name: string): boolean {
  return name.startsWith('.') || name.startsWith('~$') || /^(?:node_modules|thumbs\.db|desktop\.ini)$/i.test(name);
}

export interface Entry {
  name: string;
  isFile(): boolean;
  isDirectory(): boolean;
}

/** A folder's entries. Windows lists whatever OneDrive keeps as a link, so a link is looked at again. */
export function entriesOf(absolute: string): Entry[] {
  return readdirSync(absolute, { withFileTypes: true }).map((entry) => {
    const stats = entry.isSymbolicLink() && statOf(`${absolute}/${entry.name}`);
    return stats ? Object.assign(stats, { name: entry.name }) : entry;
  });
}

export interface Walking {
  isIgnored?: (path: string) => boolean;
  /**
   * Called before a folder is listed. A caller that looks at each entry anyway returns a test for folders, which is
   * then given each name in turn, and the listing is spared their types.
   */
  beforeListing?: (path: string) => ((name: string) => boolean) | undefined;
}

/** Lists a folder and those below it. Hidden names are left out, and symbolic links are listed but never followed. */
export function* walk(root: string, path: string, walking: Walking = {}, depth = 0): Generator<Folder> {
  const names: string[] = [];
  const folders: string[] = [];
  const isShown = (name: string): boolean => !isHiddenName(name) && !walking.isIgnored?.(childPath(path, name));
  try {
    if (depth > MAX_FOLDER_DEPTH)
      throw new WikiError('limit', `it is nested deeper than the limit of ${MAX_FOLDER_DEPTH} folders`);
    if (depth === 0 && path !== '' && lstatSync(`${root}/${path}`).isSymbolicLink()) {
      throw new WikiError('refused', 'it is a symbolic link');
    }
    const isFolder = walking.beforeListing?.(path);
    if (isFolder) {
      for (const name of readdirSync(`${root}/${path}`))
        if (isShown(name)) (isFolder(name) ? folders : names).push(name);
    } else {
      for (const entry of entriesOf(`${root}/${path}`))
        if (isShown(entry.name)) (entry.isDirectory() ? folders : names).push(entry.name);
    }
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') yield { path, names: [], problem: causeOf(error) };
    return;
  }
  yield { path, names };
  for (const name of folders) yield* walk(root, childPath(path, name), walking, depth + 1);
}
