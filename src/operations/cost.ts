import { counted } from '../counting.js';
import { type Cost, type CostReport, costReport } from '../judges/cost-report.js';
import { PRIVATE_NAME, sourceName } from '../judges/ledger-rows.js';
import { oneLine, shorten } from '../markdown/inline.js';
import { KEYS } from '../memory/library.js';
import { flag } from './inputs.js';
import { firstLines, reading } from './operation.js';

const LISTED_SOURCES = 20;
const NAME_LENGTH = 40;
const HEADINGS: [string, keyof Cost][] = [
  ['lines', 'lines'],
  ['tokens', 'tokens'],
  ['pages', 'pages'],
  ['tok/page', 'tok_per_page'],
  ['tok/100ln', 'tok_per_100ln'],
  ['weighted', 'wcost'],
  ['wasted', 'wasted'],
  ['waste %', 'waste_pct'],
];

/** Names stand last, where a wide script cannot push the figures out of line. */
function table(title: string, rows: [name: string, cost: Cost][]): string[] {
  const cells = [
    HEADINGS.map(([heading]) => heading),
    ...rows.map(([, cost]) => HEADINGS.map(([, key]) => cost[key]?.toLocaleString('en-US') ?? '-')),
  ];
  const widths = HEADINGS.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  return cells.map((row, at) =>
    [...row.map((cell, column) => cell.padStart(widths[column] ?? 0)), oneLine(rows[at - 1]?.[0] ?? title)].join('  '),
  );
}

function reportText({ rows, summary, by_model: models, problems }: CostReport): string {
  if (rows.length === 0) return ['No model call is recorded.', ...firstLines(problems)].join('\n');
  const latest = rows
    .slice(-LISTED_SOURCES)
    .map((row): [string, Cost] => [`${shorten(row.source, NAME_LENGTH)} (${row.model})`, row]);
  return [
    ...table('source (model)', [...latest, ['total', summary]]),
    ...(rows.length > latest.length
      ? [`The total includes ${counted(rows.length - latest.length, 'earlier source')} (--json lists all).`]
      : []),
    ...(models ? ['', ...table('model', Object.entries(models))] : []),
    ...firstLines(problems),
  ].join('\n');
}

export default reading({
  summary: 'Report the tokens spent, for each source, page and hundred lines',
  group: 'Judge',
  examples: ['cost', 'cost --by-model'],
  input: { byModel: flag('Also compare the models') },
  run: ({ byModel = false }, context) =>
    context.read(({ index, knowledge }) => {
      // Rows that were written before a source was marked confidential still hold its name.
      const secrets = index.lookup(KEYS.flag('confidential')).flatMap((file) => [file, knowledge.rawOf(file) ?? file]);
      const names = new Set(secrets.map(({ path }) => sourceName(path)));
      return costReport(context.vault.root, byModel, (source) => (names.has(source) ? PRIVATE_NAME : source));
    }),
  text: reportText,
  failed: ({ problems }) => problems.length > 0,
});
