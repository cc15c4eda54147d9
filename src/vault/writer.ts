import fs from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { WikiError } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import { causeOf, readBytes, statOf } from './files.js';
import { patiently } from './held-files.js';
import { type Command, type FileChange, Journal } from './journal.js';

const JOURNAL = { path: 'the journal' };
const DISPLACED = '.displaced';
const TAKING_BACK = '.back';

export function sameBytes(a: Uint8Array | null, b: Uint8Array | null): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

export function bytesAt(absolute: string): Buffer | null {
  return statOf(absolute) ? readBytes(absolute) : null;
}

/** Whether a file has this very name. A disk that ignores case also finds it under other spellings. */
export function isSpeltSo(absolute: string): boolean {
  const names = statOf(absolute) ? fs.readdirSync(dirname(absolute)) : [];
  return names.some((name) => name.normalize('NFC') === basename(absolute).normalize('NFC'));
}

function changedMeanwhile(path: string): WikiError {
  return new WikiError(
    'conflict',
    `${path} was changed by another program meanwhile.`,
    'Nothing was written. Run the command again.',
  );
}

/** A file of a change set in short: its path, whether it existed, and the digest of what we put there. */
type Step = [path: string, existed: boolean, after: string | null];

function digestOf(content: Uint8Array | null): string | null {
  return content && digest(content);
}

/**
 * The only code that changes a vault's files. It must be used under the lock. The journal holds what is needed to
 * finish a change set, and the scratch folder what is needed to take it back, so either may be lost.
 */
export class Writer {
  readonly journal: Journal;
  private readonly scratch: string;
  private readonly stepsFile: string;
  private readonly checkedFolders = new Set<string>();

  constructor(
    private readonly root: string,
    deviceFolder: string,
  ) {
    this.journal = this.naming(JOURNAL, () => new Journal(deviceFolder));
    this.scratch = join(deviceFolder, 'tmp');
    this.stepsFile = join(this.scratch, 'steps');
  }

  /**
   * Finishes a change set that a crash cut short, or takes it back where it can no longer be whole. Either way a file
   * that changed since is left alone. Returns the paths of the change set.
   */
  recover(): string[] {
    return this.naming({ path: 'the rest of an interrupted change' }, () => {
      const changes = this.journal.unfinished();
      const steps = this.steps();
      if (changes.length === 0 && steps.length === 0) return [];
      if (changes.length > 0 && this.rollForward(changes)) this.finish();
      else this.takeBack();
      this.clearScratch();
      return [...new Set([...changes.map(({ path }) => path), ...steps.map(([path]) => path)])];
    });
  }

  /** Applies every change or none. `owed` is what the command leaves for later, which the journal remembers. */
  commit(command: Command, changes: FileChange[], owed: string[] = []): void {
    // Appends go last, because they are the one step that cannot be taken back.
    const ordered = changes
      .toSorted((a, b) => Number(a.append ?? false) - Number(b.append ?? false))
      .map((change) => (change.append ? { ...change, offset: this.endOf(change.path, changes) } : change));
    const steps = ordered.flatMap(({ path, before, after, append }): Step[] =>
      append ? [] : [[path, before !== null, digestOf(after)]],
    );
    try {
      this.naming(JOURNAL, () => this.clearScratch());
      // A full disk or a read-only file shows here, while the vault is still untouched.
      for (const [index, change] of ordered.entries()) this.naming(change, () => this.stage(change, index));
      this.naming(JOURNAL, () => {
        fs.writeFileSync(this.stepsFile, JSON.stringify(steps));
        this.journal.begin(command, ordered, owed);
      });
    } catch (error) {
      tidy(() => this.clearScratch());
      throw error;
    }
    try {
      for (const [index, change] of ordered.entries()) this.naming(change, () => this.place(change, index));
    } catch (error) {
      tidy(() => this.takeBack());
      throw error;
    }
    tidy(() => this.finish());
  }

  close(): void {
    this.journal.close();
  }

  private finish(): void {
    remove(this.stepsFile);
    this.journal.finish();
    this.clearScratch();
  }

  /** Half of a merge or a move would lose text, so this fails where a file that was still to be written has changed. */
  private rollForward(changes: FileChange[]): boolean {
    const isOvertaken = ({ path, before, after, append }: FileChange, index: number): boolean => {
      const now = append ? before : bytesAt(this.target(path));
      return statOf(this.staged(index)) !== undefined && !sameBytes(now, before) && !sameBytes(now, after);
    };
    if (statOf(this.stepsFile + TAKING_BACK) || changes.some(isOvertaken)) return false;
    fs.mkdirSync(this.scratch, { recursive: true });
    for (const [index, change] of changes.entries()) {
      if (!change.append && !sameBytes(bytesAt(this.target(change.path)), change.before)) continue;
      this.naming(change, () => {
        this.stage(change, index);
        this.place(change, index);
      });
    }
    return true;
  }

  /** Puts back the files that were displaced, which needs no room on the disk. */
  private takeBack(): void {
    if (statOf(this.stepsFile)) move(this.stepsFile, this.stepsFile + TAKING_BACK);
    for (const [index, [path, existed, after]] of [...this.steps().entries()].reverse()) {
      const [target, displaced] = [this.target(path), this.displaced(index, path)];
      if (digestOf(bytesAt(target)) !== after) continue;
      // A new file that is still staged is someone else's, however alike.
      if (!existed && !statOf(this.staged(index))) remove(target);
      else if (existed && statOf(displaced)) move(displaced, target);
    }
    this.journal.abandon();
    this.clearScratch();
  }

  private steps(): Step[] {
    const written = bytesAt(this.stepsFile) ?? bytesAt(this.stepsFile + TAKING_BACK);
    try {
      return JSON.parse(written?.toString() ?? '[]') as Step[];
    } catch {
      // It was cut short, so no file had been touched.
      return [];
    }
  }

  /** Where appended text will start, once the other changes are made. */
  private endOf(path: string, changes: FileChange[]): number {
    const written = changes.find((change) => change.path === path && !change.append);
    return (written ? written.after?.length : statOf(this.target(path))?.size) ?? 0;
  }

  private staged(index: number): string {
    return join(this.scratch, String(index));
  }

  /** It is named after its file too, since it may outlast its change set. */
  private displaced(index: number, path: string): string {
    return `${this.staged(index)}.${digest(path)}${DISPLACED}`;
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
    try {
      fs.rmSync(this.scratch, { recursive: true, force: true });
    } catch {
      // Windows keeps every link to a file that is open, which must not stop changes to other files.
      for (const name of fs.readdirSync(this.scratch)) if (!name.endsWith(DISPLACED)) remove(join(this.scratch, name));
    }
    patiently(() => fs.mkdirSync(this.scratch, { recursive: true }));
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

  private stage({ path, before, after, append }: FileChange, index: number): void {
    const target = this.target(path);
    const stats = statOf(target);
    if (stats && (stats.mode & 0o200) === 0) throw new Error('it is read-only');
    // Word and Excel hold a file for as long as they show it.
    if (stats && process.platform === 'win32') patiently(() => fs.closeSync(fs.openSync(target, 'r+')));
    if (append) return;
    if (before && !sameBytes(bytesAt(target), before)) throw changedMeanwhile(path);
    // Only a replaced file holds text that a power cut could take; a new one is made again from its source.
    fs.writeFileSync(this.staged(index), after ?? '', { flush: stats !== undefined && after !== null });
    if (stats) fs.chmodSync(this.staged(index), stats.mode);
  }

  /** A staged file is gone once its change is made, which tells a later writer how far this one came. */
  private place({ path, before, after, append, offset = 0 }: FileChange, index: number): void {
    const [target, staged] = [this.target(path), this.staged(index)];
    if (!before && after) fs.mkdirSync(dirname(target), { recursive: true });
    if (append) {
      appendOnce(target, after as Uint8Array, offset);
      return;
    }
    // Obsidian ignores our lock. The displaced file is kept until we know that it held what we expected.
    const displaced = this.displaced(index, path);
    const wasEdited = (): boolean => before !== null && !sameBytes(bytesAt(displaced), before);
    // Whoever holds the file may be saving it, so each attempt looks at it anew.
    patiently(() => {
      if (Boolean(statOf(target)) !== Boolean(before)) throw changedMeanwhile(path);
      if (before) keepAs(target, displaced);
      if (wasEdited()) throw changedMeanwhile(path);
      if (after) fs.renameSync(staged, target);
      else fs.rmSync(target, { force: true });
    });
    if (!after) remove(staged);
    if (wasEdited()) {
      move(displaced, target);
      throw changedMeanwhile(path);
    }
  }
}

function move(from: string, to: string): void {
  patiently(() => fs.renameSync(from, to));
}

function remove(file: string): void {
  patiently(() => fs.rmSync(file, { force: true }));
}

/** A hard link also sees a write that lands after it was made. Disks without them, such as exFAT, get a copy. */
function keepAs(file: string, second: string): void {
  if (statOf(second)) fs.rmSync(second);
  try {
    fs.linkSync(file, second);
  } catch {
    fs.copyFileSync(file, second);
  }
}

/** Adds what a file does not hold of some text yet, from `offset` on. A failed write leaves no part of it. */
function appendOnce(file: string, text: Uint8Array, offset: number): void {
  const size = statOf(file)?.size ?? 0;
  const tail = size === offset ? Buffer.of() : (bytesAt(file)?.subarray(offset) ?? Buffer.of());
  if (tail.includes(Buffer.from(text))) return;
  const rest = sameBytes(tail, text.subarray(0, tail.length)) ? text.subarray(tail.length) : text;
  try {
    patiently(() => fs.appendFileSync(file, rest));
  } catch (error) {
    tidy(() => fs.truncateSync(file, size));
    throw error;
  }
}

/** Runs a step whose failure must not change what is reported, since the next writer recovers from it. */
function tidy(step: () => void): void {
  try {
    step();
  } catch {
    // The journal and the scratch folder still say what is left to do.
  }
}
