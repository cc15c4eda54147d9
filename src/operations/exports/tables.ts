import Papa from 'papaparse';
import type { Claim } from '../../memory/claims.js';
import { compareText, isConflictCopy } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { relationsStatedBy } from '../../memory/relations.js';
import type { Reader } from '../../search/reader.js';

type Cell = string | number | null | string[];
export interface Table {
  columns: string[];
  rows: Cell[][];
}

/** A spreadsheet runs a cell that starts so, also after white space or in the full-width forms of East Asian text. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

function tableOf<Item>(items: Item[], columns: Record<string, (item: Item) => Cell | undefined>): Table {
  const cells = Object.values(columns);
  return { columns: Object.keys(columns), rows: items.map((item) => cells.map((cell) => cell(item) ?? null)) };
}

/** The pages whose own lines count. A page that waits to lose confidential text holds that only in its regions. */
function sharedNotes({ index, knowledge }: Reader): Note[] {
  return index
    .list('page')
    .flatMap(({ path }) => (!isConflictCopy(path) && knowledge.note(path)) || [])
    .filter((note) => knowledge.isShown(note))
    .sort((a, b) => compareText(a.path, b.path));
}

export function claimTable(reader: Reader): Table {
  const { knowledge } = reader;
  const claims = sharedNotes(reader)
    .flatMap((note) => note.claims)
    .filter((claim) => knowledge.standing(claim).state !== 'retracted');
  return tableOf<Claim>(claims, {
    ref: (claim) => claim.ref,
    text: (claim) => claim.text,
    kind: (claim) => claim.kind,
    state: (claim) => knowledge.standing(claim).state,
    confidence: (claim) => knowledge.claimConfidence(claim).score,
    sources: (claim) => knowledge.claimConfidence(claim).sources,
    date: (claim) => claim.date,
    until: (claim) => knowledge.standing(claim).until,
    successor: (claim) => knowledge.standing(claim).successor?.ref,
    disputed_by: (claim) => knowledge.standing(claim).opponents.map((opponent) => opponent.ref),
    holder: (claim) => claim.holder,
    topics: (claim) => claim.about.map((ref) => knowledge.topicOf(ref, claim.note)?.title ?? ref.name),
    page: (claim) => claim.note.path,
    quotes: (claim) => claim.quotes.map((quote) => quote.text),
  });
}

export function relationTable(reader: Reader): Table {
  const { knowledge } = reader;
  const relations = relationsStatedBy(knowledge, sharedNotes(reader)).filter(
    ({ from, to }) => !knowledge.isConfidential(from) && !knowledge.isConfidential(to),
  );
  return tableOf(relations, {
    from: ({ from }) => from.slug,
    type: ({ type }) => type,
    to: ({ to }) => to.slug,
    // A relation typed on a topic's own page has no source page to count.
    confidence: ({ statedBy }) =>
      statedBy.some((note) => note.isEvidence) ? knowledge.confidence(statedBy).score : null,
    stated_by: ({ statedBy }) => [...new Set(statedBy.map((note) => note.slug))],
  });
}

export function asJsonLines({ columns, rows }: Table): string {
  return rows
    .map((row) => `${JSON.stringify(Object.fromEntries(columns.map((name, at) => [name, row[at]])))}\n`)
    .join('');
}

export function asCsv({ columns, rows }: Table): string {
  const flat = rows.map((row) => row.map((cell) => (Array.isArray(cell) ? cell.join(' | ') : cell)));
  return `${Papa.unparse([columns, ...flat], { escapeFormulae: FORMULA })}\r\n`;
}
