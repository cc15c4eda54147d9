import { createAnthropic } from '@ai-sdk/anthropic';
import { keyHint, requireKey, vendorUrl } from '../../vault/keys.js';
import { askApi, patientFetch } from './api.js';
import type { Backend, Choice } from './backend.js';
import { ANTHROPIC_STRICT } from './schema.js';

/** About the most that Anthropic advises for a reply that is not streamed. */
const MAX_OUTPUT_TOKENS = 20_000;

export function connect({ name, id }: Choice): Backend {
  const baseURL = vendorUrl('anthropic');
  return {
    dialect: ANTHROPIC_STRICT,
    isLocal: false,
    contextTokens: 200_000,
    check: async () => `its key is in the ${(await requireKey('anthropic')).origin}`,
    async ask(prompt) {
      const { key } = await requireKey('anthropic');
      const model = createAnthropic({ baseURL, apiKey: key, fetch: patientFetch })(id);
      const options = { maxOutputTokens: MAX_OUTPUT_TOKENS };
      return askApi({ name, model, key, keyHint: keyHint('anthropic'), options }, prompt);
    },
  };
}
