import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { Wiki } from '../src/index.js';
import { mean } from './rows.js';
import type { Question } from './vaults.js';

export const BUDGET = 800;

/** How one question fared. A measure that does not apply to it is left out. */
export interface Scores {
  recall?: number;
  ndcg?: number;
  answer?: number;
  tokens: number;
  turnedAway?: number;
  loose?: number;
}

export function rankingScores(ranked: string[], relevant: string[]): Pick<Scores, 'recall' | 'ndcg'> {
  const gain = (slugs: string[]): number =>
    slugs.slice(0, 10).reduce((sum, slug, at) => sum + (relevant.includes(slug) ? 1 / Math.log2(at + 2) : 0), 0);
  const recall = relevant.filter((slug) => ranked.slice(0, 5).includes(slug)).length / relevant.length;
  return { recall, ndcg: gain(ranked) / gain(relevant) };
}

export function evidenceScores(text: string, { answers }: Question): Pick<Scores, 'answer' | 'tokens'> {
  const unlinked = text.replace(/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, '$1');
  const wanted = answers.filter((answer) => !/^(?:yes|no)$/i.test(answer));
  const answer = wanted.length > 0 ? Number(wanted.some((string) => unlinked.includes(string))) : undefined;
  return { answer, tokens: countTokens(text) };
}

export async function recallScores(wiki: Wiki, question: Question): Promise<Scores> {
  const { text, found, loose, pages } = await wiki.recall({ question: question.text, budget: BUDGET });
  // Notes repeat words of the question, which must not count as its answer.
  const { answer } = evidenceScores(pages.length > 0 ? text.replace(/^(?![>#]).*: .*$/gm, '') : '', question);
  return { answer, tokens: countTokens(text), turnedAway: Number(!found), loose: Number(loose) };
}

export function average(scores: Scores[], measure: keyof Scores): number {
  return mean(scores.flatMap((score) => score[measure] ?? []));
}

/** Parameters are tuned on the questions at even places. The others are held out. */
export function half<Item>(items: Item[], which: 'tuning' | 'held out'): Item[] {
  return items.filter((_, at) => at % 2 === (which === 'tuning' ? 0 : 1));
}

export function share(value: number): string {
  return value.toFixed(3).replace(/^0/, '');
}

/** ".912 (tuning .920, held out .904)" */
export function byHalves(scores: Scores[], measure: keyof Scores): string {
  const [tuning, heldOut] = (['tuning', 'held out'] as const).map((which) => average(half(scores, which), measure));
  return `${share(average(scores, measure))} (tuning ${share(tuning as number)}, held out ${share(heldOut as number)})`;
}
