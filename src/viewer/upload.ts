import { basename, extname } from 'node:path';
import * as v from 'valibot';
import { WikiError } from '../errors.js';
import ingest, { type Ingested } from '../operations/ingest.js';
import { flag, text } from '../operations/inputs.js';
import { writing } from '../operations/operation.js';
import { checkFile } from '../sources/formats.js';
import { freePath, inRaw, safeName } from '../sources/places.js';
import { bytesAt, sameBytes } from '../vault/writer.js';
import type { Draft } from '../wiki/draft.js';

function store(draft: Draft, name: string, bytes: Uint8Array, isPrivate: boolean): string {
  const wanted = inRaw(safeName(basename(name, extname(name))) + extname(name), isPrivate);
  if (sameBytes(bytesAt(`${draft.vault.root}/${wanted}`), bytes)) return wanted;
  const path = freePath(draft, wanted);
  draft.write(path, bytes);
  return path;
}

/** Puts a dropped file among the sources and ingests it, as one entry in `history`. */
export const upload = writing({
  summary: 'Add and ingest a file that was sent',
  group: 'Judge',
  examples: [],
  input: { name: text('The name of the file'), bytes: v.instance(Uint8Array), private: flag('It is confidential') },
  async run({ name, bytes, private: isPrivate }, context): Promise<Ingested> {
    if (/[/\\]|^\./.test(name) || !/^(?:\.\w+)?$/.test(extname(name)))
      throw new WikiError(
        'refused',
        `"${name}" is not a plain file name.`,
        'It may hold no folder and not start with a dot.',
      );
    if (isPrivate && !context.reach.private) throw new WikiError('refused', 'Confidential files cannot be added here.');
    if (bytes.length === 0) throw new WikiError('bad-input', `${name} is empty.`);
    checkFile(name, bytes.length);
    const path = await context.command.change((draft) => store(draft, name, bytes, isPrivate === true), true);
    // A remote caller hears nothing of confidential files, but the owner must learn how the one that they sent fared.
    return ingest.run({ paths: [`${context.vault.root}/${path}`] }, { ...context, isRemote: !isPrivate });
  },
  text: ingest.text,
});
