import * as v from 'valibot';
import { WikiError } from '../errors.js';
import { estimateTokens } from '../markdown/tokens.js';
import { Note } from '../memory/note.js';
import type { Language } from '../memory/words.js';
import type { Reader } from '../search/reader.js';
import { readVaultText } from '../vault/files.js';
import type { Draft } from '../wiki/draft.js';

/** Work that needs judgement, complete in itself. */
export interface Task {
  id: string;
  kind: string;
  instructions: string;
  input: Record<string, unknown>;
  schema: object;
}

export interface TaskOptions {
  /** Also offers what the built-in judge has read. */
  upgrade?: boolean;
  /** Also compares claims that the vault held before llmwiki, with each other. */
  all?: boolean;
  /** This kind was asked for by name, so what is not yet due is offered too. */
  asked?: boolean;
  focus?: string;
  /** The most tokens of material in one task. */
  materialTokens?: number;
  /** Only these raw files, whether or not they would be pending. */
  paths?: string[];
  /** For a judge on this computer: confidential sources too. */
  withPrivate?: boolean;
}

/** A task that may be due. Its input is costly, and is made only when it is handed out. */
export interface DueTask {
  id: string;
  /** The file that it concerns. */
  subject: string;
  /** Nothing where it turns out that there is nothing to judge. */
  input(): Record<string, unknown> | undefined;
}

export interface Submission {
  /** The name that is recorded, such as `agent` or `anthropic`. */
  judge: string;
  /** Drops the parts of an answer that fail a check and applies the rest. */
  dropFailures?: boolean;
  withPrivate?: boolean;
}

export interface Applied {
  /** `kept` is one section of a long source, held until the others arrive. `repeated` changed nothing. */
  status: 'applied' | 'kept' | 'repeated';
  /** The page that records the answer. */
  slug?: string;
  raw?: string;
  /** What `dropFailures` left out, and why. */
  dropped?: string[];
}

export interface TaskKind<Answer = never> {
  kind: string;
  role: 'fast' | 'deep';
  instructions: string;
  answer: v.GenericSchema;
  /** Derived from the state of the vault, the most useful first. */
  due(reader: Reader, options: TaskOptions): DueTask[];
  /** Checks an answer and plans all of it, or throws and plans none. */
  apply(draft: Draft, id: string, answer: Answer, submission: Submission): Applied;
}

const GUIDE_FILE = 'wiki-guide.md';
const GUIDE_TOKENS = 300;
const LISTED_PROBLEMS = 12;
const LANGUAGE_NAMES: Record<Language, string> = { en: 'English', ko: 'Korean' };

/** The leading lines of a text that fit a number of tokens. */
export function withinTokens(text: string, tokens: number): string {
  let kept = text.slice(0, tokens * 6);
  while (estimateTokens(kept) > tokens)
    kept = kept.slice(0, Math.max(kept.lastIndexOf('\n'), Math.floor(kept.length * 0.9)));
  return kept;
}

/** What every task is told of the vault and its reader. */
export function steering(reader: Reader, focus?: string): { language: string; guide?: string; focus?: string } {
  const { vault } = reader.index;
  const guide = new Note(GUIDE_FILE, readVaultText(vault.root, GUIDE_FILE) ?? '', 'other');
  const text = guide.isMarkedConfidential ? '' : guide.body.replace(/<!--[\s\S]*?-->/g, '').trim();
  return {
    language: LANGUAGE_NAMES[vault.language],
    guide: withinTokens(text, GUIDE_TOKENS) || undefined,
    focus: focus && withinTokens(focus, GUIDE_TOKENS / 3),
  };
}

export function badAnswer(problems: string[]): WikiError {
  const more = problems.length > LISTED_PROBLEMS ? [`and ${problems.length - LISTED_PROBLEMS} more`] : [];
  const list = [...problems.slice(0, LISTED_PROBLEMS), ...more].map((problem) => `\n- ${problem}`).join('');
  return new WikiError(
    'bad-answer',
    `The answer was refused, and nothing was written:${list}\n`,
    'Correct these and submit the whole answer again.',
  );
}

/** Refuses an answer with problems, unless the submission drops them. Returns them as what was dropped. */
export function refuseOrDrop(problems: string[], submission: Submission): string[] | undefined {
  if (problems.length > 0 && !submission.dropFailures) throw badAnswer(problems);
  return problems.length > 0 ? problems : undefined;
}

export function subjectChanged(id: string): WikiError {
  return new WikiError(
    'conflict',
    `The subject of task ${id} has changed or is gone.`,
    'Run `llmwiki tasks` for the current ones.',
  );
}

/** A line of text in an answer. The bound keeps a runaway reply out of the wiki. */
export function line(most: number): v.GenericSchema<string> {
  return v.pipe(v.string(), v.trim(), v.maxLength(most, `is longer than ${most} characters`));
}

export function filledLine(most: number): v.GenericSchema<string> {
  return v.pipe(line(most), v.regex(/[\p{L}\p{N}]/u, 'is empty'));
}

/** One of some words, in any letter case. */
export function oneOf<const Word extends string>(words: readonly Word[]): v.GenericSchema<string, Word> {
  return v.pipe(v.string(), v.toLowerCase(), v.picklist(words));
}
