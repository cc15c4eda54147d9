import { MOST_WORDS } from './names.js';
import { isFunctionWord, readings, type Word } from './words.js';

/** A name where a sentence has it. */
export interface Mention<Named> {
  named: Named;
  start: number;
  end: number;
}

/** Finds names from left to right, the longest first, so "New York Times" is no mention of "York". */
export function mentionsIn<Named>(
  sentence: string,
  words: Word[],
  lookUp: (phrase: string) => Named | undefined,
): Mention<Named>[] {
  const mentions: Mention<Named>[] = [];
  let covered = 0;
  words.forEach((first, from) => {
    if (first.start < covered || isFunctionWord(first)) return;
    let longest: Mention<Named> | undefined;
    for (const last of words.slice(from, from + MOST_WORDS)) {
      if (last !== first && !last.joined && !/^\p{Lu}\. $|[·/]$/u.test(sentence.slice(last.start - 3, last.start)))
        break;
      if (last !== first && isFunctionWord(last) && last.text !== 'I') continue;
      for (const reading of readings(last.text)) {
        const named = lookUp(sentence.slice(first.start, last.start) + reading);
        if (named === undefined) continue;
        longest = { named, start: first.start, end: last.start + reading.length };
        break;
      }
    }
    if (!longest) return;
    mentions.push(longest);
    covered = longest.end;
  });
  return mentions;
}
