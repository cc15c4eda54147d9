import type { FileInfo } from '../memory/library.js';
import type { Area } from '../memory/note.js';
import { remembered } from '../remembered.js';
import { Database } from '../vault/sqlite.js';
import {
  BUCKET_LETTERS,
  type Bucket,
  bucketOf,
  COUNT_MASK,
  ENTRY_SHIFT,
  IN_TITLE,
  postingsIn,
  termsIn,
} from './postings.js';
import { SegmentBuilder } from './segment-builder.js';

/** Bits of an entry that let ranking leave it out without reading its file's row. */
export const RAW_ENTRY = 1;
export const PRIVATE_ENTRY = 2;
const FLAG_BITS = 8;

export interface StoredFile {
  id: number;
  path: string;
  signature: number;
}

/** Postings that were stored together. It never changes, and its id is never given again. */
interface Segment {
  id: number;
  size: number;
}

/** Totals over the live entries. */
export interface Totals {
  entries: number;
  length: number;
  pages: number;
}

const COUNTED_MENTIONS = 3;
const MAX_SEGMENTS = 12;
const MERGED_AT_ONCE = 8;
const SEGMENT_POSTINGS = 3_000_000;
const MIN_WASTE = 5000;

const SCHEMA = `
  PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304;
  CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, generation INTEGER, summary TEXT, entries BLOB);
  CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, folder TEXT, area TEXT, signature REAL, info TEXT
  );
  CREATE TABLE IF NOT EXISTS folders (path TEXT PRIMARY KEY, digest REAL);
  CREATE TABLE IF NOT EXISTS buckets (segment INTEGER, name TEXT, directory TEXT, data BLOB, UNIQUE (segment, name));`;

function toWords(blob: Uint8Array): Uint32Array {
  const aligned = blob.byteOffset % 4 === 0 ? blob : blob.slice();
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

function toBytes(words: Uint32Array): Uint8Array {
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}

/**
 * The index on disk. An update adds a small segment of postings and marks the old entries dead, so its cost follows
 * the change. A file's id is that of its first entry, and 0 is no entry.
 */
export class IndexStore {
  readonly db: Database;
  generation = -1;
  totals: Totals = { entries: 0, length: 0, pages: 0 };
  /** Two numbers an entry: its file's id (0 once dead), and its length above its flags. */
  private entries: Uint32Array = new Uint32Array(2);
  private used = 1;
  /** Changes when the index is built anew. Until then an id means one version of one file, so its row can be kept. */
  private epoch = 0;
  private segments: Segment[] = [];
  private builder = new SegmentBuilder();
  /** What has been read of each segment, by the bucket's name. */
  private readonly buckets = new Map<number, Map<string, Bucket | undefined>>();
  private readonly infos = new Map<number, FileInfo>();
  private readonly ids = new Map<string, number>();
  private readonly absent = new Set<string>();

  constructor(file: string) {
    this.db = new Database(file, SCHEMA);
  }

  get entryCount(): number {
    return this.used;
  }

  /** Whether dead entries outweigh live ones, so that building anew is the cheaper way on. */
  get isWasteful(): boolean {
    return this.used - this.totals.entries > Math.max(MIN_WASTE, this.totals.entries);
  }

  fileOf(entry: number): number {
    return this.entries[entry * 2] ?? 0;
  }

  lengthOf(entry: number): number {
    return (this.entries[entry * 2 + 1] as number) >>> FLAG_BITS;
  }

  flagsOf(entry: number): number {
    return (this.entries[entry * 2 + 1] as number) & 0xff;
  }

  /** Runs `work` on one snapshot, first taking in what other processes wrote. */
  read<Result>(work: () => Result): Result {
    return this.db.transaction('DEFERRED', () => {
      this.catchUp();
      return work();
    });
  }

  write(work: () => void): void {
    try {
      this.db.transaction('IMMEDIATE', () => {
        this.catchUp();
        work();
        this.flush();
        if (this.segments.length > MAX_SEGMENTS) this.mergeSmallest();
        const summary = JSON.stringify({ totals: this.totals, segments: this.segments, epoch: this.epoch });
        const entries = toBytes(this.entries.subarray(0, this.used * 2));
        this.db.run(
          'REPLACE INTO state VALUES (1, ?, ?, ?)',
          Math.max(this.generation + 1, Date.now()),
          summary,
          entries,
        );
      });
    } finally {
      this.generation = -1;
      this.builder = new SegmentBuilder();
    }
  }

  postings(term: string): Uint32Array[] {
    const lists: Uint32Array[] = [];
    for (const bucket of this.bucketsOf(term)) {
      const list = postingsIn(bucket, term);
      if (list) lists.push(list);
    }
    return lists;
  }

  /** How many live entries without these flags hold a term, and how often they do, counting the first few in each. */
  usage(term: string, hiddenFlags: number): { frequency: number; mentions: number } {
    const { entries } = this;
    let frequency = 0;
    let mentions = 0;
    for (const list of this.postings(term)) {
      for (let at = 0; at < list.length; at++) {
        const posting = list[at] as number;
        const slot = (posting >>> ENTRY_SHIFT) * 2;
        if (entries[slot] === 0 || ((entries[slot + 1] as number) & hiddenFlags) !== 0) continue;
        frequency++;
        mentions += Math.min(posting & COUNT_MASK, COUNTED_MENTIONS) + (posting & IN_TITLE ? 1 : 0);
      }
    }
    return { frequency, mentions };
  }

  /** The look-up keys that start with a prefix, each once for every live entry that has it. */
  *keysStartingWith(prefix: string): Generator<[key: string, entry: number]> {
    for (const { id } of this.segments) {
      for (const bucket of this.bucketsWhere("segment = ? AND name >= ':' AND name < ';'", id)) {
        for (const key of termsIn(bucket.directory, prefix)) {
          for (const posting of postingsIn(bucket, key) ?? [])
            if (this.fileOf(posting >>> ENTRY_SHIFT) > 0) yield [key, posting >>> ENTRY_SHIFT];
        }
      }
    }
  }

  /** The indexed terms that start with some Latin letters. Some may have no live entry left. */
  termsStartingWith(prefix: string): string[] {
    const select = 'SELECT directory FROM buckets WHERE segment = ? AND name >= ? AND name < ?';
    const buckets =
      prefix.length >= BUCKET_LETTERS
        ? this.bucketsOf(prefix)
        : this.segments.flatMap(({ id }) => this.db.all<{ directory: string }>(select, id, prefix, `${prefix}\uffff`));
    return [...new Set(buckets.flatMap(({ directory }) => termsIn(directory, prefix)))];
  }

  info(id: number): FileInfo {
    const known = this.infos.get(id);
    if (known) return known;
    const row = this.db.get<{ info: string }>('SELECT info FROM files WHERE id = ?', id);
    if (!row) throw new Error('The index is corrupt.');
    return this.remember(id, row.info);
  }

  idOf(path: string): number | undefined {
    const known = this.ids.get(path);
    if (known && this.fileOf(known) === known) return known;
    const id = this.absent.has(path) ? undefined : this.stored(path)?.id;
    if (id) this.ids.set(path, id);
    else this.absent.add(path);
    return id;
  }

  list(area: Area): FileInfo[] {
    const condition = area === 'raw' ? "path >= 'raw/' AND path < 'raw0' AND area = ?" : 'area = ?';
    return this.db
      .all<{ id: number; info: string }>(`SELECT id, info FROM files WHERE ${condition}`, area)
      .map(({ id, info }) => this.infos.get(id) ?? this.remember(id, info));
  }

  stored(path: string): StoredFile | undefined {
    return this.db.get('SELECT id, path, signature FROM files WHERE path = ?', path);
  }

  storedIn(folder: string): StoredFile[] {
    const [from, to] = folder === '' ? ['', '\u{10ffff}'] : [`${folder}/`, `${folder}0`];
    return this.db.all(
      'SELECT id, path, signature FROM files WHERE path >= ? AND path < ? AND folder = ?',
      from,
      to,
      folder,
    );
  }

  folderDigests(): Map<string, number> {
    const rows = this.db.all<{ path: string; digest: number }>('SELECT path, digest FROM folders');
    return new Map(rows.map(({ path, digest }) => [path, digest]));
  }

  setFolderDigest(path: string, digest: number | undefined): void {
    if (digest === undefined) this.db.run('DELETE FROM folders WHERE path = ?', path);
    else this.db.run('REPLACE INTO folders VALUES (?, ?)', path, digest);
  }

  /** Adds a file. `fill` posts the terms of one of its chunks and returns that chunk's length. */
  add(
    file: { info: FileInfo; folder: string; signature: number; chunks: number },
    fill: (builder: SegmentBuilder, entry: number, chunk: number) => number,
  ): void {
    const { info, folder, signature, chunks } = file;
    const id = this.used;
    const flags = (info.area === 'page' ? 0 : RAW_ENTRY) | (info.confidential ? PRIVATE_ENTRY : 0);
    if ((id + chunks) * 2 > this.entries.length) {
      const grown = new Uint32Array((id + chunks) * 4);
      grown.set(this.entries);
      this.entries = grown;
    }
    for (let chunk = 0; chunk < chunks; chunk++) {
      const length = fill(this.builder, this.used, chunk);
      this.entries[this.used * 2] = id;
      this.entries[this.used * 2 + 1] = (length << FLAG_BITS) | flags;
      this.count(this.used++, 1);
    }
    this.db.run(
      'INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)',
      id,
      info.path,
      folder,
      info.area,
      signature,
      JSON.stringify(info),
    );
    if (this.builder.size > SEGMENT_POSTINGS) this.flush();
  }

  remove(id: number): void {
    for (let entry = id; this.fileOf(entry) === id; entry++) {
      this.count(entry, -1);
      this.entries[entry * 2] = 0;
    }
    this.db.run('DELETE FROM files WHERE id = ?', id);
  }

  clear(): void {
    this.db.exec('DELETE FROM files; DELETE FROM folders; DELETE FROM buckets');
    this.load(undefined);
  }

  private count(entry: number, sign: 1 | -1): void {
    this.totals.entries += sign;
    this.totals.length += sign * this.lengthOf(entry);
    if (this.fileOf(entry) === entry && !(this.flagsOf(entry) & RAW_ENTRY)) this.totals.pages += sign;
  }

  private remember(id: number, json: string): FileInfo {
    const info = JSON.parse(json) as FileInfo;
    this.infos.set(id, info);
    this.ids.set(info.path, id);
    return info;
  }

  private catchUp(): void {
    const generation = this.db.get<{ generation: number }>('SELECT generation FROM state')?.generation ?? 0;
    if (generation === this.generation) return;
    this.load(this.db.get('SELECT summary, entries FROM state'));
    this.generation = generation;
  }

  private load(state: { summary: string; entries: Uint8Array } | undefined): void {
    const empty = { totals: { entries: 0, length: 0, pages: 0 }, segments: [], epoch: Math.random() };
    const { totals, segments, epoch } = state ? (JSON.parse(state.summary) as typeof empty) : empty;
    if (epoch !== this.epoch) for (const cache of [this.infos, this.ids]) cache.clear();
    Object.assign(this, { totals, segments, epoch });
    this.entries = state ? toWords(state.entries) : new Uint32Array(2);
    this.used = this.entries.length / 2;
    this.absent.clear();
    for (const id of this.buckets.keys()) if (!this.segments.some((kept) => kept.id === id)) this.buckets.delete(id);
  }

  private bucketsOf(term: string): Bucket[] {
    const name = bucketOf(term);
    const buckets: Bucket[] = [];
    for (const { id } of this.segments) {
      const read = remembered(this.buckets, id, () => new Map<string, Bucket | undefined>());
      const bucket = remembered(read, name, () => this.bucketsWhere('segment = ? AND name = ?', id, name)[0]);
      if (bucket) buckets.push(bucket);
    }
    return buckets;
  }

  private bucketsWhere(condition: string, ...values: (string | number)[]): Bucket[] {
    return this.db
      .all<{ directory: string; data: Uint8Array }>(`SELECT directory, data FROM buckets WHERE ${condition}`, ...values)
      .map(({ directory, data }) => ({ directory, data: toWords(data) }));
  }

  private flush(): void {
    if (this.builder.size === 0) return;
    const id = Math.floor(Math.random() * 2 ** 48);
    for (const [name, { directory, data }] of this.builder.buckets()) {
      this.db.run('INSERT INTO buckets VALUES (?, ?, ?, ?)', id, name, directory, toBytes(data));
    }
    this.segments.push({ id, size: this.builder.size });
    this.builder = new SegmentBuilder();
  }

  private mergeSmallest(): void {
    const merged = this.segments
      .toSorted((a, b) => a.size - b.size)
      .slice(0, MERGED_AT_ONCE)
      .filter((segment) => segment.size < SEGMENT_POSTINGS);
    if (merged.length < 2) return;
    for (const { id } of merged) {
      for (const bucket of this.bucketsWhere('segment = ?', id))
        this.builder.absorb(bucket, (entry) => this.fileOf(entry) > 0);
      this.db.run('DELETE FROM buckets WHERE segment = ?', id);
    }
    this.segments = this.segments.filter((segment) => !merged.includes(segment));
    this.flush();
  }
}
