import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { DEFAULT_RULES, type Rules } from '../memory/rules.js';
import { LANGUAGES, type Language } from '../memory/words.js';
import { readVaultText } from './files.js';

export const SETTINGS_FILE = 'llmwiki.yaml';

/** What `llmwiki.yaml` may hold. It names no endpoint, command or key, since a vault may be someone else's. */
export interface Settings {
  language: Language | undefined;
  pages: string | undefined;
  ignore: string[];
  rules: Rules;
}

function between(low: number, high: number): v.GenericSchema<number> {
  const message = `must be a number from ${low} to ${high}`;
  return v.pipe(v.number(message), v.minValue(low, message), v.maxValue(high, message));
}

/** A setting whose default is a fraction takes a fraction; the others are counts. */
function overrides(defaults: Record<string, number>): v.GenericSchema<Record<string, number | undefined>> {
  const entries = Object.entries(defaults).map(([key, value]) => [
    key,
    v.optional(Number.isInteger(value) ? between(1, 1_000_000) : between(value < 0 ? -1 : 0, 1)),
  ]);
  return v.strictObject(Object.fromEntries(entries), `is not one of ${Object.keys(defaults).join(', ')}`);
}

const PATH = v.string('must be a path');
const SCHEMA = v.strictObject(
  {
    language: v.nullish(
      v.pipe(v.string('must be en or ko'), v.toLowerCase(), v.picklist(LANGUAGES, 'must be en or ko')),
    ),
    pages: v.nullish(PATH),
    ignore: v.nullish(v.union([PATH, v.array(PATH)], 'must be a list of paths')),
    confidence: v.nullish(overrides(DEFAULT_RULES.confidence)),
    thresholds: v.nullish(overrides(DEFAULT_RULES.thresholds)),
    decay: v.nullish(v.record(v.pipe(v.string(), v.toLowerCase()), between(1, 1_000_000), 'must map classes to days')),
  },
  'is not one of language, pages, ignore, confidence, thresholds, decay',
);

function badSetting(cause: string): WikiError {
  return new WikiError('bad-setting', `${SETTINGS_FILE}: ${cause}.`, 'Correct it, or remove it to use the default.');
}

async function parseYaml(text: string): Promise<unknown> {
  // Most vaults hold only the line that `init` wrote, and every command would pay for loading the parser.
  const language = /^language: (en|ko)\s*$/.exec(text)?.[1];
  if (language) return { language };
  if (!/^\s*[^#\s]/m.test(text)) return {};
  const { parse } = await import('yaml');
  try {
    return parse(text) ?? {};
  } catch (error) {
    throw badSetting((error as Error).message.split('\n')[0]?.replace(/:$/, '') ?? 'it is not YAML');
  }
}

export async function readSettings(root: string): Promise<Settings> {
  const result = v.safeParse(SCHEMA, await parseYaml(readVaultText(root, SETTINGS_FILE) ?? ''));
  if (!result.success) {
    const [issue] = result.issues;
    const name = v.getDotPath(issue);
    throw badSetting(name ? `"${name}" ${issue.message}` : 'it must hold `name: value` lines');
  }
  const { language, pages, ignore, confidence, thresholds, decay } = result.output;
  const rules = {
    confidence: { ...DEFAULT_RULES.confidence, ...confidence },
    thresholds: { ...DEFAULT_RULES.thresholds, ...thresholds },
    decay: { ...DEFAULT_RULES.decay, ...decay },
  } as Rules;
  if (rules.thresholds.aging > rules.thresholds.fresh)
    throw badSetting('"thresholds.aging" is above "thresholds.fresh"');
  return { language: language ?? undefined, pages: pages ?? undefined, ignore: [ignore ?? []].flat(), rules };
}
