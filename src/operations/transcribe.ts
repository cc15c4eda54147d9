import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { checkTranscription, type Requirement } from '../audio/check.js';
import { confidentialParts, listMeetings, recordingStates } from '../audio/recordings.js';
import { checkConsent, type TranscribeOptions, transcribe } from '../audio/transcribe.js';
import { type Meeting, recordingHash, transcriptsOf, writeTranscript } from '../audio/transcript-note.js';
import { explain, WikiError } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import type { Knowledge } from '../memory/knowledge.js';
import { isPrivatePath } from '../memory/note.js';
import { locateNamed } from '../sources/gather.js';
import type { Failure } from '../sources/intake.js';
import { makePrivate } from '../sources/places.js';
import { isRecording } from '../sources/recording-type.js';
import { makeDeviceFolder } from '../vault/device.js';
import { causeOf, statOf } from '../vault/files.js';
import { openVault } from '../vault/vault.js';
import { readAs } from './find.js';
import { choice, day, flag, optionalText, texts } from './inputs.js';
import { firstLines, type Input, type WritingContext, writing } from './operation.js';

export interface Transcribed {
  /** `existed` where the recording had a transcript already, and `planned` in a dry run. */
  transcripts: {
    recordings: string[];
    status: 'written' | 'existed' | 'planned';
    transcript?: string;
    isEmpty?: boolean;
  }[];
  failed: Failure[];
  warnings: string[];
  /** With `check`. */
  requirements?: Requirement[];
}

const INPUT = {
  input: v.optional(texts('The recordings of one meeting, in order. The default is each new recording in raw/')),
  backend: v.optional(choice('local (the default), or openai, which uploads the sound', ['local', 'openai'])),
  language: optionalText('A code such as en or ko. The default is to listen for it'),
  model: optionalText('The speech model: a ggml file, an MLX repository or an OpenAI model'),
  chunkMin: v.optional(v.pipe(v.number('must be a number'), v.description('Minutes of sound in one chunk'))),
  date: v.optional(day("The meeting's day. The default is the one in the file's name, else the file's own")),
  sensitivity: v.optional(
    choice('confidential keeps the transcript and its minutes private', ['normal', 'confidential']),
  ),
  confirmUpload: flag('The person who owns the recording agrees to its upload'),
  check: flag('Say what is missing and how to get it, and transcribe nothing'),
};

type Request = Input<typeof INPUT>;

function locateRecording(context: WritingContext, named: string): { absolute: string; hash: string } {
  try {
    const absolute = locateNamed(context, named);
    if (!statOf(absolute)?.isFile()) throw new Error('it is not a file');
    return { absolute, hash: recordingHash(absolute) };
  } catch (error) {
    throw error instanceof WikiError ? error : new WikiError('not-found', `Cannot read ${named}: ${causeOf(error)}.`);
  }
}

/** What the vault knows of recordings. A copy of a confidential one is confidential too. */
function knownOf(
  knowledge: Knowledge,
  root: string,
  paths: string[],
  hashes: string[],
): Pick<Meeting, 'isConfidential' | 'transcript'> {
  const meetings = listMeetings(knowledge);
  const secret = confidentialParts(knowledge, meetings);
  const copies = [...secret].filter(
    (path) =>
      isRecording(path) && statOf(join(root, path))?.isFile() && hashes.includes(recordingHash(join(root, path))),
  );
  const made = transcriptsOf(knowledge, hashes);
  const stated = (path: string | undefined): string => knowledge.note(path)?.list('audio_hash').join() ?? 'none';
  // The harness's transcripts name their recording and hold no hash.
  const linked = meetings.find(({ path, transcript }) => path === paths[0] && stated(transcript) === '')?.transcript;
  return {
    isConfidential: [...paths, ...copies, ...made.map(({ path }) => path)].some(
      (path) => isPrivatePath(path) || secret.has(path),
    ),
    transcript: made.find(({ path }) => stated(path) === hashes.join()) ?? knowledge.library.info(linked ?? ''),
  };
}

async function findMeeting(context: WritingContext, named: string[], request: Request): Promise<Meeting> {
  const found = named.map((name) => locateRecording(context, name));
  const inputs = found.map(({ absolute }) => absolute);
  const hashes = found.map(({ hash }) => hash);
  const paths = inputs.flatMap((absolute) => context.vault.pathOf(absolute) ?? []);
  const known = await context.read(({ knowledge }) => knownOf(knowledge, context.vault.root, paths, hashes));
  if (known.isConfidential && !context.reach.private) throw new WikiError('refused', 'That recording is confidential.');
  const isConfidential = known.isConfidential || request.sensitivity === 'confidential';
  return { ...known, inputs, hashes, isConfidential, date: request.date };
}

async function transcribeMeeting(
  context: WritingContext,
  named: string[],
  request: Request,
  result: Transcribed,
): Promise<void> {
  const { command, vault } = context;
  const meeting = await findMeeting(context, named, request);
  const { backend = 'local', confirmUpload = false } = request;
  const consent = { backend, confirmUpload, confidential: meeting.isConfidential };
  checkConsent(consent);
  const recordings = meeting.inputs.map((absolute) => vault.pathOf(absolute) ?? absolute);
  if (meeting.transcript && !meeting.transcript.problem) {
    const { path, confidential } = meeting.transcript;
    const isNewlySecret = meeting.isConfidential && !confidential;
    const transcript = isNewlySecret ? await command.change((draft) => makePrivate(draft, path)) : path;
    result.transcripts.push({ recordings, status: 'existed', transcript });
    return;
  }
  if (context.isDryRun) {
    result.transcripts.push({ recordings, status: 'planned' });
    return;
  }
  const options: TranscribeOptions = {
    ...consent,
    inputs: meeting.inputs,
    language: request.language,
    model: request.model,
    chunkMinutes: request.chunkMin,
    workFolder: join(makeDeviceFolder(vault.root), 'transcribing', digest(meeting.hashes.join())),
    progress: context.progress,
    signal: context.signal,
  };
  const heard = await transcribe(options);
  const transcript = await command.change((draft) => writeTranscript(draft, meeting, heard));
  rmSync(options.workFolder, { recursive: true, force: true });
  result.transcripts.push({ recordings, status: 'written', transcript, ...(!heard.markdown && { isEmpty: true }) });
  result.warnings.push(...heard.warnings);
  if (!heard.markdown)
    result.warnings.push(
      `No speech was heard, so ${transcript} is empty. Check the recording and the model, then name the recording to try again.`,
    );
}

function checkRequest({ isRemote }: WritingContext, { backend, model, input }: Request): void {
  if (isRemote && (backend === 'openai' || model)) {
    throw new WikiError('refused', 'A remote caller cannot choose an upload or a model.', 'Ask the person to run it.');
  }
  if (backend === 'openai' && !input?.length) {
    throw new WikiError('refused', 'Only recordings that are named are uploaded.', 'Name them with --input.');
  }
}

async function transcribeNew(context: WritingContext, request: Request, result: Transcribed): Promise<void> {
  const states = await readAs(context, { private: true }, recordingStates);
  for (const { path } of states.filter(({ state }) => state === 'new')) {
    try {
      await transcribeMeeting(context, [join(context.vault.root, path)], request, result);
    } catch (error) {
      // A missing program or model would meet the next recording too.
      if (!(error instanceof WikiError) || !['bad-input', 'model'].includes(error.code)) throw error;
      result.failed.push({ raw: path, reason: explain(error) });
    }
  }
}

function transcriptLine({ recordings, status, transcript }: Transcribed['transcripts'][number]): string {
  const names = recordings.join(', ');
  if (status === 'planned') return `Would transcribe ${names}.`;
  return status === 'existed' ? `${names} has a transcript already: ${transcript}` : `${names} → ${transcript}`;
}

export default writing({
  summary: 'Turn recordings into a timed transcript, on this computer unless you choose otherwise',
  group: 'Meetings',
  examples: [
    'transcribe --check',
    'transcribe --input part1.m4a part2.m4a --language ko',
    'transcribe review.m4a --sensitivity confidential',
  ],
  input: INPUT,
  positionals: ['input'],
  anywhere: true,
  async run(request, context): Promise<Transcribed> {
    const result: Transcribed = { transcripts: [], failed: [], warnings: [] };
    if (request.check && !context.isRemote) return { ...result, ...(await checkTranscription(request)) };
    if (request.check) throw new WikiError('refused', 'Only the person can check this computer.');
    // Only the check works outside a vault.
    await openVault({ root: context.vault.root, pages: context.vault.pages });
    checkRequest(context, request);
    if (request.input?.length) await transcribeMeeting(context, request.input, request, result);
    else await transcribeNew(context, request, result);
    return result;
  },
  text: ({ transcripts, failed, warnings, requirements = [] }) =>
    [
      ...requirements.map(({ name, ok, detail, fix = '' }) =>
        `${ok ? 'ok     ' : 'missing'} ${name}: ${detail} ${fix}`.trimEnd(),
      ),
      ...firstLines(transcripts.map(transcriptLine)),
      ...warnings,
      ...firstLines(failed.map(({ raw, reason }) => `${raw}: ${reason}`)),
      ...(transcripts.some(({ status, isEmpty }) => status === 'written' && !isEmpty) ? ['Next: llmwiki minutes'] : []),
    ].join('\n') || 'No recording is new.',
  failed: ({ failed, requirements = [] }) => failed.length > 0 || requirements.some(({ ok }) => !ok),
});
