import { explain, failureOf, systemCode } from '../errors.js';

const PROGRESS_MS = { terminal: 100, log: 2000 };

/** Text from a source must not be able to send commands to a terminal. */
function printable(text: string): string {
  return text.replace(/\r(?!\n)|[^\P{Cc}\t\r\n]/gu, '');
}

export function print(text: string): void {
  // A reader that has had enough, such as `head`, is no failure.
  process.stdout.on('error', (error) => process.exit(systemCode(error) === 'EPIPE' ? 0 : 1));
  if (text !== '') process.stdout.write(printable(text.endsWith('\n') ? text : `${text}\n`));
}

/** Prints a failure and returns the exit code for it. */
export function printError(error: unknown, asJson: boolean): number {
  const failure = failureOf(error);
  if (asJson) print(JSON.stringify({ error: failure }, null, 2));
  const stack = process.env.LLMWIKI_DEBUG === '1' && error instanceof Error ? `${error.stack}\n` : '';
  process.stderr.write(printable(`llmwiki: ${explain(error).replace('\n ', '\n')}\n${stack}`));
  return failure.code === 'usage' ? 2 : 1;
}

/** Shows long work on standard error: one changing line on a terminal, and elsewhere a line now and then. */
export class Progress {
  private shownAt = performance.now();
  private isShown = false;

  readonly show = (message: string, isLasting = false): void => {
    if (isLasting) {
      this.clear();
      process.stderr.write(`${printable(message)}\n`);
      return;
    }
    if (performance.now() - this.shownAt < PROGRESS_MS.terminal * (this.isShown ? 1 : 5)) return;
    const { stderr } = process;
    if (!stderr.isTTY && this.isShown && performance.now() - this.shownAt < PROGRESS_MS.log) return;
    stderr.write(stderr.isTTY ? `\r\x1b[K${printable(message)}` : `${printable(message)}\n`);
    this.shownAt = performance.now();
    this.isShown = true;
  };

  clear(): void {
    if (this.isShown && process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
