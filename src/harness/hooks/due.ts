import { isRecording, recordingStates } from '../../audio/recordings.js';
import { daysBetween } from '../../memory/dates.js';
import { KEYS } from '../../memory/library.js';
import { isConflictCopy } from '../../memory/names.js';
import type { Reader } from '../../search/reader.js';
import { readVaultText } from '../../vault/files.js';
import { LOG_FILE, REVIEW_FILE } from '../../vault/vault.js';
import { isWaiting, listSources } from '../../wiki/sources.js';
import { openNotes } from '../../wiki/working-notes.js';

/** Something that waits. It is only ever a count, so neither a confidential name nor a source's words reach an agent. */
export interface Due {
  what: string;
  count: number;
  skill: string;
}

function lintDue({ index, today }: Reader): Due[] {
  const { root, rules } = index.vault;
  const entries = [
    ...(readVaultText(root, LOG_FILE) ?? '').matchAll(/^## \[(\d{4}-\d\d-\d\d)\] (lint|ingest)\b(?! \| private-)/gm),
  ];
  const last = entries.findLastIndex(([, , operation]) => operation === 'lint');
  // Where nothing was ever ingested there is nothing to check. Before the first lint, days count from the first ingest.
  const firstIngest = entries.find(([, , operation]) => operation === 'ingest');
  if (!firstIngest) return [];
  const ingests = entries.length - 1 - last;
  const days = daysBetween((entries[last] ?? firstIngest)[1] as string, today);
  if (ingests >= rules.thresholds.lint_ingests)
    return [{ what: 'Ingests since the last lint', count: ingests, skill: 'wiki-lint' }];
  return days >= rules.thresholds.lint_days ? [{ what: 'Days without a lint', count: days, skill: 'wiki-lint' }] : [];
}

export function whatIsDue(reader: Reader): Due[] {
  const { knowledge, index } = reader;
  const shared = (key: string): number =>
    index
      .lookup(key)
      .filter((file) => file.area === 'page' && !knowledge.isConfidential(file) && !isConflictCopy(file.path)).length;
  const recordings = recordingStates(reader);
  const meetings = (wanted: string): number => recordings.filter(({ state }) => state === wanted).length;
  const sources = listSources(knowledge).filter(
    (source) =>
      isWaiting(source) && !source.raw.problem && !isRecording(source.raw.path) && !reader.isWithheld(source.raw),
  );
  const decisions = readVaultText(index.vault.root, REVIEW_FILE)?.match(/^[-*+] \[ \] \S/gm)?.length ?? 0;
  return [
    { what: 'New or changed sources', count: sources.length, skill: 'wiki-ingest' },
    { what: 'New recordings', count: meetings('new'), skill: 'meeting-minutes' },
    { what: 'Transcripts without minutes', count: meetings('transcribed'), skill: 'meeting-minutes' },
    { what: 'Scratch notes of an open session', count: openNotes(knowledge).length, skill: 'wiki-consolidate' },
    { what: 'Sources with claims to compare', count: shared(KEYS.flag('unmatched')), skill: 'wiki-consolidate' },
    { what: `Open items in ${REVIEW_FILE}`, count: decisions, skill: 'wiki-lint' },
    ...lintDue(reader),
  ].filter(({ count }) => count > 0);
}
