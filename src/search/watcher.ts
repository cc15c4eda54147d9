import fs from 'node:fs';
import { sep } from 'node:path';
import { childPath, isHiddenName, statOf } from '../vault/files.js';

/** Beyond this many events the system's queue may have overflowed, which it does not report. */
const MAX_EVENTS = 4000;
/** NFS, SMB, SMB2, CIFS, 9p and FUSE: changes made from another machine raise no event. */
const SILENT_FILE_SYSTEMS = new Set([0x6969, 0x517b, 0xfe534d42, 0xff534d42, 0x01021997, 0x65735546]);

/** Windows and macOS watch a whole tree. Windows would also refuse to rename a folder that has a watched one below it. */
const WATCHES_TREES = process.platform === 'win32' || process.platform === 'darwin';

/** Collects the paths that changed, and knows when it may have missed one. */
export class Watcher {
  /** False for good once a watch failed or a change was found that no event had told of. */
  isReliable = true;
  private readonly watches = new Map<string, { watch?: fs.FSWatcher; inode: number | undefined }>();
  private paths = new Set<string>();
  private events = 0;

  constructor(private readonly root: string) {
    this.attempt(() => {
      if (process.platform === 'linux' && SILENT_FILE_SYSTEMS.has(fs.statfsSync(root).type)) this.isReliable = false;
    });
    this.watch('');
  }

  /** Must be called before the folder is listed, so that nothing falls between the listing and the first event. */
  readonly watch = (folder: string): void => {
    const absolute = `${this.root}/${folder}`;
    const inode = statOf(absolute)?.ino;
    if (!this.isReliable || this.watches.get(folder)?.inode === inode) return;
    this.watches.get(folder)?.watch?.close();
    if (WATCHES_TREES && folder !== '') {
      this.watches.set(folder, { inode });
      return;
    }
    this.attempt(() => {
      const options = { persistent: false, recursive: WATCHES_TREES };
      const watch = fs.watch(absolute, options, (_, name) => this.notice(folder, name));
      watch.on('error', () => this.distrust());
      this.watches.set(folder, { watch, inode });
    });
  };

  has(path: string): boolean {
    return [...this.paths].some((told) => `${path}/`.startsWith(`${told}/`)) || this.events > MAX_EVENTS;
  }

  /** The files that changed since the last call, or nothing where only a full check can tell. */
  take(): string[] | undefined {
    const paths = [...this.paths];
    const isFolder = (path: string): boolean =>
      this.watches.has(path) || statOf(`${this.root}/${path}`)?.isDirectory() === true;
    const isComplete = this.events <= MAX_EVENTS && !paths.some(isFolder);
    // A folder that was removed and made again may get its old inode back, but not its old watch.
    for (const path of paths) {
      this.watches.get(path)?.watch?.close();
      this.watches.delete(path);
    }
    this.paths = new Set();
    this.events = 0;
    return isComplete ? paths : undefined;
  }

  distrust(): void {
    this.isReliable = false;
    this.close();
  }

  close(): void {
    for (const { watch } of this.watches.values()) watch?.close();
    this.watches.clear();
  }

  private notice(folder: string, name: string | null): void {
    this.events += name === null ? MAX_EVENTS + 1 : 1;
    const parts = name?.split(sep);
    if (parts && !parts.some(isHiddenName) && this.events <= MAX_EVENTS)
      this.paths.add(childPath(folder, parts.join('/')));
  }

  private attempt(step: () => void): void {
    try {
      step();
    } catch {
      this.distrust();
    }
  }
}
