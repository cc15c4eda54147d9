import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { SAMPLES } from '../../bench/formats.js';
import type { ResultOf } from '../../src/index.js';
import { FORMATS } from '../../src/sources/formats.js';
import { startServer } from '../mcp-client.js';
import { ENVIRONMENT, filesBelow, freshClone, globalProgram, megabytesOf, newFolder, run } from './machine.js';

const MOST_MEGABYTES = 150;
const QUESTION = "What is the Checkout API's latency budget?";
const { version, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

let clone: string;
let prefix: string;

beforeAll(async () => {
  clone = await freshClone();
  prefix = newFolder('global');
  await run(clone, 'npm', 'install', '--global', '--prefix', prefix, '.');
});

it('`npm install --global .` in a fresh clone gives both programs', async () => {
  await run(prefix, globalProgram(prefix, 'llmwiki'), 'init', 'notes');
  const { stdout } = await run(prefix, globalProgram(prefix, 'llmwiki-mcp'), '--root', 'notes', '--selftest');
  expect(stdout).toContain('pages');
});

async function tarball(): Promise<string> {
  await run(clone, 'npm', 'pack');
  return join(clone, `llmwiki-${version}.tgz`);
}

async function gitUrl(): Promise<string> {
  return `git+${pathToFileURL(clone)}`;
}

describe.each([
  ['npm pack', tarball],
  ['a git URL', gitUrl],
])('installed from %s', (origin, locate) => {
  const project = newFolder('project');
  const modules = join(project, 'node_modules');
  const vault = join(project, 'notes');
  const start = (...words: string[]) => run(project, join(modules, '.bin/llmwiki'), '--root', vault, ...words);
  const llmwiki = async (...words: string[]) => JSON.parse((await start(...words, '--json')).stdout);

  beforeAll(async () => {
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    await run(project, 'npm', 'install', await locate());
    await llmwiki('init');
    await llmwiki('ingest', resolve('examples/checkout'));
    await llmwiki('consolidate');
  });

  it(`takes at most ${MOST_MEGABYTES} MB, and compiled nothing`, () => {
    const megabytes = megabytesOf(modules);
    console.log(`Installed from ${origin} on Node ${process.version}: ${megabytes} MB`);
    expect(megabytes).toBeLessThanOrEqual(MOST_MEGABYTES);
    expect(filesBelow(modules).filter((path) => basename(path) === 'config.gypi')).toEqual([]);
  });

  it('has built a sound wiki, and answers from it', async () => {
    expect((await llmwiki('recall', QUESTION)).text).toContain('200 ms at p95');
    expect((await llmwiki('lint')).findings).toEqual([]);
  });

  it.each([
    ['llmwiki-mcp', []],
    ['llmwiki', ['mcp']],
  ])('answers an MCP client as %s %j', async (program, words) => {
    const command = join(modules, '.bin', program);
    const server = await startServer([...words, '--root', vault], { command, env: ENVIRONMENT });
    expect(await server.text('wiki_recall', { question: QUESTION })).toContain('200 ms at p95');
  });

  it('answers a hook', async () => {
    expect(JSON.parse((await start('hook', 'SessionStart')).stdout)).toHaveProperty('hookSpecificOutput');
  });

  it('serves the viewer with all that its page loads', async () => {
    const program = join(modules, 'llmwiki/dist/cli.js');
    const server = run(project, 'node', program, '--root', vault, 'serve', '--port', '0', '--json');
    onTestFinished(async () => {
      server.kill();
      await server.catch(() => {});
    });
    const { url } = JSON.parse(String(await once(server.stdout, 'data')));
    const page = await (await fetch(url)).text();
    const assets = [...page.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => new URL(`${path}`, url));
    expect(assets).not.toEqual([]);
    for (const asset of assets) expect((await fetch(asset)).status, asset.pathname).toBe(200);
  });

  it('reads a file of each format, and says that a picture needs tesseract', async () => {
    const files = newFolder('files');
    const samples = [...SAMPLES, { extension: 'txt', make: () => 'Batch 0 was steeped and poured.' }];
    const untried = FORMATS.filter((format) => !samples.some(({ extension }) => format.extensions.includes(extension)));
    expect(untried.map(({ name }) => name)).toEqual(['Picture']);

    // Each has another length, since files that give one text share their Markdown.
    for (const [at, { extension, make }] of samples.entries())
      writeFileSync(join(files, `${extension}.${extension}`), make(at + 2));
    const { added } = (await llmwiki('add', files)) as ResultOf<'add'>;
    expect(new Set(added.map(({ from }) => from)).size).toBe(samples.length);
    for (const { raw } of added) expect(readFileSync(join(vault, raw), 'utf8'), raw).toMatch(/Batch \d+ was steeped/);
    expect((await llmwiki('ingest')).ingested).toHaveLength(added.length);

    writeFileSync(join(files, 'scan.png'), 'Pixels');
    await expect(start('add', join(files, 'scan.png'))).rejects.toThrow('tesseract');
  });

  it('holds every module that a command loads late', async () => {
    const dist = join(modules, 'llmwiki/dist');
    // pdf.js loads only in the globals that the PDF reader gives it.
    const chunks = readdirSync(dist).filter((name) => /^(?!pdf).*-[A-Z\d]{8}\.js$/.test(name));
    const load =
      'for (const name of process.argv.slice(1)) await import("./" + name); await import("@napi-rs/keyring")';
    expect(chunks).not.toEqual([]);
    await run(dist, 'node', '--input-type=module', '--eval', load, ...chunks);
  });

  it('compiles and runs a strict TypeScript program', async () => {
    await run(project, 'npm', 'install', `@types/node@${devDependencies['@types/node']}`);
    cpSync('test/install/consumer.ts', join(project, 'consumer.ts'));
    writeFileSync(join(project, 'tea.md'), 'Green tea is steeped for 2 minutes.\n');
    const compilerOptions = { strict: true, skipLibCheck: false, module: 'NodeNext', lib: ['ES2023'], types: ['node'] };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['consumer.ts'] }));
    await run(project, resolve('node_modules/.bin/tsc'));
    const { stdout } = await run(project, 'node', 'consumer.js');
    expect(JSON.parse(stdout)).toEqual({ text: expect.stringContaining('steeped for 2 minutes'), code: 'usage' });
  });
});
