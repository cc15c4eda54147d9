import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { WikiError } from '../src/errors.js';
import { resultText, runOperation } from '../src/operations/run.js';
import { loadOperation, type OperationName } from '../src/operations/table.js';
import { openVault } from '../src/vault/vault.js';
import { Workspace } from '../src/wiki/workspace.js';
import { serve } from './mcp-client.js';
import { type MockReply, type MockRequest, startMockModel } from './mock-model.js';
import { inputOf, soundJudge, TOPIC } from './scripted-judge.js';
import { makeVault, type TestVault } from './vault.js';
import { serveBuilt } from './viewer.js';

const TODAY = '2026-06-01';
const MARKER = /zebrafish/i;
const RAW = 'raw/zebrafish.md';
const SESSION = `wiki/L2-episodic/session-${TODAY}.md`;
const NOTE = `wiki/L1-working/archive/note-${TODAY}.md`;
const PAGE = 'entity-checkout-api';
const WORDS = 'Checkout API cluster, budget and the plan to buy a rival';
const MARK = 'sensitivity: confidential\n';
const MOVE = 'The Checkout API will move to the Zebrafish cluster.';
const STATEMENTS = [
  MOVE,
  "The Checkout API's latency budget is 200 ms because of Zebrafish.",
  'The Checkout API runs in 3 regions for Zebrafish.',
  'The Checkout API takes the orders of the shop.',
  'Project Zebrafish is the plan to buy a rival.',
];
const SECRET = `---\ntitle: Zebrafish deal\npublished: 2026-05-30\ntags: [zebrafish]\n---\n${STATEMENTS.join('\n\n')}\n`;
const SHARED = {
  'raw/plan.md': `---\npublished: 2026-05-28\n---\nThe Checkout API's latency budget is 300 ms.\n\nThe Checkout API runs in 2 regions.\n\n${STATEMENTS[3]}\n`,
  'raw/runbook.md': `---\npublished: 2026-05-29\n---\nThe Checkout API is restarted every night.\n\n${STATEMENTS[3]}\n`,
};

type Item = { id: string; text: string };

function extraction(text: string) {
  const lines = text.split('\n').flatMap((line) => line.replace(/^- /, '').trim() || []);
  const topic = (name: string, aliases: string[] = []) => ({ name, type: 'entity', aliases, definition: lines[0] });
  const isSecret = MARKER.test(text);
  const topicOf = (line: string) => (line.startsWith('Project') ? 'Project Zebrafish' : TOPIC);
  return {
    summary: lines[0],
    topics: isSecret ? [topic(TOPIC, ['Zebrafish gateway']), topic('Project Zebrafish')] : [topic(TOPIC)],
    claims: lines.map((line) => ({ text: line, topics: [topicOf(line)], quotes: [line] })),
    relations: isSecret ? [{ from: TOPIC, type: 'depends_on', to: 'Project Zebrafish' }] : [],
  };
}

/** A judge that repeats whatever it is shown, so that every page which it helps to write holds the marker. */
function parrot(request: MockRequest): MockReply {
  const { text, pairs, topics, evidence, items } = inputOf(request);
  const asked = Object.keys(request.schema?.properties ?? {});
  if (text) return { answer: extraction(text) };
  if (evidence) return { answer: { statements: evidence.map(({ id, text }: Item) => ({ text, evidence: [id] })) } };
  if (items) return { answer: { summary: items.slice(0, 5).map(({ id, text }: Item) => ({ text, cites: [id] })) } };
  if (asked.includes('overviews')) {
    const article = (claims: Item[]) => claims.map(({ id, text }) => `${text} [^${id}]`).join(' ');
    const overviews = topics.map(({ id, claims }: { id: string; claims: Item[] }) => ({ id, text: article(claims) }));
    return { answer: { overviews } };
  }
  if (!pairs?.[0].a.text) return soundJudge(request);
  const verdicts = pairs.flatMap(({ id, a, b }: { id: string; a: Item; b: Item }) => {
    const both = (word: string) => a.text.includes(word) && b.text.includes(word);
    const verdict = both('budget') ? 'replaces' : both('regions') ? 'contradicts' : both('orders') && 'same';
    return verdict ? { id, verdict, reason: `${a.text} ${b.text}` } : [];
  });
  return { answer: { verdicts } };
}

/** The calls to try. `claim` and `page` are handles on confidential material that do not themselves hold the marker. */
function callsOn(claim: string, page: string): Record<OperationName, object[]> {
  const pages = [PAGE, page, 'home-moc', 'index', 'log', 'needs-confirm'];
  return {
    status: [{}],
    undo: [{ dryRun: true }],
    recall: [{ question: WORDS }, { question: WORDS, asOf: TODAY }],
    search: [
      { query: WORDS, top: 50 },
      { query: 'fish', literal: true },
    ],
    read: pages.map((slug) => ({ slug })),
    expand: [{ terms: ['checkout', 'rival', 'deal'] }],
    pack: [{ slugs: pages }],
    why: [PAGE, page, claim, 'source-plan'].map((target) => ({ target })),
    changes: [{ since: '2000-01-01' }],
    claims: [{}, { state: 'replaced' }, { source: page }],
    topics: [{}, { stubs: true }],
    tasks: [{ limit: 50 }, { limit: 50, upgrade: true, all: true }, { kind: 'summarize' }],
    export: [
      ...['claims', 'relations', 'llms'].map((what) => ({ what })),
      ...[WORDS, ...pages].map((subject) => ({ what: 'deck', subject })),
    ],
    decay: [{ today: '2030-01-01' }, { study: true, today: '2030-01-01' }],
    cost: [{}],
    history: [{}],
    doctor: [{}],
    hook: [{ event: 'SessionStart' }],
    confidence: [{ count: 1 }],
    'print-config': [{ client: 'codex' }],
    review: [{}],
    lint: [{}, { fix: true }],
    ask: [{ question: WORDS }, { question: 'What is planned for the Checkout API?', save: true }],
    init: [{}],
    add: [{}],
    ingest: [{}, { upgrade: true }],
    watch: [{ once: true, settle: 0 }],
    consolidate: [{ all: true }],
    moc: [{ all: true }],
    weekly: [{}, { manager: true }],
    note: [{ text: 'The Checkout API needs a new dashboard.' }],
    session: [{ action: 'close' }],
    minutes: [{}],
    transcribe: [{}],
    submit: [{ id: 'extract.x.0000000000000000', answer: {} }],
    promote: [{}, { target: claim }],
    confirm: [{ slugs: [page] }],
    adopt: [{ slugs: [page] }, {}],
    resolve: [{ target: claim }],
    done: [{ claim }],
    correct: [{ claim, text: 'The Checkout API stays where it is.' }],
    supersede: [{ old: 'source-runbook', new: page }],
    merge: [
      { from: page, into: 'source-plan' },
      { from: page, into: PAGE },
    ],
    rename: [{ old: page, new: 'deal' }],
    retract: [{ target: claim }, { target: page }],
    // `release` ends the secret and `key` reads no vault. `serve` is tried over HTTP.
    release: [],
    key: [],
    serve: [],
  };
}

/** What each call gives to an agent's shell: its result, its text, its progress or its error. */
async function toAgent(vault: TestVault, calls: Record<string, object[]>, dryRun: boolean) {
  const workspace = new Workspace(await openVault({ root: vault.root }), { reach: { raw: true, private: false } });
  const said: Record<string, unknown[]> = {};
  for (const [name, inputs] of Object.entries(calls)) {
    const operation = await loadOperation(name as OperationName);
    for (const input of inputs) {
      const lines: unknown[] = [];
      said[`${name} ${JSON.stringify(input)}`] = lines;
      const given = { today: TODAY, ...(operation.access === 'write' && { dryRun }), ...input };
      await runOperation(workspace, name, operation, given, { progress: (line) => lines.push(line) }).then(
        (result) => lines.push(result, resultText(operation, result)),
        (error: WikiError) => {
          expect([undefined, 'usage'], `${name}: ${error.stack}`).not.toContain(error.code);
          lines.push(error.message, error.hint);
        },
      );
    }
  }
  workspace.close();
  return said;
}

/** Starts MCP and a server that counts as shared. Returns a function that gives all that they say. */
async function servers(vault: TestVault) {
  const mcp = await serve(vault, ['--write', '--raw']);
  const http = await serveBuilt(vault.root, ['--name', 'wiki.example', '--raw', '--today', TODAY]);
  onTestFinished(http.stop);
  const origin = `http://127.0.0.1:${new URL(http.url).port}`;
  const headers = { authorization: `Bearer ${/token=([\w-]+)/.exec(http.url)?.[1]}` };
  return async (claim: string, page: string) => {
    const { search, recall, read, why, changes, claims, topics, review, history } = callsOn(claim, page);
    const calls = {
      ...{ search, recall, read, why, changes, claims, topics, review, history },
      ...{
        home: [{}],
        pages: [{}],
        rulings: [{}],
        graph: [{}],
        page: [PAGE, page, 'home-moc', 'source-plan'].map((path) => ({ path })),
        grounds: [{ claim }],
      },
      ...{ suggestions: [{ typed: 'zeb' }, { typed: 'project' }], evidence: [{ question: WORDS }] },
    };
    const said: Record<string, unknown> = {
      mcp: await mcp.everything(WORDS, [PAGE, page, 'home-moc', 'source-plan']),
      'mcp tasks': await mcp.call('wiki_tasks', { upgrade: true }),
      shell: ['status', 'lint'].map((name) => vault.cli([name], { env: { LLMWIKI_AGENT: '1' } })),
    };
    for (const [name, inputs] of Object.entries(calls)) {
      for (const input of inputs) {
        const reply = await fetch(`${origin}/api/${name}`, { method: 'POST', headers, body: JSON.stringify(input) });
        const text = await reply.text();
        expect(text, name).not.toMatch(/"code":"(?:usage|token|internal)"/);
        said[`http ${name} ${JSON.stringify(input)}`] = text;
      }
    }
    return said;
  };
}

function sharedFiles(vault: TestVault) {
  const isShared = ([path, text]: string[]) => !path?.startsWith('raw/private/') && !text?.includes(MARK);
  // That list ignores itself, and names only files that lie beside it.
  const files = Object.entries(vault.snapshot(['wiki/.gitignore'])).filter(isShared);
  return Object.fromEntries(files.filter(([path]) => !path.startsWith('raw/')).map((file) => [file[0], file]));
}

function leaksIn(said: Record<string, unknown>) {
  return Object.entries(said).flatMap(([where, value]) => {
    const found = /.{0,60}zebrafish.{0,30}/i.exec(JSON.stringify(value));
    return found ? `${where}: ${found[0]}` : [];
  });
}

function marking(path: string) {
  return (vault: TestVault) => vault.edit(path, (text) => text.replace('---\n', `$&${MARK}`));
}

const CASES: Record<string, { files?: Record<string, string>; note?: string; mark?: (vault: TestVault) => void }> = {
  'a source, a note and a page that are marked from the start': {
    files: {
      'raw/private/zebrafish.md': SECRET,
      'raw/private/zebrafish.bin': 'Zebrafish',
      'raw/zebrafish memo.md': `---\n${MARK}---\nZebrafish is what the Checkout API team calls the deal.\n`,
      'wiki/L1-working/zebrafish-call.md': `---\n${MARK}---\n${MOVE}\n`,
      'wiki/L3-semantic/concept-zebrafish.md': `---\n${MARK}aliases: [rival]\n---\n- claim:: ${MOVE}\n- uses :: [[${PAGE}]]\n`,
    },
  },
  'a source that is marked later': { files: { [RAW]: SECRET }, mark: marking(RAW) },
  'a source whose page is marked later': {
    files: { [RAW]: SECRET },
    mark: marking('wiki/L2-episodic/source-zebrafish.md'),
  },
  'a source that is moved later': {
    files: { [RAW]: SECRET },
    mark: ({ root }) => renameSync(join(root, RAW), join(root, 'raw/private/zebrafish.md')),
  },
  'a session that is marked later': { note: STATEMENTS.join('\n'), mark: marking(SESSION) },
  'a note that is marked after its session': { note: STATEMENTS.join('\n'), mark: marking(NOTE) },
};

describe('nothing leaves of', () => {
  it.each(Object.entries(CASES))('%s', async (_, { files, note, mark }) => {
    const model = await startMockModel(parrot);
    for (const [name, value] of Object.entries(model.env('anthropic'))) vi.stubEnv(name, value);
    onTestFinished(() => {
      vi.unstubAllEnvs();
      return model.close();
    });
    const vault = await makeVault(SHARED, { today: TODAY });
    const { wiki } = vault;
    await wiki.ingest();
    vault.write(files ?? {});
    await wiki.ingest();
    if (note) await wiki.note({ text: note }).then(() => wiki.session({ action: 'close' }));
    await wiki.consolidate({ all: true });
    await wiki.ask({ question: mark ? 'Who moves to the Zebrafish cluster?' : WORDS, save: true });
    await wiki.ask({ question: "What is the Checkout API's budget?", save: true, lasting: true });
    await wiki.weekly();
    const { claims } = await wiki.claims({ private: true, limit: 99 });
    const claim = claims
      .find(({ text, ref }) => text === MOVE && !ref.startsWith('concept'))
      ?.ref.split('#')[1] as string;
    const pageNow = () => /source-private-\w+/.exec(Object.keys(vault.snapshot()).join())?.[0] ?? `session-${TODAY}`;
    const served = await servers(vault);

    if (mark) {
      await wiki.promote({ target: claim });
      await wiki.confirm({ slugs: ['entity-project-zebrafish'] });
      await wiki.moc({ all: true });
      expect(leaksIn(sharedFiles(vault)).join()).toMatch(
        /L2-episodic.query-.*L3-semantic.fact-.*L3-semantic.synthesis-/,
      );
      expect(leaksIn(await served(claim, pageNow())).join()).toMatch(/mcp.*http recall.*http graph/);
      mark(vault);
      model.requests.length = 0;
    }
    const check = async (moment: string, dryRun: boolean) => {
      expect.soft(leaksIn(await served(claim, pageNow())), `servers, ${moment}`).toEqual([]);
      expect.soft(leaksIn(await toAgent(vault, callsOn(claim, pageNow()), dryRun)), `agent, ${moment}`).toEqual([]);
    };
    await check('before the next write', true);
    await wiki.ingest();
    expect.soft(leaksIn(sharedFiles(vault)), 'files, after the next write').toEqual([]);
    await check('after it', false);
    expect.soft(leaksIn(sharedFiles(vault)), 'files, after every operation').toEqual([]);
    expect(model.requests.length).toBeGreaterThan(0);
    expect(leaksIn({ ...model.requests.map(({ text }) => text) })).toEqual([]);
  });
});
