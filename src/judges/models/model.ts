import { WikiError } from '../../errors.js';

/** The part of JSON Schema that every vendor can take in some form. */
export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: readonly unknown[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: readonly string[];
}

export interface Image {
  mediaType: string;
  bytes: Uint8Array;
}

export interface ModelRequest {
  instructions: string;
  input: string;
  schema: JsonSchema;
  images?: Image[];
  /** An earlier answer to the same task, and what the checks said about it. */
  repair?: { answer: unknown; problem: string };
  signal?: AbortSignal;
}

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
}

export interface Completion extends Tokens {
  /** Parsed JSON that nobody has checked against the schema yet. */
  answer: unknown;
}

export interface Model {
  name: string;
  /** Whether what it reads stays on this computer. */
  isLocal: boolean;
  contextTokens: number;
  complete(request: ModelRequest): Promise<Completion>;
  /** Says what it has for a call, or throws what it lacks. */
  check(): Promise<string>;
}

const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0 };

/** A call that failed for its own task, such as a cut-off reply. Other tasks may still succeed. */
export class FailedCall extends WikiError {
  constructor(
    message: string,
    readonly tokens: Tokens = NO_TOKENS,
    hint?: string,
  ) {
    super('model', message, hint);
  }
}

/** Whether the next call would fail in the same way: a bad key, a missing program, a server that is down, Ctrl-C. */
export function stopsRun(error: unknown): boolean {
  return !(error instanceof FailedCall);
}

/** What a failed call cost. */
export function tokensSpent(error: unknown): Tokens {
  return error instanceof FailedCall ? error.tokens : NO_TOKENS;
}
