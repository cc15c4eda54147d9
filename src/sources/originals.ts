import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../markdown/fingerprint.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { restingReason } from '../memory/source-state.js';
import { isSettled, signatureOf } from '../search/update.js';
import { cacheFolder } from '../vault/device.js';
import { statOf } from '../vault/files.js';
import { isConvertible, isPicture } from './formats.js';
import { MAX_FILE_BYTES } from './limits.js';

/** The Markdown of an original, or of one conversation in it. */
export interface Conversion {
  path: string;
  /** Nothing where the original is gone. */
  original?: string;
  /** Of the original's bytes when they were converted. Markdown that another tool made has none. */
  hash?: string;
  url?: string;
  encoding?: string;
}

export interface Originals {
  conversions: Conversion[];
  /** Files in `raw/` that have no Markdown yet. */
  dropped: Set<string>;
  /** Originals that changed since they were converted. */
  changed: Set<string>;
  /** Notes in `raw/` that are not UTF-8. */
  undecoded: string[];
}

/** Remembers what was read from files until they change, so that a survey opens none of them twice. */
class Readings {
  private readonly file: string;
  private readonly known: Record<string, [signature: number, values: string[]]> = {};
  private hasNews = false;

  constructor(private readonly root: string) {
    this.file = join(cacheFolder(), `${digest(root)}.originals`);
    try {
      this.known = { ...JSON.parse(readFileSync(this.file, 'utf8')) };
    } catch {
      // Only a cache.
    }
  }

  of(path: string, read: () => string[]): string[] {
    const stats = statOf(join(this.root, path));
    const known = this.known[path];
    if (known?.[0] === signatureOf(stats)) return known[1];
    const values = read();
    if (isSettled(stats)) {
      this.known[path] = [signatureOf(stats), values];
      this.hasNews = true;
    }
    return values;
  }

  save(): void {
    if (!this.hasNews || process.env.LLMWIKI_CACHE === '0') return;
    try {
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      writeFileSync(this.file, JSON.stringify(this.known));
    } catch {
      // Only a cache.
    }
  }
}

/** One that cannot be read has none, so it counts as changed and its conversion names the cause. */
function hashOfFile(absolute: string): string {
  try {
    const stats = statOf(absolute);
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? digest(readFileSync(absolute)) : '';
  } catch {
    return '';
  }
}

/** A picture that a note shows is that note's attachment, wherever it lies. */
function isDropped(knowledge: Knowledge, file: FileInfo): boolean {
  if (!file.foreign || !isConvertible(file.path) || restingReason(file)) return false;
  return !isPicture(file.path) || knowledge.library.lookup(KEYS.link(file.path)).length === 0;
}

/** How the originals in `raw/` stand to their Markdown. */
export function surveyOriginals(knowledge: Knowledge, root: string): Originals {
  const files = knowledge.library.list('raw');
  const converted = files.filter((file) => file.original && restingReason(file) !== 'conflict copy');
  const readings = converted.length > 0 ? new Readings(root) : undefined;
  const changed = new Set<string>();
  const conversions = converted.map(({ path, original: named = '' }): Conversion => {
    const original = knowledge.resolve(named, path)?.path;
    const stated = (): string[] =>
      ['original_hash', 'url', 'encoding'].map((key) => knowledge.note(path)?.value(key) ?? '');
    const [hash, url, encoding] = readings?.of(path, stated) ?? [];
    if (original && hash && readings?.of(original, () => [hashOfFile(join(root, original))])[0] !== hash) {
      changed.add(original);
    }
    return { path, original, hash: hash || undefined, url: url || undefined, encoding: encoding || undefined };
  });
  readings?.save();
  const originals = new Set(conversions.map(({ original }) => original));
  const dropped = files.filter((file) => !originals.has(file.path) && isDropped(knowledge, file));
  const undecoded = files.filter((file) => !originals.has(file.path) && file.problem?.includes('UTF-8'));
  return {
    conversions,
    dropped: new Set(dropped.map(({ path }) => path)),
    changed,
    undecoded: undecoded.map(({ path }) => path),
  };
}
