import { afterAll, beforeAll, expect, it } from 'vitest';
import { type LlamaServer, startLlamaServer } from '../../test/llama-server.js';
import { useEnvironment } from '../../test/stand-ins.js';
import { TASK_KINDS } from '../tasks/kinds.js';
import { plainSchema } from '../tasks/schema.js';
import { openModel } from './models/open.js';

let server: LlamaServer;
beforeAll(async () => {
  server = await startLlamaServer();
});
afterAll(() => server.close());

// The model is untrained, so its reply can have these properties only if the server made a grammar of the schema.
it.each(TASK_KINDS)('has the real llama-server answer in the schema of $kind', async ({ answer, role }) => {
  useEnvironment(server.env);
  const schema = plainSchema(answer);
  const reply = await (await openModel(role))?.complete({ instructions: 'Answer.', input: '{}', schema });
  const given = Object.keys(reply?.answer as object);
  expect(given).toEqual(expect.arrayContaining(schema.required ?? []));
  expect(Object.keys(schema.properties ?? {})).toEqual(expect.arrayContaining(given));
});
