import { foldName } from '../markdown/fingerprint.js';

export const TIER_FOLDERS = {
  L1: 'L1-working',
  L2: 'L2-episodic',
  L3: 'L3-semantic',
  L4: 'L4-procedural',
  maps: 'moc',
} as const;

export type Tier = keyof typeof TIER_FOLDERS;

const TYPE_TIERS = new Map<string, Tier>([
  ['working', 'L1'],
  ['episodic', 'L2'],
  ['session', 'L2'],
  ['source', 'L2'],
  ['query', 'L2'],
  ['procedure', 'L4'],
  ['moc', 'maps'],
  ['index', 'maps'],
  ['log', 'maps'],
]);
const FOLDER_TYPES: Record<string, string> = { l1: 'working', l2: 'episodic', l3: 'concept', l4: 'procedure' };

/** Sixty Hangul syllables are 180 bytes, and their decomposed form on macOS still fits a file name's 255 units. */
const MAX_SLUG_LENGTH = 60;
const MAX_SLUG_BYTES = 180;

export function tierOf(type: string): Tier {
  return TYPE_TIERS.get(type) ?? 'L3';
}

/** Whether pages of a type hold what is known or how it is done: L3 and L4. */
export function isTopicType(type: string): boolean {
  return /^L[34]$/.test(tierOf(type));
}

/** The type of a page that does not state one. */
export function typeFromPath(path: string): string {
  const name = fileName(path).toLowerCase();
  const tier = /\/(l[1-4])-[^/]*\//i.exec(path)?.[1]?.toLowerCase();
  const prefix = tier && /^(source|session|query|concept|entity|fact|procedure)-/.exec(name)?.[1];
  if (prefix) return prefix;
  if (/\/moc\//i.test(path) || name.endsWith('-moc.md')) return 'moc';
  if (name === 'index.md' || name === 'log.md') return name.slice(0, -3);
  return FOLDER_TYPES[tier ?? ''] ?? 'note';
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function withoutMd(path: string): string {
  return path.replace(/\.md$/i, '');
}

export function slugOf(path: string): string {
  return withoutMd(fileName(path)).normalize('NFC');
}

/** A lower-case name in any script that is safe in a link and, behind a prefix, as a file name on every system. */
export function slugify(name: string): string {
  const words = foldName(name.replace(/(?<=\w)\+\+/g, 'pp').replace(/(?<=\w)#/g, '-sharp')).replace(/[+#]/g, ' ');
  const letters = [...words.trim().replace(/ +/g, '-')].slice(0, MAX_SLUG_LENGTH);
  while (new TextEncoder().encode(letters.join('')).length > MAX_SLUG_BYTES) letters.pop();
  return letters.join('').replace(/-$/, '') || 'untitled';
}

export function sourceSlug(rawPath: string): string {
  return `source-${slugify(fileName(rawPath).replace(/\.\w+$/, ''))}`;
}

/** The form in which topic names are compared. Korean is spaced freely, and English drops its article freely. */
export function nameKey(name: string): string {
  return foldName(name)
    .replace(/^the (?=.{4})/, '')
    .replace(/(?<=[가-힣]) | (?=[가-힣])/g, '');
}

/** The copies that Obsidian Sync, Dropbox, Nextcloud and Syncthing make when two devices disagree. */
export function isConflictCopy(path: string): boolean {
  return /\([^()]*(?:conflicted copy|충돌)[^()]*\)|\.sync-conflict-\d|\.conflict\./i.test(
    fileName(path).normalize('NFC'),
  );
}

/** Orders by code unit, which is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
