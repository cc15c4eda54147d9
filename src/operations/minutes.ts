import { resolve } from 'node:path';
import * as v from 'valibot';
import { isTranscript, recordingStates, TRANSCRIPT_FOLDER } from '../audio/recordings.js';
import { WikiError } from '../errors.js';
import { minutesBuiltin } from '../judges/builtin/minutes.js';
import { type JudgeRun, judgeRunFailed, judgeRunLines, runTasks } from '../judges/loop.js';
import { canSetProperties } from '../markdown/frontmatter.js';
import { BUILTIN } from '../memory/extraction.js';
import type { Knowledge } from '../memory/knowledge.js';
import { fileName } from '../memory/names.js';
import { isPrivatePath, type Note } from '../memory/note.js';
import { sourceState } from '../memory/source-state.js';
import { addSources, type Failure } from '../sources/intake.js';
import { freePath, inRaw, makePrivate } from '../sources/places.js';
import { isRecording } from '../sources/recording-type.js';
import { acceptMinutes, listTranscripts, type Minuted, minutes } from '../tasks/minutes.js';
import type { Draft } from '../wiki/draft.js';
import { statedDate } from '../wiki/source-page.js';
import { failureLines } from './add.js';
import { readAs } from './find.js';
import { choice, optionalText, texts } from './inputs.js';
import { firstLines, type WritingContext, writing } from './operation.js';

export interface WrittenMinutes {
  minutes: { transcript: string; path: string; by?: string; date?: string; status: 'written' | 'existed' }[];
  failed: Failure[];
  warnings: string[];
  judged?: JudgeRun;
}

const UNDATED =
  'It has no date. Add `date: YYYY-MM-DD` to its properties, so that its decisions and deadlines can be placed in time.';

interface Naming {
  encoding?: string;
  private: boolean;
}

/** Keeps a file that was named as a transcript from being ingested itself. Returns its path. */
function asTranscript(draft: Draft, path: string, warnings: string[]): string {
  const [info, note] = [draft.info(path), draft.note(path)];
  if (info?.problem) warnings.push(`${path} gets no minutes: ${info.problem}.`);
  if (!info || !note || info.problem) return path;
  const { state, page } = sourceState(draft.knowledge, info);
  if (state !== 'pending' && page && !page.retracted) {
    warnings.push(
      `${path} was ingested as it is. \`llmwiki retract ${page.slug}\` keeps the meeting from counting twice.`,
    );
  }
  if (isTranscript(info)) return path;
  if (/\.md$/i.test(path) && canSetProperties(note.frontmatter)) {
    draft.setProperties(path, { type: 'transcript' });
    return path;
  }
  const moved = freePath(draft, inRaw(`${TRANSCRIPT_FOLDER}/${fileName(path)}`, isPrivatePath(path)));
  draft.move(path, moved);
  warnings.push(`Moved ${path} to ${moved}, where it is kept and not ingested.`);
  return moved;
}

/** The transcripts that names stand for, brought into the vault where they were not. */
async function transcriptsNamed(
  context: WritingContext,
  names: string[],
  naming: Naming,
  result: WrittenMinutes,
): Promise<string[]> {
  const known = await readAs(context, { private: true }, (reader) => {
    const states = recordingStates(reader);
    return names.filter(isRecording).flatMap((name) => {
      const wanted = [name, context.vault.pathOf(resolve(name))];
      const transcript = states.find(({ path }) => wanted.includes(path) || fileName(path) === name)?.transcript;
      if (!transcript)
        result.failed.push({
          raw: name,
          reason: 'The vault links it to no transcript. Run `llmwiki transcribe` on it, or name its transcript.',
        });
      return transcript ?? [];
    });
  });
  const files = names.filter((name) => !isRecording(name));
  const brought =
    files.length > 0 ? await addSources(context, files, { ...naming, folder: TRANSCRIPT_FOLDER }) : undefined;
  result.failed.push(...(brought?.failed ?? []));
  const paths = [...known, ...(brought?.added.map(({ raw }) => raw) ?? [])];
  return context.command.change((draft) => {
    result.warnings = [];
    return paths.map((path) => asTranscript(draft, naming.private ? makePrivate(draft, path) : path, result.warnings));
  }, true);
}

function draftExtractive(draft: Draft, subject: Minuted): void {
  const answer = minutesBuiltin(draft.note(subject.transcript) as Note);
  acceptMinutes(draft, subject, answer, { judge: BUILTIN, dropFailures: true });
}

function minutesLine({ transcript, path, by, date, status }: WrittenMinutes['minutes'][number]): string {
  if (status === 'existed') return `${transcript} has minutes already: ${path}`;
  const line = `${transcript} → ${path}${by === BUILTIN ? ' (sentences picked without a model)' : ''}`;
  return date ? line : `${line}\n  ${UNDATED}`;
}

export default writing({
  summary: 'Draft the minutes of meetings from their transcripts',
  group: 'Meetings',
  examples: ['minutes', 'minutes ~/Downloads/zoom.vtt --sensitivity confidential'],
  input: {
    paths: v.optional(texts('Transcripts, or recordings that have one. The default is all that have no minutes')),
    sensitivity: v.optional(
      choice('confidential keeps the named transcripts and their minutes private', ['normal', 'confidential']),
    ),
    encoding: optionalText('The encoding of text that is not UTF-8, such as cp949'),
  },
  positionals: ['paths'],
  async run({ paths: names = [], sensitivity, encoding }, context): Promise<WrittenMinutes> {
    const result: WrittenMinutes = { minutes: [], failed: [], warnings: [] };
    const naming = { encoding, private: sensitivity === 'confidential' };
    if (naming.private && names.length === 0)
      throw new WikiError('usage', 'Name the transcripts that are confidential.');
    const paths = names.length > 0 ? await transcriptsNamed(context, names, naming, result) : undefined;
    const visible = (knowledge: Knowledge): Minuted[] =>
      listTranscripts(knowledge, paths).filter(({ isConfidential }) => context.reach.private || !isConfidential);
    const before = await context.read(
      ({ knowledge }) => new Map(visible(knowledge).map((each) => [each.hash, knowledge.note(each.minutes)?.hash])),
    );
    result.judged = await runTasks(context, [minutes], { paths, upgrade: true, withPrivate: context.reach.private });
    result.minutes = await context.command.change((draft) => {
      // A confidential transcript that no model on this computer took gets the built-in judge.
      const isLeft = ({ state, isConfidential }: Minuted): boolean =>
        state === 'due' && (!result.judged || (isConfidential && !result.judged.stopped));
      for (const subject of visible(draft.knowledge).filter(isLeft)) draftExtractive(draft, subject);
      return visible(draft.knowledge).flatMap(({ transcript, hash, minutes: path }) => {
        const note = draft.note(path ?? '');
        const status = note?.hash === before.get(hash) ? 'existed' : 'written';
        return note && (paths || status === 'written')
          ? { transcript, path: note.path, by: note.value('drafted_by'), date: statedDate(note, draft.today), status }
          : [];
      });
    });
    return result;
  },
  text: ({ minutes: all, failed, warnings, judged }) =>
    [
      ...firstLines(all.map(minutesLine)),
      ...judgeRunLines(judged),
      ...warnings,
      ...failureLines(failed),
      ...(all.some(({ status }) => status === 'written') ? ['Read and correct the draft, then: llmwiki ingest'] : []),
    ].join('\n') || 'No transcript is waiting for minutes.',
  failed: ({ failed, judged }) => failed.length > 0 || judgeRunFailed(judged),
});
