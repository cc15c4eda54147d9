import { MultiGraph } from 'graphology';
import Sigma from 'sigma';
import { drawDiscNodeLabel } from 'sigma/rendering';
import type { GraphNode, PageGraph } from '../views/graph.js';
import { fitted, type LayoutJob, type Places, spiral, startLayout } from './layout.js';

export interface Look {
  /** The CSS variable that holds a node's colour. */
  colourOf(node: GraphNode): string;
  centre: string | undefined;
}

interface LabelBox {
  x: number;
  y: number;
  width: number;
}

export interface Drawing {
  paint(look: Look): void;
  close(): void;
}

/** A graph this small is laid out before it is shown, and has room for every label. */
const SMALL_GRAPH = 150;
const SMALL_GRAPH_STEPS = 300;
/** Above this, edges are left out while the picture moves. */
const MANY_EDGES = 5000;
const ROOM_BESIDE_LABELS = 0.8;
const PALEST = 0.45;
const DIMMED = 0.15;
const LABEL_HEIGHT = 15;
const LABEL_GAP = 6;
const LABEL_LENGTH = 36;

function overlap(a: LabelBox, b: LabelBox): boolean {
  return Math.abs(a.y - b.y) < LABEL_HEIGHT && a.x < b.x + b.width && b.x < a.x + a.width;
}

function blend(colour: string, ground: string, strength: number): string {
  const channel = (hex: string, at: number): number => Number.parseInt(hex.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) =>
    Math.round(channel(colour, at) * strength + channel(ground, at) * (1 - strength)),
  );
  return `#${mixed.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}

function graphOf({ nodes, edges }: PageGraph): MultiGraph {
  const graph = new MultiGraph();
  for (const [at, { title }] of nodes.entries())
    graph.addNode(at, { label: title.length > LABEL_LENGTH ? `${title.slice(0, LABEL_LENGTH)}…` : title });
  for (const [from, to, type] of edges)
    graph.addEdgeWithKey(
      graph.size,
      from,
      to,
      type
        ? { type: 'arrow', label: type.replaceAll('_', ' '), size: nodes.length > SMALL_GRAPH ? 1 : 3 }
        : { size: nodes.length > SMALL_GRAPH ? 0.6 : 1.5 },
    );
  const scale = Math.min(5, Math.max(1.1, 32 / Math.sqrt(nodes.length)));
  graph.updateEachNodeAttributes((key, node) => ({
    ...node,
    size: scale * (1 + Math.min(6, Math.sqrt(graph.degree(key)) * 0.4)),
  }));
  return graph;
}

/** Draws a graph into an element. Pointing at a page dims all that it does not touch, and a click opens it. */
export function drawGraph(element: HTMLElement, data: PageGraph, open: (node: GraphNode) => void): Drawing {
  const graph = graphOf(data);
  const isSmall = graph.order <= SMALL_GRAPH;
  const moveTo = (places: Places): void =>
    graph.updateEachNodeAttributes((key, node) => ({
      ...node,
      x: places[Number(key) * 2],
      y: places[Number(key) * 2 + 1],
    }));
  const aspect = (element.clientWidth * ROOM_BESIDE_LABELS) / element.clientHeight;
  const job: LayoutJob = { places: spiral(graph.order), edges: data.edges };
  moveTo(isSmall ? fitted(startLayout(job)(SMALL_GRAPH_STEPS), aspect) : job.places);

  const style = getComputedStyle(element);
  const colour = (name: string): string => style.getPropertyValue(name).trim();
  let ground = colour('--surface');
  // The largest pages are labelled first, and a label that would cover another is left out.
  let labels: LabelBox[] = [];
  let pointed: { key: string; near: Set<string> } | undefined;
  const sigma = new Sigma(graph, element, {
    allowInvalidContainer: true,
    stagePadding: isSmall ? Math.min(70, element.clientWidth / 8) : 30,
    labelFont: style.fontFamily,
    edgeLabelFont: style.fontFamily,
    labelSize: 13,
    edgeLabelSize: 12,
    labelDensity: isSmall ? SMALL_GRAPH : 1,
    labelGridCellSize: isSmall ? element.clientWidth : 120,
    labelRenderedSizeThreshold: isSmall ? 0 : 2,
    minEdgeThickness: 1,
    renderEdgeLabels: true,
    hideEdgesOnMove: graph.size > MANY_EDGES,
    defaultDrawNodeLabel(context, node, settings): void {
      context.font = `${settings.labelSize}px ${settings.labelFont}`;
      const width = context.measureText(node.label ?? '').width + LABEL_GAP;
      const fitsRight = node.x + node.size + width < context.canvas.clientWidth;
      const box = { x: fitsRight ? node.x + node.size : node.x - node.size - width, y: node.y, width };
      if (labels.some((other) => overlap(box, other))) return;
      labels.push(box);
      drawDiscNodeLabel(context, { ...node, x: box.x - node.size }, settings);
    },
    defaultDrawNodeHover(context, node, settings): void {
      context.font = `${settings.labelSize}px ${settings.labelFont}`;
      context.fillStyle = ground;
      context.fillRect(node.x + node.size + 1, node.y - 10, context.measureText(node.label ?? '').width + 6, 20);
      drawDiscNodeLabel(context, node, settings);
    },
    nodeReducer: (key, node) =>
      !pointed || key === pointed.key || pointed.near.has(key)
        ? node
        : { ...node, label: null, color: blend(node.color, ground, DIMMED) },
    edgeReducer: (key, edge) => (pointed && !graph.hasExtremity(key, pointed.key) ? { ...edge, hidden: true } : edge),
  });
  const point = (key: string | undefined): void => {
    pointed = key === undefined ? undefined : { key, near: new Set(graph.neighbors(key)) };
    element.style.cursor = pointed ? 'pointer' : '';
    sigma.scheduleRefresh();
  };
  sigma.on('beforeRender', () => {
    labels = [];
  });
  sigma.on('enterNode', ({ node }) => point(node));
  sigma.on('leaveNode', () => point(undefined));
  sigma.on('clickNode', ({ node }) => open(data.nodes[Number(node)] as GraphNode));
  const resizing = new ResizeObserver(() => sigma.scheduleRender());
  resizing.observe(element);

  const worker = isSmall ? undefined : new Worker('layout-worker.js', { type: 'module' });
  worker?.addEventListener('message', ({ data: places }: MessageEvent<Places>) => moveTo(fitted(places, aspect)));
  worker?.postMessage(job);

  return {
    paint({ colourOf, centre }): void {
      ground = colour('--surface');
      const colours = new Map([...new Set(data.nodes.map(colourOf))].map((name) => [name, colour(name)]));
      const [link, relation] = [colour('--edge'), colour('--muted')];
      graph.updateEachNodeAttributes((key, attributes) => {
        const node = data.nodes[Number(key)] as GraphNode;
        const color = blend(colours.get(colourOf(node)) as string, ground, PALEST + (1 - PALEST) * node.retention);
        return { ...attributes, color, highlighted: node.path === centre };
      });
      graph.updateEachEdgeAttributes((_, edge) => ({ ...edge, color: edge.label ? relation : link }));
      sigma.setSettings({ labelColor: { color: colour('--text') }, edgeLabelColor: { color: relation } });
    },
    close(): void {
      worker?.terminate();
      resizing.disconnect();
      sigma.kill();
    },
  };
}
