import { foldPath } from '../../markdown/fingerprint.js';
import { sourceSlug, TIER_FOLDERS } from '../../memory/names.js';
import { isPrivatePath, Note } from '../../memory/note.js';
import { isTextName, readVaultText } from '../../vault/files.js';
import type { Place } from './place.js';

interface Replacement {
  old_string?: string;
  new_string?: string;
  replace_all?: boolean;
}

/** The input of Claude Code's Read, Write, Edit or MultiEdit. */
export interface ToolInput extends Replacement {
  file_path?: string;
  content?: string;
  edits?: Replacement[];
}

const CONFIDENTIAL = 'This file is confidential, so no agent may open it. Leave it to the person.';
const INGESTED = [
  'is an ingested source: the wiki quotes its body, so the body stays as it is.',
  'To set a claim right, run `llmwiki correct CLAIM TEXT`. To record news, write a new file in raw/ and ingest that.',
  'If the source itself is wrong, the person can edit it and run `llmwiki ingest`.',
  'You may change its properties and tick its check boxes.',
].join(' ');

function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** The file as the tool would leave it, or nothing where an edit does not apply as it is written. */
function afterTool(text: string, input: ToolInput): string | undefined {
  if (input.content !== undefined) return input.content;
  let result = withLf(text);
  for (const { old_string = '', new_string = '', replace_all } of input.edits ?? [input]) {
    const old = withLf(old_string);
    if (!result.includes(old)) return undefined;
    result = result[replace_all ? 'replaceAll' : 'replace'](old, () => new_string);
  }
  return result;
}

function untickedBody(note: Note): string {
  return withLf(note.body)
    .replace(/^([ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]+)\[[xX]\]/gm, '$1[ ]')
    .trim();
}

/** The stamp tells without an index. A file that can hold none, or lost it, is found by its source page's usual name. */
function isIngested({ root, pagePrefix, path }: Place, raw: Note): boolean {
  if (raw.value('ingest_status')?.toLowerCase() === 'done') return true;
  const pagePath = `${pagePrefix}${TIER_FOLDERS.L2}/${sourceSlug(path)}.md`;
  const page = new Note(pagePath, readVaultText(root, pagePath) ?? '', 'page');
  return page.value('source_hash') !== undefined && foldPath(page.value('source_url') ?? '') === foldPath(path);
}

/** Why an agent may not use a tool on a file, if that is so. */
export function refusal(place: Place, tool: string, input: ToolInput): string | undefined {
  const { root, path } = place;
  // The journal keeps earlier versions of confidential pages.
  if (isPrivatePath(path) || path.startsWith('.llmwiki/')) return CONFIDENTIAL;
  if (!isTextName(path)) return undefined;
  const note = new Note(path, readVaultText(root, path) ?? '', 'raw');
  if (note.isMarkedConfidential) return CONFIDENTIAL;
  if (tool === 'Read' || !path.startsWith('raw/') || !isIngested(place, note)) return undefined;
  const after = afterTool(note.text, input);
  const keepsBody = after !== undefined && untickedBody(new Note(path, after, 'raw')) === untickedBody(note);
  return keepsBody ? undefined : `${path} ${INGESTED}`;
}
