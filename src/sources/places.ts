import { posix } from 'node:path';
import { KEYS } from '../memory/library.js';
import { fileName } from '../memory/names.js';
import { isPrivatePath, linkTarget, type Note } from '../memory/note.js';
import { RAW_FOLDER } from '../vault/vault.js';
import type { Draft } from '../wiki/draft.js';
import { redirectLinks } from '../wiki/relink.js';

const PRIVATE_FOLDER = `${RAW_FOLDER}/private`;
/** In characters, so that a Korean name with a suffix stays within a file system's 255 bytes. */
const LONGEST_NAME = 70;
/** Windows keeps these names for devices, with any extension. */
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(?= *(?:\.|$))/i;

/** A name that every system can hold and a link can name. */
export function safeName(name: string): string {
  const cleaned = name
    .normalize('NFC')
    .replace(/[\p{Cc}\\/:*?"<>|#^[\]`]|%(?=%)/gu, ' ')
    .replace(/\s+/g, ' ');
  // Counted in code units, since a character that takes two of them takes four bytes.
  const cut = cleaned.slice(0, LONGEST_NAME).replace(/[\ud800-\udbff]$/, '');
  return cut.replace(/^[ .]+|[ .]+$/g, '').replace(WINDOWS_DEVICE, '$1_') || 'untitled';
}

/** A path below `raw/`, or its twin below `raw/private/`. */
export function inRaw(path: string, isPrivate: boolean): string {
  return `${isPrivate ? PRIVATE_FOLDER : RAW_FOLDER}/${path}`;
}

export function isFree(draft: Draft, path: string): boolean {
  return !draft.exists(path) && !draft.knowledge.fileAt(path);
}

/** The path itself, or the first that is free with a number after its name. */
export function freePath(draft: Draft, path: string, ending = posix.extname(path)): string {
  const stem = path.slice(0, path.length - ending.length);
  let free = path;
  for (let number = 2; !isFree(draft, free); number++) free = `${stem} ${number}${ending}`;
  return free;
}

export function picturePath(name: string, isPrivate: boolean): string {
  return inRaw(`assets/${name}`, isPrivate);
}

/** The pictures that were taken out of a converted document and lie in the shared folder. */
export function sharedPictures(draft: Pick<Draft, 'knowledge'>, note: Note): string[] {
  const { knowledge } = draft;
  const isOnlyShownInPrivate = (path: string): boolean =>
    knowledge.library.lookup(KEYS.link(path)).every((file) => knowledge.isConfidential(file));
  return [...new Set(note.links.filter((link) => link.embed).map((link) => picturePath(link.target, false)))].filter(
    (path) => /^picture-[\da-f]+\./.test(fileName(path)) && knowledge.fileAt(path) && isOnlyShownInPrivate(path),
  );
}

function moveToPrivate(draft: Draft, path: string): string {
  if (isPrivatePath(path)) return path;
  const to = freePath(draft, inRaw(path.slice(RAW_FOLDER.length + 1), true));
  redirectLinks(draft, path, to);
  draft.move(path, to);
  return to;
}

/** Moves a source below `raw/private/`, with its original and its pictures. Returns its new path. */
export function makePrivate(draft: Draft, path: string): string {
  const named = draft.note(path)?.value('original');
  const original = named && draft.knowledge.resolve(linkTarget(named), path);
  if (original && original.area === 'raw') moveToPrivate(draft, original.path);
  const moved = moveToPrivate(draft, path);
  const note = draft.note(moved);
  for (const picture of note ? sharedPictures(draft, note) : []) {
    if (draft.exists(picturePath(fileName(picture), true))) draft.remove(picture);
    else moveToPrivate(draft, picture);
  }
  return moved;
}
