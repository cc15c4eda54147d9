import { oneLine } from '../markdown/inline.js';
import type { Claim } from '../memory/claims.js';
import { readDate } from '../memory/dates.js';
import type { FileInfo } from '../memory/library.js';
import { slugify, slugOf, tierOf } from '../memory/names.js';
import { linkTarget } from '../memory/note.js';
import type { Reader } from './reader.js';
import type { Candidate } from './select.js';

/** A candidate that was chosen, as it will be read. */
export interface Shown {
  candidate: Candidate;
  lines: string[];
  claim?: Claim;
}

export interface EvidenceLine {
  text: string;
  /** The reference of the claim that it is. */
  claim?: string;
}

export function confidenceOfPage(reader: Reader, page: FileInfo): number | undefined {
  const note =
    page.confidence === undefined && tierOf(page.type) === 'L2' ? reader.knowledge.note(page.path) : undefined;
  return note?.isEvidence ? reader.knowledge.confidence([note]).score : page.confidence;
}

/** `## slug  [type · conf 0.85 · active]` */
function pageHeader(reader: Reader, page: FileInfo): string {
  const confidence = confidenceOfPage(reader, page);
  const facts = [
    oneLine(page.type),
    confidence === undefined ? '' : `conf ${confidence}`,
    page.stale ? 'stale' : 'active',
  ];
  return `## ${oneLine(page.slug)}  [${facts.filter(Boolean).join(' · ')}]`;
}

/** No earlier text of a source is kept, so a day before its last edit is answered from today's. */
function laterEdit({ knowledge }: Reader, page: FileInfo): string | undefined {
  const { asOf } = knowledge.viewpoint;
  const note = asOf && page.hash ? knowledge.note(page.path) : undefined;
  const edited = note?.list('former_hashes').length ? readDate(note.value('updated')) : undefined;
  return asOf && edited && edited > asOf ? edited : undefined;
}

/** The header, and below it what the slug does not tell. */
export function headerLines(reader: Reader, page: FileInfo): string[] {
  const successors = page.stale ? (reader.knowledge.note(page.path)?.list('superseded_by') ?? []) : [];
  const raw = page.hash ? reader.knowledge.rawOf(page) : undefined;
  const edited = laterEdit(reader, page);
  const facts = [
    page.slug.toLowerCase().includes(slugify(page.title)) ? '' : oneLine(page.title),
    page.stale ? `no longer current${successors.map((name) => `, see ${slugOf(linkTarget(name))}`).join('')}` : '',
    raw && raw.hash !== page.hash ? 'the source changed after it was ingested' : '',
    edited ? `its passages are as edited on ${edited}, after the day asked about` : '',
  ];
  return [pageHeader(reader, page), facts.filter(Boolean).join(' · ')].filter(Boolean);
}

export function quoted(text: string): string {
  return text.replace(/^/gm, '> ');
}

export function headingLine({ hit, fit }: Candidate): string {
  return `§ ${fit.passage.heading || oneLine(hit.page.title)}`;
}

/** What stands before an item: that it no longer holds, and for a source's own words their line and date. */
export function labelOf({ candidate: { hit, note, fit, date }, lines, claim }: Shown): string {
  const isPast = hit.page.stale && (!claim || claim.note === note) && !lines[0]?.startsWith('was: ');
  const place = [note.area === 'raw' ? `line ${fit.passage.line}` : '', date].filter(Boolean).join(', ');
  const label = (isPast ? 'was: ' : '') + (!claim && place ? `(${place}) ` : '');
  return label && (fit.passage.kind === 'steps' || fit.passage.kind === 'code') && !claim ? `${label.trim()}\n` : label;
}

/** Items that belong together: one table, one stretch of running text, or one claim that stands alone. */
function groupsOf(shown: Shown[]): Shown[][] {
  const groups: Shown[][] = [];
  for (const item of shown.toSorted((a, b) => a.candidate.order - b.candidate.order)) {
    const previous = groups.at(-1)?.at(-1);
    const [before, { passage }] = [previous?.candidate.fit.passage, item.candidate.fit];
    const isRunning = [previous, item].every((member) => !member?.claim?.note.isRecord);
    const follows = item.candidate.order === (previous?.candidate.order ?? 0) + 1 || before?.block === passage.block;
    const isSameTable = passage.header !== undefined && passage.header === before?.header;
    if (previous && isRunning && before?.heading === passage.heading && (follows || isSameTable))
      groups.at(-1)?.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** A page's lines, given in the order of their choice. The best group leads, and those under its heading follow it. */
export function pageLines(shown: Shown[]): EvidenceLine[] {
  const placeOf = (group: Shown[]): number => Math.min(...group.map((item) => shown.indexOf(item)));
  const sections = new Map<string, EvidenceLine[]>();
  for (const group of groupsOf(shown).sort((a, b) => placeOf(a) - placeOf(b))) {
    const { candidate } = group[0] as Shown;
    const { heading } = candidate.fit.passage;
    const lines = sections.get(heading) ?? (heading || sections.size > 0 ? [{ text: headingLine(candidate) }] : []);
    sections.set(heading, [...lines, ...groupLines(group)]);
  }
  return [...sections.values()].flat();
}

function groupLines(group: Shown[]): EvidenceLine[] {
  const lines: EvidenceLine[] = [];
  let header: string | undefined;
  for (const [at, item] of group.entries()) {
    const previous = group[at - 1];
    const [before, { passage }] = [previous?.candidate.fit.passage, item.candidate.fit];
    const isSameParagraph =
      before?.block === passage.block && before.line === passage.line && passage.kind === 'sentence';
    const last = lines.at(-1);
    if (last && previous && isSameParagraph && !item.claim && !previous.claim) {
      last.text += `${item.candidate.order === previous.candidate.order + 1 ? ' ' : ' … '}${item.lines.join(' ')}`;
    } else {
      // A row that gave way to a claim has no columns left to name.
      if (passage.header && !item.claim && passage.header !== header) {
        header = passage.header;
        lines.push({ text: header });
      }
      lines.push({ text: labelOf(item) + item.lines.join('\n'), claim: item.claim?.ref });
    }
  }
  return lines;
}
