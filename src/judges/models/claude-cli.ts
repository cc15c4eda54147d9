import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { WikiError } from '../../errors.js';
import { refusalReason } from '../../vault/endpoints.js';
import { inScratchFolder, locate, type Program, type ProgramRun, run } from '../../vault/programs.js';
import { type Backend, type Choice, httpFailure, type Prompt, type Reply } from './backend.js';
import { lastEvent, TOKEN_COUNT } from './events.js';
import { FailedCall } from './model.js';
import { PLAIN } from './schema.js';

const CLAUDE: Program = { command: 'claude', howToGet: 'Install Claude Code, or name another model.' };
const SIGN_IN = 'Check that `claude` works in a terminal.';

/** No tools, and none of the hooks, servers, skills or memory files that could call llmwiki again. */
const ISOLATION = [
  ...['--tools', ''],
  ...['--setting-sources', ''],
  '--strict-mcp-config',
  '--disable-slash-commands',
  '--no-session-persistence',
];
/** With attachments on, `@path` in a source would send that file along. */
const ENVIRONMENT = { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', CLAUDECODE: undefined };

const RESULT = v.object({
  type: v.literal('result'),
  subtype: v.optional(v.string(), ''),
  is_error: v.optional(v.boolean()),
  api_error_status: v.nullish(v.number()),
  stop_reason: v.nullish(v.string()),
  result: v.nullish(v.string(), ''),
  structured_output: v.optional(v.unknown()),
  usage: v.optional(
    v.object({
      input_tokens: TOKEN_COUNT,
      cache_creation_input_tokens: TOKEN_COUNT,
      cache_read_input_tokens: TOKEN_COUNT,
      output_tokens: TOKEN_COUNT,
    }),
    {},
  ),
});

/** Pictures can only be given in the streaming form. */
function message({ input, images }: Prompt): { formats: string[]; input: string } {
  if (images.length === 0) return { formats: ['--output-format', 'json'], input };
  const pictures = images.map(({ mediaType, bytes }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: Buffer.from(bytes).toString('base64') },
  }));
  const content = [...pictures, { type: 'text', text: input }];
  return {
    formats: ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'],
    input: `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`,
  };
}

/** `subtype` says "success" after an API error too, and when the model never gave an answer. */
function replyIn({ stdout, complaint }: ProgramRun, name: string): Reply {
  const outcome = lastEvent(stdout, RESULT);
  if (!outcome) throw new WikiError('model', `${name} failed: ${complaint}.`, SIGN_IN);
  const { usage, result, subtype, api_error_status: status } = outcome;
  const tokens = {
    inputTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
    outputTokens: usage.output_tokens,
  };
  if (outcome.structured_output) return { text: JSON.stringify(outcome.structured_output), ending: 'finished', tokens };
  if (outcome.stop_reason === 'refusal') return { text: '', ending: 'refused', tokens };
  if (!outcome.is_error) return { text: result, ending: 'finished', tokens };
  if (/output token maximum/.test(result)) return { text: '', ending: 'cut-off', tokens };
  if (status) throw httpFailure(name, status, refusalReason(status, result, process.env.ANTHROPIC_API_KEY), SIGN_IN);
  const problem = `${name} failed: ${result.replace(/\.$/, '') || subtype}.`;
  // A run that spent nothing never reached the model, as when nobody is signed in.
  throw tokens.inputTokens > 0 ? new FailedCall(problem, tokens) : new WikiError('model', problem, SIGN_IN);
}

export function connect({ name, id }: Choice): Backend {
  return {
    dialect: PLAIN,
    isLocal: false,
    contextTokens: 200_000,
    check: () => locate(CLAUDE),
    ask: (prompt) =>
      inScratchFolder(async (cwd) => {
        const instructions = join(cwd, 'instructions.md');
        await writeFile(instructions, prompt.instructions);
        const { formats, input } = message(prompt);
        const task = ['--system-prompt-file', instructions, '--json-schema', JSON.stringify(prompt.schema)];
        const args = ['-p', ...formats, ...ISOLATION, ...task, ...(id ? ['--model', id] : [])];
        return replyIn(await run(CLAUDE, args, { cwd, input, env: ENVIRONMENT, signal: prompt.signal }), name);
      }),
  };
}
