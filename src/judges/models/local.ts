import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { WikiError } from '../../errors.js';
import { refusalReason, send, withinTime } from '../../vault/endpoints.js';
import { wellFormedKey } from '../../vault/keys.js';
import answerFormat from './answer-format.md';
import { type Api, askApi, patientFetch } from './api.js';
import { type Backend, type Choice, httpFailure } from './backend.js';
import { PLAIN } from './schema.js';

/** As `URL` writes them: it has already turned every other spelling of an address into one of these. */
const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
/** Ollama listens on this computer but passes models with such a tag on to its own servers. */
const RELAYED_MODEL = /[:-]cloud$/i;
const CHECK_SECONDS = 5;

/** Asks for the list of models, which every such server has and which makes none of them load. */
function checkServer({ name, key, keyHint }: Api, baseURL: string): Promise<string> {
  const tooLate = (): Error =>
    new WikiError(
      'network',
      `${baseURL} did not answer within ${CHECK_SECONDS} s.`,
      'Check that the server is running.',
    );
  return withinTime({ seconds: CHECK_SECONDS, tooLate }, async (signal) => {
    const response = await send(`${baseURL}/models`, {
      headers: key ? { authorization: `Bearer ${key}` } : {},
      signal,
    });
    const body = await response.text();
    if (!response.ok) throw httpFailure(name, response.status, refusalReason(response.status, body, key), keyHint);
    return `${baseURL} answers`;
  });
}

export function connect({ name, id, settings }: Choice): Backend {
  if (!settings.baseUrl) {
    const hint = 'Set LLMWIKI_BASE_URL, for example to http://127.0.0.1:11434/v1 for Ollama.';
    throw new WikiError('bad-setting', `${name} needs the address of its server.`, hint);
  }
  const url = new URL(settings.baseUrl);
  const baseURL = url.pathname === '/' ? `${url.origin}/v1` : url.href.replace(/\/$/, '');
  const given = process.env.LLMWIKI_API_KEY?.trim();
  const key = given ? wellFormedKey(given, 'The key in LLMWIKI_API_KEY') : undefined;
  const model = createOpenAICompatible({
    name: 'local',
    baseURL,
    apiKey: key,
    supportsStructuredOutputs: true,
    fetch: patientFetch,
  }).chatModel(id);
  // To a server that follows OpenAI's rules, "strict" would forbid optional properties.
  const options = { providerOptions: { local: { strictJsonSchema: false } } };
  const api = { name, model, key, keyHint: "Set LLMWIKI_API_KEY to the server's key.", options };
  return {
    dialect: PLAIN,
    isLocal: LOOPBACK_HOST.test(url.hostname) && !RELAYED_MODEL.test(id),
    contextTokens: settings.contextTokens,
    check: () => checkServer(api, baseURL),
    ask(prompt) {
      // These servers turn the schema into a grammar and never show it, or its descriptions, to the model.
      const instructions = `${prompt.instructions}\n\n${answerFormat}${JSON.stringify(prompt.schema)}`;
      return askApi(api, { ...prompt, instructions });
    },
  };
}
