import { openWiki } from '../src/index.js';
import { mean, median, type Row } from './rows.js';
import { inTemporaryFolder } from './vaults.js';
import { compileWiki, ONE_ITEM, SOURCES, type Subject, subjectsOf, throughLibrary, WHOLE_VAULT } from './workload.js';

const ONE_ITEM_RUNS = 15;
const WHOLE_VAULT_RUNS = 3;

/** Processor time, which leaves out the waits for the disk that would hide growth behind a constant. */
async function processorTimes<Item>(items: Item[], work: (item: Item) => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  for (const item of items) {
    const started = process.cpuUsage();
    await work(item);
    const { user, system } = process.cpuUsage(started);
    times.push((user + system) / 1000);
  }
  return times;
}

async function timeAll(root: string, data: string, sources: number): Promise<Map<string, number>> {
  const [ingest = Number.NaN] = await processorTimes([sources], (count) => compileWiki(root, data, count));
  const times = new Map([['ingest', ingest]]);
  const wiki = await openWiki(root);
  let subjects: Subject[];
  try {
    subjects = await subjectsOf(wiki, root, data, ONE_ITEM_RUNS);
    for (const [name, operation] of Object.entries(ONE_ITEM))
      times.set(name, median(await processorTimes(subjects, (subject) => operation(throughLibrary(wiki), subject))));
  } finally {
    wiki.close();
  }
  for (const [name, operation] of Object.entries(WHOLE_VAULT)) {
    // A small vault fits the cache of parsed pages and a large one does not, so neither may start with it.
    const runs = await processorTimes(subjects.slice(0, WHOLE_VAULT_RUNS), async (subject) => {
      const fresh = await openWiki(root);
      await operation(throughLibrary(fresh), subject).finally(() => fresh.close());
    });
    // The first run of a write finds the most to do, and a median would leave it out.
    times.set(name, mean(runs));
  }
  return times;
}

/** Every operation through the library, on ten times the pages. */
export async function benchGrowth(data: string): Promise<Row[]> {
  // Whichever vault came first would also pay for compiling the code, which would flatter the ratio.
  await inTemporaryFolder((root) => timeAll(root, data, SOURCES['1,000']));
  const smaller = await inTemporaryFolder((root) => timeAll(root, data, SOURCES['1,000']));
  const larger = await inTemporaryFolder((root) => timeAll(root, data, SOURCES['10,000']));
  return [...smaller].map(([name, small]) => {
    const large = larger.get(name) ?? Number.NaN;
    const limit = name in ONE_ITEM ? 3 : 12;
    return {
      measure: name,
      value: `${(large / small).toFixed(1)}× (${small.toFixed(1)} ms, ${large.toFixed(1)} ms)`,
      target: `${limit}×`,
      met: large <= small * limit,
    };
  });
}
