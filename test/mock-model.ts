import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export type MockBackend = 'anthropic' | 'openai' | 'local';

export interface MockRequest {
  path: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  /** The whole body, for checking that something was or was not sent. */
  text: string;
  /** The parsed body of a JSON request. */
  body: Record<string, unknown>;
  /** The system prompt. */
  instructions: string;
  /** The text of the user's message. */
  input: string;
  schema: Record<string, unknown> | undefined;
}

export type MockReply =
  | { answer: unknown }
  | { text: string; ending?: 'cut-off' | 'refused' }
  | { status: number; message?: string; headers?: Record<string, string> }
  /** A body of any other form, with status 200. */
  | { json: unknown }
  | 'hang'
  | 'drop';

export interface MockModel {
  /** The API's address, ending in `/v1`. */
  url: string;
  requests: MockRequest[];
  /** The variables that name this server's model as the judge. Every vendor's address points here too. */
  env(backend?: MockBackend): Record<string, string>;
  close(): Promise<void>;
}

export const MOCK_KEY = 'sk-mock-0123456789';
export const MOCK_TOKENS = { inputTokens: 120, outputTokens: 30 };
const MODEL_IDS = { anthropic: 'claude-mock', openai: 'gpt-mock', local: 'mock' };

type Content = string | { text?: string }[] | undefined;
type Spoken = { text: string; ending?: 'cut-off' | 'refused' };

function textOf(content: Content): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');
}

function parseRequest(path: string, headers: IncomingHttpHeaders, bytes: Buffer): MockRequest {
  const text = bytes.toString();
  const body = headers['content-type']?.includes('json') && text ? JSON.parse(text) : {};
  const said = (role: string): Content =>
    body.messages?.find((message: { role: string }) => message.role === role)?.content;
  return {
    path,
    headers,
    bytes,
    text,
    body,
    instructions: textOf(body.system ?? said('system') ?? said('developer')),
    input: textOf(said('user')),
    schema:
      body.response_format?.json_schema?.schema ?? body.output_config?.format?.schema ?? body.tools?.[0]?.input_schema,
  };
}

function anthropicMessage({ text, ending }: Spoken): object {
  return {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model: MODEL_IDS.anthropic,
    content: text ? [{ type: 'text', text }] : [],
    stop_reason: ending ? { 'cut-off': 'max_tokens', refused: 'refusal' }[ending] : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: MOCK_TOKENS.inputTokens, output_tokens: MOCK_TOKENS.outputTokens },
  };
}

function chatCompletion({ text, ending }: Spoken): object {
  const said = ending === 'refused' && text ? { content: null, refusal: text } : { content: text };
  const stopped = ending === 'refused' && !text ? 'content_filter' : 'stop';
  return {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    created: 0,
    model: MODEL_IDS.openai,
    choices: [
      { index: 0, message: { role: 'assistant', ...said }, finish_reason: ending === 'cut-off' ? 'length' : stopped },
    ],
    usage: { prompt_tokens: MOCK_TOKENS.inputTokens, completion_tokens: MOCK_TOKENS.outputTokens },
  };
}

function respond(response: ServerResponse, path: string, reply: MockReply): void {
  const json = (status: number, body: unknown, headers = {}): void =>
    void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  if (reply === 'hang') return;
  if (reply === 'drop') response.destroy();
  else if ('json' in reply) json(200, reply.json);
  else if ('status' in reply) {
    const error = { type: 'api_error', message: reply.message ?? 'Scripted failure' };
    json(reply.status, { type: 'error', error }, reply.headers);
  } else {
    const spoken = 'answer' in reply ? { text: JSON.stringify(reply.answer) } : reply;
    json(200, path.endsWith('/messages') ? anthropicMessage(spoken) : chatCompletion(spoken));
  }
}

/** A loopback server that speaks Anthropic's and OpenAI's APIs. `script` gets each request and its number, from 0. */
export async function startMockModel(
  script: (request: MockRequest, index: number) => MockReply | Promise<MockReply>,
): Promise<MockModel> {
  const requests: MockRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const path = incoming.url ?? '';
    try {
      const request = parseRequest(path, incoming.headers, await buffer(incoming));
      respond(response, path, await script(request, requests.push(request) - 1));
    } catch (error) {
      respond(response, path, { status: 400, message: `The test's script threw ${error}` });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const url = `${origin}/v1`;
  return {
    url,
    requests,
    env: (backend = 'local') => ({
      LLMWIKI_MODEL: `${backend}:${MODEL_IDS[backend]}`,
      LLMWIKI_BASE_URL: url,
      LLMWIKI_KEYCHAIN: 'off',
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_API_KEY: MOCK_KEY,
      OPENAI_BASE_URL: url,
      OPENAI_API_KEY: MOCK_KEY,
    }),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
