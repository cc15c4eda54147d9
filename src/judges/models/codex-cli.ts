import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { WikiError } from '../../errors.js';
import { refusalReason } from '../../vault/endpoints.js';
import { inScratchFolder, locate, type Program, type ProgramRun, run } from '../../vault/programs.js';
import { type Backend, type Choice, httpFailure, type Prompt, type Reply } from './backend.js';
import { lastEvent, TOKEN_COUNT } from './events.js';
import { OPENAI_STRICT } from './schema.js';

const CODEX: Program = { command: 'codex', howToGet: 'Install the Codex CLI, or name another model.' };
const SIGN_IN = 'Check that `codex` works in a terminal.';

/** Even in a read-only sandbox, a source could talk a model with these into reading the person's files. */
const FEATURES_OFF = [
  'hooks',
  'plugins',
  'apps',
  'shell_tool',
  'view_image',
  'multi_agent',
  'image_generation',
  'goals',
];
/** The person's configuration is skipped because it holds the MCP servers that could call llmwiki again. */
const ISOLATION = [
  '--ignore-user-config',
  '--skip-git-repo-check',
  '--ephemeral',
  ...['--sandbox', 'read-only'],
  ...['--config', 'web_search="disabled"'],
  ...FEATURES_OFF.flatMap((feature) => ['--disable', feature]),
];

const MESSAGE = v.object({ item: v.object({ type: v.literal('agent_message'), text: v.string() }) });
const FAILED = v.object({ type: v.literal('turn.failed'), error: v.object({ message: v.string() }) });
const COMPLETED = v.object({
  type: v.literal('turn.completed'),
  usage: v.object({ input_tokens: TOKEN_COUNT, output_tokens: TOKEN_COUNT }),
});

async function attach({ schema, images }: Prompt, folder: string): Promise<string[]> {
  const schemaFile = join(folder, 'schema.json');
  await writeFile(schemaFile, JSON.stringify(schema));
  const args = ['--output-schema', schemaFile];
  for (const [index, { mediaType, bytes }] of images.entries()) {
    const picture = join(folder, `picture-${index}.${mediaType.replace(/^image\/|\W/g, '')}`);
    await writeFile(picture, bytes);
    args.push('--image', picture);
  }
  return args;
}

function replyIn({ stdout, complaint }: ProgramRun, name: string): Reply {
  const usage = lastEvent(stdout, COMPLETED)?.usage;
  const tokens = { inputTokens: usage?.input_tokens ?? 0, outputTokens: usage?.output_tokens ?? 0 };
  if (usage) return { text: lastEvent(stdout, MESSAGE)?.item.text ?? '', ending: 'finished', tokens };
  // Codex tells the cause only in words, and for a bad request it gives the server's reply as it came.
  const problem = lastEvent(stdout, FAILED)?.error.message ?? complaint;
  if (/max_output_tokens|context window/.test(problem)) return { text: '', ending: 'cut-off', tokens };
  if (/content_filter/.test(problem)) return { text: '', ending: 'refused', tokens };
  const status = problem.startsWith('{') ? 400 : Number(/\bstatus:? (\d{3})\b/.exec(problem)?.[1]);
  if (status) throw httpFailure(name, status, refusalReason(status, problem, process.env.CODEX_API_KEY), SIGN_IN);
  throw new WikiError('model', `${name} failed: ${problem.replace(/\.$/, '')}.`, SIGN_IN);
}

export function connect({ name, id }: Choice): Backend {
  return {
    dialect: OPENAI_STRICT,
    isLocal: false,
    contextTokens: 128_000,
    check: () => locate(CODEX),
    ask: (prompt) =>
      inScratchFolder(async (cwd) => {
        const args = [
          'exec',
          ...(await attach(prompt, cwd)),
          ...ISOLATION,
          ...(id ? ['--model', id] : []),
          '--json',
          '-',
        ];
        const input = `${prompt.instructions}\n\n${prompt.input}`;
        return replyIn(await run(CODEX, args, { cwd, input, signal: prompt.signal }), name);
      }),
  };
}
