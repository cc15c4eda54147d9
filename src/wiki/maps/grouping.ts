import { UndirectedGraph } from 'graphology';
import louvainModule from 'graphology-communities-louvain';
import type { Traits } from './traits.js';

// The package declares a default export, and is the function itself.
const louvain = louvainModule as unknown as typeof louvainModule.default;

/** Another item, by its position, and the cosine of the two. */
export type Likeness = [other: number, cosine: number];

/** Each item is compared with at most this many others for each trait, which keeps the work linear. */
const COMPARED = 40;
const NEIGHBOURS = 8;
const LEAST_LIKENESS = 0.04;
/** Lower values give fewer and larger groups. */
const RESOLUTIONS = [1, 0.7, 0.5, 0.35];

/** For each item, the others that are most like it, the closest first. A rare trait counts for more. */
export function closestItems(items: Traits[]): Likeness[][] {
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
  return places.map((own, item) => {
    const cosines = new Map<number, number>();
    for (const { list, holder, at } of own) {
      const from = Math.max(0, Math.min(at - COMPARED / 2, list.length - COMPARED));
      for (const other of list.slice(from, from + COMPARED))
        cosines.set(other.item, (cosines.get(other.item) ?? 0) + holder.value * other.value);
    }
    return [...cosines]
      .filter(([other, cosine]) => other !== item && cosine >= LEAST_LIKENESS)
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .slice(0, NEIGHBOURS);
  });
}

/**
 * Sorts items into groups of those that belong together, if it can no more than `most`, the largest first. An item
 * that is like no other is a group of its own. The same items in the same order always give the same groups.
 */
export function groupsOf<Item>(items: Item[], traitsOf: (item: Item) => Traits, most: number): Item[][] {
  const graph = new UndirectedGraph();
  for (const index of items.keys()) graph.addNode(index);
  for (const [index, closest] of closestItems(items.map(traitsOf)).entries()) {
    for (const [other, weight] of closest) graph.mergeEdge(index, other, { weight });
  }
  let groups: Item[][] = [];
  for (const resolution of RESOLUTIONS) {
    const communities = louvain(graph, { resolution, randomWalk: false });
    const members = new Map<number | undefined, Item[]>();
    for (const [index, item] of items.entries()) {
      const group = members.get(communities[index]) ?? [];
      members.set(communities[index], group);
      group.push(item);
    }
    if (members.size === 1 && groups.length > 0) break;
    groups = [...members.values()].sort((a, b) => b.length - a.length);
    if (groups.filter((group) => group.length > 1).length <= most) break;
  }
  return groups;
}

/** Cuts a list into runs of nearly equal length. */
export function runsOf<Item>(items: Item[], count: number): Item[][] {
  const edge = (run: number): number => Math.round((run * items.length) / count);
  return Array.from({ length: count }, (_, run) => items.slice(edge(run), edge(run + 1)));
}
