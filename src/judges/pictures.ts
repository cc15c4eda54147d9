import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { linkTarget, type Note } from '../memory/note.js';
import { pictureType } from '../sources/picture-type.js';
import type { DueTask } from '../tasks/task.js';
import { statOf } from '../vault/files.js';
import type { Image } from './models/model.js';

const MOST_PICTURES = 4;
/** Encoded, this stays within the 5 MB that the strictest vendor takes. */
const MAX_PICTURE_BYTES = 3_500_000;
const PICTURE_NAME = /\.(?:png|jpe?g|gif|webp)$/i;
const MEDIA_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
};

/** The picture that a source was read from, and those that it embeds. A long source's go to the section near them. */
function pictureNames(raw: Note, taskId: string): string[] {
  const [, section = 1, count = 1] = /\.(\d+)of(\d+)$/.exec(taskId) ?? [];
  const embeds = raw.links.filter(
    ({ embed, start }) => embed && Math.floor((start / raw.text.length) * Number(count)) + 1 === Number(section),
  );
  const original = Number(section) === 1 ? raw.list('original').map(linkTarget) : [];
  return [...original, ...embeds.map(({ target }) => target)].filter((name) => PICTURE_NAME.test(name));
}

/** A picture has no properties to be marked in, so it is also confidential through any file that shows it. */
function isSecret(knowledge: Knowledge, picture: FileInfo): boolean {
  return [picture, ...knowledge.library.lookup(KEYS.link(picture.path))].some((file) => knowledge.isConfidential(file));
}

function readPicture(absolute: string): Image | undefined {
  const stats = statOf(absolute);
  if (!stats?.isFile() || stats.size > MAX_PICTURE_BYTES) return undefined;
  try {
    const bytes = readFileSync(absolute);
    const mediaType = MEDIA_TYPES[pictureType(bytes) ?? ''];
    return mediaType ? { mediaType, bytes } : undefined;
  } catch {
    // The source is still worth reading without it.
    return undefined;
  }
}

/** The pictures that go with an `extract` task. Only files below `raw/` are ever sent. */
export function picturesOf(knowledge: Knowledge, root: string, { id, subject }: DueTask): Image[] {
  const raw = knowledge.note(subject);
  const images: Image[] = [];
  const seen = new Set<string>();
  for (const name of raw ? pictureNames(raw, id) : []) {
    const file = knowledge.resolve(name, subject);
    if (images.length === MOST_PICTURES) break;
    if (file?.area !== 'raw' || seen.has(file.path)) continue;
    seen.add(file.path);
    const mayShow = knowledge.isConfidential({ path: subject }) || !isSecret(knowledge, file);
    const image = mayShow ? readPicture(join(root, file.path)) : undefined;
    if (image) images.push(image);
  }
  return images;
}
