import { WikiError } from '../errors.js';
import { requireKey } from '../vault/keys.js';
import { isInstalled, locate } from '../vault/programs.js';
import { FFMPEG, FFPROBE } from './ffmpeg.js';
import { chooseRecogniser, MLX_WHISPER, WHISPER_CPP } from './local.js';
import type { TranscriptionBackend } from './transcribe.js';

export interface Requirement {
  name: 'ffmpeg' | 'engine' | 'model' | 'key';
  ok: boolean;
  /** What was found, or what is missing. */
  detail: string;
  fix?: string;
}

async function requirement(name: Requirement['name'], find: () => Promise<string>): Promise<Requirement> {
  try {
    return { name, ok: true, detail: await find() };
  } catch (error) {
    if (!(error instanceof WikiError)) throw error;
    return { name, ok: false, detail: error.message, fix: error.hint };
  }
}

async function localRequirements(named: string | undefined): Promise<Requirement[]> {
  let recogniser = (await isInstalled(MLX_WHISPER)) ? MLX_WHISPER : WHISPER_CPP;
  const model = await requirement('model', async () => {
    const choice = chooseRecogniser(named);
    recogniser = choice.recogniser;
    return choice.model;
  });
  return [await requirement('engine', () => locate(recogniser)), model];
}

/** Says what a back end needs, what of that is missing, and how to get it. It makes no connection. */
export async function checkTranscription(
  options: { backend?: TranscriptionBackend; model?: string } = {},
): Promise<{ ready: boolean; requirements: Requirement[] }> {
  const requirements = [
    await requirement('ffmpeg', () => locate(FFPROBE).then(() => locate(FFMPEG))),
    ...(options.backend === 'openai'
      ? [await requirement('key', async () => `from the ${(await requireKey('openai')).origin}`)]
      : await localRequirements(options.model)),
  ];
  return { ready: requirements.every(({ ok }) => ok), requirements };
}
