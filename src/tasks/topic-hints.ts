import { tally } from '../counting.js';
import { shorten } from '../markdown/inline.js';
import { estimateTokens } from '../markdown/tokens.js';
import { tierOf } from '../memory/names.js';
import { Matches } from '../search/match.js';
import { weigh } from '../search/query.js';
import type { Reader } from '../search/reader.js';
import { PRIVATE_ENTRY, RAW_ENTRY } from '../search/store.js';
import { termsOf } from '../search/terms.js';

export interface TopicHint {
  name: string;
  definition?: string;
}

const MAX_HINTS = 30;
const HINT_TOKENS = 700;
const TELLING_TERMS = 60;
const EXAMINED_FILES = 300;
const DEFINITION_LENGTH = 90;

/** The existing topics that a text is likely about. Their number and size are bounded whatever the vault's. */
export function likelyTopics(reader: Reader, text: string, ofEarlierSections: TopicHint[] = []): TopicHint[] {
  const { store } = reader.index;
  const counts = tally(termsOf(text));
  const telling = [...counts]
    .map(([term, count]) => ({ ...weigh(reader, term), count }))
    .filter((term) => term.frequency > 0)
    .sort((a, b) => b.weight * Math.log(1 + b.count) - a.weight * Math.log(1 + a.count))
    .slice(0, TELLING_TERMS);
  const named: TopicHint[] = [];
  const near: TopicHint[] = [];
  let examined = 0;
  for (const id of new Matches(store, telling).files(RAW_ENTRY | PRIVATE_ENTRY)) {
    const page = store.info(id);
    if (examined++ >= EXAMINED_FILES || named.length >= MAX_HINTS) break;
    if (
      tierOf(page.type) !== 'L3' ||
      /^(?:fact|synthesis)$/.test(page.type) ||
      page.stale ||
      page.problem ||
      reader.isWithheld(page)
    )
      continue;
    const shares = [page.title, ...(page.aliases ?? [])]
      .map(termsOf)
      .map((terms) => terms.filter((term) => counts.has(term)).length / terms.length);
    const hint = {
      name: shorten(page.title, DEFINITION_LENGTH),
      definition: page.description && shorten(page.description, DEFINITION_LENGTH),
    };
    if (shares.includes(1)) named.push(hint);
    else if (shares.some((share) => share >= 0.5)) near.push(hint);
  }
  let tokens = 0;
  const hints = new Map(
    [...ofEarlierSections.slice(0, MAX_HINTS / 2), ...named, ...near].map((hint) => [hint.name, hint]),
  );
  return [...hints.values()].slice(0, MAX_HINTS).filter((hint) => {
    tokens += estimateTokens(JSON.stringify(hint));
    return tokens <= HINT_TOKENS;
  });
}
