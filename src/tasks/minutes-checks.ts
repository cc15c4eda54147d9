import * as v from 'valibot';
import { foldName } from '../markdown/fingerprint.js';
import { shorten } from '../markdown/inline.js';
import type { Note } from '../memory/note.js';
import { unsupportedNumbers } from '../memory/numbers.js';
import type { FoundQuote } from '../memory/quotes.js';
import { filledLine, line } from './task.js';
import { readTurns, type Turn, turnFinder } from './turns.js';

export const PARTS = ['decisions', 'actions', 'discussion', 'open', 'check'] as const;
export type Part = (typeof PARTS)[number];

export interface Item {
  text: string;
  quote: string;
  speaker?: string;
  owner?: string;
  due?: string;
}

export type Minutes<Entry = Item> = { title?: string; summary: string } & Record<Part, Entry[]>;

export interface CheckedItem extends Item {
  line: number;
  time?: string;
}

const SAID = { text: filledLine(1000), quote: line(2000) };
const NAME = v.optional(line(100));
const ITEMS = v.optional(v.array(v.object({ ...SAID, speaker: NAME })), []);

export const MINUTES = v.object({
  title: v.optional(line(200)),
  summary: line(2000),
  decisions: ITEMS,
  actions: v.optional(v.array(v.object({ ...SAID, owner: NAME, due: NAME })), []),
  discussion: ITEMS,
  open: ITEMS,
  check: ITEMS,
});

const NEAR_CHARACTERS = 300;

export function mapParts<Entry>(entries: (part: Part) => Entry[]): Record<Part, Entry[]> {
  return Object.fromEntries(PARTS.map((part) => [part, entries(part)])) as Record<Part, Entry[]>;
}

/** Whole words, except that Korean joins particles to them. */
function mentions(passage: string, words: string): boolean {
  const wanted = foldName(words);
  return ` ${foldName(passage)} `.includes(/[가-힣]$/.test(wanted) ? wanted : ` ${wanted} `);
}

function doubtsAbout(
  { text, speaker, owner, due }: Item,
  near: string,
  turn: Turn | undefined,
): Partial<Record<keyof Item, string>> {
  const invented = unsupportedNumbers(text, near);
  const isSpeaker = (name: string): boolean => foldName(name) === foldName(turn?.speaker ?? '');
  const isShown = !speaker || isSpeaker(speaker) || (!turn?.speaker && mentions(near, speaker));
  const evidence = turn?.speaker ? `the quoted turn is by "${turn.speaker}"` : 'nothing beside the quote names them';
  return {
    ...(invented.length > 0 && {
      text: `the number ${invented.join(', ')} is not in or near its quote. Quote the passage that gives it, or leave it out`,
    }),
    ...(!isShown && { speaker: `the speaker is given as "${speaker}", but ${evidence}. Correct it or leave it out` }),
    ...(owner &&
      !isSpeaker(owner) &&
      !mentions(near, owner) && {
        owner: `the owner "${owner}" is not named in or near its quote. Use the transcript's word, or leave it out`,
      }),
    ...(due &&
      !mentions(near, due) && {
        due: `the date "${due}" is not said in or near its quote. Use the transcript's words, or leave it out`,
      }),
  };
}

/** Finds each item's quote and time. What fails a check is left out of `minutes` and named in `problems`. */
export function checkMinutes(transcript: Note, given: Minutes): { minutes: Minutes<CheckedItem>; problems: string[] } {
  const source = transcript.sourceText;
  const turnAt = turnFinder(readTurns(source.text));
  const problems: string[] = [];
  const check = (item: Item, where: string): CheckedItem[] => {
    const doubtsAt = (quote: FoundQuote): ReturnType<typeof doubtsAbout> =>
      doubtsAbout(item, source.around(quote, NEAR_CHARACTERS), turnAt(quote.start));
    const found = source.find(item.quote, (candidate) => Object.keys(doubtsAt(candidate)).length === 0);
    if (!found) {
      problems.push(
        `${where}: the quote "${shorten(item.quote, 80)}" is not in the transcript. Copy one unbroken passage, word for word`,
      );
      return [];
    }
    const doubts = doubtsAt(found);
    problems.push(...Object.values(doubts).map((doubt) => `${where}: ${doubt}`));
    const unproven = Object.fromEntries(Object.keys(doubts).map((key) => [key, undefined]));
    return doubts.text
      ? []
      : [{ ...item, ...unproven, quote: found.text, line: found.line, time: turnAt(found.start)?.time }];
  };
  const parts = mapParts((part) =>
    given[part].flatMap((item, index) => check(item, `${part}[${index}]`)).sort((a, b) => a.line - b.line),
  );
  const invented = unsupportedNumbers(given.summary, `${transcript.date ?? ''} ${source.text}`);
  if (invented.length > 0) problems.push(`summary: the number ${invented.join(', ')} is not in the transcript`);
  return { minutes: { title: given.title, summary: invented.length > 0 ? '' : given.summary, ...parts }, problems };
}
