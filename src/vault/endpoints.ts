import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, fetch, type Headers, type RequestInit, type Response } from 'undici';
import { explain, systemCode, WikiError } from '../errors.js';
import { oneLine, shorten } from '../markdown/inline.js';

const RETRIES = 3;
const FIRST_WAIT_MS = 500;
/** A server that asks for a longer wait than this is not asked again. */
const LONGEST_WAIT_MS = 120_000;
const DROPPED_CONNECTION = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];
const REASON_LENGTH = 300;

/** Node's own fetch gives up after five minutes without a reply, which a model on a laptop often needs. */
const patient = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

function requestedWaitMs(headers: Headers): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers.get('retry-after-ms') ?? ''),
    Number.parseFloat(after) * 1000,
    Math.max(0, Date.parse(after) - Date.now()),
  ];
  return readings.find((wait) => wait >= 0);
}

function isPassingTrouble(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/**
 * Sends a request to a model's server, and repeats it after a rate limit, an overload or a dropped connection. Only
 * `signal` limits the time. Redirects are not followed, so text and keys reach no server but the named one.
 */
export async function send(url: string, request: RequestInit & { signal: AbortSignal }): Promise<Response> {
  const { signal } = request;
  for (let retry = 0; ; retry++) {
    let waitMs = FIRST_WAIT_MS * 2 ** retry * (1 + Math.random());
    try {
      const response = await fetch(url, { ...request, dispatcher: patient, redirect: 'manual' });
      waitMs = requestedWaitMs(response.headers) ?? waitMs;
      if (!isPassingTrouble(response.status) || retry === RETRIES || waitMs > LONGEST_WAIT_MS) return response;
      await response.body?.cancel();
    } catch (error) {
      signal.throwIfAborted();
      const { cause = error } = error as Error;
      if (retry === RETRIES || !DROPPED_CONNECTION.includes(systemCode(cause) ?? '')) {
        const message = `Cannot reach ${new URL(url).origin}: ${systemCode(cause) ?? explain(cause)}.`;
        throw new WikiError('network', message, 'Check the address, and that the server is running.');
      }
    }
    await sleep(waitMs, undefined, { signal });
  }
}

/** A server's reason for an HTTP error, on one line. Servers repeat a key that they reject, so it is taken out. */
export function refusalReason(status: number, body: string, key: string | undefined): string {
  if (status === 401) return 'HTTP 401: the key was not accepted';
  let reason = body;
  try {
    const { error } = JSON.parse(body);
    reason = String(error.message ?? error);
  } catch {
    // Proxies answer in plain text or HTML.
  }
  const shown = shorten(oneLine(key ? reason.replaceAll(key, '[key]') : reason), REASON_LENGTH).replace(/\.$/, '');
  return shown ? `HTTP ${status}: ${shown}` : `HTTP ${status}`;
}

/** Runs `work` with a signal that also fires after `seconds`. An interruption keeps its own reason. */
export async function withinTime<Result>(
  limit: { seconds: number; signal?: AbortSignal; tooLate: () => Error },
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  limit.signal?.throwIfAborted();
  const timeout = AbortSignal.timeout(limit.seconds * 1000);
  try {
    return await work(limit.signal ? AbortSignal.any([limit.signal, timeout]) : timeout);
  } catch (error) {
    limit.signal?.throwIfAborted();
    throw timeout.aborted ? limit.tooLate() : error;
  }
}
