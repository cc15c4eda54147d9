import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { openWiki } from '../src/index.js';
import { serveBuilt } from '../test/viewer.js';
import { medianTime, type Row } from './rows.js';
import { startServer } from './server.js';
import { inTemporaryFolder } from './vaults.js';
import {
  compileWiki,
  ONE_ITEM,
  type Runner,
  SOURCES,
  type Subject,
  subjectsOf,
  throughLibrary,
  WHOLE_VAULT,
} from './workload.js';

const ONE_ITEM_RUNS = 3;
const PROSE_SOURCES = 40;

interface Interface {
  run: Runner;
  /** The workloads that it offers, where that is not all. */
  offers?: string[];
  close(): unknown;
}

async function library(root: string): Promise<Interface> {
  const wiki = await openWiki(root);
  return { run: throughLibrary(wiki), close: wiki.close };
}

async function commandLine(root: string): Promise<Interface> {
  const run: Runner = async (name, { answer, ...input } = {}) => {
    const flags = Object.entries(input).flatMap(([key, given]) => {
      const flag = `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
      return [given].flat().map((value) => (value === true ? flag : `${flag}=${value}`));
    });
    const words = ['dist/cli.js', '--root', root, '--json', name, ...flags, ...(answer ? ['--answer=-'] : [])];
    const options = { input: answer as string | undefined, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
    const { stdout, stderr } = spawnSync(process.execPath, words, options);
    const result = JSON.parse(stdout || '{"error": true}');
    if (result.error) throw new Error(`${name} failed: ${stderr}`);
    return result;
  };
  return { run, close: () => undefined };
}

async function mcp(root: string): Promise<Interface> {
  const server = await startServer('dist/mcp.js', root, ['--write']);
  return {
    run: (name, { query, ...input } = {}) =>
      server.call(`wiki_${name === 'read' ? 'read_page' : name}`, query ? { terms: query } : input),
    offers: ['recall', 'search', 'expand', 'read', 'pack', 'ingest PATH', 'tasks and submit', 'note'],
    close: server.close,
  };
}

async function web(root: string): Promise<Interface> {
  const { url, stop } = await serveBuilt(root);
  const { origin, search } = new URL(url);
  return {
    async run(name, input = {}): Promise<unknown> {
      const response = await fetch(`${origin}/api/${name}${search}`, { method: 'POST', body: JSON.stringify(input) });
      if (!response.ok) throw new Error(`${name} failed: ${await response.text()}`);
      return response.json();
    },
    offers: [
      ...['recall', 'ask', 'search', 'read', 'why', 'claims --topic', 'ingest PATH', 'confirm', 'retract'],
      ...['history', 'undo', 'claims', 'topics', 'changes', 'review', 'search --literal'],
    ],
    close: stop,
  };
}

const INTERFACES = { library, CLI: commandLine, MCP: mcp, web };

async function timeAll(label: string, root: string, data: string): Promise<Row[]> {
  const wiki = await openWiki(root);
  const count = ONE_ITEM_RUNS * Object.keys(INTERFACES).length;
  const subjects = await subjectsOf(wiki, root, data, count).finally(wiki.close);
  const figures = new Map<string, string[]>();
  for (const [interfaceName, open] of Object.entries(INTERFACES)) {
    const own = subjects.splice(0, ONE_ITEM_RUNS);
    const { run, offers, close } = await open(root);
    try {
      await run('recall', { question: 'Is it running?' });
      for (const [name, operation] of Object.entries({ ...ONE_ITEM, ...WHOLE_VAULT })) {
        if (offers && !offers.includes(name)) continue;
        const runs = name in ONE_ITEM ? own : own.slice(0, 1);
        const time = await medianTime(runs, (subject: Subject) => operation(run, subject));
        figures.set(name, [...(figures.get(name) ?? []), `${interfaceName} ${time.toFixed(0)}`]);
      }
    } finally {
      await close();
    }
  }
  return [...figures].map(([name, times]) => ({
    measure: `${label}: ${name}`,
    value: `${times.join(', ')} ms`,
    target: '',
    met: true,
  }));
}

/** Every operation through each interface that offers it, on a wiki of one size. */
export function benchInterfacesAt(data: string, pages: keyof typeof SOURCES): Promise<Row[]> {
  return inTemporaryFolder(async (root) => {
    await compileWiki(root, data, SOURCES[pages]);
    return timeAll(`${pages} pages`, root, data);
  });
}

export async function benchInterfaces(data: string): Promise<Row[]> {
  const prose = await inTemporaryFolder(async (root) => {
    cpSync(join(data, 'vaults', 'agentic-wiki'), root, { recursive: true });
    // The data may be read-only, and a copy keeps that.
    for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' })) chmodSync(join(root, path), 0o755);
    // Prose has no claims to rule on.
    await compileWiki(root, data, PROSE_SOURCES);
    return timeAll('agentic-wiki', root, data);
  });
  return [...prose, ...(await benchInterfacesAt(data, '1,000')), ...(await benchInterfacesAt(data, '10,000'))];
}
