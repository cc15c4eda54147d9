import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { execa } from 'execa';
import { WikiError } from '../errors.js';
import { complaintOf, locate, type Program, run } from '../vault/programs.js';
import { SAMPLE_RATE } from './chunks.js';

export interface Recording {
  path: string;
  tracks: number;
  /** As the file states it. A browser's recording states none, and an MP3's may be a guess. */
  seconds: number;
}

const howToGet = 'Install ffmpeg: `brew install ffmpeg`, `apt install ffmpeg` or `winget install ffmpeg`.';
export const FFMPEG: Program = { command: 'ffmpeg', howToGet };
export const FFPROBE: Program = { command: 'ffprobe', howToGet };

/** Playlists are left out: under a recording's name, one would make ffmpeg read other files. */
const CONTAINERS = 'aac,aiff,amr,asf,avi,caf,flac,matroska,mov,mp3,mpeg,ogg,w64,wav';
/** Gaps in a track become silence, so that times agree with a player's. */
const KEEP_TIME = 'aresample=async=1:first_pts=0';

function reading(path: string): string[] {
  return ['-v', 'error', '-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS, '-i', `file:${path}`];
}

function unreadable(path: string, cause: string): WikiError {
  return new WikiError('bad-input', `Cannot read ${basename(path)} as a recording: ${cause}.`);
}

export async function probe(path: string, signal?: AbortSignal): Promise<Recording> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw new WikiError('not-found', `There is no file at ${path}.`);
  const facts = ['-select_streams', 'a', '-show_entries', 'stream=index:format=duration', '-of', 'json'];
  const { failed, stdout, complaint } = await run(FFPROBE, [...reading(path), ...facts], { signal });
  if (failed) throw unreadable(path, complaint);
  const { streams, format } = JSON.parse(stdout) as { streams: unknown[]; format: { duration?: string } };
  if (streams.length === 0) throw unreadable(path, 'it has no sound');
  return { path, tracks: streams.length, seconds: Number(format.duration) || 0 };
}

/** Streams a recording as 16-bit mono samples. Screen recorders keep each side of a call in a track, so all are mixed. */
export async function* decode({ path, tracks }: Recording, signal?: AbortSignal): AsyncGenerator<Buffer> {
  const labels = Array.from({ length: tracks }, (_, track) => `[t${track}]`);
  const timed = labels.map((label, track) => `[0:a:${track}]${KEEP_TIME}${label};`).join('');
  const filter = tracks === 1 ? `[0:a:0]${KEEP_TIME}` : `${timed}${labels.join('')}amix=inputs=${tracks}`;
  const output = ['-filter_complex', filter, '-vn', '-ac', '1', '-ar', `${SAMPLE_RATE}`, '-f', 's16le', 'pipe:1'];
  const ffmpeg = execa(await locate(FFMPEG), ['-nostdin', ...reading(path), ...output], {
    buffer: { stdout: false },
    cancelSignal: signal,
    killSignal: 'SIGKILL',
    reject: false,
  });
  try {
    yield* ffmpeg.stdout;
    const result = await ffmpeg;
    signal?.throwIfAborted();
    if (result.failed) throw unreadable(path, complaintOf(result));
  } finally {
    ffmpeg.kill();
  }
}
