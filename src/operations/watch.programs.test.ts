import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { beeps, makeRecording, makeWhisperModel } from '../../test/recordings.js';
import { useEnvironment, useMockModel } from '../../test/stand-ins.js';
import { makeVault } from '../../test/vault.js';

it('transcribes a new recording once, on this computer, although a vendor is the judge', async () => {
  const model = await useMockModel('openai', () => ({ status: 400 }));
  useEnvironment({ LLMWIKI_WHISPER_MODEL: makeWhisperModel() });
  const vault = await makeVault({ 'raw/assets/talk.wav': readFileSync(makeRecording('talk.wav', beeps(2, 2))) });
  const { runs } = await vault.wiki.watch({ once: true, settle: 0 });
  expect(runs).toMatchObject([{ command: 'transcribe', failed: false, change: expect.any(String) }]);
  expect((await vault.wiki.watch({ once: true, settle: 0 })).runs).toEqual([]);
  expect(model.requests).toEqual([]);
});
