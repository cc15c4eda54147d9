import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { WikiError } from '../errors.js';
import { foldPath } from '../markdown/fingerprint.js';
import { isPrivatePath } from '../memory/note.js';
import type { Audience } from '../search/reader.js';
import { realPath, typedPath } from '../vault/disk-paths.js';
import { causeOf, type Entry, entriesOf, isHiddenName, isTextName, MAX_FOLDER_DEPTH, statOf } from '../vault/files.js';
import { globPattern, RAW_FOLDER, type Vault } from '../vault/vault.js';
import { isConvertible } from './formats.js';
import { isRecording } from './recording-type.js';

export interface Caller {
  vault: Vault;
  isRemote: boolean;
  reach: Audience;
}

export interface FoundFile {
  absolute: string;
  /** Its path from the folder that was named, that folder included. */
  name: string;
  /** It came with a folder and was not named itself. */
  isInFolder?: boolean;
}

export interface Skipped {
  path: string;
  reason: string;
}

const BUILD_FOLDER = /^(?:dist|build|node_modules|__pycache__|venv|.+\.egg-info)$/i;
/** These also name ordinary folders, so they count as build output only beside a project's manifest. */
const PROJECT_BUILD_FOLDER = /^(?:out|target|obj|vendor|coverage|Pods)$/i;
const MANIFEST =
  /^(?:(?:package|composer)\.json|(?:Cargo|pyproject)\.toml|go\.mod|pom\.xml|build\.gradle.*|.+\.csproj|(?:Make|Gem|Pod)file|CMakeLists\.txt)$/;
const BUILD_FILE = /\.(?:min\.(?:js|css)|map|pyc|class|o)$/i;
const LOCK_FILE = /\.lockb?$|-lock\.(?:json|ya?ml)$|\.lock\.(?:json|hcl)$|^(?:go\.sum|npm-shrinkwrap\.json)$/i;

/** Where a person's path leads: from the working folder, or else from the vault's root. */
function placeNamed(vault: Vault, named: string): string {
  const path = typedPath(named);
  return statOf(resolve(path)) ? resolve(path) : resolve(vault.root, path);
}

/** The paths that a name such as `*.pdf` stands for, since Windows shells leave that to the program. */
export function expandNamed({ vault, isRemote }: Caller, named: string): string[] {
  if (isRemote || !/[*?]/.test(basename(named)) || statOf(placeNamed(vault, named))) return [named];
  const folder = placeNamed(vault, dirname(named));
  const pattern = globPattern([basename(named)]);
  const names = statOf(folder) ? readdirSync(folder) : [];
  const matching = names.filter((name) => !isHiddenName(name) && pattern?.test(foldPath(name)));
  return matching.length > 0 ? matching.sort().map((name) => join(folder, name)) : [named];
}

/** The file or folder that a caller names. */
export function locateNamed({ vault, isRemote, reach }: Caller, named: string): string {
  if (!isRemote) return realPath(placeNamed(vault, named));
  const checked = (absolute: string): string => {
    const path = vault.pathOf(absolute);
    if (!path || path.split('/').some(isHiddenName) || (!reach.private && isPrivatePath(`${path}/`))) {
      throw new WikiError('refused', 'a remote caller can name only URLs and shared files inside the vault');
    }
    return absolute;
  };
  // The first check comes before the disk is asked, so a refusal does not tell what exists.
  return checked(realPath(checked(resolve(vault.root, named))));
}

function whySkipped(entry: Entry, isProject: boolean): string | undefined {
  const { name } = entry;
  const isBuilt = entry.isDirectory()
    ? BUILD_FOLDER.test(name) || (isProject && PROJECT_BUILD_FOLDER.test(name))
    : BUILD_FILE.test(name);
  if (isBuilt) return 'build output or dependencies';
  if (isHiddenName(name)) return 'hidden';
  if (entry.isDirectory()) return undefined;
  if (!entry.isFile()) return 'a link or a special file';
  if (LOCK_FILE.test(name)) return 'a lock file';
  if (isRecording(name)) return 'a recording, for `llmwiki transcribe`';
  return isTextName(name) || isConvertible(name) ? undefined : 'not a supported format';
}

/** The sources at a path: one file, or those in a folder and below it. */
export function gather(vault: Vault, start: string): { files: FoundFile[]; skipped: Skipped[] } {
  const files: FoundFile[] = [];
  const skipped: Skipped[] = [];
  const visit = (folder: string, name: string, depth: number): void => {
    if (depth > MAX_FOLDER_DEPTH) throw new WikiError('limit', `it is nested deeper than ${MAX_FOLDER_DEPTH} folders`);
    const entries = entriesOf(folder);
    const isProject = entries.some((entry) => MANIFEST.test(entry.name));
    for (const entry of entries) {
      const found = { absolute: join(folder, entry.name), name: `${name}/${entry.name}`, isInFolder: true };
      const reason = found.absolute === vault.root ? 'the vault itself' : whySkipped(entry, isProject);
      try {
        if (reason) skipped.push({ path: found.name, reason });
        else if (entry.isDirectory()) visit(found.absolute, found.name, depth + 1);
        else files.push(found);
      } catch (error) {
        skipped.push({ path: found.name, reason: causeOf(error) });
      }
    }
  };
  if (start === vault.root) throw new WikiError('usage', 'it is the vault itself');
  if (vault.pages && `${vault.pathOf(start)}/`.startsWith(`${vault.pages}/`) && vault.pages !== RAW_FOLDER) {
    throw new WikiError('usage', 'it is part of the wiki, which is no evidence for itself');
  }
  const stats = statSync(start);
  if (stats.isDirectory()) visit(start, basename(start), 0);
  else if (stats.isFile()) files.push({ absolute: start, name: basename(start) });
  else throw new WikiError('bad-input', 'it is neither a file nor a folder');
  return { files, skipped };
}
