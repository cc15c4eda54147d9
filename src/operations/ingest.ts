import { resolve } from 'node:path';
import * as v from 'valibot';
import { explain, WikiError } from '../errors.js';
import { ingestBuiltin } from '../judges/builtin/ingest.js';
import type { JudgeContext } from '../judges/loop.js';
import { type JudgeRun, judgeRunFailed, judgeRunLines, mayLearnPrivate } from '../judges/report.js';
import { addNote, setAside } from '../judges/task-notes.js';
import { isAmbiguousDay } from '../memory/dates.js';
import { BUILTIN } from '../memory/extraction.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { FileInfo } from '../memory/library.js';
import { slugOf } from '../memory/names.js';
import { isPrivatePath } from '../memory/note.js';
import { awaitedPage, sourceState } from '../memory/source-state.js';
import { isRecording } from '../sources/recording-type.js';
import { extract, extractTaskId, sourcesToRead } from '../tasks/extract.js';
import { deviceFolder } from '../vault/device.js';
import { Journal } from '../vault/journal.js';
import { isModelName, readUserSettings } from '../vault/user-settings.js';
import type { Draft } from '../wiki/draft.js';
import { unstamp } from '../wiki/source-page.js';
import { isWaiting, listSources, needsNothing, type Source, settleKnown, whyUnreadable } from '../wiki/sources.js';
import { type Added, addSources, type Failure, failureLines, noteLines } from './add.js';
import { count, flag, optionalText, texts } from './inputs.js';
import { counted, firstLines, type WritingContext, writing } from './operation.js';

export interface Ingested extends Pick<Added, 'skipped' | 'notes'> {
  ingested: { raw: string; slug: string }[];
  /** Files that needed no judge: copies of a source, and sources that moved. */
  recognised: { raw: string; slug: string; as: 'copy' | 'moved' }[];
  failed: Failure[];
  warnings: string[];
  /** The sources that are left for an agent or for a later run. */
  waiting: number;
  /** The sources that were not read, since their stamps name pages that have not arrived. */
  awaited: number;
  /** What the named model did. */
  judged?: JudgeRun;
}

interface Request {
  paths?: string[];
  focus?: string;
  upgrade?: boolean;
  missing?: boolean;
  encoding?: string;
  private?: boolean;
  maxTokens?: number;
}

const BATCH_SOURCES = 2000;

type IngestContext = WritingContext & JudgeContext;
type Reading = Pick<Ingested, 'ingested' | 'recognised' | 'failed'>;

/** Records moves and copies, and names the waiting files that cannot be read. */
function settleRest(draft: Draft, sources: Source[], areNamed: boolean, result: Reading): void {
  for (const source of sources) {
    const { raw, page, as } = source;
    const reason = whyUnreadable(raw);
    if (isRecording(raw.path)) continue;
    if (reason && (areNamed || isWaiting(source))) result.failed.push({ raw: raw.path, reason });
    else if (!source.resting && settleKnown(draft, source) && page && as)
      result.recognised.push({ raw: raw.path, slug: page.slug, as });
  }
}

/** Makes pending again the sources whose pages will not come: all, or those that this device made and no sync is bringing. */
async function giveUpAwaited(context: IngestContext, isAll: boolean | undefined): Promise<void> {
  const awaited = await context.read(({ knowledge }) =>
    knowledge.library.list('raw').filter((raw) => awaitedPage(knowledge, raw)),
  );
  if (awaited.length === 0) return;
  const made = new Set(Journal.read(deviceFolder(context.vault.root), (journal) => journal.madePaths())?.map(slugOf));
  const gone = awaited.filter(({ stamp }) => isAll || made.has(stamp?.page ?? ''));
  if (gone.length === 0) return;
  await context.command.change((draft) => {
    for (const raw of gone) if (awaitedPage(draft.knowledge, raw)) unstamp(draft, raw.path);
  }, true);
}

function dateWarnings(draft: Draft, path: string): string[] {
  const raw = draft.note(path);
  const ambiguous = ['published', 'date'].filter((key) => isAmbiguousDay(raw?.value(key) ?? ''));
  return ambiguous.map(
    (key) =>
      `${path}: \`${key}: ${raw?.value(key)}\` can be read two ways, so it was not used. Write it as YYYY-MM-DD.`,
  );
}

function readBuiltin(
  draft: Draft,
  sources: FileInfo[],
  focus: string | undefined,
  context: IngestContext,
  before: number,
  total = before + sources.length,
): Reading {
  const { root } = context.vault;
  const result: Reading = { ingested: [], recognised: [], failed: [] };
  const isSetAside = context.isUnattended ? setAside(root) : undefined;
  const answered: string[] = [];
  for (const [index, raw] of sources.entries()) {
    context.progress(`Reading source ${before + index + 1} of ${total}`);
    const note = draft.note(raw.path);
    if (!note || sourceState(draft.knowledge, raw).state === 'done' || isSetAside?.(extractTaskId(raw))) continue;
    try {
      result.ingested.push({ raw: raw.path, slug: draft.attempt(() => ingestBuiltin(draft, note, focus)) });
      answered.push(extractTaskId(raw));
    } catch (error) {
      result.failed.push({ raw: raw.path, reason: explain(error) });
      draft.afterwards.push(() => addNote(root, { failed: extractTaskId(raw) }));
    }
  }
  if (answered.length > 0) draft.afterwards.push(() => addNote(root, { answered, change: context.command.entry.id }));
  return result;
}

/**
 * A change set is planned in memory and holds the lock, so a long backlog goes in several. The last batch, and any
 * source that failed, is left to the caller.
 */
async function readBacklog(
  sources: FileInfo[],
  focus: string | undefined,
  context: IngestContext,
): Promise<Reading['ingested']> {
  const ingested: Reading['ingested'] = [];
  for (let first = 0; first + BATCH_SOURCES < sources.length; first += BATCH_SOURCES) {
    const batch = sources.slice(first, first + BATCH_SOURCES);
    const read = await context.command.change(
      (draft) => readBuiltin(draft, batch, focus, context, first, sources.length),
      true,
    );
    ingested.push(...read.ingested);
  }
  return ingested;
}

/** Loads the model code only where a model is named, so that the built-in judge starts at once. */
async function readByModel(context: IngestContext, request: Request): Promise<{ run?: JudgeRun; isLocal: boolean }> {
  const [{ runTasks }, { openModel }] = await Promise.all([
    import('../judges/loop.js'),
    import('../judges/models/open.js'),
  ]);
  const { paths, focus, upgrade, maxTokens } = request;
  const isLocal = (await openModel(extract.role))?.isLocal === true;
  return { isLocal, run: await runTasks(context, [extract], { paths, focus, upgrade, maxTokens, withPrivate: true }) };
}

function withoutConfidential(draft: Draft, result: Ingested): Ingested {
  const mayName = (named: string): boolean => {
    const path = draft.vault.pathOf(resolve(draft.vault.root, named)) ?? named;
    return !isPrivatePath(path) && ![draft.knowledge, draft.before].some((state) => state.isConfidential({ path }));
  };
  const shown = <Entry extends { raw: string }>(entries: Entry[]): Entry[] => entries.filter(({ raw }) => mayName(raw));
  const ingested = shown(result.ingested);
  const hidden = result.ingested.length - ingested.length;
  return {
    ...result,
    ingested,
    recognised: shown(result.recognised),
    failed: shown(result.failed),
    notes: shown(result.notes),
    skipped: result.skipped.filter(({ path }) => mayName(path)),
    warnings: hidden > 0 ? [`Also ingested: ${counted(hidden, 'confidential source')}.`] : [],
  };
}

async function ingest({ paths: named = [], ...request }: Request, context: IngestContext): Promise<Ingested> {
  const { judge } = readUserSettings();
  const { upgrade, focus } = request;
  if (upgrade && judge === BUILTIN)
    throw new WikiError(
      'usage',
      '--upgrade needs a better judge than the built-in one.',
      'Name a model, or let an agent answer `llmwiki tasks --upgrade`.',
    );
  const { added, ...brought } = await addSources(context, named, {
    encoding: request.encoding,
    private: request.private,
  });
  const paths = named.length > 0 ? added.map(({ raw }) => raw) : undefined;
  if (!paths) await giveUpAwaited(context, request.missing);
  const { run, isLocal } = isModelName(judge) ? await readByModel(context, { ...request, paths }) : { isLocal: false };
  const sort = (knowledge: Knowledge, sources: Source[]): { own: FileInfo[]; waiting: number } => {
    const open = sourcesToRead(sources, { paths, upgrade }).map(({ raw }) => raw);
    const own = open.filter((raw) => judge === BUILTIN || (!isLocal && knowledge.isConfidential(raw)));
    return { own, waiting: open.length - own.length };
  };
  // The whole vault is listed once, and under the lock only what that left open.
  const { backlog, unsettled } = await context.read(({ knowledge }) => {
    const sources = listSources(knowledge, paths).filter((source) => upgrade || !needsNothing(source));
    return { backlog: sort(knowledge, sources).own, unsettled: sources.map(({ raw }) => raw.path) };
  });
  const earlier = await readBacklog(backlog, focus, context);
  return context.command.change((draft) => {
    const { own, waiting } = sort(draft.knowledge, listSources(draft.knowledge, unsettled));
    const read = readBuiltin(draft, own, focus, context, earlier.length);
    read.ingested = [...earlier, ...read.ingested];
    const rest = listSources(draft.knowledge, unsettled);
    settleRest(draft, rest, paths !== undefined, read);
    if (own.length > 0) context.progress('Writing the wiki');
    const landed = run?.answered.flatMap(({ status, raw, slug }) =>
      status === 'applied' && raw && slug ? { raw, slug } : [],
    );
    const unanswered = run?.failed.map(({ subject, reason }) => ({ raw: subject, reason })) ?? [];
    // Of several complaints about one file, the first names the cause.
    const failed = new Map<string, Failure>();
    for (const failure of [...brought.failed, ...unanswered, ...read.failed])
      if (!failed.has(failure.raw)) failed.set(failure.raw, failure);
    const whole: Ingested = {
      ...brought,
      ingested: [...(landed ?? []), ...read.ingested],
      recognised: read.recognised,
      failed: [...failed.values()],
      warnings: [],
      waiting,
      awaited: paths ? 0 : rest.filter(({ awaitsPage }) => awaitsPage).length,
      judged: run,
    };
    const result = mayLearnPrivate(context) ? whole : withoutConfidential(draft, whole);
    result.warnings.push(...result.ingested.flatMap(({ raw }) => dateWarnings(draft, raw)));
    if (judge === 'agent' && waiting > 0)
      result.warnings.push(
        `Your agent is the judge. Its tasks are waiting: \`llmwiki tasks${upgrade ? ' --upgrade' : ''}\`.`,
      );
    return result;
  });
}

function headline({ ingested, failed, waiting, awaited, judged }: Ingested): string {
  if (ingested.length > 0) return `Ingested ${counted(ingested.length, 'source')}:`;
  if (failed.length > 0) return 'Nothing was ingested.';
  return waiting + awaited > 0 || judged?.answered.length
    ? ''
    : 'Nothing is pending. Put sources into raw/, or name files, folders or URLs.';
}

function ingestedText(result: Ingested): string {
  const { ingested, recognised, failed, warnings, waiting, awaited, judged } = result;
  const unanswered = new Set(judged?.failed.map(({ subject }) => subject));
  return [
    headline(result),
    ...firstLines(ingested.map(({ raw, slug }) => `  ${raw} → ${slug}`)),
    ...firstLines(
      recognised.map(
        ({ raw, slug, as }) => `${raw} ${as === 'copy' ? 'is a copy of' : 'is the moved source of'} ${slug}.`,
      ),
    ),
    ...noteLines(result),
    ...judgeRunLines(judged),
    waiting > 0 ? `Waiting for a judge: ${counted(waiting, 'source')}.` : '',
    awaited > 0
      ? `Not read again: ${counted(awaited, 'source')} stamped as ingested, whose page is not here. Let your sync finish, or if the page is gone for good, run \`llmwiki ingest --missing\`.`
      : '',
    ...warnings,
    ...failureLines(failed.filter(({ raw }) => !unanswered.has(raw))),
  ]
    .filter(Boolean)
    .join('\n');
}

export default writing({
  summary: 'Compile new and changed sources into the wiki',
  group: 'Every day',
  examples: ['ingest', 'ingest ~/Downloads/article.md --focus "costs"', 'ingest --dry-run'],
  input: {
    paths: v.optional(texts('Files, folders and URLs to add and ingest. The default is all that is pending')),
    focus: optionalText('What to pay most attention to'),
    upgrade: flag('Let a model read again what the built-in judge read'),
    missing: flag('Also read the sources whose pages are gone for good, and not just late in a sync'),
    encoding: optionalText('The encoding of text that is not UTF-8, such as cp949'),
    private: flag('Keep what is added confidential, in raw/private/'),
    maxTokens: count('Stop before a model has spent more tokens than this', 1, 1_000_000_000),
  },
  positionals: ['paths'],
  run: ingest,
  text: ingestedText,
  failed: ({ failed, judged }) => failed.length > 0 || judgeRunFailed(judged),
});
