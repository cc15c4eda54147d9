import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { median, medianTime, type Row } from './rows.js';
import { inTemporaryFolder, loadSet, spread, writeSpeedVault } from './vaults.js';

const PROGRAM = resolve('dist/cli.js');
const PAGES = 10_000;
const ROUNDS = 21;
/** Extra certificates and options slow every Node process alike, which would flatter a ratio. */
const PLAIN_NODE = { NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

function row(measure: string, times: number[], baseline: string, baselineTimes: number[], most: number): Row {
  const [ours, theirs] = [median(times), median(baselineTimes)];
  const value = `${ours.toFixed(0)} ms; ${baseline} ${theirs.toFixed(0)} ms (${(ours / theirs).toFixed(2)}×)`;
  return { measure, value, target: `at most ${most}×`, met: ours / theirs <= most };
}

/** The hooks as a client runs them, in the speed vault, each on the path where it has the most to do. */
export function benchHooks(data: string): Promise<Row[]> {
  return inTemporaryFolder(async (root) => {
    const node = (args: string[], input = ''): string =>
      execFileSync(process.execPath, args, {
        cwd: root,
        env: { ...process.env, ...PLAIN_NODE },
        input,
        encoding: 'utf8',
      });
    const [source, page] = [join(root, 'raw/plan.md'), join(root, 'wiki/L3-semantic/concept-edited.md')];
    writeSpeedVault(root, data, PAGES);
    node([PROGRAM, 'init']);
    writeFileSync(source, '# Plan\n\nThe latency budget of the Checkout API is 300 ms at p95.\n');
    node([PROGRAM, 'ingest']);
    writeFileSync(join(root, 'raw/pending.md'), 'The budget is reviewed in May.\n');
    const hook = (event: string, file: string, expected: string): void => {
      const edit = { tool_name: 'Edit', tool_input: { file_path: file, old_string: '300', new_string: '200' } };
      const reply = node([PROGRAM, 'hook', event], JSON.stringify(edit));
      if (!reply.includes(expected)) throw new Error(`${event} answered ${reply}`);
    };
    const runs = {
      empty: () => node(['-e', '']),
      before: () => hook('PreToolUse', source, 'deny'),
      after: () => hook('PostToolUse', page, '{}'),
      settle: () => node([PROGRAM, 'status']),
      recall: (question: string) => node([PROGRAM, 'recall', question]),
      start: () => hook('SessionStart', '', 'sources: 1'),
    };
    // Taken in turn, so that a busy moment falls on all of them alike.
    const times = { empty: [], before: [], after: [], settle: [], recall: [], start: [] } as Record<
      keyof typeof runs,
      number[]
    >;
    for (const { text } of spread(loadSet(data, 'hotpotqa-500').questions, ROUNDS)) {
      writeFileSync(page, '---\ntype: concept\nupdated: 2020-01-01\n---\nEdited.\n');
      for (const [name, run] of Object.entries(runs))
        times[name as keyof typeof runs].push(await medianTime([text], run));
    }
    return [
      row('PreToolUse, refusing an edit', times.before, 'empty Node', times.empty, 2),
      row('PostToolUse, setting `updated`', times.after, 'empty Node', times.empty, 2),
      row(`SessionStart at ${PAGES} pages`, times.start, 'cold recall', times.recall, 1.5),
    ];
  });
}
