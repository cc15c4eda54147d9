import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWiki, type Wiki } from '../src/index.js';
import { median, type Row } from './rows.js';
import { type Document, inTemporaryFolder, loadSet, spread, writeRawFiles } from './vaults.js';

/** Ingested, these many sources make about 1,000 and 10,000 pages. */
const SOURCES = [450, 4500];
const ONE_ITEM_RUNS = 7;
const WHOLE_VAULT_RUNS = 1;

interface Subject {
  wiki: Wiki;
  root: string;
  topic: string;
  source: string;
  claim: string;
  /** A document that the vault does not hold. */
  fresh: Document;
  run: number;
}

type Measured = Record<string, (subject: Subject) => Promise<unknown>>;

function drop({ root, fresh, run }: Subject, name: string): string {
  const path = `raw/${name}-${run}.md`;
  writeFileSync(
    join(root, path),
    `---\ntitle: ${JSON.stringify(fresh.title)}\n---\n${fresh.text}\n\nFiled as ${name}.\n`,
  );
  return path;
}

const ONE_ITEM: Measured = {
  recall: ({ wiki, fresh }) => wiki.recall({ question: `What is known of ${fresh.title}?` }),
  search: ({ wiki, fresh }) => wiki.search({ query: fresh.title }),
  read: ({ wiki, topic }) => wiki.read({ slug: topic }),
  why: ({ wiki, claim }) => wiki.why({ target: claim }),
  pack: ({ wiki, topic }) => wiki.pack({ slugs: [topic] }),
  'claims --topic': ({ wiki, topic }) => wiki.claims({ topic }),
  'ingest PATH': (subject) => subject.wiki.ingest({ paths: [drop(subject, 'ingested')] }),
  'tasks and submit': async (subject) => {
    drop(subject, 'submitted');
    const [task] = (await subject.wiki.tasks({ kind: 'extract', limit: 1 })).tasks;
    return subject.wiki.submit({ id: task?.id ?? '', answer: { summary: 'A note.', topics: [], claims: [] } });
  },
  note: ({ wiki, run }) => wiki.note({ text: `Thought ${run}.` }),
  confirm: ({ wiki, topic }) => wiki.confirm({ slugs: [topic] }),
  correct: ({ wiki, claim }) => wiki.correct({ claim, text: 'It is otherwise.' }),
  retract: ({ wiki, source }) => wiki.retract({ target: source }),
  undo: ({ wiki }) => wiki.undo(),
  rename: ({ wiki, topic }) => wiki.rename({ old: topic, new: `${topic}-renamed` }),
};

const WHOLE_VAULT: Measured = {
  status: ({ wiki }) => wiki.status(),
  lint: ({ wiki }) => wiki.lint(),
  'lint --fix': ({ wiki }) => wiki.lint({ fix: true }),
  consolidate: ({ wiki }) => wiki.consolidate(),
  moc: ({ wiki }) => wiki.moc(),
  decay: ({ wiki }) => wiki.decay(),
  claims: ({ wiki }) => wiki.claims(),
  topics: ({ wiki }) => wiki.topics(),
  changes: ({ wiki }) => wiki.changes(),
  review: ({ wiki }) => wiki.review(),
  weekly: ({ wiki }) => wiki.weekly(),
  'search --literal': ({ wiki }) => wiki.search({ query: 'population', literal: true }),
};

/** Processor time, which leaves out the waits for the disk that would hide growth behind a constant. */
async function processorMs(work: () => Promise<unknown>): Promise<number> {
  const started = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000;
}

/** A small vault fits the cache of parsed pages and a large one does not, so neither may start with it. */
async function afresh(subject: Subject, operation: Measured[string]): Promise<unknown> {
  const wiki = await openWiki(subject.root);
  return operation({ ...subject, wiki }).finally(() => wiki.close());
}

async function timeAll(root: string, documents: Document[], spare: Document[]): Promise<Map<string, number>> {
  const wiki = await openWiki(root, { create: true });
  try {
    await wiki.init();
    writeRawFiles(root, documents);
    const times = new Map([['ingest', await processorMs(() => wiki.ingest())]]);
    const { topics } = await wiki.topics({ limit: documents.length * 2 });
    const subjects: Subject[] = [];
    for (const [run, { slug = '' }] of spread(topics.slice(topics.length / 10), ONE_ITEM_RUNS).entries()) {
      const [claim] = (await wiki.claims({ topic: slug })).claims;
      subjects.push({
        wiki,
        root,
        topic: slug,
        source: claim?.source ?? '',
        claim: claim?.ref ?? '',
        fresh: spare[run] as Document,
        run,
      });
    }
    for (const [name, operation] of Object.entries({ ...ONE_ITEM, ...WHOLE_VAULT })) {
      const runs: number[] = [];
      for (const subject of subjects.slice(0, name in ONE_ITEM ? ONE_ITEM_RUNS : WHOLE_VAULT_RUNS))
        runs.push(await processorMs(() => (name in ONE_ITEM ? operation(subject) : afresh(subject, operation))));
      times.set(name, median(runs));
    }
    return times;
  } finally {
    wiki.close();
  }
}

/** Every operation through the library, on wikis that the built-in judge made from HotpotQA's documents. */
export async function benchGrowth(data: string): Promise<Row[]> {
  const { documents } = loadSet(data, 'hotpotqa-500');
  const times: Map<string, number>[] = [];
  for (const count of SOURCES) {
    times.push(
      await inTemporaryFolder((root) => timeAll(root, documents.slice(0, count), documents.slice(-ONE_ITEM_RUNS))),
    );
  }
  return [...(times[0] ?? [])].map(([name, small]) => {
    const large = times[1]?.get(name) ?? Number.NaN;
    const limit = name in ONE_ITEM ? 3 : 12;
    return {
      measure: name,
      value: `${(large / small).toFixed(1)}× (${small.toFixed(1)} ms, ${large.toFixed(1)} ms)`,
      target: `${limit}×`,
      met: large <= small * limit,
    };
  });
}
