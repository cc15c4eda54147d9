import { basename } from 'node:path';
import type { parseArgs } from 'node:util';
import { misused, WikiError } from '../errors.js';
import { digest } from '../markdown/fingerprint.js';
import { parseFlags } from '../operations/flags.js';
import { type Location, openVault } from '../vault/vault.js';
import { Workspace } from '../wiki/workspace.js';
import { readArguments } from './arguments.js';
import help from './help.md';
import { READ_TOOLS } from './read-tools.js';
import { Caller } from './tool.js';

const OPTIONS = {
  root: { type: 'string' },
  pages: { type: 'string' },
  raw: { type: 'boolean' },
  write: { type: 'boolean' },
  selftest: { type: 'boolean' },
  'show-root': { type: 'boolean' },
  once: { type: 'boolean' },
  top: { type: 'string' },
  max: { type: 'string' },
  'top-seed': { type: 'string' },
  rerank: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;
const ONCE = ['search', 'expand', 'pack'];

type Parsed = ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>>;

/** A bad root is a fault in the registration, which the harness reports with the exit code for usage. */
async function open(location: Location, raw: boolean, watch: boolean): Promise<Workspace> {
  try {
    return new Workspace(await openVault(location), { watch, reach: { raw, private: false } });
  } catch (error) {
    if (error instanceof WikiError && error.code === 'not-a-vault')
      throw new WikiError('usage', error.message, error.hint);
    throw error;
  }
}

async function selfTest(caller: Caller, showRoot: boolean): Promise<string> {
  const { root } = caller.workspace.vault;
  const started = performance.now();
  const pages = await caller.read((reader) => reader.index.list('page').filter((page) => reader.maySee(page)));
  return [
    `llmwiki-mcp ${process.env.npm_package_version} selftest`,
    `root: ${showRoot ? root : `${basename(root)} (sha256:${digest(root).slice(0, 8)})`}`,
    `pages: ${pages.length}`,
    `mocs: ${pages.filter((page) => page.type === 'moc').length}`,
    `buildGraph_ms: ${Math.round(performance.now() - started)}`,
    `startup_to_ready_ms: ${Math.round(performance.now())}`,
  ].join('\n');
}

async function once(caller: Caller, { values, positionals: [name = '', ...words] }: Parsed): Promise<string> {
  const tool = READ_TOOLS.find((known) => ONCE.includes(name) && known.name === `wiki_${name}`);
  if (!tool) throw misused('mcp', `--once takes one of ${ONCE.join(', ')}.`);
  const given = { ...values, top_seed: values['top-seed'], terms: words, slugs: words };
  return (await tool.run(readArguments(tool.input, given), caller)).text;
}

/** Runs `llmwiki mcp`. Returns what to print, or nothing once the server has started. */
export async function runMcp(words: string[]): Promise<string | undefined> {
  const parsed = parseFlags('mcp', { args: words, options: OPTIONS, allowPositionals: true });
  const { values, positionals } = parsed;
  if (values.help) return help;
  if (positionals.length > 0 && !values.once) throw misused('mcp', `mcp does not take "${positionals.join(' ')}".`);
  const isServer = !values.once && !values.selftest;
  const workspace = await open(values, values.raw === true, isServer);
  process.once('exit', () => workspace.close());
  if (values.once) return once(new Caller(workspace), parsed);
  if (values.selftest) return selfTest(new Caller(workspace), values['show-root'] === true);
  const { serveOverStdio } = await import('./stdio.js');
  serveOverStdio(workspace, { write: values.write });
  return undefined;
}
