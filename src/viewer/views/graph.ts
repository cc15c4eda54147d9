import { type FileInfo, KEYS } from '../../memory/library.js';
import { folderOf, type Tier, tierOf } from '../../memory/names.js';
import type { Note } from '../../memory/note.js';
import { relationsStatedBy } from '../../memory/relations.js';
import { count, optionalText } from '../../operations/inputs.js';
import { remembered } from '../../remembered.js';
import type { Reader } from '../../search/reader.js';
import { linkedFrom } from '../../wiki/maps/reach.js';
import { HOME_MAP } from '../../wiki/maps.js';
import { oncePerState, retentionOfPage, shownNote, view, visiblePages } from './view.js';

export interface GraphNode {
  path: string;
  title: string;
  tier: Tier;
  /** The place in `maps` of a map that lists it. */
  map?: number;
  /** From 1, just confirmed, to 0. */
  retention: number;
}

/** Two places in `nodes`, and the type where it is a relation and not a mere link. */
export type GraphEdge = [from: number, to: number, type?: string];

export interface PageGraph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  maps: string[];
  /** Where no map lists a page, folders stand in for maps. */
  hasMaps: boolean;
  /** How many pages did not fit. */
  omitted: number;
}

const MAX_NODES = 20_000;
const MAX_NEIGHBOURS = 400;

/** A catalogue links to everything, which says nothing and pulls the picture into one ball. */
function isCatalogue({ type }: FileInfo): boolean {
  return type === 'index' || type === 'log';
}

/** The pages that the audience may see and that link to a file. */
export function backlinksOf(reader: Reader, file: { path: string }): FileInfo[] {
  const { index, knowledge } = reader;
  const hasNamesake = index.lookup(KEYS.file(file.path)).length > 1;
  const meansThis = (page: FileInfo): boolean => {
    const note = knowledge.note(page.path);
    return note !== undefined && linkedFrom(reader.knowledge, note).some(({ path }) => path === file.path);
  };
  return index
    .lookup(KEYS.link(file.path))
    .filter((page) => page.area === 'page' && page.path !== file.path && reader.maySee(page))
    .filter((page) => !hasNamesake || meansThis(page));
}

function neighbourhood(reader: Reader, centre: Note, depth: number): FileInfo[] {
  const found = new Map<string, FileInfo>();
  let ring = [reader.index.info(centre.path) ?? []].flat();
  for (let distance = 0; ring.length > 0; distance++) {
    for (const page of ring) found.set(page.path, page);
    if (distance === depth || found.size > MAX_NEIGHBOURS) break;
    const around = ring
      .filter((page) => distance === 0 || tierOf(page.type) !== 'maps')
      .flatMap((page) => {
        const note = reader.knowledge.note(page.path);
        return [...linkedFrom(reader.knowledge, note), ...backlinksOf(reader, page)];
      });
    ring = [...new Set(around)].filter(
      (page) => page.area === 'page' && !found.has(page.path) && !isCatalogue(page) && reader.maySee(page),
    );
  }
  return [...found.values()];
}

function groupByFolder(nodes: GraphNode[]): string[] {
  const folders = new Map<string, number>();
  for (const node of nodes) {
    const folder = folderOf(node.path);
    node.map = remembered(folders, folder, () => folders.size);
  }
  return [...folders.keys()].map((folder) => `${folder}/`);
}

function graphOf(reader: Reader, candidates: FileInfo[], most: number): PageGraph {
  const pages = candidates.slice(0, most);
  const places = new Map(pages.map((page, at) => [page.path, at]));
  const notes = pages.flatMap((page) => reader.knowledge.note(page.path) ?? []);
  const nodes = pages.map(
    (page): GraphNode => ({
      path: page.path,
      title: page.title,
      tier: tierOf(page.type),
      retention: page.stale || page.retracted ? 0 : (retentionOfPage(reader, page)?.retention ?? 1),
    }),
  );
  const edges = new Map<number, GraphEdge>();
  const connect = (fromPath: string, toPath: string, type?: string): void => {
    const [from, to] = [places.get(fromPath), places.get(toPath)];
    if (from === undefined || to === undefined || from === to) return;
    const pair = Math.min(from, to) * pages.length + Math.max(from, to);
    if (!edges.has(pair)) edges.set(pair, type ? [from, to, type] : [from, to]);
  };
  for (const { from, to, type } of relationsStatedBy(reader.knowledge, notes)) connect(from.path, to.path, type);
  const maps: string[] = [];
  for (const note of notes) {
    const linked = linkedFrom(reader.knowledge, note);
    for (const { path } of linked) connect(note.path, path);
    if (note.type !== 'moc' || note.slug === HOME_MAP) continue;
    for (const { path } of [note, ...linked.filter((page) => page.type !== 'moc')]) {
      const node = nodes[places.get(path) ?? -1];
      if (node) node.map ??= maps.length;
    }
    maps.push(note.title);
  }
  const hasMaps = maps.length > 0;
  return {
    nodes,
    edges: [...edges.values()],
    maps: hasMaps ? maps : groupByFolder(nodes),
    hasMaps,
    omitted: candidates.length - pages.length,
  };
}

export const graph = view(
  'The pages and their links, of the whole wiki or around one page',
  { around: optionalText('A page'), depth: count('How many links away from it (default 1)', 1, 3) },
  (reader, { around, depth = 1 }): PageGraph => {
    if (around) return graphOf(reader, neighbourhood(reader, shownNote(reader, around), depth), MAX_NEIGHBOURS);
    const isEvidence = (page: FileInfo): number => Number(tierOf(page.type) === 'L2');
    return oncePerState(reader, 'graph', () => {
      const pages = visiblePages(reader).filter((page) => !isCatalogue(page));
      return graphOf(
        reader,
        pages.sort((a, b) => isEvidence(a) - isEvidence(b)),
        MAX_NODES,
      );
    });
  },
);
