import { openWiki } from '../src/index.js';
import { brief, KEYWORD_COUNTS, keywordsOf, letFilesAge, PEER } from './peer.js';
import type { Row } from './rows.js';
import {
  average,
  BUDGET,
  byHalves,
  evidenceScores,
  rankingScores,
  recallScores,
  type Scores,
  share,
} from './scores.js';
import { startServer } from './server.js';
import { inTemporaryFolder, loadSet, type Question, type RetrievalSet, spread, writeSetVault } from './vaults.js';

type Measure = 'recall' | 'ndcg' | 'answer';

interface Trial {
  name: string;
  targets: Partial<Record<Measure, number>>;
  /** The set whose questions this one cannot answer: in the same language, where there is one. */
  stranger: string;
}

const TRIALS: Trial[] = [
  { name: 'tydiqa-ko', targets: { recall: 0.88, answer: 0.92 }, stranger: 'jsquad' },
  { name: 'tydiqa-en', targets: { recall: 0.96, answer: 0.945 }, stranger: 'scifact' },
  { name: 'hotpotqa-500', targets: { recall: 0.92, answer: 0.94 }, stranger: 'tydiqa-en' },
  { name: 'jsquad', targets: { recall: 0.97, answer: 0.98 }, stranger: 'tydiqa-ko' },
  { name: 'scifact', targets: { ndcg: 0.71 }, stranger: 'hotpotqa-500' },
];
const LABELS: Record<Measure, string> = { recall: 'R@5', ndcg: 'nDCG@10', answer: 'answer' };
const STRANGE_QUESTIONS = 200;

type Relevant = (question: Question) => string[];

async function scoreOurs(
  root: string,
  set: RetrievalSet,
  relevant: Relevant,
  strange: Question[],
): Promise<Scores[][]> {
  const wiki = await openWiki(root);
  const own: Scores[] = [];
  const others: Scores[] = [];
  for (const question of set.questions) {
    const { results } = await wiki.search({ query: question.text, top: 10 });
    const ranked = results.map(({ slug }) => slug);
    own.push({ ...rankingScores(ranked, relevant(question)), ...(await recallScores(wiki, question)) });
  }
  for (const question of strange) others.push(await recallScores(wiki, question));
  wiki.close();
  return [own, others];
}

/** One list of scores for each number of keywords. */
async function scorePeer(root: string, set: RetrievalSet, relevant: Relevant, sample: number): Promise<Scores[][]> {
  await letFilesAge();
  const peer = await startServer(PEER, root);
  const texts = set.documents.map(({ title, text }) => `${title} ${text}`.toLowerCase());
  const runs = KEYWORD_COUNTS.map((): Scores[] => []);
  for (const question of spread(set.questions, sample)) {
    const keywords = keywordsOf(question.text, texts);
    let scores: Scores | undefined;
    for (const [at, count] of KEYWORD_COUNTS.entries()) {
      if (!scores || keywords.length > (KEYWORD_COUNTS[at - 1] ?? 0)) {
        const { slugs, text } = await brief(peer, keywords.slice(0, count));
        scores = { ...rankingScores(slugs, relevant(question)), ...evidenceScores(text, question) };
      }
      runs[at]?.push(scores);
    }
  }
  await peer.close();
  return runs;
}

function doubts(measure: string, scores: Scores[]): Row {
  const value = `${byHalves(scores, 'turnedAway')}; ${share(average(scores, 'loose'))} more marked as loose`;
  return { measure, value, target: '', met: true };
}

async function runTrial(root: string, data: string, trial: Trial, peerQuestions: number): Promise<Row[]> {
  const { name, targets, stranger } = trial;
  const set = loadSet(data, name);
  const slugs = writeSetVault(root, set);
  const relevant: Relevant = (question) => question.relevant.map((id) => slugs.get(id) as string);
  const strange = spread(loadSet(data, stranger).questions, STRANGE_QUESTIONS);
  const [own = [], others = []] = await scoreOurs(root, set, relevant, strange);
  const peerRuns = peerQuestions > 0 ? await scorePeer(root, set, relevant, peerQuestions) : [];
  const rows = (Object.entries(targets) as [Measure, number][]).map(([measure, target]): Row => {
    const [best] = peerRuns.toSorted((a, b) => average(b, measure) - average(a, measure));
    const size = best && measure === 'answer' ? ` in ${average(best, 'tokens').toFixed(0)} tokens` : '';
    const peer = best ? `; peer ${share(average(best, measure))}${size} (${best.length} questions)` : '';
    const met = average(own, measure) >= target;
    return { measure: `${name}: ${LABELS[measure]}`, value: byHalves(own, measure) + peer, target: share(target), met };
  });
  const tokens = average(own, 'tokens');
  return [
    ...rows,
    {
      measure: `${name}: tokens`,
      value: `mean ${tokens.toFixed(0)}; ${share(own.filter((score) => score.tokens > BUDGET).length / own.length)} of answers are over`,
      target: `mean at most ${BUDGET}`,
      met: tokens <= BUDGET,
    },
    doubts(`${name}: its own questions turned away`, own),
    doubts(`${name}: ${stranger}'s questions turned away`, others),
  ];
}

/** The peer takes a quarter of a second for a question, so it is asked only `peerQuestions` of each set. */
export async function benchQuality(data: string, peerQuestions: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (const trial of TRIALS)
    rows.push(...(await inTemporaryFolder((root) => runTrial(root, data, trial, peerQuestions))));
  return rows;
}
