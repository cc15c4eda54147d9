import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface ToolCall {
  name: string;
  input: object;
  /** Codex groups a server's tools. */
  namespace?: string;
}

export interface Turn {
  /** The whole request, for checking that something was or was not sent. */
  text: string;
  model: string;
  tools: string[];
  /** What each tool call of this conversation has returned so far. */
  results: string[];
}

/** Gives the model's next tool call, or nothing to end its turn. */
export type Script = (turn: Turn) => ToolCall | undefined;

const DONE = 'Done.';

/** The values that `pick` finds in the objects of a JSON value, in order. */
function collect(value: unknown, pick: (part: Record<string, unknown>) => unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  const found = pick(value as Record<string, unknown>);
  return found === undefined ? Object.values(value).flatMap((inner) => collect(inner, pick)) : [found];
}

function toolResult(part: Record<string, unknown>): unknown {
  return part.type === 'tool_result' || part.role === 'tool'
    ? part.content
    : part.type === 'function_call_output'
      ? part.output
      : part.functionResponse;
}

function asText(result: unknown): string {
  if (Array.isArray(result)) return result.map((part) => part.text ?? '').join('\n');
  return typeof result === 'string' ? result : JSON.stringify(result);
}

function anthropicEvents(call: ToolCall | undefined, id: string): object[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = call
    ? [
        { type: 'tool_use', id, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: DONE },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responsesEvents(call: ToolCall | undefined, id: string): object[] {
  const item = call
    ? {
        type: 'function_call',
        call_id: id,
        namespace: call.namespace,
        name: call.name,
        arguments: JSON.stringify(call.input),
      }
    : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: DONE }] };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
  ];
}

function geminiEvents(call: ToolCall | undefined): object[] {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: DONE };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
}

function chatEvents(call: ToolCall | undefined, id: string): object[] {
  const invoked = call && {
    index: 0,
    id,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(call.input) },
  };
  const delta = invoked ? { tool_calls: [invoked] } : { content: DONE };
  return [{ id, choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] }];
}

const APIS = Object.entries({
  '/v1/messages?': anthropicEvents,
  '/v1/responses': responsesEvents,
  ':streamGenerateContent': geminiEvents,
  '/v1/chat/completions': chatEvents,
});

/** Serves the streaming APIs of the four clients on a socket file, until the test ends. Returns the turns as they come. */
export async function serveScript(socket: string, script: Script): Promise<Turn[]> {
  const turns: Turn[] = [];
  const server = createServer(async (request, response) => {
    const events = APIS.find(([path]) => request.url?.includes(path))?.[1];
    if (!events) return void response.writeHead(404).end();
    const sent = await text(request);
    const { model, tools: offered, ...conversation } = JSON.parse(sent);
    const tools = collect(offered, ({ name }) => name) as string[];
    const turn = { text: sent, model, tools, results: collect(conversation, toolResult).map(asText) };
    // A request with no tools asks for a title or the like.
    const call = tools.length > 0 && turns.push(turn) ? script(turn) : undefined;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events(call, `call_${turns.length}`))
      response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(socket), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return turns;
}

/** A script that makes these calls one after another. */
export function inOrder(...calls: ToolCall[]): Script {
  return ({ results }) => calls[results.length];
}
