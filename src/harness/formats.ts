import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, type ParseError, parse as parseJson, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { WikiError } from '../errors.js';
import { appendBlock, applySplices, lineCounter, lineEnding } from '../markdown/splice.js';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A kind of settings file. An edit leaves the person's comments and layout as they are. */
export interface Format {
  /** Throws with the bare cause. */
  parse(text: string): Json;
  /** `undefined` removes the value. */
  set(text: string, at: string[], value: Json | undefined): string;
}

export function valueAt(data: Json | undefined, at: string[]): Json | undefined {
  return at.reduce((parent, key) => (isTable(parent) ? parent[key] : undefined), data);
}

export function isTable(value: Json | undefined): value is Record<string, Json> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The parsers make objects with no prototype, which never compare as equal to ours. */
function plain(data: unknown): Json {
  return structuredClone(data) as Json;
}

const JSON_WITH_COMMENTS: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const data = plain(parseJson(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {});
    const [first] = errors;
    if (first) {
      const where = `${printParseErrorCode(first.error)} at line ${lineCounter(text)(first.offset)}`;
      throw new WikiError('bad-setting', `it is not JSON (${where})`);
    }
    if (!isTable(data)) throw new WikiError('bad-setting', 'it does not hold a JSON object');
    return data;
  },
  set(original, at, value) {
    const text = original.trim() === '' ? '{}\n' : original;
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: lineEnding(text) };
    const list = valueAt(this.parse(text), at);
    // Setting a whole list would lose the comments between its items.
    const isAppended = Array.isArray(value) && value.length > 0 && isDeepStrictEqual(value.slice(0, -1), list);
    const [path, added] = isAppended ? [[...at, -1], value.at(-1)] : [at, value];
    return applyEdits(text, modify(text, path, added, { formattingOptions }));
  },
};

function tomlTable(at: string[], value: Json): string {
  return stringifyToml(at.reduceRight((inner, key) => ({ [key]: inner }), value)).trim();
}

/** Sets whole tables. No library edits TOML in place, so a table is removed only while it is written as we wrote it. */
const TOML: Format = {
  parse(text) {
    try {
      return plain(parseToml(text));
    } catch (error) {
      throw new WikiError('bad-setting', `it is not TOML (${(error as Error).message.split('\n')[0]})`);
    }
  },
  set(text, at, value) {
    if (value === undefined) {
      const written = tomlTable(at, valueAt(this.parse(text), at) ?? {}).replaceAll('\n', lineEnding(text));
      return text.replace(written, '').replace(/(?:\r?\n)+$/, lineEnding(text));
    }
    return appendBlock(text.trim() === '' ? '' : text, tomlTable(at, value));
  },
};

/** A file of patterns such as `.gitignore`, read as one list of lines. */
const LINES: Format = {
  parse: (text) => ({ lines: text.split(/\r?\n/).filter(Boolean) }),
  set(text, _, value) {
    const wanted = value as string[];
    const kept = text
      .split(/(?<=\n)/)
      .filter((line) => line.trim() === '' || wanted.includes(line.replace(/\r?\n/, '')));
    const rest = kept.join('');
    const added = wanted.filter((line) => !rest.split(/\r?\n/).includes(line)).map((line) => `${line}\n`);
    const gap = rest === '' || rest.endsWith('\n') ? '' : '\n';
    return applySplices(rest, [{ start: rest.length, end: rest.length, text: gap + added.join('') }]);
  },
};

export function formatOf(path: string): Format {
  return /\.jsonc?$/.test(path) ? JSON_WITH_COMMENTS : path.endsWith('.toml') ? TOML : LINES;
}
