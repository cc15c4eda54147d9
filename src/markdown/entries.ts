import { type Block, blockText } from './blocks.js';
import { withoutCode } from './inline.js';

/** A Dataview-style field, `- key:: value ^id`, on a line of its own. */
export interface Field {
  key: string;
  /** Markdown, without the block id. */
  value: string;
  id: string | undefined;
  /** The mark in its check box, if it has one. */
  box: string | undefined;
  block: Block;
}

/** A field with the fields nested under it. */
export interface Entry extends Field {
  fields: Field[];
}

const FIELD = /^(?:\[(.)\] )?\**([\p{L}\p{N}_-]{1,60})\** ?::\**(?:\s+|$)/u;

function readField(text: string, block: Block): Field | undefined {
  if ((block.kind !== 'item' && block.kind !== 'paragraph') || block.quoted) return undefined;
  const content = blockText(text, block);
  const match = FIELD.exec(content);
  if (!match) return undefined;
  const value = content.slice(match[0].length);
  const id = value.includes('^') ? /\s\^([A-Za-z0-9-]+)(?=\s|$)/.exec(withoutCode(value)) : null;
  return {
    key: (match[2] as string).toLowerCase(),
    value: id ? value.slice(0, id.index) + value.slice(id.index + id[0].length) : value,
    id: id?.[1],
    box: match[1],
    block,
  };
}

/**
 * Reads fields as entries. A key in `nested` belongs to the entry above it however it is indented, so neither a
 * formatter nor a line that a person typed in between can detach a claim from its quotes.
 */
export function readEntries(text: string, blocks: Block[], nested: ReadonlySet<string>): Entry[] {
  const entries: Entry[] = [];
  if (!text.includes('::')) return entries;
  let owner: Entry | undefined;
  for (const block of blocks) {
    const field = readField(text, block);
    if (!field) continue;
    if (owner && nested.has(field.key) && (owner.id || block.depth > owner.block.depth)) {
      owner.fields.push(field);
      continue;
    }
    // A spread would make a dictionary of each entry, at five times the memory.
    const entry = { key: field.key, value: field.value, id: field.id, box: field.box, block, fields: [] };
    entries.push(entry);
    if (!owner?.id || entry.id || block.depth <= owner.block.depth) owner = entry;
  }
  // An array that grew by `push` holds room for 17, and a whole-vault command keeps millions of these.
  for (const entry of entries) if (entry.fields.length > 0) entry.fields = entry.fields.slice();
  return entries;
}

export function fieldValues(entry: Entry, key: string): string[] {
  return entry.fields.filter((field) => field.key === key).map((field) => field.value);
}

/** The end of an entry's last line. */
export function entryEnd(entry: Entry): number {
  return (entry.fields.at(-1) ?? entry).block.end;
}

export function fieldLine(key: string, value: string): string {
  return `    - ${key}:: ${value}`;
}
