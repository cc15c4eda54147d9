import { FormData } from 'undici';
import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { refusalReason, send, withinTime } from '../vault/endpoints.js';
import { keyHint, requireKey, vendorUrl } from '../vault/keys.js';
import { readUserSettings } from '../vault/user-settings.js';
import type { Engine, Speech } from './engine.js';

const CURRENT_MODEL = 'gpt-transcribe';
/** The API gives no times, so short chunks supply them. Twelve minutes of WAV is just under its 25 MB limit. */
const CHUNK_MINUTES = { usual: 1, most: 12 };

const TRANSCRIPTION = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ text: v.string(), languages: v.nullish(v.array(v.object({ code: v.string() })), []) }),
);

function upload(wav: Uint8Array, model: string, language: string | undefined): FormData {
  const form = new FormData();
  // The recording's own name may say who met and why.
  form.set('file', new Blob([new Uint8Array(wav)], { type: 'audio/wav' }), 'chunk.wav');
  form.set('model', model);
  form.set('response_format', 'json');
  if (language) form.set(model.startsWith(CURRENT_MODEL) ? 'languages[]' : 'language', language);
  return form;
}

function speechIn(body: string): Speech {
  const { success, output } = v.safeParse(TRANSCRIPTION, body);
  if (!success) throw new WikiError('model', 'The reply to the upload was not a transcript.', 'Check OPENAI_BASE_URL.');
  return { language: output.languages[0]?.code, segments: [{ start: 0, end: 0, text: output.text }] };
}

export async function openaiEngine(model = CURRENT_MODEL): Promise<Engine> {
  const url = `${vendorUrl('openai')}/audio/transcriptions`;
  const { key } = await requireKey('openai');
  const seconds = readUserSettings().timeoutSeconds;
  const tooLate = (): Error => new WikiError('network', `OpenAI did not answer within ${seconds} s.`);
  const headers = { authorization: `Bearer ${key}` };
  return {
    name: 'openai',
    model,
    chunkMinutes: CHUNK_MINUTES,
    recognise: (wav, options) =>
      withinTime({ seconds, signal: options.signal, tooLate }, async (signal) => {
        const response = await send(url, {
          method: 'POST',
          headers,
          body: upload(wav, model, options.language),
          signal,
        });
        const body = await response.text();
        if (response.ok) return speechIn(body);
        const hint = response.status === 401 ? keyHint('openai') : 'Run it again to go on from the last finished part.';
        throw new WikiError('model', `OpenAI did not transcribe: ${refusalReason(response.status, body, key)}.`, hint);
      }),
  };
}
