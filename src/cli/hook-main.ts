import { readFileSync, writeSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { explain, WikiError } from '../errors.js';
import { answerToolUse, HOOK_EVENTS, type HookReply } from '../harness/hooks/events.js';
import { vaultAround } from '../harness/hooks/place.js';
import { localDay, readDate } from '../memory/dates.js';
import type { greet } from '../operations/session-start.js';

/** SessionStart needs the index. The caller loads it, which keeps this file a small bundle of its own. */
type LoadSessionStart = () => Promise<{ greet: typeof greet }>;

const OPTIONS = {
  root: { type: 'string' },
  pages: { type: 'string' },
  today: { type: 'string' },
  payload: { type: 'string' },
  json: { type: 'boolean' },
} as const;

async function answer(words: string[], load: LoadSessionStart): Promise<HookReply> {
  const { values, positionals } = parseArgs({ args: words, options: OPTIONS, allowPositionals: true });
  const [event] = positionals;
  const today = readDate(values.today) ?? localDay();
  if (event === 'PreToolUse' || event === 'PostToolUse')
    return answerToolUse(event, values.payload ?? readFileSync(0, 'utf8'), today);
  if (event !== 'SessionStart') throw new WikiError('usage', `EVENT must be one of ${HOOK_EVENTS.join(', ')}.`);
  const root = values.root ?? vaultAround(resolve(process.env.CLAUDE_PROJECT_DIR ?? '.')) ?? process.env.LLMWIKI_ROOT;
  if (!root) return {};
  return (await load()).greet({ root, pages: values.pages }, today);
}

/** Always ends with exit code 0 and a JSON object, since a client takes code 2 as a refusal of the person's work. */
export async function runHook(words: string[], load: LoadSessionStart): Promise<void> {
  const reply = await answer(words, load).catch((error: unknown): HookReply => {
    process.stderr.write(`llmwiki hook: ${explain(error)}\n`);
    return {};
  });
  writeSync(1, `${JSON.stringify(reply)}\n`);
}
