import { shorten } from '../markdown/inline.js';
import { estimateTokens } from '../markdown/tokens.js';
import type { Claim } from '../memory/claims.js';
import { claimLines } from './claim-lines.js';
import { closingFence } from './code.js';
import { headerLines, headingLine, labelOf, quoted, type Shown } from './evidence.js';
import type { Passage } from './passages.js';
import type { Hit } from './rank.js';
import type { Reader } from './reader.js';
import type { Candidate } from './select.js';
import { substanceOf } from './substance.js';

/** A line whose merit falls this far below the best one's would only pad the answer. */
const MERIT_GAP = 12;
/** The less of the question the best line covers, the more of the weaker ones may hold the answer. */
const DOUBT_GAP = 16;
/** What a line must have to do with the question, where the leading lines cover all of it. */
const MIN_BEARING = 0.55;
const LEADING_LINES = 30;
const MAX_MISFITS = 6;
const MIN_CUT_CHARACTERS = 20;

function tokensOf(lines: string[]): number {
  return lines.reduce((sum, line) => sum + (line ? estimateTokens(`${line}\n`) : 0), 0);
}

/** Signs and decimal points tell values apart, so only case and the final mark are set aside. */
function wordingOf(text: string): string {
  return text.toLowerCase().replace(/[.。!]$/, '');
}

/** Equal for passages that say the same. A procedure's steps are the same in its record, its source and its page. */
function keyOf({ kind, text }: Passage): string {
  if (kind === 'code') return text;
  return kind === 'steps' ? text.replace(/^[a-z]+: .*$|\s/gm, '') : wordingOf(text);
}

/** Fills a budget with the most telling candidates, each statement once. */
class Chooser {
  readonly chosen = new Map<Hit, Shown[]>();
  misfits = 0;
  private readonly considered = new Set<Candidate>();
  private readonly said = new Set<string>();

  constructor(
    private readonly reader: Reader,
    private readonly candidates: Candidate[],
    private left: number,
  ) {}

  consider(candidate: Candidate): void {
    const { hit, note, fit } = candidate;
    const key = keyOf(fit.passage);
    if (this.considered.has(candidate)) return;
    this.considered.add(candidate);
    if (this.said.has(key) || this.isImplied(fit.passage)) return;
    const substance = substanceOf(this.reader, hit.page, note, fit.passage);
    if (substance === 'text') this.offer({ candidate, lines: fit.passage.text.split('\n') }, [key]);
    for (const claim of substance === 'text' ? [] : substance) {
      const view = this.said.has(wordingOf(claim.text)) ? undefined : claimLines(this.reader, claim, hit.page.path);
      if (view?.later) this.leadWith(view.later, candidate);
      if (view)
        this.offer(
          { candidate, lines: view.lines, claim: view.claim },
          view.covered.map(({ text }) => wordingOf(text)),
        );
    }
  }

  /** Of two claims that fit the question alike, the reader should meet the later one first. */
  private leadWith(later: Claim, earlier: Candidate): void {
    const rival = this.candidates.find(
      ({ fit }) => fit.passage.text.startsWith(later.text) && fit.covers >= earlier.fit.covers,
    );
    if (rival) this.consider(rival);
  }

  /** A relation adds nothing to a line that already has its words. */
  private isImplied({ kind, terms }: Passage): boolean {
    if (kind !== 'relation') return false;
    return [...this.chosen.values()]
      .flat()
      .some(({ candidate }) => terms.every((term) => candidate.fit.passage.terms.includes(term)));
  }

  private offer(whole: Shown, keys: string[]): void {
    const { hit } = whole.candidate;
    const room = this.left - this.overhead(whole);
    const cost = ({ lines }: Shown): number => tokensOf(lines.map(quoted));
    const shown = cost(whole) <= room ? whole : this.cut(whole, (part) => cost(part) <= room);
    if (!shown) {
      this.misfits++;
      return;
    }
    this.left = room - cost(shown);
    this.chosen.set(hit, [...(this.chosen.get(hit) ?? []), shown]);
    // What a stale page once said may still be said, as current, elsewhere.
    for (const key of hit.page.stale && !shown.claim ? [] : keys) this.said.add(key);
  }

  /** What an item costs beyond its own lines. */
  private overhead(shown: Shown): number {
    const { hit, fit } = shown.candidate;
    const others = this.chosen.get(hit);
    const isNew = (part: 'heading' | 'header'): boolean =>
      !others?.some((other) => other.candidate.fit.passage[part] === fit.passage[part]);
    return tokensOf([
      ...(others ? [] : headerLines(this.reader, hit.page)),
      isNew('heading') && (others || fit.passage.heading) ? quoted(headingLine(shown.candidate)) : '',
      isNew('header') && fit.passage.header ? quoted(fit.passage.header) : '',
      labelOf(shown),
    ]);
  }

  /** The best evidence is cut rather than left out. A claim never loses the lines that say where it stands. */
  private cut(whole: Shown, fits: (part: Shown) => boolean): Shown | undefined {
    if (this.chosen.size > 0 || (whole.claim && whole.lines.length > 1)) return undefined;
    const rest = `… (cut: read ${whole.candidate.hit.page.slug} for the rest)`;
    const keeping = (lines: string[]): Shown => ({ ...whole, lines: [...lines, ...closingFence(lines), rest] });
    let count = 0;
    while (count < whole.lines.length && fits(keeping(whole.lines.slice(0, count + 1)))) count++;
    if (count > 0) return keeping(whole.lines.slice(0, count));
    const [first = ''] = whole.lines;
    for (let length = first.length >> 1; length >= MIN_CUT_CHARACTERS; length = Math.floor(length * 0.8)) {
      const part = { ...whole, lines: [shorten(first, length)] };
      if (fits(part) && (!whole.claim || first === whole.claim.text)) return part;
    }
    return undefined;
  }
}

/** What to show of each page, the page with the best line first, and whether something was left out for lack of room. */
export function choose(
  reader: Reader,
  candidates: Candidate[],
  budget: number,
): { chosen: Map<Hit, Shown[]>; isCramped: boolean } {
  const chooser = new Chooser(reader, candidates, budget);
  const leading = candidates.slice(0, LEADING_LINES).filter(({ fit }) => !fit.passage.isPointer);
  const covers = leading.map(({ fit }) => Math.min(1, fit.covers));
  const leastBearing = MIN_BEARING * (covers[0] ?? 0) * Math.max(0, ...covers);
  let floor = Number.NEGATIVE_INFINITY;
  for (const candidate of candidates) {
    const { merit, bearing, fit } = candidate;
    // The best candidates may stand for nothing that can be shown, so the first that does sets the bar.
    if (chooser.chosen.size === 0) floor = merit - MERIT_GAP - DOUBT_GAP * Math.max(0, 1 - fit.covers);
    if (merit < floor || chooser.misfits > MAX_MISFITS) break;
    if (bearing >= leastBearing) chooser.consider(candidate);
  }
  return { chosen: chooser.chosen, isCramped: chooser.misfits > 0 };
}
