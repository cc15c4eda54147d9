import { APICallError, type LanguageModelV3, type LanguageModelV3CallOptions } from '@ai-sdk/provider';
import { WikiError } from '../../errors.js';
import { refusalReason, send } from '../../vault/endpoints.js';
import { httpFailure, type Prompt, type Reply } from './backend.js';
import { FailedCall } from './model.js';

export interface Api {
  name: string;
  model: LanguageModelV3;
  key: string | undefined;
  keyHint: string;
  options?: Pick<LanguageModelV3CallOptions, 'maxOutputTokens' | 'providerOptions'>;
}

/** The AI SDK always passes an address, a text body and the call's signal, which is all that `send` needs. */
export const patientFetch = send as unknown as typeof fetch;

const ENDINGS: Record<string, Reply['ending']> = { length: 'cut-off', 'content-filter': 'refused' };

/** The SDK's own errors hold the request, so none of them is passed on. */
function failure({ name, key, keyHint }: Api, error: unknown): WikiError {
  if (error instanceof WikiError) return error;
  if (APICallError.isInstance(error) && error.statusCode && error.statusCode >= 300) {
    return httpFailure(name, error.statusCode, refusalReason(error.statusCode, error.responseBody ?? '', key), keyHint);
  }
  const hint = "Check that the server's address is that of its API.";
  return new FailedCall(`The reply of ${name} broke off or was not in the form of its API.`, undefined, hint);
}

/** Calls an AI SDK provider directly, since `send` does the retries and the task's own checks read the answer. */
export async function askApi(api: Api, { instructions, input, schema, images, signal }: Prompt): Promise<Reply> {
  const pictures = images.map(({ mediaType, bytes }) => ({ type: 'file' as const, mediaType, data: bytes }));
  try {
    const { content, finishReason, usage } = await api.model.doGenerate({
      ...api.options,
      prompt: [
        { role: 'system', content: instructions },
        { role: 'user', content: [...pictures, { type: 'text', text: input }] },
      ],
      responseFormat: { type: 'json', name: 'answer', schema },
      abortSignal: signal,
    });
    return {
      text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''),
      ending: ENDINGS[finishReason.unified] ?? 'finished',
      tokens: { inputTokens: usage.inputTokens.total ?? 0, outputTokens: usage.outputTokens.total ?? 0 },
    };
  } catch (error) {
    throw failure(api, error);
  }
}
