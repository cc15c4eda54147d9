import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { describe, KEYS } from '../memory/library.js';
import { Note } from '../memory/note.js';
import { causeOf, childPath, decodeText, isTextName, statOf, walk } from '../vault/files.js';
import { RAW_FOLDER } from '../vault/vault.js';
import type { Draft } from '../wiki/draft.js';
import { texts } from './inputs.js';
import { counted, firstLines, type WritingContext, writing } from './operation.js';

export interface Failure {
  raw: string;
  reason: string;
}

export interface Added {
  /** The raw files that hold what was named, whether they are new or were there already. */
  added: { raw: string; from: string }[];
  failed: Failure[];
}

function filesAt(absolute: string): string[] {
  if (!statSync(absolute).isDirectory()) return [absolute];
  return [...walk(absolute, '', () => false)].flatMap((folder) =>
    folder.names.map((name) => join(absolute, childPath(folder.path, name))),
  );
}

function bringIn(draft: Draft, absolute: string): string {
  const inside = draft.vault.pathOf(absolute);
  if (inside && draft.vault.areaOf(inside) === 'raw') return inside;
  if (!isTextName(absolute)) throw new WikiError('bad-input', 'it is neither Markdown nor plain text');
  const text = decodeText(readFileSync(absolute));
  const { problem, hash = '' } = describe(new Note(absolute, text, 'raw'));
  if (problem) throw new WikiError('bad-input', problem);
  const twin = draft.lookup(KEYS.hash(hash)).find((file) => file.area === 'raw');
  if (twin) return twin.path;
  for (let number = 1; ; number++) {
    const path = `${RAW_FOLDER}/${basename(absolute, extname(absolute))}${number > 1 ? ` ${number}` : ''}${extname(absolute)}`;
    if (draft.exists(path) || draft.knowledge.fileAt(path)) continue;
    draft.write(path, text);
    return path;
  }
}

/** Brings files and folders into `raw/`. One that fails does not stop the others. */
export function addSources({ vault, command }: WritingContext, paths: string[]): Promise<Added> {
  return command.change((draft) => {
    const result: Added = { added: [], failed: [] };
    const attempt = (raw: string, step: () => void): void => {
      try {
        step();
      } catch (error) {
        result.failed.push({ raw, reason: causeOf(error) });
      }
    };
    for (const named of paths) {
      attempt(named, () => {
        const absolute = realpathSync(statOf(resolve(named)) ? resolve(named) : resolve(vault.root, named));
        for (const from of filesAt(absolute))
          attempt(from, () => result.added.push({ raw: bringIn(draft, from), from }));
      });
    }
    return result;
  }, true);
}

export function failureLines(failed: Failure[]): string[] {
  return failed.length > 0
    ? [
        `Could not read ${counted(failed.length, 'file')}:`,
        ...firstLines(failed.map(({ raw, reason }) => `  ${raw}: ${reason}`)),
      ]
    : [];
}

export default writing({
  summary: 'Bring files and folders into raw/, and judge nothing',
  group: 'Judge',
  examples: ['add ~/Downloads/article.md'],
  input: { paths: v.pipe(texts('Files and folders'), v.minLength(1, 'is empty')) },
  positionals: ['paths'],
  run: ({ paths }, context) => addSources(context, paths),
  text: ({ added, failed }) => [...firstLines(added.map(({ raw }) => raw)), ...failureLines(failed)].join('\n'),
  failed: ({ failed }) => failed.length > 0,
});
