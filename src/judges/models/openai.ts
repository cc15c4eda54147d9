import { createOpenAI } from '@ai-sdk/openai';
import { keyHint, requireKey, vendorUrl } from '../../vault/keys.js';
import { askApi, patientFetch } from './api.js';
import type { Backend, Choice } from './backend.js';
import { OPENAI_STRICT } from './schema.js';

export function connect({ name, id }: Choice): Backend {
  const baseURL = vendorUrl('openai');
  return {
    dialect: OPENAI_STRICT,
    isLocal: false,
    contextTokens: 128_000,
    check: async () => `its key is in the ${(await requireKey('openai')).origin}`,
    async ask(prompt) {
      const { key } = await requireKey('openai');
      // Chat completions rather than responses: every gateway behind OPENAI_BASE_URL speaks them.
      const model = createOpenAI({ baseURL, apiKey: key, fetch: patientFetch }).chat(id);
      return askApi({ name, model, key, keyHint: keyHint('openai') }, prompt);
    },
  };
}
