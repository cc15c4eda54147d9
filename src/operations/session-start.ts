import type { HookReply } from '../harness/hooks/events.js';
import { sinceLastLint } from '../lint/last-run.js';
import { KEYS } from '../memory/library.js';
import type { Reader } from '../search/reader.js';
import { type Location, openVault, REVIEW_FILE } from '../vault/vault.js';
import { HOME_MAP, rowsOfMap } from '../wiki/maps.js';
import { Workspace } from '../wiki/workspace.js';
import { upkeepOf } from './status.js';

const OPENING = 'Due in this llmwiki vault. Mention it to the person in one line, and start none of it unasked.';

/** Only ever a count, so that neither a confidential name nor a source's words reach the agent. */
type Due = [what: string, count: number, skill: string];

function lintDue({ index, today }: Reader): Due {
  const { isDue, days, ingests } = sinceLastLint(index.vault, today);
  if (ingests >= index.vault.rules.thresholds.lint_ingests)
    return ['Ingests since the last lint', ingests, 'wiki-lint'];
  return ['Days without a lint', isDue ? days : 0, 'wiki-lint'];
}

function mapsDue({ knowledge }: Reader): Due {
  const home = knowledge.note(knowledge.library.lookup(KEYS.file(HOME_MAP))[0]?.path);
  const maps = (home ? rowsOfMap(home) : []).filter(({ target }) => knowledge.resolve(target, '')?.type === 'moc');
  return ['Maps to regroup', maps.length > knowledge.rules.thresholds.map_regroup ? maps.length : 0, 'wiki-moc'];
}

function whatIsDue(reader: Reader): Due[] {
  const { due, recordings, conflicts, unreadable } = upkeepOf(reader);
  const { index } = reader;
  const others = [KEYS.type('moc'), KEYS.type('working'), KEYS.flag('confidential')].flatMap((key) =>
    index.lookup(key),
  );
  const hasKnowledge = index.pageCount > new Set(others.filter(({ area }) => area === 'page')).size;
  const all: Due[] = [
    ['New or changed sources', due.tasks.extract, 'wiki-ingest'],
    ['New recordings', recordings.filter(({ state }) => state === 'new').length, 'meeting-minutes'],
    ['Transcripts without minutes', due.tasks.minutes, 'meeting-minutes'],
    ['Scratch notes of an open session', due.notes, 'wiki-consolidate'],
    ['Pages to compare or explain', due.tasks.match + due.tasks.explain, 'wiki-consolidate'],
    ['Unreadable pages and conflict copies', unreadable.length + conflicts.length, 'wiki-lint'],
    [`Open items in ${REVIEW_FILE}`, due.review, 'wiki-lint'],
    ...(hasKnowledge ? [mapsDue(reader), lintDue(reader)] : []),
  ];
  return all.filter(([, count]) => count > 0);
}

/** What an agent is told as its session starts: nothing, unless something is due. */
export function greeting(reader: Reader): HookReply {
  const lines = whatIsDue(reader).map(([what, count, skill]) => `- ${what}: ${count} (skill ${skill})`);
  if (lines.length === 0) return {};
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: [OPENING, ...lines].join('\n') } };
}

export async function greet(location: Location, today: string): Promise<HookReply> {
  const workspace = new Workspace(await openVault(location));
  return workspace.read(today, greeting).finally(() => workspace.close());
}
