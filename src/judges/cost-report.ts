import { groupBy } from '../counting.js';
import { compareText } from '../memory/names.js';
import { LEDGER_FILE } from '../vault/vault.js';
import { type Column, readLedger } from './ledger.js';

/** Its keys are those of the harness's report. */
export interface Cost {
  /** Rows of the ledger. */
  n: number;
  tokens: number;
  wasted: number;
  pages: number;
  lines: number;
  /** Tokens, weighted by the model's relative price. */
  wcost: number;
  tok_per_page: number | null;
  tok_per_100ln: number | null;
  wcost_per_100ln: number | null;
  waste_pct: number;
}

export interface CostReport {
  /** One for each source and model. */
  rows: (Cost & { source: string; model: string })[];
  summary: Cost;
  by_model?: Record<string, Cost>;
  /** Rows that were left out, and why. */
  problems: string[];
}

type Counts = Pick<Cost, 'tokens' | 'wasted' | 'pages' | 'lines' | 'wcost'>;
type Entry = Counts & { source: string; model: string };

/** The first that fits counts. Any other model weighs 1. */
const WEIGHTS: [RegExp, number][] = [
  [/^local:/, 0],
  [/opus/i, 5],
  [/haiku/i, 0.25],
];
/** The harness used no other model before its ledger had a column for it. */
const UNNAMED_MODEL = 'opus';
const ROW_OF_SUMS = /^(?:total|sum|합계)$/i;
const COUNTED_COLUMNS: Column[] = ['tokens', 'wasted_tokens', 'source_lines', 'l3_new', 'l3_merged'];

/** A count as a spreadsheet may save it: `12,345`, `12.345`, `12 345`, `12345.0` or `1.2E+04`. */
function countIn(cell = ''): number | undefined {
  if (/^-?$/.test(cell)) return 0;
  if (/^\d{1,3}(?:[,.'\s]\d{3})+$/.test(cell)) return Number(cell.replace(/\D/g, ''));
  const plain = cell.replace(/,(?=\d{3}\b)/g, '').replace(',', '.');
  return /^\d{1,15}(?:\.\d+)?(?:e\+?\d\d?)?$/i.test(plain) ? Math.round(Number(plain)) : undefined;
}

function total(entries: Counts[]): Cost {
  const sum = (key: keyof Counts): number => entries.reduce((subtotal, entry) => subtotal + entry[key], 0);
  const [tokens, wasted, pages, lines, wcost] = [
    sum('tokens'),
    sum('wasted'),
    sum('pages'),
    sum('lines'),
    sum('wcost'),
  ];
  const per = (amount: number, units: number): number | null => (units > 0 ? Math.round(amount / units) : null);
  return {
    n: entries.length,
    tokens,
    wasted,
    pages,
    lines,
    wcost: Math.round(wcost),
    tok_per_page: per(tokens, pages),
    tok_per_100ln: per(tokens * 100, lines),
    wcost_per_100ln: per(wcost * 100, lines),
    waste_pct: (per(wasted * 1000, tokens + wasted) ?? 0) / 10,
  };
}

/** Sums the ledger. `shownName` gives the name under which a source may appear. */
export function costReport(root: string, byModel: boolean, shownName: (source: string) => string): CostReport {
  const problems: string[] = [];
  const entries = readLedger(root).flatMap(({ number, cells }): Entry[] => {
    const bad = COUNTED_COLUMNS.find((column) => countIn(cells[column]) === undefined);
    if (bad) problems.push(`${LEDGER_FILE}, row ${number}: ${bad} is not a count, so the row was left out.`);
    if (bad || ROW_OF_SUMS.test(`${cells.date ?? ''}${cells.source_slug ?? ''}`)) return [];
    const count = (column: Column): number => countIn(cells[column]) as number;
    const model = cells.model || UNNAMED_MODEL;
    return [
      {
        source: shownName(cells.source_slug ?? ''),
        model,
        tokens: count('tokens'),
        wasted: count('wasted_tokens'),
        lines: count('source_lines'),
        pages: count('l3_new') + count('l3_merged'),
        wcost: count('tokens') * (WEIGHTS.find(([name]) => name.test(model))?.[1] ?? 1),
      },
    ];
  });
  const models = [...groupBy(entries, ({ model }) => model).values()].sort((a, b) =>
    compareText(a[0].model, b[0].model),
  );
  return {
    rows: [...groupBy(entries, ({ source, model }) => `${source}\n${model}`).values()].map((group) => ({
      source: group[0].source,
      model: group[0].model,
      ...total(group),
    })),
    summary: total(entries),
    by_model: byModel ? Object.fromEntries(models.map((group) => [group[0].model, total(group)])) : undefined,
    problems,
  };
}
