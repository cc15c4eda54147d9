import { openWiki, type Wiki } from '../src/index.js';
import { mean, median, type Row } from './rows.js';
import { inTemporaryFolder } from './vaults.js';
import { compileWiki, ONE_ITEM, SOURCES, type Subject, subjectsOf, throughLibrary, WHOLE_VAULT } from './workload.js';

const ONE_ITEM_RUNS = 15;
const WHOLE_VAULT_RUNS = 5;

interface Site {
  root: string;
  wiki: Wiki;
  subjects: Subject[];
}

/** Processor time, which leaves out the waits for the disk that would hide growth behind a constant. */
async function processorMs(work: () => Promise<unknown>): Promise<number> {
  const started = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000;
}

/** The vaults take turns, so that compiling the code and a slow moment of the machine fall on both alike. */
async function inTurns(
  sites: Site[],
  runs: number,
  work: (site: Site, subject: Subject) => Promise<unknown>,
): Promise<number[][]> {
  const times = sites.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [at, site] of sites.entries())
      times[at]?.push(await processorMs(() => work(site, site.subjects[run] as Subject)));
  }
  return times;
}

function row(measure: string, [small = Number.NaN, large = Number.NaN]: number[], limit: number): Row {
  const value = `${(large / small).toFixed(1)}× (${small.toFixed(1)} ms, ${large.toFixed(1)} ms)`;
  return { measure, value, target: `${limit}×`, met: large <= small * limit };
}

async function compare(data: string, vaults: [root: string, sources: number][]): Promise<Row[]> {
  const ingests: number[] = [];
  const sites: Site[] = [];
  for (const [root, sources] of vaults) {
    ingests.push(await processorMs(() => compileWiki(root, data, sources)));
    const wiki = await openWiki(root);
    sites.push({ root, wiki, subjects: await subjectsOf(wiki, root, data, ONE_ITEM_RUNS) });
  }
  const rows = [row('ingest', ingests, 12)];
  for (const [name, operation] of Object.entries(ONE_ITEM)) {
    const times = await inTurns(sites, ONE_ITEM_RUNS, ({ wiki }, subject) => operation(throughLibrary(wiki), subject));
    rows.push(row(name, times.map(median), 3));
  }
  for (const { wiki } of sites) wiki.close();
  for (const [name, operation] of Object.entries(WHOLE_VAULT)) {
    // A small vault fits the cache of parsed pages and a large one does not, so neither may start with it.
    const times = await inTurns(sites, WHOLE_VAULT_RUNS, async ({ root }, subject) => {
      const fresh = await openWiki(root);
      await operation(throughLibrary(fresh), subject).finally(fresh.close);
    });
    // The first run of a write finds the most to do, and a median would leave it out.
    rows.push(row(name, times.map(mean), 12));
  }
  return rows;
}

/** Every operation through the library, on ten times the pages. */
export function benchGrowth(data: string): Promise<Row[]> {
  return inTemporaryFolder((small) =>
    inTemporaryFolder((large) =>
      compare(data, [
        [small, SOURCES['1,000']],
        [large, SOURCES['10,000']],
      ]),
    ),
  );
}
