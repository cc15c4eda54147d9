import { foldPath } from '../markdown/fingerprint.js';
import type { Knowledge } from '../memory/knowledge.js';
import { type FileInfo, KEYS } from '../memory/library.js';
import { compareText, fileName } from '../memory/names.js';
import { linkTarget } from '../memory/note.js';
import { restingReason, sourceState } from '../memory/source-state.js';
import type { Reader } from '../search/reader.js';

const RECORDING = /\.(?:3gp|aac|aiff?|amr|avi|caf|flac|m4[av]|mk[av]|mov|mp[34]|mpga|og[agv]|opus|wav|webm|wm[av])$/i;

/** A meeting on its way from recording to minutes. */
export interface RecordingStatus {
  /** The recording, or the transcript where the vault holds no recording. */
  path: string;
  /** `done` once it has minutes, or its transcript was ingested as it is. */
  state: 'new' | 'transcribed' | 'done';
  transcript?: string;
  minutes?: string;
}

/** Whether a file is sound or video by its name. */
export function isRecording(name: string): boolean {
  return RECORDING.test(name);
}

/** The files that a property names. The harness writes paths, file names and links. */
export function filesIn(knowledge: Knowledge, file: FileInfo, key: string): FileInfo[] {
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
  return restingReason(file) === 'transcript' && file.hash !== undefined && !file.problem;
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

/** A mark on the recording, its transcript or its minutes covers all three. */
export function isConfidentialMeeting(knowledge: Knowledge, { path, transcript, minutes }: RecordingStatus): boolean {
  return [path, transcript, minutes].some((part) => part !== undefined && knowledge.isConfidential({ path: part }));
}

/** The meetings that a reader may know of, each `new`, `transcribed` or `done`. */
export function recordingStates({ knowledge, audience }: Reader): RecordingStatus[] {
  const meetings = listMeetings(knowledge);
  // Several recordings can be one meeting, and a mark on any of them covers the transcript that they share.
  const secret = new Set(
    meetings
      .filter((meeting) => isConfidentialMeeting(knowledge, meeting))
      .map((meeting) => meeting.transcript ?? meeting.path),
  );
  return meetings.filter((meeting) => audience.private || !secret.has(meeting.transcript ?? meeting.path));
}
