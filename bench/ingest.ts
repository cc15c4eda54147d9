import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { openWiki, type Wiki } from '../src/index.js';
import { median, medianTime, type Row } from './rows.js';
import { average, byHalves, recallScores, type Scores } from './scores.js';
import { type Document, inTemporaryFolder, loadSet, spread, writeRawFiles, writeSpeedVault } from './vaults.js';

const LEAST_ANSWERED = 0.8;
const MOST_TASK_TOKENS = 2500;
const MOST_BATCH_GROWTH = 12;
const MOST_SINGLE_GROWTH = 3;
const SINGLE_SOURCES = 7;

function withVault<Result>(
  fill: (root: string) => void,
  work: (wiki: Wiki, root: string) => Promise<Result>,
): Promise<Result> {
  return inTemporaryFolder(async (root) => {
    fill(root);
    const wiki = await openWiki(root, { create: true });
    await wiki.init();
    return work(wiki, root).finally(() => wiki.close());
  });
}

async function answersAfterIngest(data: string): Promise<Row> {
  const { documents, questions } = loadSet(data, 'tydiqa-ko');
  const scores: Scores[] = [];
  await withVault(
    (root) => writeRawFiles(root, documents),
    async (wiki) => {
      await wiki.ingest();
      for (const question of questions) scores.push(await recallScores(wiki, question));
    },
  );
  return {
    measure: 'tydiqa-ko as raw files, built-in judge: answer',
    value: `${byHalves(scores, 'answer')} in ${average(scores, 'tokens').toFixed(0)} tokens`,
    target: '.80',
    met: average(scores, 'answer') >= LEAST_ANSWERED,
  };
}

function timeBatch(documents: Document[]): Promise<number> {
  return withVault(
    (root) => writeRawFiles(root, documents),
    (wiki) => medianTime([wiki], () => wiki.ingest()),
  );
}

/** Adds sources one at a time to a vault of some size. */
function addSingly(data: string, pages: number, sources: Document[]): Promise<{ ms: number; tokens: number }> {
  return withVault(
    (root) => writeSpeedVault(root, data, pages),
    async (wiki, root) => {
      const times: number[] = [];
      let tokens = 0;
      for (const source of sources) {
        writeRawFiles(root, [source]);
        const { tasks } = await wiki.tasks({ kind: 'extract', limit: 1 });
        tokens = Math.max(tokens, countTokens(JSON.stringify(tasks[0])) - countTokens(source.text));
        times.push(await medianTime([wiki], () => wiki.ingest()));
      }
      return { ms: median(times), tokens };
    },
  );
}

function growth(measure: string, small: number, large: number, most: number): Row {
  const value = `${small.toFixed(0)} → ${large.toFixed(0)} ms (${(large / small).toFixed(1)}×)`;
  return { measure, value, target: `at most ${most}×`, met: large <= small * most };
}

export async function benchIngest(data: string): Promise<Row[]> {
  const answers = await answersAfterIngest(data);
  const { documents } = loadSet(data, 'tydiqa-en');
  const [hundred, thousand] = [await timeBatch(spread(documents, 100)), await timeBatch(spread(documents, 1000))];
  const sources = spread(documents, SINGLE_SOURCES);
  const [small, large] = [await addSingly(data, 1000, sources), await addSingly(data, 10_000, sources)];
  return [
    answers,
    {
      measure: 'Most tokens in an extract task beside its source, 1,000 → 10,000 pages',
      value: `${small.tokens} → ${large.tokens}`,
      target: `at most ${MOST_TASK_TOKENS}`,
      met: Math.max(small.tokens, large.tokens) <= MOST_TASK_TOKENS,
    },
    growth('Ingest 100 → 1,000 sources', hundred, thousand, MOST_BATCH_GROWTH),
    growth('One more source, 1,000 → 10,000 pages', small.ms, large.ms, MOST_SINGLE_GROWTH),
  ];
}
