import * as v from 'valibot';
import { counted } from '../counting.js';
import { explain, WikiError } from '../errors.js';
import { Allowance } from '../judges/allowance.js';
import { consult, estimateCall, materialTokensFor, noSpending, totalTokens } from '../judges/consult.js';
import { interruptible } from '../judges/interrupt.js';
import type { Model } from '../judges/models/model.js';
import { openModel } from '../judges/models/open.js';
import { mayLearnPrivate } from '../judges/report.js';
import type { Knowledge } from '../memory/knowledge.js';
import { DEFAULT_BUDGET, type Recall, recall } from '../search/recall.js';
import { answer, answerTask, type Inquiry, MAX_EVIDENCE_TOKENS, MAX_QUESTION_CHARACTERS } from '../tasks/answer.js';
import { type CheckedAnswer, checkAnswer, type GivenAnswer } from '../tasks/answer-checks.js';
import { gatherEvidence } from '../tasks/answer-evidence.js';
import { ANSWER_WORDS } from '../tasks/answer-page.js';
import { buildTask, parseAnswer } from '../tasks/kinds.js';
import { refuseOrDrop, type Task } from '../tasks/task.js';
import { readUserSettings } from '../vault/user-settings.js';
import { readAs } from './find.js';
import { count, day, flag, optionalText, text, texts } from './inputs.js';
import { type WritingContext, writing } from './operation.js';

export interface Statement {
  text: string;
  /** `ref` is a claim's reference, or a page's slug where the evidence is prose. */
  citations: { ref: string; confidence?: number; disputed: boolean }[];
}

/** With `statements` where a model answered. Its `text` is then their words, and otherwise the evidence. */
export interface Asked extends Recall {
  statements?: Statement[];
  /** The part of the question that the evidence does not answer. */
  missing?: string;
  /** Statements that failed the checks twice. */
  dropped?: string[];
  /** The slug of the page that holds the answer. */
  saved?: string;
  /** Without a model, what an agent can answer and `submit` to save. */
  task?: Task;
  /** Why there is no answer, or why it was not saved. */
  failure?: string;
  notes: string[];
}

interface Request extends Inquiry {
  save?: boolean;
  asOf?: string;
  focus?: string;
  private?: boolean;
}

/** A question with what the wiki holds on it. There is no task where that is nothing. */
interface Brief {
  recalled: Recall;
  task: Task | undefined;
  check(given: GivenAnswer, knowledge: Knowledge): ReturnType<typeof checkAnswer>;
}

const NOT_IN_THE_WIKI = 'This is not in the wiki.';

function brief(context: WritingContext, request: Request): Promise<Brief> {
  const { question, also, budget, lasting, focus } = request;
  const inquiry = { question, also, budget, lasting, pagesOnly: !context.reach.raw || undefined };
  return readAs(context, request, (reader) => {
    const evidence = gatherEvidence(reader, inquiry);
    return {
      recalled: recall(reader, inquiry),
      task: evidence.length > 0 ? buildTask(reader, answer, answerTask(inquiry, evidence), focus) : undefined,
      check: (given, knowledge) => checkAnswer(knowledge, question, evidence, given),
    };
  });
}

function inWords({ statements, missing }: CheckedAnswer, { vault }: WritingContext): Partial<Asked> {
  const cited = statements.map(({ text, support }) => ({
    text,
    citations: support.map(({ page, claim, confidence, isDisputed }) => ({
      ref: claim?.ref ?? page.slug,
      confidence,
      disputed: isDisputed,
    })),
  }));
  const lines = cited.map(({ text, citations }) => {
    const marks = citations.map(({ ref, confidence, disputed }) =>
      [ref, confidence === undefined ? [] : `conf ${confidence}`, disputed ? 'disputed' : []].flat().join(' · '),
    );
    return `${text} [${marks.join('; ')}]`;
  });
  if (missing && lines.length > 0) lines.push(`${ANSWER_WORDS.missing[vault.language]}: ${missing}`);
  return { statements: cited, missing, found: cited.length > 0, text: lines.join('\n') || NOT_IN_THE_WIKI };
}

/** Fills in the result as it goes, so that an answer that was paid for is shown even if it cannot be saved. */
async function answerBy(
  model: Model,
  context: WritingContext,
  request: Request,
  { task, check }: Brief & { task: Task },
  result: Asked,
): Promise<void> {
  const { vault, today, command } = context;
  const allowance = new Allowance({ root: vault.root, today }, readUserSettings());
  if (!allowance.reserve(model, totalTokens(estimateCall(task))))
    throw new WikiError('limit', `${allowance.stopped?.reason}`);
  const judge = model.name;
  const spending = noSpending();
  const accept = async (reply: unknown, dropFailures: boolean): Promise<{ result: GivenAnswer }> => {
    const given = parseAnswer(answer.answer, reply) as GivenAnswer;
    const checked = await readAs(context, request, ({ knowledge }) => check(given, knowledge));
    result.dropped = refuseOrDrop(checked.problems, { judge, dropFailures });
    if (given.statements.length > 0 && checked.answer.statements.length === 0)
      throw new WikiError('bad-answer', `No statement of ${judge} passed the checks.`);
    Object.assign(result, inWords(checked.answer, context));
    return { result: given };
  };
  const row = { date: today, source_slug: answer.kind };
  const given = await interruptible(context.signal, (signal) =>
    consult({ model, task, signal, root: vault.root, row, spending, accept }),
  ).finally(() => result.notes.push(...new Set(spending.warnings)));
  if (result.withheld) result.notes.push('Something confidential was withheld.');
  if (!request.save || !result.found) return;
  const applied = await command.change((draft) => answer.apply(draft, task.id, given, { judge, dropFailures: true }));
  result.saved = applied.slug;
}

async function ask(given: Request, context: WritingContext): Promise<Asked> {
  const save = given.save || given.lasting;
  const isFileable = !given.private && !given.asOf;
  if (save && !isFileable) {
    const message = 'An answer from confidential sources, or as of an earlier day, cannot be saved.';
    throw new WikiError('usage', message, 'Leave out --private and --as-of, or --save and --lasting.');
  }
  const named = await openModel('deep');
  const isPrivate = given.private && mayLearnPrivate(context);
  const model = isPrivate && !named?.isLocal ? undefined : named;
  const room = model && materialTokensFor(model);
  const budget = room && room < (given.budget ?? DEFAULT_BUDGET) ? room : given.budget;
  const request = { ...given, save, budget, private: isPrivate };
  const { recalled, task, check } = await brief(context, request);
  const result: Asked = { ...recalled, notes: [] };
  if (!task) return { ...result, notes: save ? ['There is no evidence, so nothing was saved.'] : [] };
  if (!model) {
    const why = named ? `${named.name} is not on this computer` : 'No model is named';
    const next = 'Nothing was saved. Name a model, or have an agent `submit` its answer to the task that --json adds.';
    const notes = [`${why}, so this is the evidence alone.`, ...(save ? [next] : [])];
    return { ...result, notes, task: isFileable ? task : undefined };
  }
  if (context.isDryRun) {
    const tokens = counted(totalTokens(estimateCall(task)), 'token');
    return { ...result, notes: [`This would go to ${model.name}: about ${tokens}. Nothing was sent.`] };
  }
  context.progress(`Asking ${model.name}`);
  await answerBy(model, context, request, { recalled, task, check }, result).catch((error: unknown) => {
    result.failure = `${result.statements ? 'Not saved' : 'No answer, so this is the evidence alone'}: ${explain(error)}`;
  });
  return result;
}

export default writing({
  summary: 'Answer a question, with a citation for every statement',
  group: 'Every day',
  examples: ['ask "why was the latency budget cut?"', 'ask "how is the price cache used?" --lasting'],
  input: {
    question: v.pipe(
      text('A plain question'),
      v.maxLength(MAX_QUESTION_CHARACTERS, `must be at most ${MAX_QUESTION_CHARACTERS} characters long`),
    ),
    save: flag('File the answer as a query page'),
    lasting: flag('File the answer in L3, as a synthesis'),
    also: v.optional(texts('Another wording or a translation of the question')),
    budget: count(`The most tokens of evidence (default ${DEFAULT_BUDGET})`, 50, MAX_EVIDENCE_TOKENS),
    asOf: v.optional(day('Answer as the wiki stood on this day')),
    focus: optionalText('What to pay most attention to'),
    private: flag('Include confidential sources. Only a model on this computer answers then'),
  },
  positionals: ['question'],
  run: ask,
  text: ({ text, dropped = [], saved, failure, notes }) =>
    [text, ...dropped.map((problem) => `Dropped: ${problem}`), ...notes, failure, saved && `Saved as ${saved}.`]
      .filter(Boolean)
      .join('\n'),
  failed: ({ failure }) => failure !== undefined,
});
