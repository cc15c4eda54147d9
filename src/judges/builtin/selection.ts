import type { Statement } from './statements.js';

export interface Ranked {
  statement: Statement;
  worth: number;
}

/** A source with no more statements than this keeps them all. */
export const SHORT_SOURCE = 16;
/** Decisions and actions are all kept up to this many. */
const OUTCOMES_IN_FULL = 200;
/** Past those limits, this many picks for each square root of the rest. */
const GROWTH = 2.5;
/** A statement is kept when fewer than this many of its neighbours are better. */
const RIVALS = 4;
const LONGEST_PAIR = 300;

/**
 * Keeps the statements that stand out among their neighbours. Unlike a ranking of the whole source, this covers
 * every part of it, and an edit can only change the picks nearby.
 */
function standingOut(ranked: Ranked[], inFull: number): Ranked[] {
  if (ranked.length <= inFull) return ranked;
  const wanted = inFull + GROWTH * Math.sqrt(ranked.length - inFull);
  const reach = Math.round(((RIVALS * ranked.length) / wanted - 1) / 2);
  return ranked.filter(({ worth }, at) => {
    let better = 0;
    for (let step = 1; step <= reach && better < RIVALS; step++) {
      if ((ranked[at - step]?.worth ?? -Infinity) >= worth) better++;
      if ((ranked[at + step]?.worth ?? -Infinity) > worth) better++;
    }
    return better < RIVALS;
  });
}

function isOutcome({ statement }: Ranked): boolean {
  return statement.filed || statement.kind === 'decision' || statement.kind === 'action';
}

export function pick(ranked: Ranked[]): Set<Statement> {
  const alone = ranked.filter(({ statement }) => !statement.dangling);
  const usable = alone.length > 0 ? alone : ranked;
  const rest = usable.filter((each) => !isOutcome(each));
  const picks = [...standingOut(ranked.filter(isOutcome), OUTCOMES_IN_FULL), ...standingOut(rest, SHORT_SOURCE)];
  return new Set(picks.map(({ statement }) => statement));
}

/**
 * A short source should lose no statement, and "It was 450 ms last year." means nothing alone. So such a sentence
 * stays with the one that it follows. Returns the two as one statement, by the first.
 */
export function pairSequels(ranked: Ranked[], kept: ReadonlySet<Statement>): Map<Statement, Statement> {
  const pairs = new Map<Statement, Statement>();
  if (ranked.length > SHORT_SOURCE) return pairs;
  ranked.forEach(({ statement: first }, at) => {
    const next = ranked[at + 1]?.statement;
    if (!next?.dangling || kept.has(next) || next.passage !== first.passage || next.position !== first.position + 1)
      return;
    const text = `${first.text} ${next.text}`;
    // A sentence that lost its "However," would no longer follow from the first.
    const whole = next.quote.startsWith(next.text.slice(0, 2));
    if (whole && text.length <= LONGEST_PAIR)
      pairs.set(first, { ...first, text, quote: `${first.quote} ${next.quote}` });
  });
  return pairs;
}
