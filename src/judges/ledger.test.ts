import { expect, it } from 'vitest';
import { soundJudge } from '../../test/scripted-judge.js';
import { useMockModel } from '../../test/stand-ins.js';
import { makeVault } from '../../test/vault.js';
import { LEDGER_FILE } from '../vault/vault.js';
import { appendToLedger, readLedger } from './ledger.js';

const CLEAN = `date,source_slug,source_kind,source_lines,tokens,wasted_tokens,tool_uses,duration_s,l3_new,l3_merged,moc_new,notes,model
2026-03-02,tea,normal,200,40000,10000,9,80,3,1,0,,opus
2026-03-03,차,normal,300,20000,0,7,60,2,2,0,second try,sonnet
`;
const SAVED = {
  clean: CLEAN,
  'with a BOM, CRLF and no last line end': `\ufeff${CLEAN.trim().replaceAll('\n', '\r\n')}`,
  'with semicolons and grouped digits': CLEAN.replaceAll(',', ';').replaceAll('0000', '0.000'),
  'with tabs': CLEAN.replaceAll(',', '\t'),
  'with quoted counts': CLEAN.replace(/(\d0)000/g, '"$1,000"'),
  'with a title, empty rows and sums': `Costs,,\n,,\n${CLEAN},,,\nTotal,,,500,60000\n`,
  'with its columns reversed and capitalised': CLEAN.replace(/.+/g, (line) =>
    line.split(',').reverse().join(','),
  ).replace('tokens,source_l', 'Tokens ,Source_L'),
};
const ROW = { date: '2026-06-01', source_slug: 'new', tokens: 500, notes: 'extract', model: 'anthropic:claude-haiku' };

it.each(Object.entries(SAVED))('reports on a harness ledger and only appends to it: %s', async (_, text) => {
  const vault = await makeVault({ [LEDGER_FILE]: text });
  const { summary, by_model, problems } = await vault.wiki.cost({ byModel: true });
  expect(problems).toEqual([]);
  expect(summary).toMatchObject({ n: 2, tok_per_page: 7500, tok_per_100ln: 12_000, wcost: 220_000, waste_pct: 14.3 });
  expect(by_model).toMatchObject({ opus: { wcost_per_100ln: 100_000 }, sonnet: { tok_per_page: 5000 } });
  appendToLedger(vault.root, ROW);
  expect(vault.read(LEDGER_FILE).startsWith(text)).toBe(true);
  expect((await vault.wiki.cost()).rows.at(-1)).toMatchObject({ source: 'new', tokens: 500, wcost: 125 });
});

it('keeps the model in the notes of a ledger that has no column for it', async () => {
  const vault = await makeVault({ [LEDGER_FILE]: CLEAN.replace(/,\w+$/gm, '') });
  appendToLedger(vault.root, ROW);
  expect((await vault.wiki.cost()).rows.map(({ model }) => model)).toEqual(['opus', 'opus', ROW.model]);
});

it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', 'a;=1', 'a\n=1', 'a",=1'])('writes %j as text', async (name) => {
  const vault = await makeVault({}, { bare: true });
  appendToLedger(vault.root, { ...ROW, source_slug: name });
  expect(vault.read(LEDGER_FILE)).not.toMatch(/(?:^|[,;\t])"?[=+@-]/m);
  expect(readLedger(vault.root)).toMatchObject([{ cells: { tokens: '500', model: ROW.model } }]);
});

it('names a row that it cannot count, and prints the rest', async () => {
  const vault = await makeVault({ [LEDGER_FILE]: CLEAN.replace('40000', 'a lot') });
  const { status, stdout } = vault.cli(['cost', '--by-model']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/20,000 .* 차 \(sonnet\)[\s\S]*row 2: tokens is not a count/);
});

it('ingests with a warning where the ledger is unusable, and leaves the file alone', async () => {
  await useMockModel('local', soundJudge);
  const vault = await makeVault({ [LEDGER_FILE]: 'my own notes\n', 'raw/a.md': 'The latency budget is 200 ms.\n' });
  const { ingested, judged } = await vault.wiki.ingest();
  expect(ingested).toHaveLength(1);
  expect(judged?.warnings).toEqual([expect.stringContaining('no header row')]);
  expect(vault.read(LEDGER_FILE)).toBe('my own notes\n');
  await expect(vault.wiki.cost()).rejects.toThrow('no header row');
});
