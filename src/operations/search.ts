import { oneLine, shorten } from '../markdown/inline.js';
import { compareText } from '../memory/names.js';
import { hundredths } from '../memory/rules.js';
import { type Filters, passes } from '../search/filters.js';
import { parseQuery } from '../search/query.js';
import { rank } from '../search/rank.js';
import type { Reader } from '../search/reader.js';
import { readAs } from './find.js';
import { count, FILTERS, flag, text } from './inputs.js';
import { reading } from './operation.js';

export interface SearchResult {
  slug: string;
  path: string;
  title: string;
  type: string;
  status: 'active' | 'stale';
  score: number;
  /** With `literal`, the lines that hold the text. */
  lines?: { line: number; text: string }[];
}

const DEFAULT_TOP = 10;
const LINES_OF_A_FILE = 20;
const LINE_LENGTH = 300;

function grep(reader: Reader, wanted: string, filters: Filters): SearchResult[] {
  const needle = wanted.normalize('NFC').toLowerCase();
  const files = [...reader.index.list('page'), ...reader.index.list('raw')].filter(
    (file) => passes(file, filters) && reader.maySee(file),
  );
  return files
    .flatMap((file): SearchResult[] => {
      const text = reader.index.note(file.path)?.text.normalize('NFC') ?? '';
      if (!text.toLowerCase().includes(needle)) return [];
      const lines = text.split('\n').flatMap((line, index) => {
        const at = line.toLowerCase().indexOf(needle);
        return at < 0
          ? []
          : [{ line: index + 1, text: shorten(oneLine(line.slice(Math.max(0, at - LINE_LENGTH / 2))), LINE_LENGTH) }];
      });
      const { slug, path, title, type, stale } = file;
      return [
        {
          slug,
          path,
          title,
          type,
          status: stale ? 'stale' : 'active',
          score: lines.length,
          lines: lines.slice(0, LINES_OF_A_FILE),
        },
      ];
    })
    .sort((a, b) => b.score - a.score || compareText(a.path, b.path));
}

export default reading({
  summary: 'Rank pages for some words',
  group: 'Find',
  examples: ['search checkout latency --top 5', 'search --literal "p95"'],
  input: {
    query: text('Words, or a question'),
    top: count(`How many pages (default ${DEFAULT_TOP})`, 1, 1000),
    literal: flag('Find the lines that hold exactly this text, in any letter case'),
    ...FILTERS,
  },
  positionals: ['query'],
  run: ({ query, top = DEFAULT_TOP, literal, ...filters }, context) =>
    readAs(context, filters, (reader): { results: SearchResult[] } => {
      if (literal) return { results: grep(reader, query, filters).slice(0, top) };
      const { hits } = rank(reader, query, parseQuery(reader, [query]), top, filters);
      return {
        results: hits.map(({ page: { slug, path, title, type, stale }, score }) => ({
          slug,
          path,
          title,
          type,
          status: stale ? 'stale' : 'active',
          score: hundredths(score),
        })),
      };
    }),
  text: ({ results }) =>
    results
      .flatMap(({ slug, path, title, status, score, lines }) =>
        lines
          ? lines.map(({ line, text }) => `${path}:${line}: ${text}`)
          : [`${score.toFixed(2).padStart(6)}  ${slug}  ${oneLine(title)}${status === 'stale' ? '  (stale)' : ''}`],
      )
      .join('\n') || 'No page matches.',
});
