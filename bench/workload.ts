import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWiki, type Wiki } from '../src/index.js';
import { digest } from '../src/markdown/fingerprint.js';
import { type Document, loadSet, spread, writeRawFiles } from './vaults.js';

/** Runs an operation through one interface. */
export type Runner = (name: string, input?: Record<string, unknown>) => Promise<unknown>;

/** What one run of the operations works on. No two runs share one, since writes use them up. */
export interface Subject {
  root: string;
  topic: string;
  /** A topic that is merged away, and one that is superseded. */
  others: [string, string];
  source: string;
  claim: string;
  /** A document that the vault does not hold. */
  fresh: Document;
}

type Workload = Record<string, (run: Runner, subject: Subject) => Promise<unknown>>;

/** Ingested, a source makes about 2.1 pages. */
export const SOURCES = { '1,000': 450, '10,000': 4500, '100,000': 47_000 };
const SPARE_DOCUMENTS = 60;
const NAME_ENDINGS = ['', 'a', 'o', 'en', 'is', 'ur', 'el', 'ia', 'ot', 'um'];

function drop({ root, fresh }: Subject, name: string): string {
  const path = `raw/${name}-${digest(fresh.id, 6)}.md`;
  const text = `---\ntitle: ${JSON.stringify(fresh.title)}\n---\n${fresh.text}\n\nFiled as ${name}.\n`;
  writeFileSync(join(root, path), text);
  return path;
}

export const ONE_ITEM: Workload = {
  recall: (run, { fresh }) => run('recall', { question: `What is known of ${fresh.title}?` }),
  ask: (run, { fresh }) => run('ask', { question: `Who or what is ${fresh.title}?` }),
  search: (run, { fresh }) => run('search', { query: fresh.title }),
  expand: (run, { fresh }) => run('expand', { terms: fresh.title.split(' ').slice(0, 5) }),
  read: (run, { topic }) => run('read', { slug: topic }),
  why: (run, { claim }) => run('why', { target: claim }),
  pack: (run, { topic }) => run('pack', { slugs: [topic] }),
  'claims --topic': (run, { topic }) => run('claims', { topic }),
  'ingest PATH': (run, subject) => run('ingest', { paths: [drop(subject, 'ingested')] }),
  'tasks and submit': async (run, subject) => {
    drop(subject, 'submitted');
    const listed = JSON.stringify(await run('tasks', { kind: 'extract', limit: 1 }));
    const [id] = /extract\.[^"\\]+/.exec(listed) ?? [];
    return run('submit', { id, answer: JSON.stringify({ summary: 'A note.', topics: [], claims: [] }) });
  },
  note: (run, { fresh }) => run('note', { text: `Read up on ${fresh.title}.` }),
  'note and session close': async (run, { fresh }) => {
    await run('note', { text: `Asked about ${fresh.title}.` });
    return run('session', { action: 'close' });
  },
  confirm: (run, { topic }) => run('confirm', { slugs: [topic] }),
  promote: (run, { claim }) => run('promote', { target: claim }),
  correct: (run, { claim }) => run('correct', { claim, text: 'It is otherwise.' }),
  supersede: (run, { topic, others }) => run('supersede', { old: others[1], new: topic }),
  merge: (run, { topic, others }) => run('merge', { from: others[0], into: topic }),
  retract: (run, { source }) => run('retract', { target: source }),
  history: (run) => run('history'),
  undo: (run) => run('undo'),
  rename: (run, { topic }) => run('rename', { old: topic, new: `${topic}-renamed` }),
};

export const WHOLE_VAULT: Workload = {
  status: (run) => run('status'),
  lint: (run) => run('lint'),
  'lint --fix': (run) => run('lint', { fix: true }),
  consolidate: (run) => run('consolidate'),
  moc: (run) => run('moc'),
  decay: (run) => run('decay'),
  claims: (run) => run('claims'),
  topics: (run) => run('topics'),
  changes: (run) => run('changes'),
  review: (run) => run('review'),
  weekly: (run) => run('weekly'),
  'search --literal': (run) => run('search', { query: 'population', literal: true }),
  'export claims': (run) => run('export', { what: 'claims' }),
  'adopt --dry-run': (run) => run('adopt', { dryRun: true }),
  cost: (run) => run('cost'),
  doctor: (run) => run('doctor'),
};

export function throughLibrary(wiki: Wiki): Runner {
  return (name, input) => (wiki[name as 'status'] as (input?: object) => Promise<unknown>)(input);
}

/** Ingests HotpotQA's documents with the built-in judge. Once they run out, they come again with altered names. */
export async function compileWiki(root: string, data: string, sources: number): Promise<void> {
  const documents = loadSet(data, 'hotpotqa-500').documents.slice(0, -SPARE_DOCUMENTS);
  const altered = NAME_ENDINGS.slice(0, Math.ceil(sources / documents.length)).flatMap((ending) => {
    const alter = (text: string): string => text.replace(/\b[A-Z][a-z]{3,}/g, `$&${ending}`);
    return documents.map(({ id, title, text }) => ({ id, title: alter(title), text: alter(text) }));
  });
  const wiki = await openWiki(root, { create: true });
  try {
    await wiki.init();
    writeRawFiles(root, altered.slice(0, sources));
    await wiki.ingest();
  } finally {
    wiki.close();
  }
}

/** Subjects from all over a wiki, leaving out the tenth of its topics that most sources name. */
export async function subjectsOf(wiki: Wiki, root: string, data: string, count: number): Promise<Subject[]> {
  const spare = loadSet(data, 'hotpotqa-500').documents.slice(-SPARE_DOCUMENTS);
  const { topics } = await wiki.topics({ limit: 100_000 });
  const slugs = spread(topics.slice(topics.length / 10), count * 3).map(({ slug = '' }) => slug);
  const { claims } = await wiki.claims({ limit: 2000 });
  const ofOwnSource = spread([...new Map(claims.map((claim) => [claim.source, claim])).values()], count);
  return ofOwnSource.map(({ source, ref }, at) => {
    const [topic = '', merged = '', superseded = ''] = slugs.slice(at * 3);
    return { root, topic, others: [merged, superseded], source, claim: ref, fresh: spare[at] as Document };
  });
}
