import { MultiGraph } from 'graphology';
import library from 'graphology-layout-forceatlas2';
import type { GraphEdge } from '../views/graph.js';

/** Places as x, y, x, y, … in the order of the nodes. */
export type Places = Float32Array;

export interface LayoutJob {
  places: Places;
  edges: GraphEdge[];
}

// The package's types declare a default export that its CommonJS code does not have.
const forceAtlas2 = library as unknown as typeof library.default;

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const SPACING = 10;
/** Above this many nodes, far ones repel in groups, which makes a step nearly linear. */
const EXACT_NODES = 500;

/** A first picture that costs one pass: an even spiral. */
export function spiral(count: number): Places {
  const places = new Float32Array(count * 2);
  for (let at = 0; at < count; at++) {
    const radius = SPACING * Math.sqrt(at + 0.5);
    places.set([radius * Math.cos(at * GOLDEN_ANGLE), radius * Math.sin(at * GOLDEN_ANGLE)], at * 2);
  }
  return places;
}

/** Turns a layout so that its longest extent lies level, and stretches it to a width over height of `aspect`. */
export function fitted(places: Places, aspect: number): Places {
  const points = Array.from({ length: places.length / 2 }, (_, at) => ({
    x: places[at * 2] ?? 0,
    y: places[at * 2 + 1] ?? 0,
  }));
  const mean = (term: (point: { x: number; y: number }) => number): number =>
    points.reduce((sum, point) => sum + term(point), 0) / points.length;
  const [midX, midY] = [mean(({ x }) => x), mean(({ y }) => y)];
  const angle =
    Math.atan2(
      2 * mean(({ x, y }) => (x - midX) * (y - midY)),
      mean(({ x, y }) => (x - midX) ** 2 - (y - midY) ** 2),
    ) / 2;
  const across = points.map(({ x, y }) => x * Math.cos(angle) + y * Math.sin(angle));
  const down = points.map(({ x, y }) => y * Math.cos(angle) - x * Math.sin(angle));
  const extent = (values: number[]): number => Math.max(SPACING, Math.max(...values) - Math.min(...values));
  const stretch = (aspect * extent(down)) / extent(across);
  return Float32Array.from(across.flatMap((x, at) => [x * stretch, down[at] ?? 0]));
}

/** Gives a function that moves the nodes on by some steps, and returns where they are then. */
export function startLayout({ places, edges }: LayoutJob): (steps: number) => Places {
  const graph = new MultiGraph<{ x: number; y: number }>();
  for (let at = 0; at < places.length / 2; at++)
    graph.addNode(at, { x: places[at * 2] ?? 0, y: places[at * 2 + 1] ?? 0 });
  for (const [from, to] of edges) graph.addEdge(from, to);
  const settings = {
    ...forceAtlas2.inferSettings(graph),
    outboundAttractionDistribution: true,
    barnesHutOptimize: graph.order > EXACT_NODES,
    barnesHutTheta: 1,
  };
  return (iterations) => {
    forceAtlas2.assign(graph, { iterations, settings });
    return Float32Array.from(graph.mapNodes((_, { x, y }) => [x, y]).flat());
  };
}
