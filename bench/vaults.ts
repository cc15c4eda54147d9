import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { escapeText, wikilink } from '../src/markdown/inline.js';
import { splitSentences } from '../src/markdown/sentences.js';
import { slugify } from '../src/memory/names.js';

export interface Document {
  id: string;
  title: string;
  text: string;
}

export interface Question {
  text: string;
  /** The ids of the documents that answer it. */
  relevant: string[];
  answers: string[];
}

export interface RetrievalSet {
  name: string;
  documents: Document[];
  questions: Question[];
}

interface Page extends Document {
  slug: string;
  hasLinks: boolean;
}

const MOST_QUESTIONS = 1000;
const MIN_LINKED_TITLE = 4;
const WORD = /[\p{L}\p{N}]+/gu;

export function readLines<Row>(file: string): Row[] {
  return readFileSync(file, 'utf8')
    .split('\n')
    .flatMap((line) => (line ? (JSON.parse(line) as Row) : []));
}

/** At most `count` items, evenly spread. */
export function spread<Item>(items: Item[], count: number): Item[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, at) => items[Math.floor((at * items.length) / count)] as Item);
}

export function loadSet(data: string, name: string): RetrievalSet {
  const folder = join(data, 'retrieval', name);
  const questions = spread(readLines<Question>(join(folder, 'queries.jsonl')), MOST_QUESTIONS);
  return { name, documents: readLines(join(folder, 'corpus.jsonl')), questions };
}

export async function inTemporaryFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'llmwiki-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Gives each document a name of its own, from its title. */
function named<Item extends Document>(documents: Item[], prefix: string): (Item & { slug: string })[] {
  const taken = new Set<string>();
  return documents.map((document) => {
    const base = prefix + slugify(document.title);
    let slug = base;
    for (let copy = 2; taken.has(slug); copy++) slug = `${base}-${copy}`;
    taken.add(slug);
    return { ...document, slug };
  });
}

/** Titles as running text has them, without "(film)", by their first word and the longest first. */
function mentionable(pages: Page[]): Map<string, { name: string; page: Page }[]> {
  const names = pages
    .map((page) => ({ name: page.title.replace(/\s*\(.*\)$/, ''), page }))
    .filter(({ name }) => name.length >= MIN_LINKED_TITLE)
    .sort((a, b) => b.name.length - a.name.length || a.page.title.length - b.page.title.length);
  const byWord = new Map<string, typeof names>();
  for (const entry of names) {
    const word = entry.name.match(WORD)?.[0] ?? '';
    byWord.set(word, [...(byWord.get(word) ?? []), entry]);
  }
  return byWord;
}

function claimLines(page: Page, titles: ReturnType<typeof mentionable>): string[] {
  const linked = new Set([page]);
  return splitSentences(page.text).map(({ text }) => {
    const links: string[] = [];
    let line = '';
    let position = 0;
    for (const { 0: word, index } of page.hasLinks ? text.matchAll(WORD) : []) {
      const mention = titles
        .get(word)
        ?.find(({ name }) => text.startsWith(name, index) && !/[\p{L}\p{N}]/u.test(text.charAt(index + name.length)));
      if (!mention || index < position) continue;
      const isOwn = page.title.startsWith(mention.name) || linked.has(mention.page);
      if (!isOwn) links.push(wikilink(mention.page.slug, mention.name));
      linked.add(mention.page);
      line += text.slice(position, index) + (isOwn ? mention.name : '\ue000');
      position = index + mention.name.length;
    }
    return `- claim:: ${escapeText(line + text.slice(position)).replaceAll('\ue000', () => links.shift() ?? '')}`;
  });
}

function writePages(root: string, documents: Omit<Page, 'slug'>[]): Map<string, string> {
  const folder = join(root, 'wiki', 'L3-semantic');
  mkdirSync(folder, { recursive: true });
  const pages = named(documents, 'concept-');
  const titles = mentionable(pages.filter((page) => page.hasLinks));
  for (const page of pages) {
    const properties = `---\ntype: concept\ntitle: ${JSON.stringify(page.title)}\nconfidence: 0.6\nstatus: active\n---`;
    writeFileSync(join(folder, `${page.slug}.md`), `${[properties, ...claimLines(page, titles)].join('\n')}\n`);
  }
  return new Map(pages.map((page) => [page.id, page.slug]));
}

/** A page for each document and a claim for each sentence. Returns the slug of each document's id. */
export function writeSetVault(root: string, { name, documents }: RetrievalSet): Map<string, string> {
  return writePages(
    root,
    documents.map((document) => ({ ...document, hasLinks: name.startsWith('hotpotqa') })),
  );
}

/** HotpotQA's and SciFact's documents in turn. Once they run out, they come again under numbered titles. */
export function writeSpeedVault(root: string, data: string, pages: number): void {
  const linked = loadSet(data, 'hotpotqa-500').documents.map((document) => ({ ...document, hasLinks: true }));
  const plain = loadSet(data, 'scifact').documents.map((document) => ({ ...document, hasLinks: false }));
  const all = plain.flatMap((document, at) => [...linked.slice(at, at + 1), document]);
  writePages(
    root,
    Array.from({ length: pages }, (_, at) => {
      const document = all[at % all.length] as Omit<Page, 'slug'>;
      const round = Math.floor(at / all.length);
      return round === 0 ? document : { ...document, title: `${document.title} ${round + 1}` };
    }),
  );
}

/** A source in `raw/` for each document. */
export function writeRawFiles(root: string, documents: Document[]): void {
  mkdirSync(join(root, 'raw'), { recursive: true });
  for (const { slug, title, text } of named(documents, ''))
    writeFileSync(join(root, 'raw', `${slug}.md`), `---\ntitle: ${JSON.stringify(title)}\n---\n${text}\n`);
}
