import fs from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { WikiError } from '../errors.js';
import { causeOf, statOf } from './files.js';
import { type Command, type FileChange, Journal } from './journal.js';

export function sameBytes(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

export function bytesAt(absolute: string): Buffer | null {
  return statOf(absolute) ? fs.readFileSync(absolute) : null;
}

function changedMeanwhile(path: string): WikiError {
  return new WikiError(
    'conflict',
    `${path} was changed by another program meanwhile.`,
    'Nothing was written. Run the command again.',
  );
}

/** The only code that changes a vault's files. It must be used under the lock. */
export class Writer {
  readonly journal: Journal;
  private readonly scratch: string;
  private readonly checkedFolders = new Set<string>();

  constructor(
    private readonly root: string,
    deviceFolder: string,
  ) {
    this.journal = new Journal(deviceFolder);
    this.scratch = join(deviceFolder, 'tmp');
  }

  /** Finishes a change set that a crash cut short, leaving alone any file that changed since. Returns its paths. */
  recover(): string[] {
    const changes = this.journal.unfinished();
    if (changes.length === 0) return [];
    this.clearScratch();
    for (const [index, change] of changes.entries()) {
      const now = bytesAt(this.target(change.path));
      const isDue = change.append
        ? !now?.subarray(-(change.after?.length ?? 0)).equals(change.after as Buffer)
        : sameBytes(now, change.before);
      if (isDue) this.naming(change, () => this.place(change, this.stage(change, index)));
    }
    this.journal.finish();
    this.clearScratch();
    return changes.map((change) => change.path);
  }

  /** Applies every change or none. */
  commit(command: Command, changes: FileChange[]): void {
    // Appends go last, because they are the one step that cannot be taken back.
    const ordered = changes.toSorted((a, b) => Number(a.append ?? false) - Number(b.append ?? false));
    this.clearScratch();
    try {
      // A full disk or a read-only file shows here, while the vault is still untouched.
      const staged = ordered.map((change, index) => this.naming(change, () => this.stage(change, index)));
      this.naming({ path: 'the journal' }, () => this.journal.begin(command, ordered));
      let placed = 0;
      try {
        for (const change of ordered) {
          this.naming(change, () => this.place(change, staged[placed] as string));
          placed++;
        }
      } catch (error) {
        this.takeBack(ordered.slice(0, placed));
        throw error;
      }
      this.journal.finish();
    } finally {
      this.clearScratch();
    }
  }

  close(): void {
    this.journal.close();
  }

  private takeBack(placed: FileChange[]): void {
    this.clearScratch();
    for (const [index, { path, before, after, append }] of placed.entries()) {
      const reverse = { path, before: after, after: before };
      if (!append && sameBytes(bytesAt(this.target(path)), after)) this.place(reverse, this.stage(reverse, index));
    }
    this.journal.abandon();
  }

  private naming<Result>({ path }: { path: string }, step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      if (error instanceof WikiError) throw error;
      throw new WikiError('disk', `Cannot write ${path}: ${causeOf(error)}.`, 'Nothing was changed.');
    }
  }

  private clearScratch(): void {
    fs.rmSync(this.scratch, { recursive: true, force: true });
    fs.mkdirSync(this.scratch);
  }

  /** The place on disk, which no `..` or symbolic link may lead out of the vault. */
  private target(path: string): string {
    const absolute = join(this.root, path);
    let isInside = absolute.startsWith(join(this.root, sep));
    for (let at = absolute; isInside && at !== this.root && !this.checkedFolders.has(at); at = dirname(at)) {
      isInside = !statOf(at)?.isSymbolicLink();
    }
    if (!isInside)
      throw new WikiError('refused', `Cannot write ${path}: it lies behind a symbolic link or outside the vault.`);
    this.checkedFolders.add(dirname(absolute));
    return absolute;
  }

  private stage(change: FileChange, index: number): string {
    const target = this.target(change.path);
    const stats = statOf(target);
    if (stats && (stats.mode & 0o200) === 0) throw new Error('it is read-only');
    if (!change.append && !sameBytes(bytesAt(target), change.before)) throw changedMeanwhile(change.path);
    const staged = join(this.scratch, String(index));
    if (change.after && !change.append) {
      // Only a replaced file holds text that a power cut could take; a new one is made again from its source.
      fs.writeFileSync(staged, change.after, { flush: stats !== undefined });
      if (stats) fs.chmodSync(staged, stats.mode);
    }
    return staged;
  }

  private place({ path, before, after, append }: FileChange, staged: string): void {
    const target = this.target(path);
    if (!before && after) fs.mkdirSync(dirname(target), { recursive: true });
    if (append) {
      fs.appendFileSync(target, after as Uint8Array);
      return;
    }
    // Obsidian ignores our lock. The displaced file is kept until we know that it held what we expected.
    const displaced = `${staged}.displaced`;
    const stats = statOf(target);
    if (Boolean(stats) !== Boolean(before)) throw changedMeanwhile(path);
    if (stats) keepAs(target, displaced);
    if (stats && !sameBytes(bytesAt(displaced), before)) throw changedMeanwhile(path);
    if (after) fs.renameSync(staged, target);
    else fs.rmSync(target, { force: true });
    if (stats && !sameBytes(bytesAt(displaced), before)) {
      fs.renameSync(displaced, target);
      throw changedMeanwhile(path);
    }
  }
}

/** A hard link also sees a write that lands after it was made. Disks without them, such as exFAT, get a copy. */
function keepAs(file: string, second: string): void {
  try {
    fs.linkSync(file, second);
  } catch {
    fs.copyFileSync(file, second);
  }
}
