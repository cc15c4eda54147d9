import { join } from 'node:path';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, slugOf } from '../memory/names.js';
import { isPrivatePath } from '../memory/note.js';
import { confidentialPages } from '../memory/source-state.js';
import { plainFileText } from '../vault/git.js';
import { RAW_FOLDER, type Vault } from '../vault/vault.js';
import { hasOpaqueName } from './confidential.js';

/** The confidential files in `raw/` or in the page folder. Either may be a repository of its own. */
export interface SecretsOfFolder {
  /** Its absolute path. */
  folder: string;
  /** Its path in the vault, ending in a slash unless it is the vault. */
  prefix: string;
  /** Paths from the folder, as all of these are. */
  files: string[];
  /** What git must be told to ignore besides the vault's `.gitignore`. */
  toIgnore: string[];
}

/** All that a mark covers, with the originals, recordings and pictures that only those files use. */
function confidentialFiles(knowledge: Knowledge): string[] {
  const { library } = knowledge;
  const marked = [...library.lookup(KEYS.flag('confidential')), ...confidentialPages(knowledge)];
  const files = new Map(marked.map((file) => [file.path, file]));
  const isOnlyTheirs = (file: FileInfo): boolean =>
    library.lookup(KEYS.link(file.path)).every((user) => knowledge.isConfidential(user));
  for (const file of files.values()) {
    const kin = [KEYS.hash(file.hash ?? ''), KEYS.link(file.path), KEYS.stamp(file.slug)]
      .flatMap((key) => library.lookup(key))
      .concat((file.raw && knowledge.fileAt(file.raw)) || [])
      .filter((other) => knowledge.isConfidential(other));
    // What `add --private` takes from a document lies in `raw/private/` too, and a source page shows no picture.
    const embeds = isPrivatePath(file.path) || file.foreign || file.raw ? [] : (knowledge.note(file.path)?.links ?? []);
    const pictures = embeds
      .flatMap((link) => (link.embed && knowledge.resolve(link.target, file.path)) || [])
      .filter((picture) => picture.foreign && isOnlyTheirs(picture));
    const original = file.original ? knowledge.resolve(file.original, file.path) : undefined;
    const recordings = knowledge.originsOf(file).filter((origin) => origin.foreign);
    for (const other of [...kin, ...pictures, ...recordings, ...(original ? [original] : [])])
      files.set(other.path, other);
  }
  return [...files.keys()].sort(compareText);
}

export function secretsByFolder(vault: Vault, knowledge: Knowledge): SecretsOfFolder[] {
  const paths = confidentialFiles(knowledge);
  const rules = paths.length > 0 ? (plainFileText(join(vault.root, '.gitignore'))?.split(/\r?\n/) ?? []) : [];
  const entryOf = (path: string): string[] => {
    if (!isPrivatePath(path))
      return hasOpaqueName({ slug: slugOf(path) }) && rules.includes(`${path.replace(/[^/]*$/, '')}source-private-*`)
        ? []
        : [path];
    const folder = path.slice(0, `${RAW_FOLDER}/private/`.length);
    return rules.includes(folder) ? [] : [folder];
  };
  return (['raw', 'page'] as const).map((area) => {
    const name = area === 'raw' ? RAW_FOLDER : vault.pages;
    const prefix = name && `${name}/`;
    const own = paths.filter((path) => vault.areaOf(path) === area);
    const within = (all: string[]): string[] => [...new Set(all)].map((path) => path.slice(prefix.length));
    return { folder: join(vault.root, name), prefix, files: within(own), toIgnore: within(own.flatMap(entryOf)) };
  });
}
