import * as v from 'valibot';
import { plainText } from '../../markdown/inline.js';
import { applySplices } from '../../markdown/splice.js';
import { type Claim, citationsIn } from '../../memory/claims.js';
import type { Knowledge } from '../../memory/knowledge.js';
import { describe, type FileInfo } from '../../memory/library.js';
import { compareText } from '../../memory/names.js';
import { Note } from '../../memory/note.js';
import { isOverviewOutdated } from '../../memory/overview.js';
import { relationsStatedBy } from '../../memory/relations.js';
import { sourceState } from '../../memory/source-state.js';
import { topicView } from '../../memory/topic-view.js';
import { claimNamed } from '../../operations/find.js';
import { day, optionalText, text } from '../../operations/inputs.js';
import type { Reader } from '../../search/reader.js';
import { supportOfPage } from '../../wiki/views.js';
import { articleOf, markQuote } from '../article.js';
import type { Piece } from '../markdown.js';
import { type ClaimCard, claimCard } from './claim-card.js';
import { backlinksOf } from './graph.js';
import { type PageCard, pageCard, type Retention, retentionOfPage, shownNote, view } from './view.js';

export interface PageView extends PageCard {
  body: Piece[];
  properties: [name: string, value: string][];
  confidential: boolean;
  retracted: boolean;
  retention?: Retention;
  /** A source page's raw file, or a raw file's source page. */
  twin?: PageCard;
  backlinks: PageCard[];
  backlinkCount: number;
  relations: { type: string; isOutgoing: boolean; page: PageCard }[];
  /** Each thing whose value changed: its values, the earliest first. */
  timeline: ClaimCard[][];
  /** The days on which what the page says can have changed, in order. */
  days: string[];
}

const MOST_BACKLINKS = 50;
const MOST_SERIES = 20;

/** The page with its claims as of the viewpoint's day, and without an overview that rests on what did not hold then. */
function asOfViewpoint({ knowledge, index }: Reader, note: Note): { note: Note; confidence?: number } {
  const claims = note.region('claims');
  if (!knowledge.viewpoint.asOf || !claims) return { note, confidence: note.storedConfidence };
  const past = topicView(knowledge, note, index.vault.language);
  const hasOverview =
    citationsIn(note.region('overview')?.content ?? '').length > 0 && !isOverviewOutdated(knowledge, note);
  const splices = note.regions
    .filter(({ name }) => name !== 'overview' || !hasOverview)
    .map(({ name, start, end }) => ({ start, end, text: name === 'claims' ? past.content : '' }));
  const { confidence } = supportOfPage(knowledge, note, past);
  return {
    note: new Note(note.path, applySplices(note.text, splices), note.area),
    confidence: confidence.sources > 0 ? confidence.score : undefined,
  };
}

function timelineOf(knowledge: Knowledge, claims: Claim[]): ClaimCard[][] {
  const latest = claims.map((claim) => {
    const { state, successor } = knowledge.standing(claim);
    return knowledge.standing(state === 'replaced' && successor ? successor : claim);
  });
  return [...new Set(latest)]
    .filter(({ state, predecessors }) => predecessors.length > 0 && state !== 'retracted')
    .slice(0, MOST_SERIES)
    .map(({ group, predecessors }) =>
      [...predecessors.toReversed(), ...group.slice(0, 1)].map((claim) => claimCard(knowledge, claim)),
    );
}

function daysOf(knowledge: Knowledge, claims: Claim[]): string[] {
  const days = claims
    .flatMap((claim) => knowledge.cluster(claim).claims)
    .filter((claim) => knowledge.isShown(claim.note))
    .flatMap((claim) => [claim.note.knownSince, claim.editedAway]);
  return [...new Set(days.flatMap((day) => day || []))].sort(compareText);
}

function relationsAround(reader: Reader, note: Note, backlinks: FileInfo[]): PageView['relations'] {
  const { knowledge } = reader;
  const linking = backlinks.flatMap(({ path }) => knowledge.note(path) ?? []);
  return relationsStatedBy(knowledge, new Set([note, ...knowledge.recordsNaming(note), ...linking])).flatMap(
    ({ from, type, to }) => {
      const isOutgoing = from.path === note.path;
      const other = isOutgoing ? to : from;
      return (isOutgoing || to.path === note.path) && reader.maySee(other)
        ? { type, isOutgoing, page: pageCard(reader, other) }
        : [];
    },
  );
}

export const page = view(
  'A page or source, ready to draw',
  {
    path: text('A path, slug or title'),
    asOf: v.optional(day('Show what was known on this day')),
    quoted: optionalText('A claim whose quotes are to be marked'),
  },
  (reader, { path, quoted }): PageView => {
    const { knowledge } = reader;
    const note = shownNote(reader, path);
    const info = reader.index.info(note.path) ?? describe(note);
    const shown = asOfViewpoint(reader, note);
    const present = reader.with({});
    const claimsOf = (state: Knowledge): Claim[] => {
      const own = state.note(note.path) ?? note;
      return note.area === 'page' ? [...state.claimsAbout(own), ...own.claims] : [];
    };
    const quotes = (quoted && claimNamed(knowledge, quoted, (file) => reader.maySee(file))?.quotes) || [];
    const twin = note.area === 'raw' ? sourceState(knowledge, info).page : info.raw ? knowledge.rawOf(info) : undefined;
    const backlinks = backlinksOf(reader, note).sort((a, b) => compareText(a.title, b.title));
    const card = pageCard(reader, info);
    return {
      ...card,
      confidence: shown.note === note ? card.confidence : shown.confidence,
      body: quotes.reduce((body, quote) => markQuote(body, quote.text), articleOf(reader, shown.note)),
      properties: [...note.frontmatter.properties].map(([name, { values }]) => [name, plainText(values.join(', '))]),
      confidential: knowledge.isConfidential(note),
      retracted: note.isRetracted,
      retention: retentionOfPage(reader, info),
      twin: twin && !twin.foreign && reader.maySee(twin) ? pageCard(reader, twin) : undefined,
      backlinks: backlinks.slice(0, MOST_BACKLINKS).map((linking) => pageCard(reader, linking)),
      backlinkCount: backlinks.length,
      relations: note.area === 'page' ? relationsAround(reader, note, backlinks.slice(0, MOST_BACKLINKS)) : [],
      timeline: timelineOf(knowledge, claimsOf(knowledge)),
      days: note.region('claims') ? daysOf(present.knowledge, claimsOf(present.knowledge)) : [],
    };
  },
);
