import type { WikiError } from '../src/errors.js';
import type { Completion, ModelRequest } from '../src/judges/models/model.js';
import { openModel } from '../src/judges/models/open.js';

export const TASK: ModelRequest = {
  instructions: 'Summarise the "source".\nBe brief.',
  input: '회의에서 $(예산)을 줄였다.',
  schema: {
    type: 'object',
    properties: { summary: { type: 'string' }, title: { type: 'string' } },
    required: ['summary'],
  },
};

/** Gives a small task to whichever model the environment names. */
export async function ask(changes: Partial<ModelRequest> = {}): Promise<Completion> {
  const model = await openModel('fast');
  if (!model) throw new Error('The test names no model.');
  return model.complete({ ...TASK, ...changes });
}

export function failureOf(call: Promise<unknown>): Promise<WikiError> {
  return call.then(
    () => Promise.reject(new Error('The call did not fail.')),
    (error: WikiError) => error,
  );
}
