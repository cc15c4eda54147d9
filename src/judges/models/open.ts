import { oneLine, shorten } from '../../markdown/inline.js';
import { type ModelRole, namedModel, readUserSettings } from '../../vault/user-settings.js';
import type { Backend, Choice, Reply } from './backend.js';
import { type Completion, FailedCall, type Model, type ModelRequest } from './model.js';
import repairInstructions from './repair.md';
import { adaptSchema } from './schema.js';

const BACKENDS = {
  anthropic: () => import('./anthropic.js'),
  openai: () => import('./openai.js'),
  local: () => import('./local.js'),
  'claude-cli': () => import('./claude-cli.js'),
  'codex-cli': () => import('./codex-cli.js'),
};

const EXCERPT_LENGTH = 120;

function inputOf({ input, repair }: ModelRequest): string {
  if (!repair) return input;
  const answer = `<answer>\n${JSON.stringify(repair.answer)}\n</answer>`;
  return [input, repairInstructions.trim(), answer, `<problem>\n${repair.problem}\n</problem>`].join('\n\n');
}

/** Servers that do not enforce the schema pass on the model's thinking and its code fence. */
function unwrapped(text: string): string {
  const spoken = text.replace(/^\s*<think>.*?<\/think>/s, '').trim();
  return /^```\w*(.*)```$/s.exec(spoken)?.[1] ?? spoken;
}

function answerIn({ text, ending, tokens }: Reply, name: string): unknown {
  if (ending === 'cut-off') {
    const hint = 'Use a model that can write more, or give a local one a larger context.';
    throw new FailedCall(`The reply of ${name} was cut off.`, tokens, hint);
  }
  if (ending === 'refused') throw new FailedCall(`${name} refused to answer.`, tokens);
  const json = unwrapped(text);
  if (!json.trim()) throw new FailedCall(`The reply of ${name} was empty.`, tokens);
  try {
    return JSON.parse(json);
  } catch {
    throw new FailedCall(`The reply of ${name} was not JSON: "${shorten(oneLine(json), EXCERPT_LENGTH)}"`, tokens);
  }
}

async function complete(backend: Backend, { name, settings }: Choice, request: ModelRequest): Promise<Completion> {
  const { withinTime } = await import('../../vault/endpoints.js');
  const { instructions, images = [] } = request;
  const prompt = {
    instructions,
    images,
    input: inputOf(request),
    schema: adaptSchema(request.schema, backend.dialect),
  };
  const seconds = settings.timeoutSeconds;
  const tooLate = (): Error =>
    new FailedCall(`${name} did not answer within ${seconds} s.`, undefined, 'LLMWIKI_TIMEOUT_SECONDS sets the limit.');
  const reply = await withinTime({ seconds, signal: request.signal, tooLate }, (signal) =>
    backend.ask({ ...prompt, signal }),
  );
  return { answer: answerIn(reply, name), ...reply.tokens };
}

/**
 * The model that the person has named for a role, if any: a key in the environment is not consent. Opening it needs no
 * key, starts no program and sends nothing.
 */
export async function openModel(role: ModelRole): Promise<Model | undefined> {
  const settings = readUserSettings();
  const name = namedModel(settings, role);
  if (!name) return undefined;
  const [kind, ...id] = name.split(':');
  const choice = { name, id: id.join(':'), settings };
  const backend = (await BACKENDS[kind as keyof typeof BACKENDS]()).connect(choice);
  const { isLocal, contextTokens, check } = backend;
  return { name, isLocal, contextTokens, check, complete: (request) => complete(backend, choice, request) };
}
