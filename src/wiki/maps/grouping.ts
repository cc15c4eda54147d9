import { UndirectedGraph } from 'graphology';
import louvainModule from 'graphology-communities-louvain';
import { remembered } from '../../remembered.js';
import { closestItems, FAINT_LIKENESS, LEAST_LIKENESS, type Likeness } from './likeness.js';
import { mergedTraits, type Traits } from './traits.js';

// The package declares a default export, and is the function itself.
const louvain = louvainModule as unknown as typeof louvainModule.default;

const COARSE_RESOLUTION = 0.7;
const JOINING_ROUNDS = 10;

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
    remembered(members, communities[index], () => []).push(index);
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
