import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { walk } from '../src/vault/files.js';
import { brief, keywordsOf, letFilesAge, PEER } from './peer.js';
import { median, medianTime, type Row } from './rows.js';
import { type Server, startServer } from './server.js';
import { inTemporaryFolder, loadSet, spread, writeSpeedVault } from './vaults.js';

const OUR_SERVER = 'dist/mcp.js';
const OUR_PROGRAM = 'dist/cli.js';
const OUR_QUESTIONS = 300;
const PEER_QUESTIONS = 11;
const PEER_KEYWORDS = 5;
const STARTS = 3;
const QUICK_STARTS = 11;

type Ask<Asked> = (server: Server, asked: Asked) => Promise<unknown>;

interface Figures {
  warm: number;
  cold: number;
  megabytes: number;
}

function pageTexts(root: string): string[] {
  return [...walk(root, 'wiki', () => false)].flatMap(({ path, names }) =>
    names.map((name) => readFileSync(join(root, path, name), 'utf8').toLowerCase()),
  );
}

/** Every question is asked once, so no answer comes from a cache of answers. */
async function warmFigures<Asked>(
  script: string,
  root: string,
  [first, ...rest]: Asked[],
  ask: Ask<Asked>,
): Promise<Omit<Figures, 'cold'>> {
  const server = await startServer(script, root);
  await ask(server, first as Asked);
  const warm = await medianTime(rest, (asked) => ask(server, asked));
  const megabytes = server.megabytes();
  await server.close();
  return { warm, megabytes };
}

/** The time from starting a server to its first evidence. */
async function coldStarts<Asked>(script: string, root: string, asked: Asked[], ask: Ask<Asked>): Promise<number> {
  const times: number[] = [];
  for (const question of spread(asked, STARTS)) {
    const started = performance.now();
    const server = await startServer(script, root);
    await ask(server, question);
    times.push(performance.now() - started);
    await server.close();
  }
  return median(times);
}

async function measurePeer(root: string, questions: string[]): Promise<Figures> {
  const texts = pageTexts(root);
  const asked = spread(questions, PEER_QUESTIONS + 1).map((text) => keywordsOf(text, texts).slice(0, PEER_KEYWORDS));
  await letFilesAge();
  return { cold: await coldStarts(PEER, root, asked, brief), ...(await warmFigures(PEER, root, asked, brief)) };
}

function askOurs(server: Server, question: string): Promise<string> {
  return server.call('wiki_recall', { question });
}

function ourWarmFigures(root: string, questions: string[]): Promise<Omit<Figures, 'cold'>> {
  return warmFigures(OUR_SERVER, root, spread(questions, OUR_QUESTIONS), askOurs);
}

async function measureOurs(
  root: string,
  questions: string[],
): Promise<Figures & { first: number; coldServer: number }> {
  const run = (question: string, env = process.env): unknown =>
    execFileSync(process.execPath, [OUR_PROGRAM, '--root', root, 'recall', question], { env });
  const first = await inTemporaryFolder((caches) =>
    medianTime(spread(questions, STARTS), (question) =>
      run(question, { ...process.env, LLMWIKI_CACHE_DIR: mkdtempSync(join(caches, 'empty-')) }),
    ),
  );
  // This server finds no index, so its peak memory includes building one.
  const running = await ourWarmFigures(root, questions);
  const cold = await medianTime(spread(questions, QUICK_STARTS), (question) => run(question));
  const coldServer = await coldStarts(OUR_SERVER, root, questions, askOurs);
  return { first, cold, coldServer, ...running };
}

function comparison(measure: string, ours: number, peer: number, unit: string, least: number | undefined): Row {
  const figure = (value: number): string => `${value.toFixed(value < 10 ? 1 : 0)} ${unit}`;
  return {
    measure,
    value: `${figure(ours)}; peer ${figure(peer)} (${(peer / ours).toFixed(1)}×)`,
    target: least === undefined ? '' : `${least}×`,
    met: peer / ours >= (least ?? 0),
  };
}

async function compare(name: string, root: string, questions: string[], hasTargets: boolean): Promise<Row[]> {
  const peer = await measurePeer(root, questions);
  const ours = await measureOurs(root, questions);
  const target = (times: number): number | undefined => (hasTargets ? times : undefined);
  return [
    comparison(`${name}: warm, over MCP`, ours.warm, peer.warm, 'ms', target(100)),
    comparison(`${name}: cold, as a command`, ours.cold, peer.cold, 'ms', target(10)),
    comparison(`${name}: cold, as a new MCP server`, ours.coldServer, peer.cold, 'ms', undefined),
    comparison(`${name}: first, with no index`, ours.first, peer.cold, 'ms', target(1)),
    comparison(`${name}: the server's peak memory`, ours.megabytes, peer.megabytes, 'MB', target(2)),
  ];
}

function hotpotQuestions(data: string): string[] {
  return loadSet(data, 'hotpotqa-500').questions.map(({ text }) => text);
}

export async function benchSpeed(data: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const pages of [10_000, 1000]) {
    await inTemporaryFolder(async (root) => {
      writeSpeedVault(root, data, pages);
      rows.push(
        ...(await compare(`${pages.toLocaleString('en')} pages`, root, hotpotQuestions(data), pages === 10_000)),
      );
    });
  }
  // This vault comes with no questions, so it is asked about its own pages.
  const real = join(data, 'vaults', 'agentic-wiki');
  const titles = pageTexts(real).flatMap((text) => /^title: (.+)/m.exec(text)?.[1] ?? []);
  const asked = titles.map((title) => `What is known about ${title}?`);
  return [...rows, ...(await compare('agentic-wiki', real, asked, false))];
}

/** A warm question at 100,000 pages, beside the peer at 1,000. */
export async function benchScale(data: string): Promise<Row[]> {
  const questions = hotpotQuestions(data);
  const [peer, ours] = [
    await inTemporaryFolder((root) => {
      writeSpeedVault(root, data, 1000);
      return measurePeer(root, questions);
    }),
    await inTemporaryFolder((root) => {
      writeSpeedVault(root, data, 100_000);
      return ourWarmFigures(root, questions);
    }),
  ];
  return [
    comparison('100,000 pages: warm, beside the peer at 1,000', ours.warm, peer.warm, 'ms', 1),
    {
      measure: "100,000 pages: the server's peak memory",
      value: `${ours.megabytes.toFixed(0)} MB`,
      target: '1 GB',
      met: ours.megabytes <= 1024,
    },
  ];
}
