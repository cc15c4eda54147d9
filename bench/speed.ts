import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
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
const STARTS = 9;

type Start = 'peer' | 'cold' | 'server' | 'first';
type Ask<Asked> = (server: Server, asked: Asked) => Promise<unknown>;

interface Figures {
  warm: number;
  megabytes: number;
}

function pageTexts(root: string): string[] {
  return [...walk(root, 'wiki')].flatMap(({ path, names }) =>
    names.map((name) => readFileSync(join(root, path, name), 'utf8').toLowerCase()),
  );
}

/** Every question is asked once, so no answer comes from a cache of answers. */
async function warmFigures<Asked>(
  script: string,
  root: string,
  [first, ...rest]: Asked[],
  ask: Ask<Asked>,
): Promise<Figures> {
  const server = await startServer(script, root);
  await ask(server, first as Asked);
  const warm = await medianTime(rest, (asked) => ask(server, asked));
  const megabytes = server.megabytes();
  await server.close();
  return { warm, megabytes };
}

/** The time from starting a server to its first evidence. */
async function coldStart<Asked>(script: string, root: string, asked: Asked, ask: Ask<Asked>): Promise<number> {
  const started = performance.now();
  const server = await startServer(script, root);
  await ask(server, asked);
  const time = performance.now() - started;
  await server.close();
  return time;
}

async function peerKeywords(root: string, questions: string[]): Promise<string[][]> {
  const texts = pageTexts(root);
  await letFilesAge();
  return spread(questions, PEER_QUESTIONS + 1).map((text) => keywordsOf(text, texts).slice(0, PEER_KEYWORDS));
}

function askOurs(server: Server, question: string): Promise<string> {
  return server.call('wiki_recall', { question });
}

function ourWarmFigures(root: string, questions: string[]): Promise<Figures> {
  return warmFigures(OUR_SERVER, root, spread(questions, OUR_QUESTIONS), askOurs);
}

/** The starts take turns, so that a slow moment of the machine falls on all of them alike. */
async function startTimes(root: string, questions: string[], keywords: string[][]): Promise<Record<Start, number>> {
  const command = (question: string, cache = process.env.LLMWIKI_CACHE_DIR): Promise<number> =>
    medianTime([question], () =>
      execFileSync(process.execPath, [OUR_PROGRAM, '--root', root, 'recall', question], {
        env: { ...process.env, LLMWIKI_CACHE_DIR: cache },
      }),
    );
  const rounds: Record<Start, number>[] = [];
  for (const [at, question] of spread(questions, STARTS).entries()) {
    rounds.push({
      peer: await coldStart(PEER, root, keywords[at] ?? [], brief),
      cold: await command(question),
      server: await coldStart(OUR_SERVER, root, question, askOurs),
      first: await inTemporaryFolder((empty) => command(question, empty)),
    });
  }
  const of = (start: Start): number => median(rounds.map((round) => round[start]));
  return { peer: of('peer'), cold: of('cold'), server: of('server'), first: of('first') };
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
  const keywords = await peerKeywords(root, questions);
  const peer = await warmFigures(PEER, root, keywords, brief);
  // This server finds no index, so its peak memory includes building one.
  const ours = await ourWarmFigures(root, questions);
  const starts = await startTimes(root, questions, keywords);
  const target = (times: number): number | undefined => (hasTargets ? times : undefined);
  return [
    comparison(`${name}: warm, over MCP`, ours.warm, peer.warm, 'ms', target(100)),
    comparison(`${name}: cold, as a command`, starts.cold, starts.peer, 'ms', target(10)),
    comparison(`${name}: cold, as a new MCP server`, starts.server, starts.peer, 'ms', undefined),
    comparison(`${name}: first, with no index`, starts.first, starts.peer, 'ms', target(1)),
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
    await inTemporaryFolder(async (root) => {
      writeSpeedVault(root, data, 1000);
      return warmFigures(PEER, root, await peerKeywords(root, questions), brief);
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
