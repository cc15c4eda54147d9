import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { clock } from '../src/sources/timed-text.js';
import { chatGptConversation, docx, epub, hwpx, pdf, pptx, printed, shape, xlsx } from '../test/samples.js';

interface Sample {
  extension: string;
  /** How many units a usual file has. */
  usual: number;
  unit: string;
  make: (count: number) => string | Uint8Array;
}

interface Cost {
  ms: number;
  megabytes: number;
}

const SCALE = 10;
const MOST_GROWTH = 12;

function times<Item>(count: number, item: (at: number) => Item): Item[] {
  return Array.from({ length: count }, (_, at) => item(at));
}

function sentence(at: number): string {
  return `Batch ${at} was steeped for ${at % 7} minutes and then poured.`;
}

function prose(at: number): string {
  return times(6, (next) => sentence(at * 6 + next)).join(' ');
}

function repeated(count: number, piece: (at: number) => string): string {
  return times(count, piece).join('');
}

function twoColumns(page: number): string {
  return repeated(2, (side) =>
    printed(
      times(40, (line) => sentence(page * 80 + side * 40 + line)),
      40 + side * 280,
      170,
    ),
  );
}

function sheetRow(at: number): string {
  return `<row><c s="1"><v>${40000 + at}</v></c><c t="str"><v>${sentence(at)}</v></c>${repeated(6, (column) => `<c><v>${at * column}</v></c>`)}</row>`;
}

function paragraphs(count: number): string {
  return repeated(count, (at) => `<p>${prose(at)} <a href="https://example.org/${at}">More</a></p>`);
}

export const SAMPLES: Sample[] = [
  { extension: 'pdf', usual: 30, unit: 'pages', make: (count) => pdf(times(count, twoColumns)) },
  {
    extension: 'docx',
    usual: 500,
    unit: 'paragraphs',
    make: (count) => docx(repeated(count, (at) => `<w:p><w:r><w:t>${prose(at)}</w:t></w:r></w:p>`)),
  },
  {
    extension: 'pptx',
    usual: 50,
    unit: 'slides',
    make: (count) => pptx(times(count, (at) => shape([`Slide ${at}`], 'title') + shape(times(8, sentence)))),
  },
  { extension: 'xlsx', usual: 5000, unit: 'rows', make: (count) => xlsx(repeated(count, sheetRow)) },
  {
    extension: 'hwpx',
    usual: 500,
    unit: 'paragraphs',
    make: (count) => hwpx(repeated(count, (at) => `<hp:p><hp:run><hp:t>${prose(at)}</hp:t></hp:run></hp:p>`)),
  },
  {
    extension: 'csv',
    usual: 10_000,
    unit: 'rows',
    make: (count) => repeated(count, (at) => `${at},"${sentence(at)}",${at % 9},tea\n`),
  },
  { extension: 'epub', usual: 20, unit: 'chapters', make: (count) => epub(times(count, () => paragraphs(80))) },
  {
    extension: 'html',
    usual: 300,
    unit: 'paragraphs',
    make: (count) => `<html><body><div>${paragraphs(count)}</div></body></html>`,
  },
  ...['srt', 'vtt'].map((extension) => ({
    extension,
    usual: 2000,
    unit: 'cues',
    make: (count: number) =>
      repeated(count, (at) => `${at}\n${clock(at * 3)}.000 --> ${clock(at * 3 + 3)}.000\n${sentence(at)}\n\n`),
  })),
  {
    extension: 'eml',
    usual: 200,
    unit: 'paragraphs',
    make: (count) => `Subject: Tea\nContent-Type: text/html\n\n${paragraphs(count)}`,
  },
  {
    extension: 'json',
    usual: 200,
    unit: 'conversations',
    make: (count) => JSON.stringify(times(count, (at) => chatGptConversation(`Tea ${at}`, times(20, prose)))),
  },
  {
    extension: 'jsonl',
    usual: 2000,
    unit: 'messages',
    make: (count) =>
      repeated(
        count,
        (at) => `${JSON.stringify({ message: { role: at % 2 ? 'assistant' : 'user', content: prose(at) } })}\n`,
      ),
  },
  {
    extension: 'py',
    usual: 5000,
    unit: 'lines',
    make: (count) => repeated(count, (at) => `print("${sentence(at)}")\n`),
  },
];

/**
 * Each file gets a process of its own. The first run loads the reader and gives the peak of memory. Time is the mean
 * of a second of further runs, so that small files pay for their garbage collection too.
 */
const MEASURE = `
import { readFileSync } from 'node:fs';
import { convert } from './src/sources/formats.ts';
const name = process.argv[2];
const bytes = readFileSync(name);
await convert({ name, bytes });
const megabytes = process.resourceUsage().maxRSS / 1024;
const start = performance.now();
let runs = 0;
for (; performance.now() - start < 1000; runs++) await convert({ name, bytes });
console.log(JSON.stringify({ ms: (performance.now() - start) / runs, megabytes }));
`;

/** On Linux a process inherits the peak of its parent, so a small one stands between. */
const RELAY = "child_process.execFileSync(process.execPath, process.argv.slice(1), { stdio: 'inherit' })";

/** Runs from the project's root. */
export async function benchFormats(): Promise<{ measure: string; value: string; target: string; met: boolean }[]> {
  const folder = mkdtempSync(join(tmpdir(), 'llmwiki-formats-'));
  try {
    symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
    const outfile = join(folder, 'measure.mjs');
    await build({
      stdin: { contents: MEASURE, resolveDir: '.' },
      outdir: folder,
      entryNames: 'measure',
      outExtension: { '.js': '.mjs' },
      bundle: true,
      splitting: true,
      packages: 'external',
      format: 'esm',
      platform: 'node',
    });
    return SAMPLES.map(({ extension, usual, unit, make }) => {
      const [small, large] = [usual, usual * SCALE].map((count): Cost => {
        const file = join(folder, `sample.${extension}`);
        writeFileSync(file, make(count));
        return JSON.parse(execFileSync(process.execPath, ['-e', RELAY, outfile, file], { encoding: 'utf8' }));
      }) as [Cost, Cost];
      const growth = (key: keyof Cost, name: string): string =>
        `${small[key].toFixed(1)} → ${large[key].toFixed(1)} ${name} (${(large[key] / small[key]).toFixed(1)}×)`;
      return {
        measure: `Convert .${extension}, ${usual} → ${usual * SCALE} ${unit}`,
        value: `${growth('ms', 'ms')}, ${growth('megabytes', 'MB peak')}`,
        target: `at most ${MOST_GROWTH}× time and memory`,
        met: large.ms <= small.ms * MOST_GROWTH && large.megabytes <= small.megabytes * MOST_GROWTH,
      };
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
