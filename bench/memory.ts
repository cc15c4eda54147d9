import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer';
import { openWiki, type Task, type Wiki } from '../src/index.js';
import { extractBuiltin } from '../src/judges/builtin/extract.js';
import { readFrontmatter } from '../src/markdown/frontmatter.js';
import { escapeText } from '../src/markdown/inline.js';
import type { Row } from './rows.js';
import { inTemporaryFolder, readLines } from './vaults.js';

interface Pair {
  a: string;
  b: string;
  label: string;
}

type Side = { text: string };

const PAIR_SETS = { 'klue-nli': ['entailment', 'contradiction'], 'klue-sts': ['paraphrase'] };
const SOURCES_A_ROUND = 10;

/** Every `a` arrives before every `b`. `apart` gives each sentence a source; otherwise each side is one source. */
function writePairs(root: string, pairs: Pair[], apart: boolean): void {
  const folder = join(root, 'wiki', 'L2-episodic');
  mkdirSync(folder, { recursive: true });
  for (const [day, side] of (['a', 'b'] as const).entries()) {
    const ingested = `2026-01-0${day + 1}T00:00:00.000Z`;
    const head = `---\ntype: source\ningested: ${ingested}\nextracted_by: script\n${side === 'a' ? `matched: ${ingested}\n` : ''}---\n`;
    const lines = [...new Set(pairs.map((pair) => pair[side]))].map(
      (text, index) => `- claim:: ${escapeText(text)} ^${side}${index}\n`,
    );
    for (const [index, body] of (apart ? lines : [lines.join('')]).entries())
      writeFileSync(join(folder, `source-${side}${index}.md`), head + body);
  }
}

async function withWiki<Result>(work: (wiki: Wiki, root: string) => Promise<Result>): Promise<Result> {
  return inTemporaryFolder(async (root) => {
    const wiki = await openWiki(root, { create: true });
    try {
      return await work(wiki, root);
    } finally {
      wiki.close();
    }
  });
}

function key(...texts: string[]): string {
  return texts.map((text) => text.replace(/\s+/g, ' ').trim()).join('\n');
}

async function pairRows(data: string, name: string, labels: string[], apart: boolean): Promise<Row[]> {
  const pairs = readLines<Pair>(join(data, 'pairs', name, 'pairs.jsonl'));
  return withWiki(async (wiki, root) => {
    writePairs(root, pairs, apart);
    const offered = new Set<string>();
    // A long source is matched a part at a time, so each part is answered to bring the next.
    for (let isOpen = true; isOpen; ) {
      const { tasks } = await wiki.tasks({ kind: 'match', limit: pairs.length });
      for (const { a, b } of tasks.flatMap((task) => task.input.pairs as { a: Side; b: Side }[]))
        offered.add(key(a.text, b.text));
      isOpen = !apart && tasks[0] !== undefined;
      if (isOpen) await wiki.submit({ id: tasks[0]?.id as string, answer: { verdicts: [] } });
    }
    const wanted = pairs.filter(({ label }) => labels.includes(label));
    const share = wanted.filter(({ a, b }) => offered.has(key(b, a))).length / wanted.length;
    const rows = [
      {
        measure: `${name}: the partner is among five candidates, ${apart ? 'a source for each sentence' : 'a source for each side'}`,
        value: share.toFixed(3),
        target: '0.95',
        met: share >= 0.95,
      },
    ];

    const contradictions = pairs.filter(({ label }) => label === 'contradiction');
    if (contradictions.length === 0 || !apart) return rows;
    await wiki.consolidate();
    // A claim that was joined to another is listed only once, under the wording of either.
    const { claims } = await wiki.claims({ limit: pairs.length * 2 });
    const joined = new Set<string>();
    for (const { ref } of claims.filter(({ sources }) => sources > 1)) {
      const [claim] = (await wiki.why({ target: ref })).claims;
      const group = await Promise.all((claim?.support ?? []).map(({ slug }) => wiki.claims({ source: slug })));
      const texts = group.flatMap((listing) => listing.claims.map(({ text }) => text));
      for (const a of texts) for (const b of texts) joined.add(key(a, b));
    }
    const wrong = contradictions.filter(({ a, b }) => joined.has(key(a, b))).length;
    return [
      ...rows,
      {
        measure: `${name}: contradictions that the built-in judge joins`,
        value: `${wrong} of ${contradictions.length}`,
        target: '0',
        met: wrong === 0,
      },
    ];
  });
}

/** Reads with the built-in extractor, joins identical claims, and gives each topic a one-sentence overview. */
function scriptedAnswer({ kind, input }: Task): unknown {
  if (kind === 'extract') {
    const body = String(input.text);
    return extractBuiltin({
      title: String(input.title),
      aliases: [],
      body: body.slice(readFrontmatter(body).bodyStart),
      knownTopic: () => undefined,
    });
  }
  if (kind === 'match') {
    const pairs = input.pairs as { id: string; a: Side; b: Side }[];
    return { verdicts: pairs.filter(({ a, b }) => a.text === b.text).map(({ id }) => ({ id, verdict: 'same' })) };
  }
  if (kind === 'explain') {
    const topics = input.topics as { id: string; claims: { id: string }[] }[];
    return { overviews: topics.map(({ id, claims }) => ({ id, text: `An overview. [^${claims[0]?.id}]` })) };
  }
  return kind === 'merge' ? { verdicts: [] } : { placements: [] };
}

export async function benchTasks(data: string): Promise<Row[]> {
  const folder = join(data, 'vaults', 'agentic-wiki', 'wiki');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.md'))
    .sort();
  const spent = new Map<string, { tasks: number; tokens: number }>();
  await withWiki(async (wiki, root) => {
    await wiki.init();
    for (let first = 0; first < files.length; first += SOURCES_A_ROUND) {
      for (const path of files.slice(first, first + SOURCES_A_ROUND))
        cpSync(join(folder, path), join(root, 'raw', path));
      for (const kind of ['extract', 'match', 'merge', 'explain', 'organize']) {
        for (
          let { tasks } = await wiki.tasks({ kind, limit: 100 });
          tasks.length > 0;
          { tasks } = await wiki.tasks({ kind, limit: 100 })
        ) {
          for (const task of tasks) {
            await wiki.submit({ id: task.id, answer: scriptedAnswer(task) });
            const { tasks: count = 0, tokens = 0 } = spent.get(kind) ?? {};
            spent.set(kind, { tasks: count + 1, tokens: tokens + countTokens(JSON.stringify(task)) });
          }
        }
      }
      await wiki.consolidate();
    }
  });
  const each = (value: number, digits: number): string => (value / files.length).toFixed(digits);
  const total = [...spent.values()].reduce((sum, { tasks }) => sum + tasks, 0);
  return [
    {
      measure: 'tasks of all kinds for each source',
      value: each(total, 2),
      target: '4',
      met: total <= files.length * 4,
    },
    ...[...spent].map(([kind, { tasks, tokens }]) => ({
      measure: `of which ${kind}`,
      value: `${each(tasks, 2)}, in ${each(tokens, 0)} tokens`,
      target: '',
      met: true,
    })),
  ];
}

export async function benchMemory(data: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, labels] of Object.entries(PAIR_SETS)) {
    for (const apart of [false, true]) rows.push(...(await pairRows(data, name, labels, apart)));
  }
  return rows;
}
