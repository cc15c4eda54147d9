import { readFileSync } from 'node:fs';
import { type ParseArgsConfig, parseArgs } from 'node:util';
import { misused, WikiError } from '../errors.js';
import { parseFlags } from '../operations/flags.js';
import type { Operation } from '../operations/operation.js';
import { inputSchema } from '../operations/run.js';
import { type PlainSchema, plainSchema } from '../tasks/schema.js';
import { typedPath } from '../vault/disk-paths.js';
import { causeOf, decodeText } from '../vault/files.js';

export interface Shell {
  root?: string;
  pages?: string;
  json?: boolean;
  help?: boolean;
  version?: boolean;
}

const SHELL_OPTIONS = {
  root: { type: 'string' },
  pages: { type: 'string' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const SAVE_AS_UTF8 = 'save it as UTF-8: in Windows PowerShell, with `Set-Content -Encoding utf8` in place of `>`';

function flagName(input: string): string {
  return input.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function inputsOf(operation: Operation): Record<string, PlainSchema> {
  return plainSchema(inputSchema(operation)).properties ?? {};
}

/** How the command line spells an input. */
export function spelling(operation: Operation, input: string): string {
  if (input === operation.fromFile) return 'FILE';
  return operation.positionals?.includes(input) ? flagName(input).toUpperCase() : `--${flagName(input)}`;
}

/** Finds the command and the options that every command takes, wherever they stand. */
export function splitCommand(words: string[]): { name: string | undefined; rest: string[]; shell: Shell } {
  const options = { ...SHELL_OPTIONS, today: { type: 'string' } } as const;
  const { tokens, values } = parseArgs({ args: words, options, strict: false, allowPositionals: true, tokens: true });
  const at = tokens.find((token) => token.kind === 'positional')?.index ?? -1;
  return { name: words[at], rest: words.filter((_, index) => index !== at), shell: values as Shell };
}

function readNamedFile(path: string): string {
  try {
    return decodeText(readFileSync(path === '-' ? 0 : typedPath(path)), SAVE_AS_UTF8);
  } catch (error) {
    throw new WikiError('bad-input', `Cannot read ${path}: ${causeOf(error)}.`);
  }
}

function typed(schema: PlainSchema, value: unknown): unknown {
  const isNumber = (schema.type === 'integer' || schema.type === 'number') && /^-?[\d.]+$/.test(String(value));
  return isNumber ? Number(value) : value;
}

/** Turns a command's words into an operation's input. */
export function parseCommand(
  name: string,
  operation: Operation,
  words: string[],
): { input: Record<string, unknown>; shell: Shell } {
  const inputs = inputsOf(operation);
  const options: NonNullable<ParseArgsConfig['options']> = { ...SHELL_OPTIONS };
  for (const [input, { type }] of Object.entries(inputs)) {
    options[flagName(input)] = { type: type === 'boolean' ? 'boolean' : 'string', multiple: type === 'array' };
  }
  const parsed = parseFlags(name, { args: words, options, allowPositionals: true });
  const shell = parsed.values as Shell;
  const input: Record<string, unknown> = {};
  for (const [key, schema] of Object.entries(inputs)) {
    if (flagName(key) in parsed.values) input[key] = typed(schema, parsed.values[flagName(key)]);
  }
  const left = [...parsed.positionals];
  if (name === 'init' && left.length === 1) shell.root = left.shift();
  for (const [index, key] of (operation.positionals ?? []).entries()) {
    const schema = inputs[key] as PlainSchema;
    const isLast = index === (operation.positionals?.length ?? 0) - 1;
    const taken = left.splice(0, isLast && key !== operation.fromFile ? left.length : 1);
    if (taken.length === 0) continue;
    // Words after a list's flag belong to the list too, as in `--input a.wav b.wav`.
    input[key] =
      schema.type === 'array'
        ? [...((input[key] as string[] | undefined) ?? []), ...taken]
        : typed(schema, taken.join(' '));
  }
  if (left.length > 0) throw misused(name, `${name} does not take "${left.join(' ')}".`);
  const file = operation.fromFile;
  if (file && typeof input[file] === 'string') input[file] = readNamedFile(input[file]);
  return { input, shell };
}
