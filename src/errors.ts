export type ErrorCode =
  | 'usage'
  | 'not-a-vault'
  | 'not-found'
  | 'bad-input'
  | 'bad-setting'
  | 'bad-answer'
  | 'limit'
  | 'conflict'
  | 'busy'
  | 'refused'
  | 'missing-program'
  | 'network'
  | 'model'
  | 'disk';

/** A failed request. The message names the cause and the hint says what to do next. */
export class WikiError extends Error {
  override readonly name = 'WikiError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

/** Wrong usage of a command, pointing at its help. */
export function misused(command: string, message: string): WikiError {
  return new WikiError('usage', message, `See \`llmwiki ${command} --help\`.`);
}

/** Any thrown value as the interfaces report it. */
export function failureOf(error: unknown): { code: ErrorCode | 'internal'; message: string; hint?: string } {
  if (error instanceof WikiError) return { code: error.code, message: error.message, hint: error.hint };
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}

/** The cause and the advice of any thrown value, as one piece of text. */
export function explain(error: unknown): string {
  const { message, hint } = failureOf(error);
  return hint ? `${message}${/[\p{L}\p{N}]$/u.test(message) ? '.' : ''} ${hint}` : message;
}

/** The `ENOENT`-style code of a system error. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
