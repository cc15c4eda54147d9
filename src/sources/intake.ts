import { join, posix } from 'node:path';
import { explain, WikiError } from '../errors.js';
import { isPrivatePath } from '../memory/note.js';
import type { Reader } from '../search/reader.js';
import { causeOf } from '../vault/files.js';
import type { Command } from '../wiki/command.js';
import type { Draft } from '../wiki/draft.js';
import { type AddOptions, ArrivalReader, unconverted } from './arrival-reader.js';
import { type Arrival, file } from './filing.js';
import { isPicture } from './formats.js';
import { type Caller, expandNamed, type FoundFile, gather, locateNamed, type Skipped } from './gather.js';
import { MEGABYTE } from './limits.js';
import { type Conversion, type Originals, surveyOriginals } from './originals.js';
import { makePrivate, sharedPictures } from './places.js';

export interface IntakeContext extends Caller {
  command: Command;
  isDryRun: boolean;
  signal?: AbortSignal;
  progress(message: string): void;
  read<Result>(work: (reader: Reader) => Result): Promise<Result>;
}

export interface Failure {
  raw: string;
  reason: string;
}

export interface Added {
  /** The raw files that hold what was named, whether they are new or were there already. */
  added: { raw: string; from: string }[];
  failed: Failure[];
  /** What was left out of a folder, and why. */
  skipped: Skipped[];
  /** What a conversion left out, and anything else to know about a source. */
  notes: { raw: string; note: string }[];
}

interface Waiting {
  from: string;
  arrival: Arrival;
  isNamed: boolean;
}

/** Converted files wait in memory for one change set, up to this size. */
const BATCH_BYTES = 32 * MEGABYTE;
const ADDRESS = /^[a-z][a-z\d+.-]+:\/\//i;

function reasonOf(error: unknown): string {
  return error instanceof WikiError ? explain(error).replace(/^Cannot read .*?\. (?=[A-Z])/, '') : causeOf(error);
}

/** One run of `add`. Files are read and converted outside the lock, and filed in batches under it. */
class Intake {
  readonly result: Added = { added: [], failed: [], skipped: [], notes: [] };
  private batch: Waiting[] = [];
  private batchBytes = 0;
  private readonly seen = new Set<string>();
  private readonly reader: ArrivalReader;

  constructor(
    private readonly context: IntakeContext,
    options: AddOptions,
    private readonly originals: Originals,
  ) {
    this.reader = new ArrivalReader(context, options, originals);
  }

  async addNamed(named: string): Promise<void> {
    await this.attempt(named.replace(/(?<=:\/\/)[^/]*@/, ''), async () => {
      if (ADDRESS.test(named)) return this.addAddress(named);
      for (const path of expandNamed(this.context, named)) await this.attempt(path, () => this.addPath(path));
    });
  }

  async addFile(found: FoundFile): Promise<void> {
    const { vault } = this.context;
    const inside = vault.pathOf(found.absolute);
    const rawPath = inside && vault.areaOf(inside) === 'raw' ? inside : undefined;
    if (this.seen.has(found.absolute) || !this.mayName(found.absolute)) return;
    this.seen.add(found.absolute);
    const from = rawPath ?? (this.context.isRemote ? (inside ?? found.name) : found.absolute);
    const isAttachment = found.isInFolder && isPicture(found.name);
    if (isAttachment && rawPath && !this.originals.dropped.has(rawPath)) return;
    await this.attempt(from, async () => {
      try {
        await this.queue({ from, arrival: await this.reader.file(found, rawPath), isNamed: !found.isInFolder });
      } catch (error) {
        if (!isAttachment || rawPath) throw error;
        this.result.skipped.push({ path: found.name, reason: reasonOf(error) });
      }
    });
  }

  async flush(): Promise<void> {
    const { batch } = this;
    this.batch = [];
    this.batchBytes = 0;
    if (batch.length === 0) return;
    try {
      await this.commit(batch);
    } catch (error) {
      if (!(error instanceof WikiError) || error.code === 'busy') throw error;
      // One file that cannot be written must not stop the others.
      for (const waiting of batch) await this.attempt(waiting.from, () => this.commit([waiting]));
    }
  }

  private mayName(absolute: string): boolean {
    return this.context.reach.private || !isPrivatePath(this.context.vault.pathOf(absolute) ?? '');
  }

  private async attempt(raw: string, step: () => Promise<void>): Promise<void> {
    try {
      this.context.signal?.throwIfAborted();
      await step();
    } catch (error) {
      this.context.signal?.throwIfAborted();
      this.result.failed.push({ raw, reason: reasonOf(error) });
    }
  }

  private async addPath(named: string): Promise<void> {
    const { files, skipped } = gather(this.context.vault, locateNamed(this.context, named));
    this.result.skipped.push(...skipped.filter(({ path }) => this.mayName(join(this.context.vault.root, path))));
    for (const found of files) await this.addFile(found);
  }

  private async addAddress(address: string): Promise<void> {
    if (this.context.isDryRun) this.result.skipped.push({ path: address, reason: 'a dry run fetches nothing' });
    else await this.queue({ ...(await this.reader.address(address)), isNamed: true });
  }

  private async queue(waiting: Waiting): Promise<void> {
    this.batch.push(waiting);
    this.batchBytes += waiting.arrival.bytes.length;
    if (this.batchBytes > BATCH_BYTES) await this.flush();
  }

  private async commit(batch: Waiting[]): Promise<void> {
    const filed = await this.context.command.change((draft) => {
      const result: Added = { added: [], failed: [], skipped: [], notes: [] };
      for (const waiting of batch) {
        try {
          draft.attempt(() => this.plan(draft, waiting, result));
        } catch (error) {
          result.failed.push({ raw: waiting.from, reason: reasonOf(error) });
        }
      }
      return result;
    }, true);
    this.result.added = this.result.added.concat(filed.added);
    this.result.failed = this.result.failed.concat(filed.failed);
    this.result.notes = this.result.notes.concat(filed.notes);
  }

  private plan(draft: Draft, { from, arrival, isNamed }: Waiting, result: Added): void {
    const { paths, notes } = file(draft, arrival);
    const mayKnow = this.context.reach.private || arrival.isPrivate;
    const shown = paths.filter((path) => mayKnow || !draft.knowledge.isConfidential({ path }));
    for (const raw of shown) {
      const isTranscript = draft.info(raw)?.type === 'transcript';
      if (isTranscript) result.notes.push({ raw, note: 'It is the transcript of a meeting, for `llmwiki minutes`.' });
      if (isNamed || !isTranscript) result.added.push({ raw, from });
    }
    const [raw] = shown;
    if (raw) result.notes.push(...[...new Set(notes)].map((note) => ({ raw, note })));
  }
}

/** Confidential conversions whose Markdown or pictures were left behind in a shared folder. */
function halfPrivate(
  { knowledge }: Pick<Draft, 'knowledge'>,
  { conversions }: Pick<Originals, 'conversions'>,
): string[] {
  const isExposed = ({ path, original }: Conversion): boolean => {
    if (isPrivatePath(original ?? '') && !isPrivatePath(path)) return true;
    const note = knowledge.isConfidential({ path }) ? knowledge.note(path) : undefined;
    return note !== undefined && sharedPictures({ knowledge }, note).length > 0;
  };
  return conversions.filter(isExposed).map(({ path }) => path);
}

/**
 * Brings files, folders and URLs into `raw/`, each with its Markdown. Without any, converts what was dropped into
 * `raw/` or changed there. One that fails does not stop the others.
 */
export async function addSources(context: IntakeContext, paths: string[], options: AddOptions = {}): Promise<Added> {
  const { vault, command } = context;
  const { originals, exposed } = await context.read((reader) => {
    const found = surveyOriginals(reader.knowledge, vault.root);
    return { originals: found, exposed: halfPrivate(reader, found) };
  });
  const intake = new Intake(context, options, originals);
  for (const named of paths) await intake.addNamed(named);
  for (const path of paths.length > 0 ? [] : unconverted(vault.root, originals, options)) {
    await intake.addFile({ absolute: join(vault.root, path), name: posix.basename(path) });
  }
  await intake.flush();
  const isPrivate = intake.result.added.some(({ raw }) => isPrivatePath(raw));
  if (exposed.length > 0) {
    await command.change((draft) => {
      for (const path of exposed) if (draft.exists(path)) makePrivate(draft, path);
    }, true);
  }
  // Every change set begins by withdrawing what a source that is now confidential once added.
  if (isPrivate || exposed.length > 0) await command.change(() => undefined, true);
  return intake.result;
}
