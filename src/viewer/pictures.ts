import { extname, join, posix } from 'node:path';
import { WikiError } from '../errors.js';
import { folderOf } from '../memory/names.js';
import { isPrivatePath } from '../memory/note.js';
import type { Reader } from '../search/reader.js';
import { realPath } from '../vault/disk-paths.js';
import { isHiddenName, MAX_FILE_BYTES, statOf } from '../vault/files.js';
import { RAW_FOLDER } from '../vault/vault.js';
import { shownNote } from './views/view.js';

const TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.avif': 'image/avif',
  '.bmp': 'image/bmp',
  '.svg': 'image/svg+xml',
};

export function pictureType(name: string): string | undefined {
  return TYPES[extname(name).toLowerCase()];
}

function mayServe(reader: Reader, path: string): boolean {
  const { vault } = reader.index;
  if (path.split('/').some(isHiddenName) || vault.isIgnored(path)) return false;
  const absolute = join(vault.root, path);
  const stats = statOf(absolute);
  // The real path tells a link that leads elsewhere, and another spelling on a disk that ignores case.
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES || vault.pathOf(realPath(absolute)) !== path) return false;
  if (vault.areaOf(path) === 'raw' && !reader.audience.raw) return false;
  return reader.audience.private || !(isPrivatePath(path) || reader.isWithheld({ path }));
}

/** The file of a picture. Only one that a page embeds is given out, and only to those who may see that page. */
export function findPicture(reader: Reader, page: string, target: string): { file: string; type: string } {
  const note = shownNote(reader, page);
  const type = pictureType(target);
  const isEmbedded = note.links.some((link) => link.embed && link.target === target);
  const path = [
    reader.knowledge.resolve(target, note.path)?.path,
    ...[folderOf(note.path), '', `${RAW_FOLDER}/assets`].map((folder) => posix.join(folder, target.replace(/^\//, ''))),
  ].find((candidate) => candidate && isEmbedded && mayServe(reader, candidate));
  if (!path || !type) throw new WikiError('not-found', `${note.path} shows no picture ${target}.`);
  return { file: join(reader.index.vault.root, path), type };
}
