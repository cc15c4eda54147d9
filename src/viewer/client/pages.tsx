import type { VNode } from 'preact';
import type { Tier } from '../../memory/names.js';
import { Empty, Loaded, PageFacts, PageLink, Title } from './parts.js';
import { href, hrefWith, type Params } from './route.js';
import { useCall, useShell } from './state.js';
import { say } from './words.js';

export const TIERS: Tier[] = ['L1', 'L2', 'L3', 'L4', 'maps'];

export function Pages(params: Params): VNode {
  const tier = TIERS.find((known) => known === params.tier);
  const part = Number(params.part) || 0;
  const loading = useCall('pages', { tier, part, private: useShell().isPrivate });
  return (
    <>
      <Title>{say('pages')}</Title>
      <nav class="tabs" aria-label={say('tier')}>
        {[undefined, ...TIERS].map((one) => (
          <a key={one} class={one && `dot ${one}`} href={href('pages', { tier: one })} aria-current={one === tier}>
            {say(one ?? 'all')}
          </a>
        ))}
      </nav>
      <Loaded of={loading}>
        {({ pages, parts }) => (
          <>
            {pages.length === 0 && <Empty>{say('noPages')}</Empty>}
            <ul class="tiles">
              {pages.map((page) => (
                <li key={page.path} class="card">
                  <PageLink page={page} />
                  <p>{page.description}</p>
                  <PageFacts page={page} />
                </li>
              ))}
            </ul>
            {parts > 1 && (
              <p class="pager">
                {part > 0 && <a href={hrefWith({ part: String(part - 1) })}>← {say('previous')}</a>}
                <span>
                  {part + 1} / {parts}
                </span>
                {part + 1 < parts && <a href={hrefWith({ part: String(part + 1) })}>{say('next')} →</a>}
              </p>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
