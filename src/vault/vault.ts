import { realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { WikiError } from '../errors.js';
import { foldPath } from '../markdown/fingerprint.js';
import { TIER_FOLDERS, type Tier } from '../memory/names.js';
import type { Area } from '../memory/note.js';
import type { Rules } from '../memory/rules.js';
import type { Language } from '../memory/words.js';
import { pathWithin, realPath, typedPath } from './disk-paths.js';
import { causeOf, childPath, readVaultText, statOf } from './files.js';
import { readSettings, SETTINGS_FILE, type Settings } from './settings.js';

export const RAW_FOLDER = 'raw';
export const INDEX_FILE = 'index.md';
export const LOG_FILE = 'log.md';
export const LEDGER_FILE = 'metrics/ingest-cost.csv';
export const REVIEW_FILE = '_workspace/needs-confirm.md';
const DEFAULT_PAGES = 'wiki';

/** Matches a folded path in which one of the patterns names a file or a folder. */
export function globPattern(globs: string[]): RegExp | undefined {
  const sources = globs.map((glob) =>
    foldPath(glob)
      .replaceAll('\\', '/')
      .replace(/^\.?\/|\/(?:\*\*)?$/g, '')
      .replace(/\*\*\/?|[*?.+^${}()|[\]]/g, (mark) =>
        mark.length > 1 ? '.*' : ({ '*': '[^/]*', '?': '[^/]' }[mark] ?? `\\${mark}`),
      ),
  );
  return sources.length > 0 ? new RegExp(`(?:^|/)(?:${sources.join('|')})(?:/|$)`) : undefined;
}

/** Where a vault is and how it is laid out. Paths within it start at its root and use `/` on every system. */
export class Vault {
  readonly rules: Rules;
  private readonly ignored: RegExp | undefined;

  constructor(
    readonly root: string,
    /** The page folder. Empty where it is the root itself. */
    readonly pages: string,
    readonly settings: Settings,
    /** The root as it was named, which may be a link, a mapped drive or another spelling. */
    private readonly namedRoot = root,
  ) {
    this.rules = settings.rules;
    this.ignored = globPattern(settings.ignore);
  }

  /** The setting, or else the language of the catalogue's own headings. */
  get language(): Language {
    if (this.settings.language) return this.settings.language;
    const written = readVaultText(this.root, INDEX_FILE) ?? readVaultText(this.root, this.pagePath('maps', 'home-moc'));
    return /^##? .*(?:색인|지도|인덱스|일화|의미|절차)/m.test(written?.normalize('NFC') ?? '') ? 'ko' : 'en';
  }

  readonly isIgnored = (path: string): boolean => this.ignored?.test(foldPath(path)) ?? false;

  areaOf(path: string): Area {
    if (path.startsWith(`${RAW_FOLDER}/`) && !`${this.pages}/`.startsWith(`${RAW_FOLDER}/`)) return 'raw';
    if (!/\.md$/i.test(path)) return 'other';
    if (this.pages !== '') return path.startsWith(`${this.pages}/`) ? 'page' : 'other';
    return path === LOG_FILE || path === INDEX_FILE || /^(?:_workspace|index)\//.test(path) ? 'other' : 'page';
  }

  pagePath(tier: Tier, slug: string): string {
    return childPath(this.pages, `${TIER_FOLDERS[tier]}/${slug}.md`);
  }

  /** The vault's own path for a path on disk, or nothing where that lies outside. */
  pathOf(absolute: string): string | undefined {
    const path = pathWithin(this.root, absolute) ?? pathWithin(this.namedRoot, absolute);
    return path && [RAW_FOLDER, this.pages].reduce((spelt, folder) => this.inOurSpelling(folder, spelt), path);
  }

  /** On a disk that ignores case, a folder made as `Raw` is our `raw`. */
  private inOurSpelling(folder: string, path: string): string {
    const start = path.split('/', folder.split('/').length).join('/');
    if (start === folder || foldPath(start) !== foldPath(folder)) return path;
    const [theirs, ours] = [start, folder].map((name) => join(this.root, name)).map((at) => statOf(at) && realPath(at));
    return ours && ours === theirs ? folder + path.slice(start.length) : path;
  }
}

function nearestVault(pages: string | undefined): string {
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    if (statOf(`${folder}/${SETTINGS_FILE}`) || statOf(resolve(folder, pages ?? DEFAULT_PAGES))?.isDirectory())
      return folder;
    if (dirname(folder) === folder) return process.cwd();
  }
}

export interface Location {
  root?: string;
  pages?: string;
  /** Takes the folder as it is named, or the current one, and never a vault above it. */
  toCreate?: boolean;
  /** Accepts a folder that has no page folder. */
  anywhere?: boolean;
}

export async function openVault({
  root: named,
  pages: namedPages,
  toCreate,
  anywhere = toCreate,
}: Location): Promise<Vault> {
  const asked = resolve(typedPath(named ?? (process.env.LLMWIKI_ROOT || (toCreate ? '.' : nearestVault(namedPages)))));
  const notAVault = (cause: string, advice = 'Run `llmwiki init` there'): WikiError =>
    new WikiError(
      'not-a-vault',
      `${asked} is not a vault: ${cause}.`,
      `${advice}, or name the vault with --root and its page folder with --pages.`,
    );
  let root = asked;
  try {
    root = realPath(asked);
  } catch (error) {
    if (!toCreate) throw notAVault(causeOf(error));
  }
  if (statOf(root)?.isDirectory() === false) throw notAVault('it is not a folder');
  const settings = await readSettings(root);
  const wanted = (namedPages ?? settings.pages ?? DEFAULT_PAGES).replaceAll('\\', '/');
  const pages = new Vault(root, '', settings, asked).pathOf(resolve(root, wanted));
  if (pages === undefined) throw notAVault(`the page folder ${wanted} lies outside it`);
  const folder = resolve(root, pages);
  const stats = statOf(folder);
  if (stats && (stats.isSymbolicLink() || realpathSync(folder) !== folder))
    throw notAVault(`${pages}/ is a symbolic link`);
  if (!anywhere && !stats?.isDirectory())
    throw notAVault(
      `it has no ${pages}/ folder`,
      'To search or lint its notes as they are, add `--pages .`. To make it a wiki, run `llmwiki init` there',
    );
  return new Vault(root, pages, settings, asked);
}
