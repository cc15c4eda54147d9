import { UndirectedGraph } from 'graphology';
import louvainModule from 'graphology-communities-louvain';
import { mergedTraits, type Traits } from './traits.js';

// The package declares a default export, and is the function itself.
const louvain = louvainModule as unknown as typeof louvainModule.default;

/** Another item, by its position, and the cosine of the two. */
export type Likeness = [other: number, cosine: number];

/** Each item is compared with at most this many others for each trait, which keeps the work linear. */
const COMPARED = 40;
const NEIGHBOURS = 8;
const LEAST_LIKENESS = 0.04;
/** Where there are too many groups, a fainter likeness is enough to join two, but not a lone page to one. */
export const FAINT_LIKENESS = 0.008;
const COARSE_RESOLUTION = 0.7;
const JOINING_ROUNDS = 10;

/** For each item, the others that are most like it, the closest first. A rare trait counts for more. */
export function closestItems(items: Traits[], least = LEAST_LIKENESS): Likeness[][] {
  const holders = new Map<string, { item: number; value: number }[]>();
  const places = items.map((traits, item) =>
    [...traits].map(([key, { weight }]) => {
      const list = holders.get(key) ?? [];
      holders.set(key, list);
      const holder = { item, value: weight };
      return { list, holder, at: list.push(holder) - 1 };
    }),
  );
  for (const own of places) {
    for (const { list, holder } of own) holder.value *= Math.log(1 + items.length / list.length);
    const length = Math.sqrt(own.reduce((sum, { holder }) => sum + holder.value ** 2, 0));
    for (const { holder } of own) holder.value /= length;
  }
  // One array serves every item in turn, since this loop is most of the time that drawing maps takes.
  const cosines = new Float64Array(items.length);
  return places.map((own, item) => {
    const met: number[] = [];
    for (const { list, holder, at } of own) {
      const from = Math.max(0, Math.min(at - COMPARED / 2, list.length - COMPARED));
      for (let index = from; index < Math.min(list.length, from + COMPARED); index++) {
        const other = list[index] as (typeof list)[number];
        const before = cosines[other.item] as number;
        if (before === 0) met.push(other.item);
        cosines[other.item] = before + holder.value * other.value;
      }
    }
    const close: Likeness[] = [];
    for (const other of met) {
      const cosine = cosines[other] as number;
      if (other !== item && cosine >= least) close.push([other, cosine]);
      cosines[other] = 0;
    }
    return close.sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, NEIGHBOURS);
  });
}

function countShared(groups: number[][]): number {
  return groups.filter((group) => group.length > 1).length;
}

function likenessGraph(items: Traits[]): UndirectedGraph {
  const graph = new UndirectedGraph();
  for (const index of items.keys()) graph.addNode(index);
  for (const [index, closest] of closestItems(items).entries()) {
    for (const [other, weight] of closest) graph.mergeEdge(index, other, { weight });
  }
  return graph;
}

function communitiesOf(graph: UndirectedGraph, resolution: number): number[][] {
  const communities = louvain(graph, { resolution, randomWalk: false });
  const members = new Map<number | undefined, number[]>();
  for (let index = 0; index < graph.order; index++) {
    const group = members.get(communities[index]) ?? [];
    members.set(communities[index], group);
    group.push(index);
  }
  return [...members.values()].sort((a, b) => b.length - a.length);
}

/** Lets the smaller groups join the one most like them. A large group is a little like everything, so it draws less. */
function joinSmaller(items: Traits[], groups: number[][], most: number): number[][] {
  const traits = groups.map((group) => mergedTraits(group.map((index) => items[index] as Traits)));
  const closest = closestItems(traits, FAINT_LIKENESS);
  const joined = groups.map((group) => [...group]);
  const grown = new Set<number>();
  const fairSize = items.length / most;
  for (let index = groups.length - 1; index >= Math.max(most, countShared(groups) / 3); index--) {
    const draw = ([other, cosine]: Likeness): number => cosine / (1 + (joined[other]?.length ?? 0) / fairSize);
    const least = groups[index]?.length === 1 ? LEAST_LIKENESS : 0;
    const [[into] = []] = (closest[index] ?? [])
      .filter(([other, cosine]) => joined[other]?.length && cosine >= least)
      .sort((a, b) => draw(b) - draw(a));
    if (into === undefined || grown.has(index)) continue;
    joined[into] = (joined[into] as number[]).concat(joined[index] as number[]);
    joined[index] = [];
    grown.add(into);
  }
  return joined.filter((group) => group.length > 0).sort((a, b) => b.length - a.length);
}

/**
 * Sorts items into groups of those that belong together, if it can no more than `most`, the largest first. An item
 * that is like no other is a group of its own. The same items in the same order always give the same groups.
 */
export function groupsOf<Item>(items: Item[], traitsOf: (item: Item) => Traits, most: number): Item[][] {
  const traits = items.map(traitsOf);
  const graph = likenessGraph(traits);
  let groups = communitiesOf(graph, 1);
  const coarser = countShared(groups) > most ? communitiesOf(graph, COARSE_RESOLUTION) : [];
  if (countShared(coarser) > 1) groups = coarser;
  for (let round = 0; round < JOINING_ROUNDS && countShared(groups) > most; round++) {
    const count = groups.length;
    groups = joinSmaller(traits, groups, most);
    if (groups.length === count) break;
  }
  return groups.map((group) => group.sort((a, b) => a - b).map((index) => items[index] as Item));
}

/** Cuts a list into runs of nearly equal length. */
export function runsOf<Item>(items: Item[], count: number): Item[][] {
  const edge = (run: number): number => Math.round((run * items.length) / count);
  return Array.from({ length: count }, (_, run) => items.slice(edge(run), edge(run + 1)));
}
