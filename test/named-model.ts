import { onTestFinished, vi } from 'vitest';
import { type MockReply, type MockRequest, startMockModel } from './mock-model.js';

/** Names a scripted model as the judge until the test ends. */
export async function nameModel(script: (request: MockRequest) => MockReply) {
  const model = await startMockModel(script);
  for (const [name, value] of Object.entries(model.env())) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await model.close();
  });
  return model;
}
