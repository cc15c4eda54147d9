import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { PageView } from '../views/page.js';
import { Body } from './body.js';
import { DayControl } from './day-control.js';
import { Icon } from './icons.js';
import { Badge, Empty, Loaded, PageFacts, PageLink, RetentionCurve, Series, Title } from './parts.js';
import { href, type Params, pageHref } from './route.js';
import { useCall, useShell } from './state.js';
import { say } from './words.js';

function Margin({ page }: { page: PageView }): VNode {
  const { retention, relations, backlinks, backlinkCount, properties } = page;
  return (
    <div class="margin">
      {retention && (
        <section>
          <h2>{say('retention')}</h2>
          <RetentionCurve of={retention} />
          <p class="facts">{say('retained', Math.round(retention.retention * 100), retention.lastConfirmed)}</p>
        </section>
      )}
      {relations.length > 0 && (
        <section>
          <h2>{say('relations')}</h2>
          <ul>
            {relations.map(({ type, isOutgoing, page: other }) => (
              <li key={`${type} ${isOutgoing} ${other.path}`}>
                {isOutgoing && <span class="field">{type.replaceAll('_', ' ')} →</span>}
                <PageLink page={other} />
                {!isOutgoing && <span class="field after">{type.replaceAll('_', ' ')} →</span>}
              </li>
            ))}
          </ul>
        </section>
      )}
      {backlinkCount > 0 && (
        <section>
          <h2>
            {say('backlinks')} · {backlinkCount}
          </h2>
          <ul>
            {backlinks.map((linking) => (
              <li key={linking.path}>
                <PageLink page={linking} />
              </li>
            ))}
            {backlinkCount > backlinks.length && (
              <li class="facts">{say('andMore', backlinkCount - backlinks.length)}</li>
            )}
          </ul>
        </section>
      )}
      {properties.length > 0 && (
        <details>
          <summary>{say('properties')}</summary>
          <dl>
            {properties.map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </div>
  );
}

function Actions({ page }: { page: PageView }): VNode {
  const { root } = useShell().session;
  return (
    <p class="actions">
      {page.twin && (
        <a href={pageHref(page.twin.path)}>
          <Icon name="pages" />
          {say(page.tier === 'raw' ? 'itsClaims' : 'original')}
        </a>
      )}
      {page.tier !== 'raw' && (
        <a href={href('graph', { around: page.path })}>
          <Icon name="graph" />
          {say('neighbourhood')}
        </a>
      )}
      {root && (
        <a href={`obsidian://open?path=${encodeURIComponent(`${root}/${page.path}`)}`}>
          <Icon name="outside" />
          {say('openInObsidian')}
        </a>
      )}
    </p>
  );
}

export function Page({ path = '', asOf, at, quoted }: Params): VNode {
  const loading = useCall('page', { path, asOf, quoted, private: useShell().isPrivate });
  const isShown = loading.result !== undefined && !loading.isBusy;
  useEffect(() => {
    const wanted = at ? `[data-anchor="${CSS.escape(at.toLowerCase())}"]` : quoted && 'main mark.quoted';
    if (isShown && wanted) document.querySelector(wanted)?.scrollIntoView({ block: at ? 'start' : 'center' });
  }, [isShown, at, quoted]);
  return (
    <Loaded of={loading}>
      {(page) => (
        <div class="page">
          <article>
            <p class={`facts dot ${page.tier}`}>
              <PageFacts page={page} />
              <Badge word={page.confidential && 'confidential'} />
              <Badge word={page.retracted && 'retracted'} />
            </p>
            <Title>{page.title}</Title>
            <Actions page={page} />
            {(page.days.length > 1 || asOf) && <DayControl asOf={asOf} days={page.days} />}
            {asOf && page.days.length === 0 && <Empty>{say('notDated')}</Empty>}
            {asOf && asOf < (page.days[0] ?? '') && <Empty>{say('unknownThen')}</Empty>}
            <Body pieces={page.body} page={page.path} />
            {page.timeline.length > 0 && (
              <section class="timelines">
                <h2>{say('timeline')}</h2>
                {page.timeline.map((claims) => (
                  <Series key={claims[0]?.ref} claims={claims} />
                ))}
              </section>
            )}
          </article>
          <Margin page={page} />
        </div>
      )}
    </Loaded>
  );
}
