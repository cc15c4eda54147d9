import * as v from 'valibot';
import { expect, it, onTestFinished } from 'vitest';
import { startLlamaServer } from '../../../test/llama-server.js';
import { useEnvironment } from '../../../test/stand-ins.js';
import { ask } from '../../../test/trial-task.js';
import { plainSchema } from '../../tasks/schema.js';

const ANSWER = v.strictObject({
  summary: v.string(),
  title: v.optional(v.string()),
  lead: v.strictObject({ type: v.picklist(['concept', 'entity']), rank: v.optional(v.picklist(['high', 'low'])) }),
  claims: v.array(
    v.strictObject({
      text: v.string(),
      kind: v.optional(v.picklist(['fact', 'opinion'])),
      quotes: v.array(v.string()),
    }),
  ),
});

it('gets answers in a nested schema with optional fields and enums from the real llama-server', async () => {
  const server = await startLlamaServer();
  onTestFinished(() => server.close());
  useEnvironment(server.env);
  const { answer, inputTokens, outputTokens } = await ask({ schema: plainSchema(ANSWER) });
  expect(v.safeParse(ANSWER, answer).issues).toBeUndefined();
  expect(Math.min(inputTokens, outputTokens)).toBeGreaterThan(20);
});
