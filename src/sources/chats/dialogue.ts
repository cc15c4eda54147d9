import { stripVTControlCharacters } from 'node:util';
import * as v from 'valibot';
import { counted } from '../../counting.js';
import { escapeText, oneLine, shorten } from '../../markdown/inline.js';
import { heading, inertMarkdown, joinBlocks } from '../compose.js';
import type { Converted } from '../converted.js';

export interface Turn {
  speaker: string;
  text: string;
}

export interface Dialogue {
  title?: string | null;
  published?: string;
  url?: string;
  turns: Turn[];
  /** Tool calls, their output, reasoning and attachments. */
  skipped: number;
}

export const USER = 'User';
const TITLE_LENGTH = 80;

/** A message's content: text, or typed blocks of which only some are text. */
export const Content = v.union([
  v.string(),
  v.array(v.union([v.string(), v.object({ type: v.optional(v.string()), text: v.nullish(v.string()) })])),
]);

/** Adds the text of a message as a turn, and counts its other blocks as skipped. */
export function addTurn(
  dialogue: Dialogue,
  speaker: string,
  content: v.InferOutput<typeof Content>,
  clean: (text: string) => string = (text) => text,
): void {
  for (const block of [content].flat()) {
    const text =
      typeof block === 'string' ? block : /^(?:\w+_)?text$/.test(block.type ?? 'text') ? block.text : undefined;
    if (typeof text !== 'string') dialogue.skipped++;
    else if (clean(text).trim()) dialogue.turns.push({ speaker, text: clean(text) });
  }
}

export function dialogueDocument({ title, published, url, turns, skipped }: Dialogue): Converted {
  const name = title?.trim() || shorten(oneLine(turns[0]?.text ?? ''), TITLE_LENGTH);
  const blocks = turns.flatMap(({ speaker, text }, at) => [
    speaker === turns[at - 1]?.speaker ? '' : heading(2, speaker),
    inertMarkdown(stripVTControlCharacters(text), 2),
  ]);
  return {
    markdown: turns.length > 0 ? joinBlocks([heading(1, escapeText(name)), ...blocks]) : '',
    title: name,
    published,
    url,
    kind: 'verbal',
    notes: skipped > 0 ? [`Kept the dialogue and skipped ${counted(skipped, 'other item')}, such as tool output.`] : [],
  };
}
