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

/** The cause and the advice of any thrown value, as one piece of text. */
export function explain(error: unknown): string {
  if (error instanceof WikiError && error.hint) return `${error.message} ${error.hint}`;
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
