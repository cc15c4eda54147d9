import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '../counting.js';
import { systemCode } from '../errors.js';
import type { FileInfo, Library } from '../memory/library.js';
import type { Area, Note } from '../memory/note.js';
import { remembered } from '../remembered.js';
import { statOf } from '../vault/files.js';
import { isCorruption, removeDatabase } from '../vault/sqlite.js';
import type { Vault } from '../vault/vault.js';
import { IN_MEMORY, indexFile } from './cache-file.js';
import { ENTRY_SHIFT } from './postings.js';
import { IndexStore } from './store.js';
import { isSettled, readNote, signatureOf, updateAll, updatePaths } from './update.js';
import { Watcher } from './watcher.js';

/** The longest that another program's edit can go unseen where no watcher can be relied on. */
const MAX_AGE_MS = 500;
/** A full check this quick is made before every answer, and one this quick whenever `MAX_AGE_MS` has passed. */
const FREE_CHECK_MS = 2;
const CHEAP_CHECK_MS = 15;
/** How often a watcher is audited by a full check, which runs after an answer and not before it. */
const AUDIT_MS = 20_000;
/** Parsed files are kept up to this many characters. What is derived from a file counts as some thousands more. */
const CACHED_CHARACTERS = 10_000_000;
const DERIVED_CHARACTERS = 8000;

/** The vault as a library: a persistent index that is brought in step with the disk before each use. */
export class VaultIndex implements Library {
  store: IndexStore;
  private file: string;
  private watcher: Watcher | undefined;
  private checkedAt = Number.NEGATIVE_INFINITY;
  private checkMs = Number.POSITIVE_INFINITY;
  private audit: NodeJS.Timeout | undefined;
  /** Changes that the last audit found and that no event has told of yet. */
  private untold = new Set<string>();
  private readonly notes = new Map<string, { note: Note; signature: number }>();
  private cachedCharacters = 0;
  private memos = { generation: -1, values: new Map<unknown, unknown>() };

  /** `watch` is for a process that lives on. Without it, changes are found by checking every file. */
  constructor(
    readonly vault: Vault,
    private readonly watch: boolean,
  ) {
    this.file = indexFile(vault);
    this.store = this.open();
  }

  get pageCount(): number {
    return this.store.totals.pages;
  }

  /** Lets pending file events arrive. Call it before `read`. */
  async settle(): Promise<void> {
    // The first turn may end before the event loop has polled.
    for (let turn = 0; this.watcher && turn < 2; turn++) await nextTurn();
  }

  /** Runs `work` on one fresh state of the vault. `exact` allows no delay at all, as a write needs. */
  read<Result>(work: () => Result, exact = false): Result {
    return this.healing(() => {
      this.refresh(exact);
      return this.store.read(work);
    });
  }

  /** Takes in our own writes, which makes them visible to every process that shares the index. */
  noteWritten(paths: string[]): void {
    this.healing(() => updatePaths(this.vault, this.store, paths));
  }

  /** Remembers a value until the index changes. */
  memo<Value>(key: unknown, compute: () => Value): Value {
    if (this.memos.generation !== this.store.generation)
      this.memos = { generation: this.store.generation, values: new Map() };
    return remembered(this.memos.values, key, compute) as Value;
  }

  lookup(key: string): FileInfo[] {
    return [...this.idsOf(key)].map((id) => this.store.info(id));
  }

  /** The files with a key, without reading their rows. */
  idsOf(key: string): Set<number> {
    const ids = new Set<number>();
    for (const list of this.store.postings(key.replace(/\s/g, ' ')))
      for (const posting of list) ids.add(this.store.fileOf(posting >>> ENTRY_SHIFT));
    ids.delete(0);
    return ids;
  }

  /** The paths of the files that have a key of some kind in common with another file. */
  sharing(kind: string): Set<string> {
    const holders = groupBy([...this.store.keysStartingWith(`${kind}:`)], ([key]) => key);
    const shared = [...holders.values()].filter(({ length }) => length > 1).flat();
    return new Set(shared.map(([, entry]) => this.store.info(this.store.fileOf(entry)).path));
  }

  info(path: string): FileInfo | undefined {
    const id = this.store.idOf(path);
    return id === undefined ? undefined : this.store.info(id);
  }

  list(area: Area): FileInfo[] {
    return this.store.list(area);
  }

  /** Always what the disk holds now, whatever the index or the watcher believe. */
  note(path: string): Note | undefined {
    const stats = statOf(`${this.vault.root}/${path}`);
    const cached = this.notes.get(path);
    if (cached?.signature === signatureOf(stats)) return this.keep(cached.note, cached.signature);
    if (!stats || this.info(path)?.foreign) return undefined;
    try {
      const note = readNote(this.vault, path, stats);
      return isSettled(stats) ? this.keep(note, signatureOf(stats)) : note;
    } catch {
      return undefined;
    }
  }

  close(): void {
    clearTimeout(this.audit);
    this.watcher?.close();
    this.store.db.close();
  }

  /** A map keeps the order of insertion, so the files that were used longest ago come first and go first. */
  private keep(note: Note, signature: number): Note {
    this.forget(note.path);
    this.notes.set(note.path, { note, signature });
    this.cachedCharacters += note.text.length + DERIVED_CHARACTERS;
    for (const path of this.notes.keys()) {
      if (this.cachedCharacters <= CACHED_CHARACTERS || path === note.path) break;
      this.forget(path);
    }
    return note;
  }

  private forget(path: string): void {
    const cached = this.notes.get(path);
    if (cached) this.cachedCharacters -= cached.note.text.length + DERIVED_CHARACTERS;
    this.notes.delete(path);
  }

  private refresh(exact: boolean): void {
    if (this.watch) this.watcher ??= new Watcher(this.vault.root);
    const age = performance.now() - this.checkedAt;
    const changed = this.takeEvents();
    const isCheap = this.checkMs < CHEAP_CHECK_MS;
    const isUntimed = this.checkMs === Number.POSITIVE_INFINITY;
    const isWatched = this.watcher?.isReliable === true;
    // Only Linux has queued an event by the time that the write which caused it returns.
    const isPrompt = isWatched && process.platform === 'linux';
    const isDue =
      this.checkedAt < 0 ||
      (isWatched && !changed) ||
      (!isPrompt && (exact || (this.watch && (isCheap || isUntimed)))) ||
      (age > MAX_AGE_MS && (!isWatched || isCheap));
    if (isDue || this.checkMs < FREE_CHECK_MS) {
      this.checkAll();
      return;
    }
    if (changed?.length) updatePaths(this.vault, this.store, changed);
    if (isWatched && age > AUDIT_MS) this.audit ??= setTimeout(() => this.auditWatcher(), 0).unref();
  }

  private takeEvents(): string[] | undefined {
    const changed = this.watcher?.take();
    for (const path of changed ?? [...this.untold]) this.untold.delete(path);
    return changed;
  }

  private checkAll(): string[] {
    const started = performance.now();
    const changed = updateAll(this.vault, this.store, (folder) => this.watcher?.watch(folder));
    this.checkedAt = performance.now();
    // One slow check on a busy machine must not make a small vault count as large.
    if (changed.length === 0) this.checkMs = Math.min(this.checkedAt - started, this.checkMs * 2);
    return changed;
  }

  private auditWatcher(): void {
    try {
      this.untold = new Set(this.checkAll());
      this.audit = setTimeout(() => {
        this.audit = undefined;
        if ([...this.untold].some((path) => !this.watcher?.has(path))) this.watcher?.distrust();
      }, MAX_AGE_MS).unref();
    } catch {
      this.watcher?.distrust();
    }
  }

  private open(): IndexStore {
    try {
      return new IndexStore(this.file);
    } catch (error) {
      return this.replaceStore(error);
    }
  }

  /** The index is only a cache: a corrupt one is made again, and one that cannot be written moves into memory. */
  private replaceStore(cause: unknown): IndexStore {
    this.checkedAt = Number.NEGATIVE_INFINITY;
    try {
      if (!isCorruption(cause) || this.file === IN_MEMORY) throw cause;
      removeDatabase(this.file);
      return new IndexStore(this.file);
    } catch {
      this.file = IN_MEMORY;
      return new IndexStore(this.file);
    }
  }

  private healing<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!isCorruption(error) && systemCode(error) !== 'ERR_SQLITE_ERROR') throw error;
      this.store.db.close();
      this.store = this.replaceStore(error);
      return work();
    }
  }
}
