/** Clients keep a server's standard error in their logs, so a line holds names and times, and never content. */
export function debug(line: string): void {
  if (process.env.LLMWIKI_DEBUG === '1') process.stderr.write(`[llmwiki] ${line}\n`);
}
