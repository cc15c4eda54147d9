import { foldPath } from '../markdown/fingerprint.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, fileName } from '../memory/names.js';
import { linkTarget } from '../memory/note.js';
import { restingReason, sourceState } from '../memory/source-state.js';
import type { Reader } from '../search/reader.js';
import { isRecording } from '../sources/recording-type.js';

/** Below `raw/`, or below `raw/private/`. */
export const MINUTES_FOLDER = 'meetings';
export const TRANSCRIPT_FOLDER = `${MINUTES_FOLDER}/transcripts`;

/** A meeting on its way from recording to minutes. */
export interface RecordingStatus {
  /** The recording, or the transcript where the vault holds no recording. */
  path: string;
  /** `done` once it has minutes, or its transcript was ingested as it is. */
  state: 'new' | 'transcribed' | 'done';
  transcript?: string;
  minutes?: string;
}

/** The files that a property names. The harness writes paths, file names and links. */
function filesIn(knowledge: Knowledge, file: FileInfo, key: string): FileInfo[] {
  return (knowledge.note(file.path)?.list(key) ?? []).flatMap((value) => {
    const named = (target: string): FileInfo[] => {
      const namesakes = knowledge.library.lookup(KEYS.file(target)).filter(({ area }) => area === 'raw');
      const exact = namesakes.filter(
        ({ path }) => foldPath(path).replace(/\.md$/, '') === foldPath(target).replace(/\.md$/, ''),
      );
      return exact.length > 0 ? exact : namesakes.slice(0, 1);
    };
    const whole = named(linkTarget(value));
    return whole.length > 0 ? whole : value.split(/,\s*/).flatMap((part) => named(fileName(linkTarget(part))));
  });
}

export function isTranscript(file: FileInfo): boolean {
  return restingReason(file) === 'transcript' && file.hash !== undefined;
}

/** Every meeting in the vault, confidential or not, in path order. */
export function listMeetings(knowledge: Knowledge): RecordingStatus[] {
  const files = knowledge.library.list('raw');
  const recordings = files.filter(({ path }) => isRecording(path));
  const originals = new Set(files.map(({ original }) => original));
  const transcripts = files.filter((file) => isTranscript(file) && !originals.has(file.path));
  if (recordings.length + transcripts.length === 0) return [];
  const pointing = (from: FileInfo[], key: string): [string, string][] =>
    from.flatMap((file) => filesIn(knowledge, file, key).map(({ path }): [string, string] => [path, file.path]));
  const written = files.filter(({ type }) => type === 'meeting');
  const minutesOf = new Map([...pointing(written, 'recording'), ...pointing(written, 'transcript')]);
  const transcriptOf = new Map(pointing(transcripts, 'source_audio'));
  const recorded = new Set(transcriptOf.values());
  const statusOf = (path: string, transcript: string | undefined): RecordingStatus => {
    const minutes = minutesOf.get(transcript ?? '') ?? minutesOf.get(path);
    const info = knowledge.library.info(transcript ?? '');
    const isDone = minutes || (info && sourceState(knowledge, info).state !== 'pending');
    return { path, state: isDone ? 'done' : transcript ? 'transcribed' : 'new', transcript, minutes };
  };
  return [
    ...recordings.map(({ path }) => statusOf(path, transcriptOf.get(path))),
    ...transcripts.filter(({ path }) => !recorded.has(path)).map(({ path }) => statusOf(path, path)),
  ].sort((a, b) => compareText(a.path, b.path));
}

/** The files of confidential meetings. A mark on one recording, the transcript or the minutes covers them all. */
export function confidentialParts(knowledge: Knowledge, meetings: RecordingStatus[]): Set<string> {
  const partsOf = ({ path, transcript, minutes }: RecordingStatus): string[] =>
    [path, transcript ?? [], minutes ?? []].flat();
  const isMarked = (path: string): boolean => knowledge.isConfidential({ path });
  const marked = new Set(meetings.filter((meeting) => partsOf(meeting).some(isMarked)).flatMap(partsOf));
  // Several recordings can share one transcript.
  return new Set(meetings.filter((meeting) => partsOf(meeting).some((path) => marked.has(path))).flatMap(partsOf));
}

/** The meetings that a reader may know of, each `new`, `transcribed` or `done`. */
export function recordingStates({ knowledge, audience }: Reader): RecordingStatus[] {
  const meetings = listMeetings(knowledge);
  const secret = confidentialParts(knowledge, audience.private ? [] : meetings);
  return meetings.filter(({ path }) => !secret.has(path));
}
