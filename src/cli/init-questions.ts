import { existsSync, readFileSync } from 'node:fs';
import { confirm, isCancel, select, text } from '@clack/prompts';
import { BACKUP_FOLDER, hasPythonHarness } from '../harness/python-harness.js';
import { BUILTIN } from '../memory/extraction.js';
import init from '../operations/init.js';
import type { Operation } from '../operations/operation.js';
import { isModelName, SETTING_VARIABLES, userSettingsPath } from '../vault/user-settings.js';
import { openVault } from '../vault/vault.js';
import { parseCommand } from './arguments.js';

const INTERRUPTED = 130;

const JUDGES = [
  { value: 'agent', label: 'My agent', hint: 'Claude Code, Codex, Gemini CLI or OpenCode, opened in the vault' },
  { value: BUILTIN, label: 'Built in', hint: 'no key and no network; picks sentences and writes no prose' },
  { value: 'anthropic:', label: "Anthropic's API", hint: 'sources are sent to Anthropic' },
  { value: 'openai:', label: "OpenAI's API", hint: 'sources are sent to OpenAI' },
  { value: 'local:', label: 'A local model', hint: 'an OpenAI-compatible server at LLMWIKI_BASE_URL' },
  { value: 'claude-cli', label: 'The claude program', hint: 'run headless' },
  { value: 'codex-cli', label: 'The codex program', hint: 'run headless' },
];

function hasSavedJudge(): boolean {
  return (
    existsSync(userSettingsPath()) && /"(?:judge|fastModel|deepModel)"/.test(readFileSync(userSettingsPath(), 'utf8'))
  );
}

async function answered<Value>(question: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const answer = await question;
  return isCancel(answer) ? process.exit(INTERRUPTED) : (answer as Exclude<Value, symbol>);
}

async function askJudge(): Promise<string> {
  const judge = await answered(select({ message: 'Who should read your sources?', options: JUDGES }));
  if (!judge.endsWith(':')) return judge;
  const validate = (id = ''): string | undefined => (isModelName(judge + id.trim()) ? undefined : 'Name a model.');
  return judge + (await answered(text({ message: "The model's id", validate }))).trim();
}

/** Asks what the command line leaves open, and returns the answers as further options of `init`. */
export async function askInitQuestions(words: string[]): Promise<string[]> {
  const { input, shell } = parseCommand('init', init as Operation, words);
  if (shell.json || shell.help || input.dryRun) return [];
  const { root } = await openVault({ ...shell, toCreate: true });
  const options: string[] = [];
  const hasJudge = input.judge || process.env[SETTING_VARIABLES.judge] || hasSavedJudge();
  if (!hasJudge) options.push('--judge', await askJudge());
  const message = `Replace the Python hooks and skills of llmwiki-harness? They move to ${BACKUP_FOLDER}/, and \`llmwiki undo\` brings them back.`;
  if (!input.replaceHarness && hasPythonHarness(root) && (await answered(confirm({ message }))))
    options.push('--replace-harness');
  return options;
}
