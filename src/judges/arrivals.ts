import { join } from 'node:path';
import { childPath, statOf, walk } from '../vault/files.js';
import { RAW_FOLDER, type Vault } from '../vault/vault.js';

/** The names that browsers and sync programs give a file while they fetch it. */
const UNFINISHED = /\.(?:crdownload|download|opdownload|part|partial|tmp|!sync)$/i;

interface Seen {
  signature: string;
  stillSince: number;
  /** The signature that it had when it was last handed out. */
  taken?: string;
}

/** How long a file must stay as it is before it is handed out. */
export interface Patience {
  newMs: number;
  editedMs: number;
}

/**
 * Finds the files in `raw/` that have arrived or changed and then stopped growing. It looks rather than listens,
 * since network and sync folders raise no events, and no event says that a file is complete.
 */
export class Arrivals {
  private files: Map<string, Seen> | undefined;
  /** Whether the last look met a file that is not still yet. */
  hasUnsettled = false;

  constructor(
    private readonly vault: Vault,
    private readonly patience: Patience,
  ) {}

  /** Each state of a file is handed out once. */
  take(now = Date.now()): string[] {
    this.files = this.look(now);
    const settled: string[] = [];
    this.hasUnsettled = false;
    for (const [path, seen] of this.files) {
      if (seen.taken === seen.signature) continue;
      if (now - seen.stillSince < (seen.taken ? this.patience.editedMs : this.patience.newMs)) this.hasUnsettled = true;
      else {
        seen.taken = seen.signature;
        settled.push(path);
      }
    }
    return settled;
  }

  /** Whether a file is as it was when it was handed out. */
  isStill(path: string): boolean {
    const seen = this.files?.get(path);
    return seen !== undefined && seen.taken === seen.signature;
  }

  private look(now: number): Map<string, Seen> {
    const { root, isIgnored } = this.vault;
    const files = new Map<string, Seen>();
    for (const folder of walk(root, RAW_FOLDER, { isIgnored })) {
      for (const name of folder.names) {
        const path = childPath(folder.path, name);
        const stats = statOf(join(root, path));
        if (!stats?.isFile() || stats.size === 0 || UNFINISHED.test(name)) continue;
        const signature = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
        const before = this.files?.get(path);
        const stillSince = this.files ? now : Math.min(now, Math.max(stats.mtimeMs, stats.ctimeMs));
        files.set(path, before?.signature === signature ? before : { signature, stillSince, taken: before?.taken });
      }
    }
    return files;
  }
}
