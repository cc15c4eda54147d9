import { type RecordingStatus, recordingStates } from '../audio/recordings.js';
import { KEYS } from '../memory/library.js';
import { isConflictCopy, type Tier, tierOf } from '../memory/names.js';
import type { Reader } from '../search/reader.js';
import { surveyOriginals } from '../sources/originals.js';
import { isRecording } from '../sources/recording-type.js';
import { readVaultText } from '../vault/files.js';
import { REVIEW_FILE } from '../vault/vault.js';
import { hasOpaqueName } from '../wiki/confidential.js';
import { isWaiting, listSources, orphanedPages, type Source, whyUnreadable } from '../wiki/sources.js';
import { openNotes } from '../wiki/working-notes.js';
import { readAs } from './find.js';
import { counted, firstLines, reading } from './operation.js';

export interface RawStatus {
  path: string;
  state: 'pending' | 'done' | 'stale' | 'missing';
  slug?: string;
  /** Why it cannot be read, or that it moved or is a copy. */
  note?: string;
}

export interface Due {
  /** The sources, transcripts or pages that may need a task of each kind. `tasks` gives the exact list. */
  tasks: Record<'extract' | 'minutes' | 'match' | 'explain', number>;
  /** Open items in the review file. */
  review: number;
  /** L1 notes that no session has taken in. */
  notes: number;
}

export interface Status {
  pages: Record<Tier, number>;
  raw: RawStatus[];
  recordings: RecordingStatus[];
  due: Due;
  /** Sync-conflict copies, which are never evidence. */
  conflicts: string[];
  /** Pages that cannot be read. */
  unreadable: { path: string; reason: string }[];
}

/** An item of the review file is one open box, or a line with a box for each choice below it. */
const OPEN_ITEM = /^[-*+] (?:\[ \] +\S|(?!\[[xX]\]).*\r?\n[ \t]+[-*+] \[ \] )/gm;
const AWAITED = 'its page has not arrived; if that is gone for good, `llmwiki ingest --missing`';
const UNCONVERTED = 'not converted yet';

function rawStatuses(reader: Reader, sources: Source[]): RawStatus[] {
  const { knowledge, index } = reader;
  const { conversions, dropped, changed } = surveyOriginals(knowledge, index.vault.root);

  const outdated = new Set(conversions.filter(({ original = '' }) => changed.has(original)).map(({ path }) => path));
  const present = sources
    .filter(
      (source) => (isWaiting(source) || source.awaitsPage || source.state === 'done') && !isRecording(source.raw.path),
    )
    .map(({ raw, state, page, as, awaitsPage }): RawStatus => {
      const known = { path: raw.path, state, slug: page?.slug };
      if (awaitsPage) return { ...known, note: AWAITED };
      if (page && knowledge.isConfidential(raw) && !hasOpaqueName(page)) {
        return { ...known, state: 'stale', note: 'now confidential; `ingest` withdraws what it added' };
      }
      if (outdated.has(raw.path)) return { ...known, state: page ? 'stale' : state, note: 'its original changed' };
      return { ...known, note: dropped.has(raw.path) ? UNCONVERTED : (whyUnreadable(raw) ?? as) };
    });
  const missing = orphanedPages(knowledge)
    .filter((page) => !reader.isWithheld(page))
    .map((page): RawStatus => ({ path: page.raw as string, state: 'missing', slug: page.slug }));
  return [...present, ...missing];
}

function dueOf(reader: Reader, raw: RawStatus[], recordings: RecordingStatus[]): Due {
  const { knowledge, index } = reader;
  const flagged = (flag: 'unmatched' | 'unexplained'): number =>
    index.lookup(KEYS.flag(flag)).filter((page) => !knowledge.isConfidential(page)).length;
  const isReadable = (path: string, note?: string): boolean =>
    note === UNCONVERTED || (index.info(path)?.hash !== undefined && !index.info(path)?.problem);
  const hasSpeech = ({ transcript = '' }: RecordingStatus): boolean => isReadable(transcript);
  return {
    tasks: {
      extract: raw.filter(
        (source) =>
          (source.state === 'pending' || source.state === 'stale') &&
          source.note !== AWAITED &&
          isReadable(source.path, source.note),
      ).length,
      minutes: new Set(
        recordings
          .filter((meeting) => meeting.state === 'transcribed' && hasSpeech(meeting))
          .map(({ transcript }) => transcript),
      ).size,
      match: flagged('unmatched'),
      explain: flagged('unexplained'),
    },
    review: readVaultText(index.vault.root, REVIEW_FILE)?.match(OPEN_ITEM)?.length ?? 0,
    notes: openNotes(knowledge).length,
  };
}

/** All of a status that can be told without listing every page. */
export function upkeepOf(reader: Reader): Omit<Status, 'pages'> {
  const { knowledge, index } = reader;
  const sources = listSources(knowledge).filter(({ raw }) => !reader.isWithheld(raw));
  const raw = rawStatuses(reader, sources);
  const recordings = recordingStates(reader);
  const visible = index.lookup(KEYS.flag('troubled')).filter((page) => !reader.isWithheld(page));
  return {
    raw,
    recordings,
    due: dueOf(reader, raw, recordings),
    conflicts: [...sources.map((source) => source.raw), ...visible].map(({ path }) => path).filter(isConflictCopy),
    unreadable: visible.flatMap(({ path, problem }) => (problem ? [{ path, reason: problem }] : [])),
  };
}

export function statusOf(reader: Reader): Status {
  const pages: Status['pages'] = { L1: 0, L2: 0, L3: 0, L4: 0, maps: 0 };
  for (const page of reader.index.list('page'))
    if (reader.audience.private || !page.confidential) pages[tierOf(page.type)]++;
  return { pages, ...upkeepOf(reader) };
}

function recordingLines(recordings: RecordingStatus[]): string[] {
  const open = recordings.filter(({ state }) => state !== 'done');
  if (recordings.length === 0) return [];
  return [
    `${counted(recordings.length - open.length, 'meeting')} done`,
    ...firstLines(open.map(({ path, state }) => `  ${state.padEnd(11)} ${path}`)),
  ];
}

function nextLines({ due: { tasks, review, notes }, recordings }: Status): string[] {
  const steps: [count: number, noun: string, step: string][] = [
    [recordings.filter(({ state }) => state === 'new').length, 'new recording', 'llmwiki transcribe'],
    [tasks.minutes, 'transcript', 'llmwiki minutes'],
    [tasks.extract, 'source', 'llmwiki ingest'],
    [tasks.match + tasks.explain, 'page', 'llmwiki consolidate, with a model or an agent'],
    [review, 'open item', 'llmwiki review'],
    [notes, 'L1 note', 'llmwiki session close'],
  ];
  return steps.filter(([count]) => count > 0).map(([count, noun, step]) => `Next: ${step} (${counted(count, noun)})`);
}

export default reading({
  summary: 'Show what is pending, due or changed',
  group: 'Every day',
  examples: ['status'],
  input: {},
  run: (_, context) => readAs(context, { private: true }, statusOf),
  text(status) {
    const { pages, raw, conflicts, unreadable } = status;
    const open = raw.filter(({ state }) => state !== 'done');
    return [
      `Pages: ${Object.entries(pages)
        .map(([tier, count]) => `${tier} ${count}`)
        .join(', ')}`,
      `${counted(raw.length - open.length, 'source')} ingested${open.length === 0 ? ', nothing pending' : ''}`,
      ...firstLines(open.map(({ path, state, note }) => `  ${state.padEnd(8)} ${path}${note ? ` (${note})` : ''}`)),
      ...firstLines(conflicts.map((path) => `  conflict ${path} (merge it into its original, then delete it)`)),
      ...firstLines(unreadable.map(({ path, reason }) => `  unread   ${path} (${reason})`)),
      ...recordingLines(status.recordings),
      ...nextLines(status),
      ...(open.some(({ state }) => state === 'missing')
        ? ['A missing source keeps its claims until you put it back or `llmwiki retract` it.']
        : []),
    ].join('\n');
  },
});
