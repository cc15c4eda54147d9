import { copyFileSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { beeps, makeRecording, makeWhisperModel, scratchPath } from '../../test/recordings.js';
import { callRemotely } from '../../test/remote.js';
import { useMockModel, useStandIn } from '../../test/stand-ins.js';
import { makeVault } from '../../test/vault.js';

const HEARS_A_DECISION = `
  const transcription = [{ offsets: { from: 1000, to: 2000 }, text: ' We decided to move the launch to June.' }];
  fs.writeFileSync('chunk.json', JSON.stringify({ result: { language: 'en' }, transcription }));`;

const model = makeWhisperModel();
const recording = makeRecording('2026-05-02 sync.wav', beeps(9, 3));
const sound = readFileSync(recording);

it('takes a recording from new to done, once', async () => {
  const calls = useStandIn('whisper-cli', HEARS_A_DECISION);
  const vault = await makeVault({ 'raw/assets/2026-05-02 sync.wav': sound, 'raw/assets/broken.m4a': 'no sound' });
  expect((await vault.wiki.transcribe({ model, dryRun: true })).files).toEqual([]);
  expect(calls()).toEqual([]);
  const { transcripts, failed } = await vault.wiki.transcribe({ model });
  expect(failed).toMatchObject([{ raw: 'raw/assets/broken.m4a' }]);
  expect(transcripts).toMatchObject([{ transcript: 'raw/meetings/transcripts/2026-05-02 sync.transcript.md' }]);
  expect(vault.read(transcripts[0]?.transcript ?? '')).toMatch(
    /source_audio: "\[\[raw\/assets\/2026-05-02 sync.wav\]\]"[\s\S]*backend: local[\s\S]*sensitivity: normal\n---\n\*\*\[00:01\]\*\* We decided/,
  );
  expect((await vault.wiki.transcribe({ input: [recording], model })).transcripts).toMatchObject([
    { status: 'existed' },
  ]);
  expect(calls()).toHaveLength(1);
  await vault.wiki.minutes({ paths: ['raw/assets/2026-05-02 sync.wav'] });
  expect(vault.read('raw/meetings/2026-05-02 sync.md')).toContain(
    '## Decisions\n\n- We decided to move the launch to June. [^1] [00:01]',
  );
  expect((await vault.wiki.status()).recordings).toMatchObject([{ state: 'done' }, { state: 'new' }]);
});

it('goes on after an interruption', async () => {
  const calls = useStandIn('whisper-cli', HEARS_A_DECISION);
  const vault = await makeVault();
  const request = { input: [recording], model, chunkMin: 0.08 };
  const stop = new AbortController();
  const progress = (): void => void (calls().length > 0 && stop.abort());
  await expect(vault.wiki.transcribe(request, { progress, signal: stop.signal })).rejects.toThrow('aborted');
  await vault.wiki.transcribe(request);
  expect(calls()).toHaveLength(2);
});

it('runs the real whisper-cli from the command line, and says when nothing was heard', async () => {
  const vault = await makeVault();
  expect(vault.cli(['transcribe', '--check'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('missing model'),
  });
  expect(vault.cli(['transcribe', '--check', '--model', model]).status).toBe(0);
  const run = vault.cli([
    'transcribe',
    '--backend',
    'local',
    '--input',
    recording,
    '--language',
    'en',
    '--model',
    model,
  ]);
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining('No speech was heard') });
  expect(run.stdout).not.toContain('llmwiki minutes');
  useStandIn('whisper-cli', HEARS_A_DECISION);
  const { files } = await vault.wiki.transcribe({ input: [recording], model });
  expect(files).toEqual(['raw/meetings/transcripts/2026-05-02 sync.transcript.md']);
});

it('uploads nothing without consent, for a remote caller, or that was ever marked confidential', async () => {
  useStandIn('whisper-cli', HEARS_A_DECISION);
  const server = await useMockModel('openai', () => ({ json: { text: 'Uploaded.' } }));
  const other = readFileSync(makeRecording('other.wav', beeps(4, 3)));
  const vault = await makeVault({ 'raw/assets/sync.wav': sound, 'raw/private/pay.wav': other });
  const upload = { backend: 'openai', confirmUpload: true } as const;
  const refused = { code: 'refused' };
  expect(vault.cli(['transcribe', '--backend', 'openai', '--input', recording]).status).toBe(1);
  await expect(callRemotely(vault, 'transcribe', { ...upload, input: ['raw/assets/sync.wav'] })).rejects.toMatchObject(
    refused,
  );
  await expect(vault.wiki.transcribe({ ...upload, input: ['raw/private/pay.wav'] })).rejects.toMatchObject(refused);
  const copy = scratchPath('copy.wav');
  copyFileSync(`${vault.root}/raw/private/pay.wav`, copy);
  await expect(vault.wiki.transcribe({ ...upload, input: [copy] })).rejects.toMatchObject(refused);

  const { transcripts } = await vault.wiki.transcribe({
    input: ['raw/assets/sync.wav'],
    model,
    sensitivity: 'confidential',
  });
  expect(transcripts[0]?.transcript).toMatch(/^raw\/private\/meetings\/transcripts\//);
  await expect(vault.wiki.transcribe({ ...upload, input: [recording] })).rejects.toMatchObject(refused);
  expect(server.requests).toEqual([]);
  expect(await callRemotely(vault, 'status', {})).toMatchObject({ raw: [], recordings: [] });
  expect((await vault.wiki.tasks()).tasks).toEqual([]);

  await vault.wiki.transcribe({ ...upload, input: [makeRecording('open.wav', beeps(2, 3))] });
  expect(server.requests).toHaveLength(1);
});
