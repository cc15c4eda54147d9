const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * Runs `work` with the caller's signal, or else with one that Ctrl-C aborts. A second Ctrl-C ends the process as
 * usual.
 */
export async function interruptible<Result>(
  given: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  if (given) return work(given);
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const name of SIGNALS) process.once(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
  }
}
