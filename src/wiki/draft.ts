import { WikiError } from '../errors.js';
import { foldPath } from '../markdown/fingerprint.js';
import { type PropertyValue, setProperties } from '../markdown/frontmatter.js';
import { escapeText } from '../markdown/inline.js';
import { applySplices, type Splice } from '../markdown/splice.js';
import { Knowledge } from '../memory/knowledge.js';
import { describe, describeUnread, type FileInfo, KEYS, keysOf, type Library } from '../memory/library.js';
import { compareText, type Tier } from '../memory/names.js';
import { type Area, Note } from '../memory/note.js';
import type { Language } from '../memory/words.js';
import { remembered } from '../remembered.js';
import type { Reader } from '../search/reader.js';
import { decodeText, endsInCrlf, isTextName, MAX_FILE_BYTES, readVaultText, statOf } from '../vault/files.js';
import type { FileChange } from '../vault/journal.js';
import { LOG_FILE, type Vault } from '../vault/vault.js';
import { bytesAt, isSpeltSo, sameBytes } from '../vault/writer.js';

interface Drafted {
  before: Uint8Array | null;
  /** A note for text, bytes for anything else, and `null` for a file that is removed. */
  content: Note | Uint8Array | null;
  info?: FileInfo;
  keys?: Set<string>;
}

/** Changes that are planned and not yet written. As a library it shows the vault as it will be. */
export class Draft implements Library {
  readonly vault: Vault;
  readonly language: Language;
  /** The vault before these changes. */
  readonly before: Knowledge;
  /** Pages whose views are computed again even if nothing that they rest on changed. */
  readonly touched = new Set<string>();
  /** Text to add to the end of files, by path. */
  readonly appended = new Map<string, string>();
  /** Work outside the vault's files, which is done once the changes are written and never in a dry run. */
  readonly afterwards: (() => void)[] = [];
  /** Set where the changes must be written exactly as they are, with no view computed on top. */
  isVerbatim = false;
  private readonly drafted = new Map<string, Drafted>();
  private readonly unkeyed = new Set<string>();
  private readonly paths = new Map<string, Set<string>>();
  private current: Knowledge | undefined;
  private lastMoment = 0;
  /** What the running `attempt` has written over. */
  private replaced: Map<string, Drafted | undefined> | undefined;

  constructor(
    /** Searches the vault as it was before these changes. */
    readonly reader: Reader,
    readonly today: string,
  ) {
    this.vault = reader.index.vault;
    this.language = this.vault.language;
    this.before = reader.knowledge;
  }

  /** The vault with these changes. Any write outdates the notes and claims that it gave out for that file. */
  get knowledge(): Knowledge {
    this.current ??= new Knowledge(this, this.vault.rules);
    return this.current;
  }

  get changedPaths(): string[] {
    return [...this.drafted.keys()];
  }

  get pageCount(): number {
    const base = this.before.library;
    const counts = (info: FileInfo | undefined): number => Number(info?.area === 'page');
    return this.changedPaths.reduce(
      (count, path) => count + counts(this.info(path)) - counts(base.info(path)),
      base.pageCount,
    );
  }

  /** A time on `today` that is later than any given out before, and than `after`. */
  moment(after = ''): string {
    const now = Date.parse(this.today + new Date().toISOString().slice(10));
    this.lastMoment = Math.max(now, this.lastMoment + 1, (Date.parse(after) || 0) + 1);
    return new Date(this.lastMoment).toISOString();
  }

  lookup(key: string): FileInfo[] {
    this.updateKeys();
    const kept = this.before.library.lookup(key).filter((info) => !this.drafted.has(info.path));
    return [...kept, ...[...(this.paths.get(key) ?? [])].flatMap((path) => this.info(path) ?? [])];
  }

  info(path: string): FileInfo | undefined {
    const drafted = this.drafted.get(path);
    if (!drafted) return this.before.library.info(path);
    const area = this.vault.areaOf(path);
    if (!drafted.content || area === 'other') return undefined;
    drafted.info ??= drafted.content instanceof Note ? describe(drafted.content) : describeUnread(path, area);
    return drafted.info;
  }

  note(path: string): Note | undefined {
    const drafted = this.drafted.get(path);
    if (!drafted) return this.before.note(path);
    return drafted.content instanceof Note ? drafted.content : undefined;
  }

  list(area: Area): FileInfo[] {
    const kept = this.before.library.list(area).filter((info) => !this.drafted.has(info.path));
    return [
      ...kept,
      ...this.changedPaths.flatMap((path) => this.info(path) ?? []).filter((info) => info.area === area),
    ];
  }

  exists(path: string): boolean {
    const drafted = this.drafted.get(path);
    return drafted ? drafted.content !== null : statOf(`${this.vault.root}/${path}`) !== undefined;
  }

  /** The text of any file in the vault. One that exists and cannot be read is an error, never "no file". */
  text(path: string): string | undefined {
    return this.note(path)?.text ?? (this.drafted.has(path) ? undefined : readVaultText(this.vault.root, path));
  }

  /** A path for a new page whose name no other file has, even on a disk that ignores case. */
  freePath(tier: Tier, slug: string): string {
    for (let number = 1; ; number++) {
      const path = this.vault.pagePath(tier, number === 1 ? slug : `${slug}-${number}`);
      if (this.lookup(KEYS.file(path)).length === 0 && !this.exists(path)) return path;
    }
  }

  write(path: string, content: string | Uint8Array): void {
    if (typeof content === 'string' && content === this.note(path)?.text) return;
    const area = this.vault.areaOf(path);
    if (typeof content === 'string' && area !== 'other' && Buffer.byteLength(content) > MAX_FILE_BYTES) {
      throw new WikiError(
        'limit',
        `${path} would be larger than the limit of 16 MiB.`,
        'Split its source into smaller files.',
      );
    }
    const text = typeof content === 'string' ? content : isTextName(path) ? decodeText(content) : undefined;
    this.put(path, text === undefined ? (content as Uint8Array) : new Note(path, text, area));
  }

  remove(path: string): void {
    this.put(path, null);
  }

  move(from: string, to: string): void {
    const content = this.drafted.get(from)?.content ?? this.note(from) ?? bytesAt(`${this.vault.root}/${from}`);
    if (!content) throw new WikiError('not-found', `There is no file ${from}.`);
    this.remove(from);
    // As bytes, since a disk that ignores case may seem to hold this text under the new name already.
    this.write(to, content instanceof Note ? Buffer.from(content.text) : content);
  }

  /** `note` must be the file as this draft now has it, since the splices are its offsets. */
  splice(note: Note, splices: Splice[]): void {
    if (this.note(note.path)?.text !== note.text) throw new Error(`${note.path} was edited from an outdated reading.`);
    this.write(note.path, applySplices(note.text, splices));
  }

  setProperties(path: string, changes: Record<string, PropertyValue>): void {
    this.write(path, setProperties(this.text(path) ?? '', changes, path));
  }

  append(path: string, text: string): void {
    this.appended.set(path, (this.appended.get(path) ?? '') + text);
  }

  /** Adds an entry to the timeline. It holds no link, since the log outlives the pages that it names. */
  log(operation: string, title: string): void {
    this.append(LOG_FILE, `\n## [${this.today}] ${operation} | ${escapeText(title)}\n`);
  }

  /** Logs a ruling on a page or one of its claims. Names say too much, so a confidential page is not named. */
  logAbout(operation: string, page: Note, claim?: { id: string }): void {
    const name = this.knowledge.isConfidential(page) ? 'private' : page.slug;
    this.log(operation, claim ? `${name} ${claim.id}` : name);
  }

  /** Runs one step of a plan. If it throws, none of its changes stay, so that one bad source does not stop the rest. */
  attempt<Result>(step: () => Result): Result {
    const appended = new Map(this.appended);
    const replaced = new Map<string, Drafted | undefined>();
    this.replaced = replaced;
    try {
      return step();
    } catch (error) {
      for (const [path, earlier] of replaced) this.swap(path, earlier);
      this.appended.clear();
      for (const [path, text] of appended) this.appended.set(path, text);
      throw error;
    } finally {
      this.replaced = undefined;
    }
  }

  changes(): FileChange[] {
    const changes: FileChange[] = [];
    const removed = new Set(this.changedPaths.filter((path) => !this.exists(path)).map(foldPath));
    for (const [path, { before: found, content }] of this.drafted) {
      const isRespelt = content && removed.has(foldPath(path)) && !isSpeltSo(`${this.vault.root}/${path}`);
      const before = isRespelt ? null : found;
      const after = content instanceof Note ? Buffer.from(content.text) : content;
      if (!sameBytes(before, after)) changes.push({ path, before, after });
    }
    // Removals go first, so that a rename in letter case alone works on a disk that ignores case.
    changes.sort((a, b) => Number(a.after !== null) - Number(b.after !== null) || compareText(a.path, b.path));
    for (const [path, text] of this.appended) {
      const eol = endsInCrlf(`${this.vault.root}/${path}`) ? '\r\n' : '\n';
      changes.push({ path, before: null, after: Buffer.from(text.replace(/\r?\n/g, eol)), append: true });
    }
    return changes;
  }

  private put(path: string, content: Drafted['content']): void {
    const earlier = this.drafted.get(path);
    const read = earlier || !isTextName(path) ? undefined : this.before.note(path);
    // The bytes expected are those that the plan was made from, not those on disk by now.
    const before = earlier ? earlier.before : read ? Buffer.from(read.text) : bytesAt(`${this.vault.root}/${path}`);
    if (!this.replaced?.has(path)) this.replaced?.set(path, earlier);
    this.swap(path, { before, content });
  }

  private swap(path: string, drafted: Drafted | undefined): void {
    for (const key of this.drafted.get(path)?.keys ?? []) this.paths.get(key)?.delete(path);
    if (drafted) this.drafted.set(path, drafted);
    else this.drafted.delete(path);
    this.unkeyed[drafted ? 'add' : 'delete'](path);
    this.current = undefined;
  }

  private updateKeys(): void {
    for (const path of this.unkeyed) {
      const info = this.info(path);
      const keys = info ? keysOf(info, this.note(path)) : new Set<string>();
      (this.drafted.get(path) as Drafted).keys = keys;
      for (const key of keys) remembered(this.paths, key, () => new Set()).add(path);
    }
    this.unkeyed.clear();
  }
}
