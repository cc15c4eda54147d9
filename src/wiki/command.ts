import { randomBytes } from 'node:crypto';
import { WikiError } from '../errors.js';
import { WORDS } from '../memory/words.js';
import { makeDeviceFolder } from '../vault/device.js';
import { causeOf } from '../vault/files.js';
import { setIgnored } from '../vault/git-ignore.js';
import type { Command as JournalEntry } from '../vault/journal.js';
import { withLock } from '../vault/lock.js';
import { LOG_FILE } from '../vault/vault.js';
import { Writer } from '../vault/writer.js';
import { closeComparisons } from './arrivals.js';
import { changedParts, refreshCatalogue } from './catalogue.js';
import { withdrawConfidential } from './confidential.js';
import { Draft } from './draft.js';
import { secretsByFolder } from './kept-from-git.js';
import { refreshMaps } from './maps.js';
import { applyTicks, bearsOnReview, refreshReview } from './review-file.js';
import { withdrawFromReviews } from './review-page.js';
import { refreshViews } from './views.js';
import type { Workspace } from './workspace.js';

/** What a writing command did, or in a dry run would do. */
export interface Outcome {
  /** Its id in `history`. There is none where nothing was written. */
  change: string | null;
  /** The files that it changed. */
  files: string[];
  /** How many items that a person ticked in the review file it settled, if any. */
  ticked?: number;
  /** In a dry run, the changes as a unified diff. */
  diff?: string;
}

/** What sets an operation's command apart from the usual one. */
export interface Manner {
  /** It does no work that was left waiting, such as a withdrawal or a ticked ruling, since it must find the files as they are. */
  isSelfContained?: boolean;
  /** It can bring back pages that are named after something confidential. */
  restoresPages?: boolean;
}

const ATTEMPTS = 3;

/** One writing command. Its change sets share one entry in `history`. */
export class Command {
  readonly entry: JournalEntry;
  private readonly files = new Set<string>();
  private readonly secrets = new Set<string>();
  /** The parts of the catalogue that earlier batches left for later. */
  private readonly parts = new Set<string>();
  /** By draft, since one that is overtaken is planned again and must not count. */
  private readonly ticked = new WeakMap<Draft, number>();
  private appliedTicks = 0;
  /** A dry run writes nothing, so all its batches build on one draft. */
  private preview: Draft | undefined;

  constructor(
    private readonly workspace: Workspace,
    label: string,
    private readonly today: string,
    private readonly isDryRun: boolean,
    private readonly manner: Manner = {},
  ) {
    this.entry = { id: randomBytes(4).toString('hex'), at: new Date().toISOString(), label };
  }

  get hasWritten(): boolean {
    return this.files.size > 0;
  }

  /**
   * Plans one change set under the lock and applies it. `plan` runs again if another program changes one of its
   * files meanwhile. An `interim` batch leaves the catalogue to the end of the command.
   */
  async change<Result>(plan: (draft: Draft) => Result, interim = false): Promise<Result> {
    const { index, vault } = this.workspace;
    if (this.isDryRun) {
      await index.settle();
      return index.read(() => {
        this.preview ??= this.newDraft();
        return this.complete(this.preview, plan, interim);
      }, true);
    }
    const folder = makeDeviceFolder(vault.root);
    for (let attempt = 1; ; attempt++) {
      let isPlanned = false;
      try {
        return await withLock(folder, async () => {
          await index.settle();
          const writer = new Writer(vault.root, folder);
          try {
            index.noteWritten(writer.recover());
            const owed = this.manner.isSelfContained ? [] : writer.journal.owed();
            for (const part of owed) this.parts.add(part);
            const { draft, result, secrets } = index.read(() => {
              const fresh = this.newDraft();
              const planned = this.complete(fresh, plan, interim);
              return { draft: fresh, result: planned, secrets: secretsByFolder(vault, fresh.knowledge) };
            }, true);
            isPlanned = true;
            this.apply(writer, draft, interim);
            for (const secret of secrets) setIgnored(secret.folder, secret.toIgnore);
            if (owed.length > 0 && !interim && !draft.isVerbatim) writer.journal.clearOwed();
            return result;
          } finally {
            writer.close();
          }
        });
      } catch (error) {
        const wasOvertaken = isPlanned && error instanceof WikiError && error.code === 'conflict';
        if (!wasOvertaken || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** Without `mayLearnPrivate`, the outcome names no confidential file and shows no diff of a change that touched one. */
  async finish(mayLearnPrivate: boolean): Promise<Outcome> {
    if (this.parts.size > 0) await this.change(() => undefined);
    const changes = this.preview?.changes() ?? [];
    const all = this.isDryRun ? changes.map((change) => change.path) : [...this.files];
    const files = mayLearnPrivate ? all : all.filter((path) => !this.secrets.has(path));
    const ticked = this.preview ? this.ticked.get(this.preview) : this.appliedTicks;
    const outcome = ticked ? { files, ticked } : { files };
    if (!this.isDryRun) return { change: all.length > 0 ? this.entry.id : null, ...outcome };
    const { diffOf } = await import('./diff.js');
    return { change: null, ...outcome, diff: files.length === all.length ? diffOf(changes) : '' };
  }

  private newDraft(): Draft {
    return new Draft(this.workspace.reader(this.today, { raw: true, private: false }), this.today);
  }

  /** Follows a plan with everything that is computed from it. */
  private complete<Result>(draft: Draft, plan: (draft: Draft) => Result, interim: boolean): Result {
    if (!this.manner.isSelfContained) {
      withdrawConfidential(draft);
      this.ticked.set(draft, (this.ticked.get(draft) ?? 0) + applyTicks(draft));
    }
    const result = plan(draft);
    if (!draft.isVerbatim) {
      closeComparisons(draft);
      refreshViews(draft);
      withdrawFromReviews(draft);
      refreshMaps(draft);
      if (bearsOnReview(draft)) refreshReview(draft);
      for (const part of changedParts(draft)) this.parts.add(part);
      // The row of a page that goes is told from a person's lines only now, while the page can still be read.
      const mayWait = interim && draft.changedPaths.every((path) => draft.exists(path));
      if (!mayWait && this.parts.size > 0) refreshCatalogue(draft, this.parts);
    }
    if (draft.appended.has(LOG_FILE) && !draft.exists(LOG_FILE)) draft.write(LOG_FILE, emptyLog(draft));
    const secrets = draft.changedPaths.filter(
      (path) => draft.reader.isWithheld({ path }) || draft.knowledge.isConfidential({ path }),
    );
    const isRevealing = secrets.length > 0 && this.manner.restoresPages;
    for (const path of isRevealing ? draft.changedPaths : secrets) this.secrets.add(path);
    if (this.isDryRun && !interim) this.parts.clear();
    return result;
  }

  private apply(writer: Writer, draft: Draft, interim: boolean): void {
    const changes = draft.changes();
    if (changes.length > 0) writer.commit(this.entry, changes, interim ? [...this.parts] : []);
    for (const { path } of changes) this.files.add(path);
    this.appliedTicks += this.ticked.get(draft) ?? 0;
    if (!interim) this.parts.clear();
    this.workspace.index.noteWritten(changes.map((change) => change.path));
    try {
      for (const step of draft.afterwards) step();
    } catch (error) {
      throw new WikiError(
        'disk',
        `Cannot write this device's notes: ${causeOf(error)}.`,
        'The change itself was made.',
      );
    }
  }
}

export function emptyLog(draft: Draft): string {
  return `---\ntype: log\n---\n# ${WORDS.log[draft.language]}\n`;
}
