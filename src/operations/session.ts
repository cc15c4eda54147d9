import { summarizeBuiltin } from '../judges/builtin/session.js';
import { type JudgeRun, judgeRunFailed, judgeRunLines, runTasks } from '../judges/loop.js';
import { BUILTIN } from '../memory/extraction.js';
import { summarize } from '../tasks/summarize.js';
import { recordSession } from '../wiki/session-page.js';
import { archiveNote, openNotes } from '../wiki/working-notes.js';
import { choice } from './inputs.js';
import { counted, writing } from './operation.js';

export interface Closed {
  /** The session pages that were made or extended. */
  sessions: { slug: string; claims: number }[];
  /** How many notes went into the archive. */
  archived: number;
  judged?: JudgeRun;
}

export default writing({
  summary: "Close a session: record its notes on the day's session page, and archive them",
  group: 'Keep',
  examples: ['session close'],
  input: { action: choice('What to do with the session', ['close']) },
  positionals: ['action'],
  async run(_, context): Promise<Closed> {
    const judged = await runTasks(context, [summarize], { asked: true });
    const slugs = judged?.answered.flatMap(({ slug }) => slug ?? []) ?? [];
    // What a model failed to read stays open, so that the same command can try again.
    const isUnfinished = judged !== undefined && (judged.failed.length > 0 || judged.stopped !== undefined);
    return context.command.change((draft) => {
      const notes = isUnfinished ? [] : openNotes(draft.knowledge);
      const written = notes.flatMap(({ path }) => {
        const note = draft.note(path);
        if (!note) return [];
        if (/[\p{L}\p{N}]/u.test(note.body))
          return recordSession(draft, note, BUILTIN, (archived) => summarizeBuiltin(draft.reader, archived)).slug;
        archiveNote(draft, note);
        return [];
      });
      const sessions = [...new Set([...slugs, ...written])].map((slug) => ({
        slug,
        claims: draft.note(draft.knowledge.resolve(slug)?.path ?? '')?.claims.length ?? 0,
      }));
      return { sessions, archived: slugs.length + notes.length, judged };
    });
  },
  text: ({ sessions, archived, judged }) =>
    [
      ...judgeRunLines(judged),
      ...sessions.map(({ slug, claims }) => `${slug} holds ${counted(claims, 'claim')}.`),
      archived > 0
        ? `Archived ${counted(archived, 'note')}.`
        : judged?.calls
          ? 'The notes stay open.'
          : 'No note is open. Add one with `llmwiki note`.',
    ].join('\n'),
  failed: ({ judged }) => judgeRunFailed(judged),
});
