import { expect, it } from 'vitest';
import { MOCK_KEY } from '../../test/mock-model.js';
import { makeWhisperModel, scratchPath } from '../../test/recordings.js';
import { useEnvironment, useMockModel, useStandIn } from '../../test/stand-ins.js';
import { checkTranscription } from './check.js';

function install(...commands: string[]): void {
  useEnvironment({ PATH: scratchPath('nothing') });
  for (const command of commands) useStandIn(command, '');
}

it('says how to get each missing thing', async () => {
  install();
  expect(await checkTranscription()).toMatchObject({
    ready: false,
    requirements: [
      { name: 'ffmpeg', ok: false, fix: expect.stringContaining('install ffmpeg') },
      { name: 'engine', ok: false, fix: expect.stringContaining('whisper.cpp') },
      { name: 'model', ok: false, fix: expect.stringContaining('LLMWIKI_WHISPER_MODEL') },
    ],
  });
});

it('is ready when the engine that the model needs is installed', async () => {
  install('ffmpeg', 'ffprobe', 'whisper-cli');
  useEnvironment({ LLMWIKI_WHISPER_MODEL: makeWhisperModel() });
  expect((await checkTranscription()).ready).toBe(true);
  const { requirements } = await checkTranscription({ model: 'mlx-community/whisper-small' });
  expect(requirements.filter(({ ok }) => !ok)).toMatchObject([{ detail: expect.stringContaining('mlx_whisper') }]);
});

it('does not take a mistyped model file for a repository', async () => {
  install('ffmpeg', 'ffprobe', 'mlx_whisper');
  const { requirements } = await checkTranscription({ model: 'models/ggml-base.bin' });
  expect(requirements.at(-1)?.detail).toMatch(/no speech model at .*ggml-base\.bin/);
});

it('finds the key for OpenAI without showing it or connecting', async () => {
  install('ffmpeg', 'ffprobe');
  const server = await useMockModel('openai', () => ({ status: 500 }));
  const check = await checkTranscription({ backend: 'openai' });
  expect([check.ready, server.requests]).toEqual([true, []]);
  expect(JSON.stringify(check)).not.toContain(MOCK_KEY);
});
