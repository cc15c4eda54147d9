import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import { commonest } from '../counting.js';
import { WikiError } from '../errors.js';
import { clock } from '../sources/timed-text.js';
import { asWav, cutAtPauses, secondsOf } from './chunks.js';
import type { Engine, Speech } from './engine.js';
import { decode, probe, type Recording } from './ffmpeg.js';
import { localEngine } from './local.js';
import { paragraphsOf } from './paragraphs.js';

export type TranscriptionBackend = 'local' | 'openai';

export interface TranscribeOptions {
  /** Absolute paths, in order. Several files are one meeting. */
  inputs: string[];
  backend: TranscriptionBackend;
  /** A code such as `ko`. Without one, the engine listens for it. */
  language?: string;
  model?: string;
  chunkMinutes?: number;
  confirmUpload: boolean;
  confidential: boolean;
  /** The text of finished chunks is kept here so that a run resumes. Remove it once the transcript is saved. */
  workFolder: string;
  progress(message: string): void;
  signal?: AbortSignal;
}

export interface Transcript {
  /** Empty when no speech was heard. */
  markdown: string;
  backend: TranscriptionBackend;
  model: string;
  /** As given, else as heard in most chunks, else `unknown`. */
  language: string;
  durationMinutes: number;
  warnings: string[];
}

const SHORTEST_CHUNK_MINUTES = 0.05;
/** Stated lengths are a little off in sound files; a larger shortfall suggests a damaged one. */
const EXPECTED_SHARE = 0.95;

function languageCode(language = 'auto'): string | undefined {
  if (language.toLowerCase() === 'auto') return undefined;
  const code = /^([a-z]{2,3})(?:[-_]\w+)?$/.exec(language.toLowerCase())?.[1];
  if (!code) throw new WikiError('usage', `"${language}" is not a language code.`, 'Use one such as en or ko.');
  return code;
}

/** Refuses an upload that is not allowed. */
export function checkConsent({
  backend,
  confidential,
  confirmUpload,
}: Pick<TranscribeOptions, 'backend' | 'confidential' | 'confirmUpload'>): void {
  if (backend !== 'openai') return;
  if (confidential)
    throw new WikiError('refused', 'A confidential recording is never uploaded.', 'Use --backend local.');
  if (!confirmUpload) {
    const hint = 'If the person who owns it agrees, add --confirm-upload. Otherwise use --backend local.';
    throw new WikiError('refused', 'This would upload the recording to OpenAI.', hint);
  }
}

async function chooseEngine(options: TranscribeOptions): Promise<Engine> {
  checkConsent(options);
  return options.backend === 'openai'
    ? (await import('./openai.js')).openaiEngine(options.model)
    : localEngine(options.model);
}

function chunkSeconds({ chunkMinutes, progress }: TranscribeOptions, engine: Engine): number {
  const { usual, most } = engine.chunkMinutes;
  const minutes = chunkMinutes ?? usual;
  if (!(minutes >= SHORTEST_CHUNK_MINUTES)) {
    throw new WikiError('usage', `A chunk must be at least ${SHORTEST_CHUNK_MINUTES} minutes long.`);
  }
  if (minutes > most) progress(`Cutting every ${most} minutes, the most for ${engine.name}`);
  return Math.min(minutes, most) * 60;
}

/** A finished chunk is filed under all that decides its text, so a changed recording or model never gets an old one. */
async function recogniseOnce(
  engine: Engine,
  samples: Buffer,
  start: number,
  options: TranscribeOptions,
): Promise<Speech> {
  const recipe = JSON.stringify([engine.name, engine.model, options.language, start]);
  const path = join(options.workFolder, `${createHash('sha256').update(recipe).update(samples).digest('hex')}.json`);
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch {
    const speech = await engine.recognise(asWav(samples), options);
    await mkdir(options.workFolder, { recursive: true });
    await writeFile(path, JSON.stringify(speech), { mode: 0o600 });
    return speech;
  }
}

/** Turns recordings into timed paragraphs, with the one engine that was asked for: a failure never tries another. */
export async function transcribe(given: TranscribeOptions): Promise<Transcript> {
  const options = { ...given, language: languageCode(given.language) };
  const { inputs, backend, progress, signal } = options;
  if (inputs.length === 0) throw new WikiError('usage', 'No recording was named.');
  const engine = await chooseEngine(options);
  const seconds = chunkSeconds(options, engine);
  // Every file is looked at first, so that a bad one is found before an hour's work or any upload.
  const recordings: Recording[] = [];
  for (const path of inputs) recordings.push(await probe(path, signal));
  const total = recordings.reduce((sum, recording) => sum + recording.seconds, 0);

  const paragraphs: string[] = [];
  const languages: string[] = [];
  const warnings: string[] = [];
  let elapsed = 0;
  for (const recording of recordings) {
    const name = basename(recording.path);
    const start = elapsed;
    for await (const samples of cutAtPauses(decode(recording, signal), seconds)) {
      signal?.throwIfAborted();
      progress(`Transcribing ${name}: ${clock(elapsed)}${total > elapsed ? ` of ${clock(total)}` : ''}`);
      const { segments, language } = await recogniseOnce(engine, samples, elapsed, options);
      const heard = paragraphsOf(segments, elapsed);
      if (heard) paragraphs.push(heard);
      if (heard && language) languages.push(language);
      elapsed += secondsOf(samples);
    }
    if (elapsed - start + 1 < recording.seconds * EXPECTED_SHARE) {
      warnings.push(
        `${name} may be damaged: its sound ends at ${clock(elapsed - start)} of ${clock(recording.seconds)}.`,
      );
    }
  }
  return {
    markdown: paragraphs.map((paragraph) => `${paragraph}\n`).join('\n'),
    backend,
    // The transcript is shared with the vault, and the path to a model is this computer's own.
    model: isAbsolute(engine.model) ? basename(engine.model) : engine.model,
    language: options.language ?? commonest(languages, String) ?? 'unknown',
    durationMinutes: Math.round(elapsed / 6) / 10,
    warnings,
  };
}
