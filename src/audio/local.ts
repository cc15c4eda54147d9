import { statSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { typedPath } from '../vault/disk-paths.js';
import { inScratchFolder, locate, type Program, run } from '../vault/programs.js';
import { readUserSettings } from '../vault/user-settings.js';
import type { Engine, Speech } from './engine.js';

/** A program that reads `chunk.wav` from its working folder and leaves `chunk.json` there. */
interface Recogniser extends Program {
  name: Engine['name'];
  args(model: string, language: string | undefined): string[];
  output: v.GenericSchema<unknown, Speech>;
}

const MOST_THREADS = 8;

// Both are told not to carry text from one window to the next, which is what makes Whisper repeat a line for minutes.
export const WHISPER_CPP: Recogniser = {
  name: 'whisper.cpp',
  command: 'whisper-cli',
  howToGet: 'Install whisper.cpp: `brew install whisper-cpp`, or `conda install -c conda-forge whisper.cpp`.',
  args: (model, language = 'auto') => [
    ...['--model', model, '--language', language, '--max-context', '0', '--file', 'chunk.wav'],
    ...['--threads', `${Math.min(availableParallelism(), MOST_THREADS)}`],
    ...['--output-json', '--output-file', 'chunk', '--no-prints'],
  ],
  output: v.pipe(
    v.object({
      result: v.object({ language: v.string() }),
      transcription: v.array(v.object({ offsets: v.object({ from: v.number(), to: v.number() }), text: v.string() })),
    }),
    v.transform(({ result, transcription }) => ({
      language: result.language,
      segments: transcription.map(({ offsets, text }) => ({
        start: offsets.from / 1000,
        end: offsets.to / 1000,
        text,
      })),
    })),
  ),
};

export const MLX_WHISPER: Recogniser = {
  name: 'mlx-whisper',
  command: 'mlx_whisper',
  howToGet: 'On a Mac with Apple silicon, `pipx install mlx-whisper`. Elsewhere, name a ggml file for whisper.cpp.',
  args: (model, language) => [
    ...['chunk.wav', '--model', model, ...(language ? ['--language', language] : [])],
    ...['--condition-on-previous-text', 'False', '--output-format', 'json', '--output-dir', '.', '--verbose', 'False'],
  ],
  output: v.object({
    language: v.optional(v.string()),
    segments: v.array(v.object({ start: v.number(), end: v.number(), text: v.string() })),
  }),
};

const HOW_TO_GET_A_MODEL =
  'For whisper.cpp, download a ggml-*.bin file from https://huggingface.co/ggerganov/whisper.cpp; for mlx-whisper, ' +
  'choose a repository from https://huggingface.co/mlx-community. Name it with --model or LLMWIKI_WHISPER_MODEL.';
const REPOSITORY = /^\w[\w.-]*\/[\w.-]+(?<!\.bin)$/;

/** The model decides the engine: whisper.cpp takes a file, and mlx-whisper a folder or a repository's name. */
export function chooseRecogniser(named = readUserSettings().whisperModel): { recogniser: Recogniser; model: string } {
  if (!named) throw new WikiError('bad-setting', 'No speech model is named.', HOW_TO_GET_A_MODEL);
  const path = resolve(typedPath(named));
  const found = statSync(path, { throwIfNoEntry: false });
  if (found) return { recogniser: found.isFile() ? WHISPER_CPP : MLX_WHISPER, model: path };
  if (REPOSITORY.test(named)) return { recogniser: MLX_WHISPER, model: named };
  throw new WikiError('not-found', `There is no speech model at ${path}.`, HOW_TO_GET_A_MODEL);
}

async function readOutput({ output }: Recogniser, folder: string): Promise<Speech> {
  const json = await readFile(join(folder, 'chunk.json'), 'utf8');
  // Python writes a score that it could not compute as NaN, which is not JSON.
  return v.parse(output, JSON.parse(json.replace(/(?<=[^\\]": )(?:NaN|-?Infinity)/g, 'null')));
}

export async function localEngine(named: string | undefined): Promise<Engine> {
  const { recogniser, model } = chooseRecogniser(named);
  await locate(recogniser);
  return {
    name: recogniser.name,
    model,
    chunkMinutes: { usual: 10, most: 30 },
    recognise: (wav, { language, signal }) =>
      inScratchFolder(async (cwd) => {
        await writeFile(join(cwd, 'chunk.wav'), wav);
        const { complaint } = await run(recogniser, recogniser.args(model, language), { cwd, signal });
        // Both programs exit with 0 after some failures, so the output is the only proof of success.
        return readOutput(recogniser, cwd).catch(() => {
          throw new WikiError('model', `${recogniser.name} wrote no transcript: ${complaint}.`);
        });
      }),
  };
}
