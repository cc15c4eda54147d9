import { posix } from 'node:path';
import { MINUTES_FOLDER } from '../audio/recordings.js';
import { editCheck } from '../markdown/fingerprint.js';
import { setProperties } from '../markdown/frontmatter.js';
import { escapeParagraph, escapeText, oneLine } from '../markdown/inline.js';
import { findDay } from '../memory/dates.js';
import type { Note } from '../memory/note.js';
import { type Language, WORDS } from '../memory/words.js';
import { freePath, inRaw, safeName } from '../sources/places.js';
import type { Draft } from '../wiki/draft.js';
import { fileLink, statedDate } from '../wiki/source-page.js';
import { type CheckedItem, type Minutes, PARTS, type Part } from './minutes-checks.js';
import { readTurns } from './turns.js';

/** The Korean headings are the harness's. */
const LABELS = {
  summary: { en: 'Summary', ko: '한 줄 요약' },
  decisions: { en: 'Decisions', ko: '결정사항' },
  actions: { en: 'Action items', ko: '액션아이템' },
  discussion: { en: 'Discussion', ko: '논의' },
  open: { en: 'Open points', ko: '미결 · 보류' },
  check: { en: 'To check', ko: '확인 필요' },
  quotes: { en: 'References', ko: '참고 자료' },
  owner: { en: 'owner', ko: '담당' },
  due: { en: 'due', ko: '기한' },
} as const;

/** A quote is a footnote: it shows on hover, and is not read as a second statement when the minutes are ingested. */
function itemLine(part: Part, item: CheckedItem, footnote: number, language: Language): string {
  const details = (['owner', 'due'] as const).flatMap((key) =>
    item[key] ? `${LABELS[key][language]}: ${item[key]}` : [],
  );
  const text = `${item.speaker ? `${item.speaker}: ` : ''}${item.text}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
  return `- ${part === 'actions' ? '[ ] ' : ''}${escapeParagraph(text)} [^${footnote}]${item.time ? ` [${item.time}]` : ''}`;
}

function bodyOf(minutes: Minutes<CheckedItem>, title: string, transcript: string, language: Language): string {
  const footnotes: string[] = [];
  const section = (label: keyof typeof LABELS, lines: string[]): string[] => [
    `## ${LABELS[label][language]}`,
    lines.join('\n'),
  ];
  const parts = PARTS.flatMap((part) =>
    section(
      part,
      minutes[part].map((item) => {
        const place = fileLink(transcript, item.time ?? `${WORDS.line[language]} ${item.line}`);
        footnotes.push(`[^${footnotes.length + 1}]: "${escapeText(item.quote)}" (${place})`);
        return itemLine(part, item, footnotes.length, language);
      }),
    ),
  );
  const blocks = [
    `# ${escapeText(title)}`,
    ...section('summary', [escapeParagraph(minutes.summary)]),
    ...parts,
    ...section('quotes', footnotes),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

/** Whether minutes still read as they were drafted. */
export function isUnedited(minutes: Note): boolean {
  return minutes.value('draft_hash') === editCheck(minutes.body);
}

export interface Drafting {
  judge: string;
  isConfidential: boolean;
  /** An unedited draft that these minutes replace. Its name and properties stay. */
  earlier?: Note;
}

/** Plans the file of a meeting's minutes, in the harness's format and place. Returns its path. */
export function writeMinutes(
  draft: Draft,
  transcript: Note,
  minutes: Minutes<CheckedItem>,
  drafting: Drafting,
): string {
  const { judge, isConfidential, earlier } = drafting;
  // Zoom names its files `GMT20260502-…`.
  const date = statedDate(transcript, draft.today) ?? findDay(/^GMT(\d{8})/.exec(transcript.slug)?.[1] ?? '');
  const named = transcript.title.replace(/\.transcript(?: \d+)?$/i, '').replace(/^\d{4}-\d\d-\d\d[ _-]+(?=.)/, '');
  const title = oneLine(minutes.title || named);
  const body = bodyOf(minutes, title, transcript.path, draft.language);
  const attendees = [...new Set(readTurns(transcript.sourceText.text).flatMap(({ speaker }) => speaker ?? []))];
  const recordings = transcript.list('source_audio');
  const head = earlier
    ? earlier.text.slice(0, earlier.frontmatter.bodyStart)
    : setProperties('', {
        type: 'meeting',
        date,
        source_kind: 'verbal',
        attendees: attendees.length > 0 ? attendees : undefined,
        recording: recordings.length > 1 ? recordings : recordings[0],
        transcript: fileLink(transcript.path, ''),
        backend: transcript.value('backend'),
        duration_min: Number(transcript.value('duration_min')) || undefined,
      });
  const name = `${[date ?? [], safeName(title)].flat().join(' ')}.md`;
  const path = earlier?.path ?? freePath(draft, inRaw(posix.join(MINUTES_FOLDER, name), isConfidential));
  const marks = {
    drafted_by: judge,
    draft_hash: editCheck(body),
    ...(isConfidential && { sensitivity: 'confidential' }),
  };
  draft.write(path, setProperties(head, marks, path) + body);
  return path;
}
