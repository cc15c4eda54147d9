import { splitCommand } from './arguments.js';

export { runCli } from './run.js';

/** Whether a command line asks a question, which is all that the bundle of this file can answer. */
export function isRecall(words: string[]): boolean {
  const { name, shell } = splitCommand(words);
  return name === 'recall' && !shell.help;
}
