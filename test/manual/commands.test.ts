import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, it } from 'vitest';
import { commandHelp } from '../../src/cli/help.js';
import mcpHelp from '../../src/mcp/help.md';
import { isOperationName, loadOperation, OPERATION_NAMES } from '../../src/operations/table.js';
import { startMockModel } from '../mock-model.js';
import { soundJudge } from '../scripted-judge.js';
import { TestVault } from '../vault.js';
import { codeBlocks, codeSpans, PAGES } from './pages.js';
import { buildStage, type Stage } from './stage.js';
import { Terminal } from './terminal.js';

const mock = await startMockModel((request) => (request.text ? soundJudge(request) : { json: { data: [] } }));
afterAll(() => mock.close());

let stage: Promise<Stage> | undefined;

async function openTerminal(): Promise<Terminal> {
  stage ??= buildStage();
  return new Terminal(await stage, mock);
}

const blocks = PAGES.flatMap((page) => codeBlocks(page, 'sh').map((block) => [page, block.split(/\s+#|\n/)[0], block]));

it.each(blocks)('%s: the commands from `%s` on work in their order', async (_page, _first, block) => {
  await (await openTerminal()).type(`${block}`);
});

it.each(OPERATION_NAMES)('each example of %s works', async (name) => {
  const { examples, access } = await loadOperation(name);
  const shared = access === 'read' && (await openTerminal());
  for (const example of examples) await (shared || (await openTerminal())).type(`llmwiki ${example}`);
});

it.each(PAGES)('%s names only commands, flags and npm scripts that exist', async (page) => {
  for (const span of codeSpans(page)) {
    const name = /^llmwiki ([a-z][a-z-]*)/.exec(span)?.[1];
    if (!name) continue;
    const help = isOperationName(name) ? commandHelp(name, await loadOperation(name)) : name === 'mcp' && mcpHelp;
    expect(help, span).toBeTruthy();
    for (const [flag] of span.matchAll(/--(?!help)[a-z-]+/g)) expect(help, span).toContain(flag);
  }
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const [, script] of readFileSync(page, 'utf8').matchAll(/npm run (?:-s )?([\w:]+)/g))
    expect(Object.keys(scripts)).toContain(script);
});

it("runs the library page's program", async () => {
  const project = new TestVault();
  project.write({ 'notes/raw/plan.md': 'The latency budget is 200 ms at p95.\n' });
  project.cli(['init', 'notes']);
  mkdirSync(join(project.root, 'node_modules'));
  symlinkSync(resolve('.'), join(project.root, 'node_modules/llmwiki'), 'junction');
  const [input] = codeBlocks('docs/library.md', 'js');
  const { stdout } = await execa(process.execPath, ['--input-type=module'], { cwd: project.root, input });
  expect(stdout).toContain('200 ms at p95');
});
