import type { Link } from '../markdown/links.js';
import { lineCounter } from '../markdown/splice.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { FileInfo } from '../memory/library.js';
import { compareText, isConflictCopy, TIER_FOLDERS } from '../memory/names.js';
import { isPrivatePath, type Note } from '../memory/note.js';
import { remembered } from '../remembered.js';
import type { Reader } from '../search/reader.js';
import { childPath } from '../vault/files.js';
import { INDEX_FILE, type Vault } from '../vault/vault.js';
import { Draft } from '../wiki/draft.js';
import { listSources, type Source } from '../wiki/sources.js';
import { isWiki, listVault, VaultFiles } from '../wiki/vault-files.js';

export interface ResolvedLink {
  note: Note;
  link: Link;
  /** The files that it can mean. */
  paths: string[];
}

/** What the template plugins fill in later. */
export const PLACEHOLDER = /\{\{[^{}\n]*\}\}|<%/;

export function isTemplate(path: string): boolean {
  return /(?:^|\/)_?templates?\//i.test(path);
}

/** Some of a vault's pages, with their sources. */
interface Part {
  whole: Survey;
  pageFiles: FileInfo[];
  /** It also has what belongs to no page: the catalogue, the log and the sources that have none. */
  hasRest: boolean;
}

/** Parsed, a page takes ten times its size, so a larger vault is checked in parts. */
const PAGES_OF_A_PART = 15_000;

/** One state of a vault as the rules see it. It lists only what its reader may see, and reads each thing once. */
export class Survey {
  readonly vault: Vault;
  readonly today: string;
  readonly knowledge: Knowledge;
  readonly isWiki: boolean;
  readonly files: VaultFiles;
  private readonly memos = new Map<unknown, unknown>();
  private readonly lineCounters = new Map<Note, (offset: number) => number>();

  /** With a `draft`, it is the state that the draft would leave. */
  constructor(
    readonly reader: Reader,
    private readonly draft?: Draft,
    files?: VaultFiles,
    readonly part?: Part,
  ) {
    this.vault = reader.index.vault;
    this.today = reader.today;
    this.knowledge = draft?.knowledge ?? reader.knowledge.from({});
    this.isWiki = isWiki(this.vault);
    this.files = files ?? new VaultFiles(listVault(this.vault.root));
  }

  get whole(): Survey {
    return this.part?.whole ?? this;
  }

  get hasRest(): boolean {
    return this.part?.hasRest ?? true;
  }

  /** Surveys that together cover this one. What one has read is let go with it. */
  *parts(size = PAGES_OF_A_PART): Generator<Survey> {
    const { pageFiles } = this;
    if (pageFiles.length <= size) yield this;
    else
      for (let from = 0; from < pageFiles.length; from += size)
        yield this.of(pageFiles.slice(from, from + size), from === 0);
  }

  of(pageFiles: FileInfo[], hasRest: boolean): Survey {
    return new Survey(this.reader.afresh(), this.draft, this.files, { whole: this, pageFiles, hasRest });
  }

  /** Remembers what several rules derive. */
  once<Value>(compute: (survey: Survey) => Value): Value {
    return remembered(this.memos, compute, () => compute(this)) as Value;
  }

  maySee(path: string): boolean {
    const { reader, vault } = this;
    if (!reader.audience.private && isPrivatePath(path)) return false;
    return (reader.audience.raw || vault.areaOf(path) !== 'raw') && !reader.isWithheld({ path });
  }

  /** Whether a page lies in one of the wiki's own folders, where its conventions hold. */
  isInTier(path: string): boolean {
    return (
      this.isWiki &&
      Object.values(TIER_FOLDERS).some((folder) => path.startsWith(`${childPath(this.vault.pages, folder)}/`))
    );
  }

  /** The files of the page folder, in path order. */
  get pageFiles(): FileInfo[] {
    return this.part?.pageFiles ?? this.once(listPageFiles);
  }

  /** The pages that can be read. Conflict copies are left to their own rule. */
  get pages(): Note[] {
    return this.once(readPages);
  }

  readable(files: FileInfo[]): Note[] {
    return files.flatMap(({ path }) => (!isConflictCopy(path) && this.note(path)) || []);
  }

  /** Those pages of the whole vault that have a key. */
  pagesWith(key: string): Note[] {
    return this.knowledge.pages(key).filter(({ path }) => this.maySee(path));
  }

  get sources(): Source[] {
    return this.once(visibleSources);
  }

  /** `index.md` and its parts, in a wiki. */
  get catalogues(): Note[] {
    return this.once(readCatalogues);
  }

  /** The links of the pages and the catalogue. */
  get links(): ResolvedLink[] {
    return this.once(resolveLinks);
  }

  /** Any Markdown file of the vault, or nothing where it cannot be read. */
  note(path: string): Note | undefined {
    return /\.md$/i.test(path) ? this.knowledge.note(path) : undefined;
  }

  /** A draft to compute in, which is never written. */
  scratchDraft(): Draft {
    return new Draft(this.reader.with({ audience: { raw: true, private: false } }), this.today);
  }

  at(note: Note, offset: number): { path: string; line: number } {
    const lineOf = remembered(this.lineCounters, note, () => lineCounter(note.text));
    return { path: note.path, line: lineOf(offset) };
  }

  /** The line of a property, or the first line where the page lacks it. */
  atProperty(note: Note, key: string): { path: string; line: number } {
    return this.at(note, note.frontmatter.properties.get(key)?.start ?? 0);
  }
}

function listPageFiles(survey: Survey): FileInfo[] {
  return survey.knowledge.library
    .list('page')
    .filter(({ path }) => survey.maySee(path))
    .sort((a, b) => compareText(a.path, b.path));
}

function readPages(survey: Survey): Note[] {
  return survey.readable(survey.pageFiles);
}

function visibleSources(survey: Survey): Source[] {
  const { part, knowledge } = survey;
  if (!part) return listSources(knowledge).filter(({ raw }) => survey.maySee(raw.path));
  const [own, all] = [part, part.whole].map(({ pageFiles }) => new Set(pageFiles.map(({ path }) => path)));
  return part.whole.sources.filter(({ page }) => (page && all?.has(page.path) ? own?.has(page.path) : part.hasRest));
}

function readCatalogues(survey: Survey): Note[] {
  const isCatalogue = (path: string): boolean => path === INDEX_FILE || /^index\/(?:L\d|maps)-[^/ ]+\.md$/.test(path);
  const paths =
    survey.hasRest && (survey.isWiki || survey.vault.pages === '') ? survey.files.paths.filter(isCatalogue) : [];
  return paths.flatMap((path) => survey.note(path) ?? []);
}

function resolveLinks(survey: Survey): ResolvedLink[] {
  return [...survey.pages, ...survey.catalogues].flatMap((note) =>
    note.links
      .filter((link) => !PLACEHOLDER.test(link.target + link.anchor))
      .map((link) => ({ note, link, paths: survey.files.resolve(link.target, note.path) })),
  );
}
