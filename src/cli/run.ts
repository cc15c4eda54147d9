import { closest, distance } from 'fastest-levenshtein';
import { WikiError } from '../errors.js';
import { isAgentShell } from '../harness/agent-shell.js';
import { resultText, runOperation } from '../operations/run.js';
import { isOperationName, loadOperation, OPERATION_NAMES, type OperationName } from '../operations/table.js';
import { openVault } from '../vault/vault.js';
import { Workspace } from '../wiki/workspace.js';
import { parseCommand, spelling, splitCommand } from './arguments.js';
import { Progress, print, printError } from './output.js';

function operationName(name: string): OperationName {
  if (isOperationName(name)) return name;
  const nearest = closest(name, OPERATION_NAMES);
  const guess = distance(name, nearest) <= nearest.length / 2 ? `Did you mean \`${nearest}\`? ` : '';
  throw new WikiError('usage', `"${name}" is not a command.`, `${guess}See \`llmwiki --help\`.`);
}

async function help(name: string | undefined): Promise<string> {
  const { commandHelp, programHelp } = await import('./help.js');
  return name ? commandHelp(name, await loadOperation(operationName(name))) : programHelp();
}

/** The server is no operation: it has flags of its own, and standard output belongs to its client. */
async function mcp(words: string[]): Promise<void> {
  const { runMcp } = await import('../mcp/command.js');
  const text = await runMcp(words);
  if (text !== undefined) print(text);
}

async function execute(name: OperationName, words: string[]): Promise<number> {
  const operation = await loadOperation(name);
  const { input, shell } = parseCommand(name, operation, words);
  const workspace = new Workspace(
    await openVault({ ...shell, toCreate: name === 'init', anywhere: operation.anywhere }),
    // What an agent's shell prints goes to its model. The installed settings, or the plugin, make a client ask before these two.
    { reach: { raw: true, private: !isAgentShell() || input.private === true || name === 'release' } },
  );
  const progress = new Progress();
  try {
    const call = { progress: progress.show, spell: (key: string): string => spelling(operation, key) };
    const result = await runOperation(workspace, name, operation, input, call).finally(() => progress.clear());
    print(shell.json ? JSON.stringify(result, null, 2) : resultText(operation, result));
    return operation.failed?.(result) ? 1 : 0;
  } finally {
    workspace.close();
  }
}

/** Runs one command line and returns its exit code: 0, 1 for a failure or findings, 2 for usage. */
export async function runCli(words: string[]): Promise<number> {
  const { name, rest, shell } = splitCommand(words);
  try {
    if (shell.version) print(process.env.npm_package_version ?? '');
    else if (name === 'mcp') await mcp(rest);
    else if (name === 'help' && rest[0] === 'mcp') await mcp(['--help']);
    else if (name === 'help') print(await help(rest[0]));
    else if (shell.help || name === undefined) print(await help(name));
    else return await execute(operationName(name), rest);
    return name === undefined && words.length > 0 && !shell.help && !shell.version ? 2 : 0;
  } catch (error) {
    return printError(error, shell.json === true);
  }
}
