import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { useEnvironment } from '../../test/stand-ins.js';
import { namedModel, readUserSettings, saveUserSettings, userSettingsPath } from './user-settings.js';

function writeSettings(text: string): void {
  mkdirSync(dirname(userSettingsPath()), { recursive: true });
  writeFileSync(userSettingsPath(), text);
}

function models(): (string | undefined)[] {
  return [namedModel(readUserSettings(), 'fast'), namedModel(readUserSettings(), 'deep')];
}

beforeEach(() => rmSync(userSettingsPath(), { force: true }));

it('uses the built-in judge and a daily cap until the person chooses otherwise', () => {
  expect(readUserSettings()).toMatchObject({ judge: 'builtin', dailyTokenCap: 1_000_000 });
  expect(models()).toEqual([undefined, undefined]);
});

it('merges a change into what was saved, without the environment or the defaults', () => {
  useEnvironment({ LLMWIKI_CONCURRENCY: '9' });
  saveUserSettings({ judge: 'agent', runTokenCap: 5000, contextTokens: 4096 });
  saveUserSettings({ judge: 'claude-cli', runTokenCap: undefined });
  expect(JSON.parse(readFileSync(userSettingsPath(), 'utf8'))).toEqual({ judge: 'claude-cli', contextTokens: 4096 });
  expect(readUserSettings()).toMatchObject({ judge: 'claude-cli', contextTokens: 4096, concurrency: 9 });
});

it('gives each role its own model, and the judge where it has none', () => {
  saveUserSettings({ judge: 'local:qwen3:8b' });
  expect(models()).toEqual(['local:qwen3:8b', 'local:qwen3:8b']);
  useEnvironment({ LLMWIKI_MODEL_DEEP: 'claude-cli:opus' });
  expect(models()).toEqual(['local:qwen3:8b', 'claude-cli:opus']);
});

it('names no model while the judge is the agent', () => {
  saveUserSettings({ judge: 'agent', deepModel: 'openai:large' });
  expect(models()).toEqual([undefined, undefined]);
});

it('sends nothing to a saved remote model when the environment names a local one', () => {
  saveUserSettings({ fastModel: 'openai:small', deepModel: 'openai:large' });
  expect(models()).toEqual(['openai:small', 'openai:large']);
  useEnvironment({ LLMWIKI_MODEL: 'local:small' });
  expect(models()).toEqual(['local:small', 'local:small']);
});

it('reads a file as Notepad saves it, and ignores an empty variable', () => {
  writeSettings('\ufeff{\r\n  "judge": "agent"\r\n}\r\n');
  useEnvironment({ LLMWIKI_MODEL: '' });
  expect(readUserSettings().judge).toBe('agent');
});

it.each([
  ['{ "judge": "gpt" }', /"judge" in .*settings\.json must be builtin, agent, anthropic:ID/],
  ['{ "concurrency": 0 }', /"concurrency" in .* must be a whole number from 1 to 64/],
  ['{ "dailyTokensCap": 10 }', /"dailyTokensCap" in .* is not a setting/],
  ['{ "judge": ', /does not hold a JSON object/],
  ['[]', /does not hold a JSON object/],
])('names what is wrong with %s, and does not save over it', (text, message) => {
  writeSettings(text);
  expect(readUserSettings).toThrow(message);
  expect(() => saveUserSettings({ runTokenCap: 10 })).toThrow();
  expect(readFileSync(userSettingsPath(), 'utf8')).toBe(text);
});

it.each([
  ['LLMWIKI_MODEL', 'secret'],
  ['LLMWIKI_BASE_URL', 'http://me:secret@127.0.0.1/v1'],
  ['LLMWIKI_BASE_URL', 'secret:11434'],
  ['LLMWIKI_CONTEXT_TOKENS', 'secret'],
])('names %s when it is wrong, without repeating it', (variable, value) => {
  useEnvironment({ [variable]: value });
  expect(readUserSettings).toThrow(new RegExp(`^${variable} must be (?!.*secret)`));
});
