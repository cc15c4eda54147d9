import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { explain, systemCode, WikiError } from '../errors.js';
import { BUILTIN } from '../memory/extraction.js';
import { configFolder } from './device.js';
import { replaceFile } from './held-files.js';

export type ModelRole = 'fast' | 'deep';

const MODEL_NAME = /^(?:(?:anthropic|openai|local):\S.*|(?:claude|codex)-cli(?::\w\S*)?)$/;
const MODEL_FORMS = 'anthropic:ID, openai:ID, local:ID, claude-cli or codex-cli';
const SECONDS_IN_A_DAY = 86_400;

export function isModelName(name: string): boolean {
  return MODEL_NAME.test(name);
}

export function isJudgeName(name: string): boolean {
  return name === BUILTIN || name === 'agent' || isModelName(name);
}

/** An address with a user name or password is refused, because addresses are shown in messages. */
export function isServerAddress(text: string): boolean {
  return /^https?:\/\/[^/@]+(?:\/|$)/i.test(text) && URL.canParse(text);
}

function text(isValid: (value: string) => boolean, expected: string): v.GenericSchema<string | undefined> {
  const problem = `must be ${expected}`;
  return v.optional(v.pipe(v.string(problem), v.check(isValid, problem)));
}

function count(least: number, most = Number.MAX_SAFE_INTEGER): v.GenericSchema<unknown, number | undefined> {
  const problem = `must be a whole number from ${least}${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : ' up'}`;
  const isValid = (value: number): boolean => Number.isInteger(value) && value >= least && value <= most;
  const written = v.union([v.number(), v.pipe(v.string(), v.digits(problem))], problem);
  return v.optional(v.pipe(written, v.transform(Number), v.check(isValid, problem)));
}

const SETTINGS = v.strictObject(
  {
    /** `builtin`, `agent` or a model's name. */
    judge: text(isJudgeName, `builtin, agent, ${MODEL_FORMS}`),
    fastModel: text(isModelName, MODEL_FORMS),
    deepModel: text(isModelName, MODEL_FORMS),
    /** Where `local:` models are served. */
    baseUrl: text(isServerAddress, 'an http or https address without a user name or password'),
    /** The context size that the server of `local:` models was started with. */
    contextTokens: count(2048),
    concurrency: count(1, 64),
    /** Whether models are shown the pictures of a source. */
    pictures: text((value) => value === 'on' || value === 'off', 'on or off'),
    /** How long one model call may take, retries included. */
    timeoutSeconds: count(1, SECONDS_IN_A_DAY),
    runTokenCap: count(1),
    dailyTokenCap: count(1),
    /** A ggml file for whisper.cpp, or a folder or repository name for mlx-whisper. */
    whisperModel: text((path) => path !== '', 'the path of a model'),
  },
  'is not a setting',
);

export type SavedSettings = v.InferOutput<typeof SETTINGS>;

const DEFAULTS = { contextTokens: 8192, timeoutSeconds: 600, dailyTokenCap: 1_000_000 };

export type UserSettings = SavedSettings & typeof DEFAULTS & { judge: string };

export const SETTING_VARIABLES: Record<keyof SavedSettings, string> = {
  judge: 'LLMWIKI_MODEL',
  fastModel: 'LLMWIKI_MODEL_FAST',
  deepModel: 'LLMWIKI_MODEL_DEEP',
  baseUrl: 'LLMWIKI_BASE_URL',
  contextTokens: 'LLMWIKI_CONTEXT_TOKENS',
  concurrency: 'LLMWIKI_CONCURRENCY',
  pictures: 'LLMWIKI_PICTURES',
  timeoutSeconds: 'LLMWIKI_TIMEOUT_SECONDS',
  runTokenCap: 'LLMWIKI_RUN_TOKEN_CAP',
  dailyTokenCap: 'LLMWIKI_DAILY_TOKEN_CAP',
  whisperModel: 'LLMWIKI_WHISPER_MODEL',
};

export function userSettingsPath(): string {
  return join(configFolder(), 'settings.json');
}

/** Messages never repeat a value: it may be a key that was pasted into the wrong place. */
function checked(values: unknown, describe: (name: keyof SavedSettings) => string): SavedSettings {
  const { success, output, issues } = v.safeParse(SETTINGS, values);
  if (success) return output;
  const name = issues[0].path?.[0].key as keyof SavedSettings;
  const hint = Object.hasOwn(SETTING_VARIABLES, name)
    ? undefined
    : `The settings are ${Object.keys(SETTING_VARIABLES).join(', ')}.`;
  throw new WikiError('bad-setting', `${describe(name)} ${issues[0].message}.`, hint);
}

function readSettingsFile(path: string): object {
  let problem = 'it does not hold a JSON object';
  try {
    const saved: unknown = JSON.parse(readFileSync(path, 'utf8').trim() || '{}');
    if (saved?.constructor === Object) return saved;
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return {};
    if (systemCode(error)) problem = explain(error);
  }
  throw new WikiError('bad-setting', `Cannot read the settings in ${path}: ${problem}.`, 'Correct or remove the file.');
}

function environmentSettings(): SavedSettings {
  const values = Object.entries(SETTING_VARIABLES).map(([name, variable]) => [name, process.env[variable]?.trim()]);
  return checked(Object.fromEntries(values.filter(([, value]) => value)), (name) => SETTING_VARIABLES[name]);
}

/** The person's own settings, which no vault can change: the environment, then their file, then the defaults. */
export function readUserSettings(): UserSettings {
  const path = userSettingsPath();
  const { fastModel, deepModel, ...saved } = checked(readSettingsFile(path), (name) => `"${name}" in ${path}`);
  const overrides = environmentSettings();
  // Whoever names a judge for one run does not expect half of the work to go to a model that they saved earlier.
  const savedModels = overrides.judge ? {} : { fastModel, deepModel };
  const settings = { ...saved, ...savedModels, ...overrides };
  const judge = settings.judge ?? settings.fastModel ?? settings.deepModel ?? BUILTIN;
  return Object.assign({ ...DEFAULTS }, settings, { judge });
}

/** Merges changes into the person's file. `undefined` removes a setting. */
export function saveUserSettings(changes: Partial<SavedSettings>): void {
  const path = userSettingsPath();
  const settings = checked({ ...readSettingsFile(path), ...changes }, (name) => `"${name}"`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, `${JSON.stringify(settings, null, 2)}\n`);
  } catch (error) {
    throw new WikiError('disk', `Cannot save the settings in ${path}: ${explain(error)}.`);
  }
}

/** The model that the person has named for a role. There is none while the judge is `builtin` or `agent`. */
export function namedModel(settings: UserSettings, role: ModelRole): string | undefined {
  if (!isModelName(settings.judge)) return undefined;
  return (role === 'fast' ? settings.fastModel : settings.deepModel) ?? settings.judge;
}
