import { WikiError } from '../../errors.js';
import type { UserSettings } from '../../vault/user-settings.js';
import { FailedCall, type Image, type Tokens } from './model.js';
import type { Dialect, VendorSchema } from './schema.js';

export interface Prompt {
  instructions: string;
  input: string;
  schema: VendorSchema;
  images: Image[];
  signal: AbortSignal;
}

export interface Reply {
  text: string;
  ending: 'finished' | 'cut-off' | 'refused';
  tokens: Tokens;
}

/** One way to reach a model. It carries a prompt there and the reply back; all else is common to every back end. */
export interface Backend {
  dialect: Dialect;
  isLocal: boolean;
  contextTokens: number;
  ask(prompt: Prompt): Promise<Reply>;
  /** Says what it has for a call, or throws what it lacks. It asks no vendor and sends no text. */
  check(): Promise<string>;
}

/** The person's choice: `name` as they wrote it, and the `id` after its first colon, which may be empty. */
export interface Choice {
  name: string;
  id: string;
  settings: UserSettings;
}

/** A request that is too large or malformed, or on which the server stumbled. Any other status would meet every task. */
const ABOUT_ONE_TASK = [400, 408, 413, 422, 500];

export function httpFailure(name: string, status: number, reason: string, keyHint: string): WikiError {
  const message = `${name} failed: ${reason}.`;
  // Anthropic reports an empty account as a bad request.
  if (ABOUT_ONE_TASK.includes(status) && !/credit balance/i.test(reason)) return new FailedCall(message);
  if (status === 401 || status === 403) return new WikiError('model', message, keyHint);
  if (status === 404) return new WikiError('model', message, "Check the model's name and the server's address.");
  return new WikiError('model', message, status === 429 || status > 500 ? 'Try again later.' : undefined);
}
