import { statSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { MOCK_KEY, type MockRequest } from '../../test/mock-model.js';
import { beeps, makeRecording, makeWhisperModel, scratchPath } from '../../test/recordings.js';
import { useMockModel, useStandIn } from '../../test/stand-ins.js';
import { type TranscribeOptions, type Transcript, transcribe } from './transcribe.js';

/** Stands in for whisper-cli: it hears each beep in the chunk that it is given, at the moment when it starts. */
const HEARS_BEEPS = `
  const wav = fs.readFileSync(after('--file'));
  const transcription = [];
  for (let at = 44, last = -Infinity; at < wav.length; at += 2) {
    if (Math.abs(wav[at + 1] << 24 >> 24) < 3) continue;
    const from = Math.round((at - 44) / 32);
    if (from - last > 500) transcription.push({ offsets: { from, to: from + 1000 }, text: ' Beep.' });
    last = from;
  }
  fs.writeFileSync(after('--output-file') + '.json', JSON.stringify({ result: { language: 'ko' }, transcription }));`;

const model = makeWhisperModel();

function run(inputs: string[], changes: Partial<TranscribeOptions> = {}): Promise<Transcript> {
  const usual = { backend: 'local', model, confirmUpload: false, confidential: false, progress: () => {} } as const;
  return transcribe({ ...usual, inputs, workFolder: scratchPath('work'), ...changes });
}

function timesIn({ markdown }: Transcript): string {
  return [...markdown.matchAll(/^\*\*\[(.*)\]\*\* /gm)].map(([, time]) => time).join(' ');
}

describe('the real whisper-cli', () => {
  const recording = makeRecording('-회의 1: 100%.m4a', beeps(3, 10));

  it.each([
    ['ko-KR', 'ko'],
    [undefined, 'unknown'],
  ])('takes our flags and our WAV file, with the language %s', async (language, reported) => {
    const expected = { markdown: '', backend: 'local', model: 'ggml-weightless.bin', language: reported };
    expect(await run([recording], { language })).toMatchObject(expected);
  });

  it('has its complaint passed on, also when it exits with 0', async () => {
    await expect(run([recording], { language: 'qq' })).rejects.toThrow(/wrote no transcript: .*unknown language/);
    await expect(run([recording], { model: recording })).rejects.toThrow(/wrote no transcript: .*failed to initialize/);
  });
});

describe('cutting and joining', () => {
  it('keeps the time through two hours, holding far less than the whole sound', async () => {
    const calls = useStandIn('whisper-cli', HEARS_BEEPS);
    const recording = makeRecording('long.flac', beeps(7200, 900, 435.5));
    let mostHeld = 0;
    const progress = (): void => {
      mostHeld = Math.max(mostHeld, process.memoryUsage().arrayBuffers);
    };
    const transcript = await run([recording], { chunkMinutes: 5, progress });
    expect(timesIn(transcript)).toBe('07:15 22:15 37:15 52:15 1:07:15 1:22:15 1:37:15 1:52:15');
    expect(transcript).toMatchObject({ durationMinutes: 120, language: 'ko' });
    expect(calls()).toHaveLength(24);
    const wholeSound = 7200 * 16_000 * 2;
    expect(mostHeld).toBeLessThan(wholeSound * 0.6);
  });

  it('runs the time on across files, and hears every track of a video', async () => {
    useStandIn('whisper-cli', HEARS_BEEPS);
    const first = makeRecording('first.mp3', beeps(65, 60));
    const second = makeRecording('second.mkv', 'color=s=16x16:r=1:d=30', beeps(30, 60, 5.5), beeps(30, 60, 20.5));
    const transcript = await run([first, second]);
    expect(timesIn(transcript)).toBe('00:00 01:00 01:10 01:25');
    expect(transcript.markdown).toMatch(/^\*\*\[00:00\]\*\* Beep\.\n\n\*\*\[01:00\]/);
  });

  it('goes on after an interruption without redoing a chunk, but not for another language', async () => {
    const calls = useStandIn('whisper-cli', HEARS_BEEPS);
    const inputs = [makeRecording('meeting.wav', beeps(240, 67))];
    const options = { workFolder: scratchPath('work'), chunkMinutes: 1 };
    const interruption = new AbortController();
    const progress = (message: string): void => {
      if (message === 'Transcribing meeting.wav: 02:00 of 04:00') interruption.abort();
    };
    await expect(run(inputs, { ...options, progress, signal: interruption.signal })).rejects.toThrow('aborted');
    expect(calls()).toHaveLength(2);
    expect(timesIn(await run(inputs, options))).toBe('00:00 01:07 02:14 03:21');
    expect(calls()).toHaveLength(4);
    await run(inputs, { ...options, language: 'en' });
    expect(calls()).toHaveLength(8);
  });

  it('says when the sound ends before the stated length', async () => {
    useStandIn('whisper-cli', HEARS_BEEPS);
    const recording = makeRecording('cut.flac', 'sine=d=60');
    truncateSync(recording, statSync(recording).size >> 1);
    expect((await run([recording])).warnings[0]).toMatch(
      /cut\.flac may be damaged: its sound ends at 00:\d\d of 01:00/,
    );
  });

  it('names a bad file before it works on a good one', async () => {
    const calls = useStandIn('whisper-cli', HEARS_BEEPS);
    const good = makeRecording('good.wav', beeps(2, 10));
    const [broken, playlist] = [scratchPath('broken.m4a'), join(dirname(good), 'list.mp3')];
    writeFileSync(broken, 'not sound');
    writeFileSync(playlist, `ffconcat version 1.0\nfile ${basename(good)}\n`);
    const silent = makeRecording('mute.mp4', 'color=s=16x16:r=1:d=1');
    await expect(run([good, broken])).rejects.toThrow('Cannot read broken.m4a as a recording');
    await expect(run([good, playlist])).rejects.toThrow('Cannot read list.mp3 as a recording');
    await expect(run([good, silent])).rejects.toThrow('mute.mp4 as a recording: it has no sound');
    await expect(run([good, scratchPath('gone.wav')])).rejects.toThrow('There is no file at');
    await expect(run([good], { chunkMinutes: 0 })).rejects.toThrow('A chunk must be at least');
    await expect(run([good], { language: '--help' })).rejects.toThrow('is not a language code');
    expect(calls()).toEqual([]);
  });
});

it('reads what mlx-whisper writes, NaN scores included', async () => {
  const json = '{"language": "en", "segments": [{"start": 2.0, "end": 3.0, "text": " NaN.", "avg_logprob": NaN}]}';
  const calls = useStandIn('mlx_whisper', `fs.writeFileSync('chunk.json', ${JSON.stringify(json)});`);
  const transcript = await run([makeRecording('a.ogg', beeps(4, 10))], { model: 'mlx-community/whisper-small' });
  expect(transcript).toMatchObject({ markdown: '**[00:02]** NaN.\n', model: 'mlx-community/whisper-small' });
  expect(calls()[0]?.args.join(' ')).toMatch(/^chunk\.wav --model mlx-community\/whisper-small .*--output-format json/);
});

describe('OpenAI', () => {
  const recording = makeRecording('salary review.wav', beeps(130, 61));
  const upload = { backend: 'openai', model: undefined, confirmUpload: true } as const;
  const formOf = ({ bytes, headers }: MockRequest): Promise<FormData> =>
    new Response(bytes, { headers: { 'content-type': `${headers['content-type']}` } }).formData();

  it("gets a minute at a time in today's form, without the recording's name", async () => {
    const server = await useMockModel('openai', (_, index) => ({ json: { text: `Part ${index}.` } }));
    expect(await run([recording], { ...upload, language: 'ko' })).toEqual({
      markdown: '**[00:00]** Part 0.\n\n**[01:00]** Part 1.\n\n**[02:00]** Part 2.\n',
      backend: 'openai',
      model: 'gpt-transcribe',
      language: 'ko',
      durationMinutes: 2.2,
      warnings: [],
    });
    const request = server.requests[0] as MockRequest;
    expect(request).toMatchObject({
      path: '/v1/audio/transcriptions',
      headers: { authorization: `Bearer ${MOCK_KEY}` },
    });
    expect(request.text.includes('salary')).toBe(false);
    const { file, ...fields } = Object.fromEntries(await formOf(request));
    expect(fields).toEqual({ model: 'gpt-transcribe', response_format: 'json', 'languages[]': 'ko' });
    expect(file).toMatchObject({ name: 'chunk.wav', type: 'audio/wav', size: 44 + 60 * 32_000 });
  });

  it('never gets more than 25 MB at once', async () => {
    const server = await useMockModel('openai', () => ({ json: { text: 'Yes.', languages: [{ code: 'en' }] } }));
    const transcript = await run([makeRecording('long.wav', beeps(840, 61))], { ...upload, chunkMinutes: 20 });
    expect([timesIn(transcript), transcript.language]).toEqual(['00:00 12:00', 'en']);
    expect(server.requests[0]?.bytes.length).toBeLessThan(25_000_000);
  });

  it('is asked again after a rate limit, and a failed run pays for no chunk twice', async () => {
    const trouble = [{ status: 429, headers: { 'retry-after': '0' } }, undefined, { status: 401, message: MOCK_KEY }];
    const server = await useMockModel('openai', (_, index) => trouble[index] ?? { json: { text: `Part ${index}.` } });
    const options = { ...upload, workFolder: scratchPath('work') };
    await expect(run([recording], options)).rejects.toThrow(/HTTP 401: the key was not accepted\.$/);
    expect(server.requests[1]?.bytes.length).toBe(server.requests[0]?.bytes.length);
    expect((await run([recording], options)).markdown.match(/Part \d/g)).toEqual(['Part 1', 'Part 3', 'Part 4']);
  });

  it('gets nothing without consent, nothing confidential, and nothing after a local failure', async () => {
    const server = await useMockModel('openai', () => ({ json: { text: 'Leaked.' } }));
    await expect(run([recording], { ...upload, confirmUpload: false })).rejects.toMatchObject({ code: 'refused' });
    await expect(run([recording], { ...upload, confidential: true })).rejects.toMatchObject({ code: 'refused' });
    useStandIn('whisper-cli', 'console.error("out of memory"); process.exit(1);');
    await expect(run([recording], { confirmUpload: true })).rejects.toThrow('out of memory');
    expect(server.requests).toEqual([]);
  });
});
