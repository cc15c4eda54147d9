import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { type StandInCall, useEnvironment, useStandIn } from '../../../test/stand-ins.js';
import { ask, failureOf, TASK } from '../../../test/trial-task.js';
import { stopsRun, tokensSpent } from './model.js';

const PICTURES = [{ mediaType: 'image/png', bytes: Buffer.from('PNG') }];
const TOKENS = { inputTokens: 107, outputTokens: 20 };
const NO_TOKENS = { inputTokens: 0, outputTokens: 0 };

/** Names the model and stands in for its program, which prints a warning and then these events. */
function script(model: string, events: object[]): () => StandInCall {
  useEnvironment({ LLMWIKI_MODEL: model });
  const output = ['A newer version is available.', ...events.map((event) => JSON.stringify(event))].join('\n');
  const calls = useStandIn(model.replace(/-cli.*/, ''), `console.log(${JSON.stringify(output)});`);
  return () => calls()[0] as StandInCall;
}

function flagValue({ args }: StandInCall, flag: string): string {
  expect(args).toContain(flag);
  return args[args.indexOf(flag) + 1] as string;
}

describe('claude-cli', () => {
  const usage = { input_tokens: 100, cache_read_input_tokens: 5, cache_creation_input_tokens: 2, output_tokens: 20 };
  const result = { type: 'result', subtype: 'success', is_error: false, usage };
  const answered = { ...result, result: '{"summary":"요약"}', structured_output: { summary: '요약' } };

  it('runs in an empty folder with no tools or settings, and keeps the task off the command line', async () => {
    const call = script('claude-cli:haiku', [answered]);
    expect(await ask({ schema: { ...TASK.schema, $schema: 'draft' } as object })).toEqual({
      answer: { summary: '요약' },
      ...TOKENS,
    });
    expect(['--tools', '--setting-sources', '--model'].map((flag) => flagValue(call(), flag))).toEqual([
      '',
      '',
      'haiku',
    ]);
    expect(call().args).toEqual(expect.arrayContaining(['-p', '--strict-mcp-config', '--disable-slash-commands']));
    expect(JSON.parse(flagValue(call(), '--json-schema'))).toEqual({ ...TASK.schema, additionalProperties: false });
    expect(call().files).toEqual({ [basename(flagValue(call(), '--system-prompt-file'))]: TASK.instructions });
    expect(call()).toMatchObject({ input: TASK.input, env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' } });
    expect(existsSync(call().cwd)).toBe(false);
  });

  it('gives pictures in the streaming form', async () => {
    const call = script('claude-cli', [{ type: 'system' }, answered]);
    await ask({ images: PICTURES });
    expect(flagValue(call(), '--input-format')).toBe('stream-json');
    expect(JSON.parse(call().input).message.content).toMatchObject([
      { source: { data: 'UE5H' } },
      { text: TASK.input },
    ]);
  });

  it.each([
    ['not JSON', { result: 'I did not call the tool.' }, false, TOKENS],
    ['cut off', { is_error: true, result: 'The response exceeded the 128000 output token maximum.' }, false, TOKENS],
    ['refused', { is_error: true, stop_reason: 'refusal' }, false, TOKENS],
    ['output_retries', { is_error: true, subtype: 'error_max_structured_output_retries' }, false, TOKENS],
    ['HTTP 400', { is_error: true, api_error_status: 400, result: 'Too long', usage: {} }, false, NO_TOKENS],
    ['HTTP 401', { is_error: true, api_error_status: 401, usage: {} }, true, NO_TOKENS],
    ['Not logged in', { is_error: true, api_error_status: null, result: 'Not logged in', usage: {} }, true, NO_TOKENS],
  ])('does not believe "success" when the truth is: %s', async (cause, outcome, stops, tokens) => {
    script('claude-cli', [{ ...result, ...outcome }]);
    const error = await failureOf(ask());
    expect(error.message).toContain(cause);
    expect([error.code, stopsRun(error), tokensSpent(error)]).toEqual(['model', stops, tokens]);
  });
});

describe('codex-cli', () => {
  const says = (text: string): object => ({ type: 'item.completed', item: { type: 'agent_message', text } });
  const fails = (message: string): object => ({ type: 'turn.failed', error: { message } });
  const completed = { type: 'turn.completed', usage: { input_tokens: 107, cached_input_tokens: 5, output_tokens: 20 } };
  const warning = { type: 'item.completed', item: { type: 'error', message: 'Unknown model' } };

  it('runs without configuration, hooks or a shell, and takes the last message as the answer', async () => {
    const call = script('codex-cli', [warning, says('Reading.'), says('{"summary":"요약"}'), completed]);
    expect(await ask({ images: PICTURES })).toEqual({ answer: { summary: '요약' }, ...TOKENS });
    const { args, files, input } = call();
    expect(args.join(' ')).toMatch(/^exec .*--ignore-user-config .*read-only .*--disable hooks .*--disable shell_tool/);
    expect(JSON.parse(`${files[basename(flagValue(call(), '--output-schema'))]}`).required).toEqual([
      'summary',
      'title',
    ]);
    expect(files[basename(flagValue(call(), '--image'))]).toBe('PNG');
    expect(input).toBe(`${TASK.instructions}\n\n${TASK.input}`);
  });

  it.each([
    ['not JSON', [says('Done.'), completed], false],
    ['empty', [completed], false],
    ['cut off', [says('{}'), fails('Incomplete response returned, reason: max_output_tokens')], false],
    ['HTTP 400: Bad schema', [fails('{"error":{"message":"Bad schema"}}')], false],
    ['HTTP 401', [fails('unexpected status 401 Unauthorized')], true],
    ['usage limit', [fails('You have hit your usage limit.')], true],
  ])('reports a turn that ends with: %s', async (cause, events, stops) => {
    script('codex-cli', events);
    const error = await failureOf(ask());
    expect(error.message).toContain(cause);
    expect([error.code, stopsRun(error)]).toEqual(['model', stops]);
  });
});

describe.each(['claude', 'codex'])('the %s program', (command) => {
  it('stops the run when it is missing', async () => {
    useEnvironment({ LLMWIKI_MODEL: `${command}-cli`, PATH: tmpdir() });
    const error = await failureOf(ask());
    expect([error.code, stopsRun(error)]).toEqual(['missing-program', true]);
  });

  it('stops the run, in its own words, when it does not know a flag', async () => {
    useEnvironment({ LLMWIKI_MODEL: `${command}-cli` });
    useStandIn(command, 'console.error("error: unknown option\\n\\nUsage: …"); process.exit(2);');
    const error = await failureOf(ask());
    expect([error.message, stopsRun(error)]).toEqual([`${command}-cli failed: error: unknown option.`, true]);
  });

  it('is ended when it hangs', async () => {
    useEnvironment({ LLMWIKI_MODEL: `${command}-cli`, LLMWIKI_TIMEOUT_SECONDS: '1' });
    useStandIn(command, 'setInterval(() => {}, 1000);');
    await expect(ask()).rejects.toThrow('did not answer within 1 s');
  });
});
