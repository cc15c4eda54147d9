import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename, parse } from 'node:path';
import { digest } from '../markdown/fingerprint.js';
import { setProperties } from '../markdown/frontmatter.js';
import { findDay, localDay } from '../memory/dates.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { FileInfo } from '../memory/library.js';
import { freePath, inRaw, safeName } from '../sources/places.js';
import type { Draft } from '../wiki/draft.js';
import { fileLink } from '../wiki/source-page.js';
import { isTranscript, TRANSCRIPT_FOLDER } from './recordings.js';
import type { Transcript } from './transcribe.js';

/** The recordings of one meeting. */
export interface Meeting {
  /** Absolute paths, in order. */
  inputs: string[];
  /** One for each recording. */
  hashes: string[];
  isConfidential: boolean;
  date?: string;
  /** Its transcript, where it has one already. */
  transcript?: FileInfo;
}

const ENDING = '.transcript.md';
const SAMPLED_BYTES = 64 * 1024;

/** Tells recordings apart by their size, start, middle and end, since one can take gigabytes. */
export function recordingHash(absolute: string): string {
  const { size } = statSync(absolute);
  const sample = Buffer.alloc(SAMPLED_BYTES * 3);
  const file = openSync(absolute, 'r');
  try {
    for (const [index, start] of [0, Math.floor(size / 2), Math.max(0, size - SAMPLED_BYTES)].entries()) {
      readSync(file, sample, index * SAMPLED_BYTES, SAMPLED_BYTES, start);
    }
  } finally {
    closeSync(file);
  }
  return digest(`${size} ${digest(sample)}`);
}

/** The transcripts that were made from any of these recordings, wherever those lay. */
export function transcriptsOf(knowledge: Knowledge, hashes: string[]): FileInfo[] {
  const isOfThese = ({ path }: FileInfo): boolean =>
    knowledge
      .note(path)
      ?.list('audio_hash')
      .some((hash) => hashes.includes(hash)) ?? false;
  return knowledge.library.list('raw').filter((file) => isTranscript(file) && isOfThese(file));
}

/** Plans a transcript's file, in the harness's format and place. Returns its path. */
export function writeTranscript(draft: Draft, meeting: Meeting, transcript: Transcript): string {
  const [first = ''] = meeting.inputs;
  const stem = safeName(parse(first).name);
  const date = meeting.date ?? findDay(stem) ?? localDay(statSync(first).mtime);
  const name = stem.startsWith(date) ? stem : `${date}-${stem}`;
  const audio = meeting.inputs.map((absolute) => {
    const path = draft.vault.pathOf(absolute);
    return path ? fileLink(path, '') : `${basename(absolute)} (not in the vault)`;
  });
  const properties = {
    type: 'transcript',
    date,
    source_audio: audio.length > 1 ? audio : audio[0],
    audio_hash: meeting.hashes,
    backend: transcript.backend,
    model: transcript.model,
    language: transcript.language,
    duration_min: transcript.durationMinutes,
    sensitivity: meeting.isConfidential ? 'confidential' : 'normal',
  };
  const empty = draft.note(meeting.transcript?.path ?? '');
  if (empty && !empty.body.trim()) draft.remove(empty.path);
  const path = freePath(draft, inRaw(`${TRANSCRIPT_FOLDER}/${name}${ENDING}`, meeting.isConfidential), ENDING);
  draft.write(path, setProperties('', properties) + transcript.markdown);
  return path;
}
