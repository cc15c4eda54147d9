import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { type PlainSchema, plainSchema } from '../tasks/schema.js';

/** Where one string stands for a list, these are its items. Any other list takes the string as its one item. */
const ITEMS: Record<string, RegExp> = { terms: /\S+/g, slugs: /\[\[[^\]]*\]\]|[^\s,]+/g };

export function wireName(input: string): string {
  return input.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** The JSON Schema that a client is shown. */
export function wireSchema(entries: v.ObjectEntries): PlainSchema {
  return plainSchema(
    v.object(Object.fromEntries(Object.entries(entries).map(([key, entry]) => [wireName(key), entry]))),
  );
}

function asList(name: string, text: string): unknown {
  const json = v.safeParse(v.pipe(v.string(), v.parseJson(), v.array(v.string())), text);
  if (json.success) return json.output;
  return ITEMS[name] ? (text.match(ITEMS[name]) ?? []) : [text];
}

function asTyped(name: string, { type }: PlainSchema, value: unknown): unknown {
  if (typeof value !== 'string') return name === 'answer' ? JSON.stringify(value) : value;
  if (type === 'array') return asList(name, value);
  if (type === 'integer' && /^\s*-?\d+(?:\.\d+)?\s*$/.test(value)) return Number(value);
  return type === 'boolean' && /^(?:true|false)$/.test(value) ? value === 'true' : value;
}

/**
 * Reads arguments as models really send them: numbers and lists as strings, an answer as an object, `null` or `""` for what they leave out,
 * and keys of the client's own, which are dropped.
 */
export function readArguments(entries: v.ObjectEntries, given: Record<string, unknown>): Record<string, unknown> {
  const input = Object.entries(entries).flatMap(([key, entry]) => {
    const value = given[wireName(key)] ?? given[key] ?? undefined;
    const isLeftOut = value === undefined || (value === '' && entry.type === 'optional');
    return isLeftOut ? [] : [[key, asTyped(key, plainSchema(entry as v.GenericSchema), value)]];
  });
  const result = v.safeParse(v.object(entries, 'is missing'), Object.fromEntries(input));
  if (result.success) return result.output;
  const [{ path, message }] = result.issues;
  throw new WikiError('usage', `${wireName(String(path?.[0].key))} ${message}.`);
}
