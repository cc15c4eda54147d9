import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { GraphNode, PageGraph } from '../views/graph.js';
import type { Drawing } from './drawing.js';
import { TIERS } from './pages.js';
import { Empty, Loaded, PageLink, Title } from './parts.js';
import { href, hrefWith, type Params, pageHref } from './route.js';
import { useCall, useShell } from './state.js';
import { say } from './words.js';

const MAP_COLOURS = 8;
const MOST_LISTED = 60;

function mapColour(map: number | undefined): string {
  return map === undefined ? '--L1' : `--map-${map % MAP_COLOURS}`;
}

function Canvas({ graph, byMap, centre }: { graph: PageGraph; byMap: boolean; centre: string | undefined }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [drawing, setDrawing] = useState<Drawing | 'failed'>();
  const { isDark } = useShell();
  // An edit that leaves the graph as it is must not throw away its layout and zoom.
  const shape = useMemo(() => JSON.stringify(graph), [graph]);
  useEffect(() => {
    const open = ({ path }: GraphNode): void => location.assign(pageHref(path));
    const started = import('./drawing.js').then(({ drawGraph }) =>
      drawGraph(element.current as HTMLElement, graph, open),
    );
    started.then(setDrawing, () => setDrawing('failed'));
    return (): void =>
      void started.then(
        (drawn) => drawn.close(),
        () => undefined,
      );
  }, [shape]);
  useEffect(() => {
    if (typeof drawing !== 'object') return;
    drawing.paint({ centre, colourOf: (node) => (byMap ? mapColour(node.map) : `--${node.tier}`) });
    requestAnimationFrame(() => element.current?.setAttribute('aria-busy', 'false'));
  }, [drawing, byMap, centre, isDark]);
  if (drawing === 'failed') return <Empty>{say('noWebGl')}</Empty>;
  return (
    <div
      class="canvas"
      ref={element}
      role="img"
      aria-busy="true"
      aria-label={say('graphSize', graph.nodes.length, graph.edges.length)}
    />
  );
}

function Legend({ graph, byMap }: { graph: PageGraph; byMap: boolean }): VNode {
  const entries = byMap
    ? [
        ...graph.maps.slice(0, MAP_COLOURS * 2).map((title, at) => [title, mapColour(at)]),
        ...(graph.hasMaps ? [[say('inNoMap'), mapColour(undefined)]] : []),
      ]
    : TIERS.filter((tier) => graph.nodes.some((node) => node.tier === tier)).map((tier) => [say(tier), `--${tier}`]);
  return (
    <p class="facts legend">
      {entries.map(([label, colour]) => (
        <span key={label} class="dot" style={{ '--dot': `var(${colour})` }}>
          {label}
        </span>
      ))}
      <span>{say('palerFaded')}</span>
      <span>{say('graphSize', graph.nodes.length, graph.edges.length)}</span>
      {graph.omitted > 0 && <span>{say('andMore', graph.omitted)}</span>}
    </p>
  );
}

/** The way through the graph for a keyboard or screen reader. */
function MostLinked({ graph }: { graph: PageGraph }): VNode {
  const degrees = graph.nodes.map((node) => ({ node, degree: 0 }));
  for (const [from, to] of graph.edges) for (const end of [degrees[from], degrees[to]]) if (end) end.degree++;
  return (
    <details class="most-linked">
      <summary>{say('mostLinked')}</summary>
      <ul>
        {degrees
          .sort((a, b) => b.degree - a.degree)
          .slice(0, MOST_LISTED)
          .map(({ node, degree }) => (
            <li key={node.path}>
              <PageLink page={node} />{' '}
              <a class="facts" href={hrefWith({ around: node.path })}>
                {say('links', degree)}
              </a>
            </li>
          ))}
      </ul>
    </details>
  );
}

export function GraphView({ around, depth = '1', colour }: Params): VNode {
  const loading = useCall('graph', { around, depth: Number(depth), private: useShell().isPrivate });
  const byMap = colour === 'map';
  return (
    <>
      <div class="toolbar">
        <Title>{(around && loading.result?.nodes.find((node) => node.path === around)?.title) || say('graph')}</Title>
        {around && (
          <nav class="tabs" aria-label={say('neighbourhood')}>
            {['1', '2'].map((steps) => (
              <a key={steps} href={hrefWith({ depth: steps })} aria-current={steps === depth}>
                {say('steps', Number(steps))}
              </a>
            ))}
            <a href={href('graph', { colour })}>{say('all')}</a>
          </nav>
        )}
        <nav class="tabs" aria-label={say('colour')}>
          <a href={hrefWith({ colour: undefined })} aria-current={!byMap}>
            {say('byTier')}
          </a>
          <a href={hrefWith({ colour: 'map' })} aria-current={byMap}>
            {say(loading.result?.hasMaps === false ? 'byFolder' : 'byMap')}
          </a>
        </nav>
      </div>
      <Loaded of={loading}>
        {(graph) =>
          graph.nodes.length === 0 ? (
            <Empty>{say('noPages')}</Empty>
          ) : (
            <>
              <Canvas graph={graph} byMap={byMap} centre={around} />
              <Legend graph={graph} byMap={byMap} />
              <MostLinked graph={graph} />
            </>
          )
        }
      </Loaded>
    </>
  );
}
