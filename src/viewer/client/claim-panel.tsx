import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Confidence } from '../../memory/rules.js';
import type { ClaimCard } from '../views/claim-card.js';
import type { Grounds } from '../views/grounds.js';
import { Icon } from './icons.js';
import { Badge, ClaimLine, Empty, Loaded } from './parts.js';
import { hrefWith, pageHref } from './route.js';
import { call } from './server.js';
import { useCall, useKeys, useShell } from './state.js';
import { say } from './words.js';

function Sum({ of: { sources, base, official, verbal, score } }: { of: Confidence }): VNode {
  const signed = (value: number): string => `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(2)}`;
  const terms = [
    [say('independent', sources), base.toFixed(2)],
    ...(official ? [[say('official'), signed(official)]] : []),
    ...(verbal ? [[say('verbal'), signed(verbal)]] : []),
    [say('confidence'), score.toFixed(2)],
  ];
  return (
    <dl class="sum">
      {terms.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Support({ of: { claim, raw, passages } }: { of: Grounds['support'][number] }): VNode {
  return (
    <figure class="passage">
      {passages.length === 0 && <Empty>{say('noQuote')}</Empty>}
      {passages.map(({ before, text, after, isGone }) => (
        <blockquote key={text}>
          {before}
          <mark class="quoted">{text}</mark>
          {after} <Badge word={isGone && 'gone'} />
        </blockquote>
      ))}
      <figcaption class="facts">
        <a href={pageHref(raw ?? claim.source.path, { quoted: claim.ref, asOf: undefined })}>{claim.source.title}</a>
        {claim.date && <time>{claim.date}</time>}
        <span>{passages.map(({ place }) => place).join(', ')}</span>
      </figcaption>
    </figure>
  );
}

function Others({ title, claims }: { title: string; claims: ClaimCard[] }): VNode | null {
  if (claims.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      {claims.map((claim) => (
        <ClaimLine key={claim.ref} claim={claim} />
      ))}
    </section>
  );
}

/** Says why a claim is believed, beside whatever view is open. */
export function ClaimPanel({ claim: ref, asOf }: { claim: string; asOf: string | undefined }): VNode {
  const { isPrivate, session, act } = useShell();
  const loading = useCall('grounds', { claim: ref, asOf, private: isPrivate });
  const panel = useRef<HTMLElement>(null);
  const closed = hrefWith({ claim: undefined });
  useKeys({ Escape: () => location.assign(closed) });
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    panel.current?.focus({ preventScroll: true });
    return (): void => opener?.focus({ preventScroll: true });
  }, [ref]);
  return (
    <aside class="panel" ref={panel} tabIndex={-1} aria-label={say('why')}>
      <div class="row">
        <h2>{say('why')}</h2>
        <a class="button quiet" href={closed} aria-label={say('close')}>
          <Icon name="close" />
        </a>
      </div>
      <Loaded of={loading}>
        {({ claim, confidence, support, opponents, predecessors, successor }) => (
          <>
            <p class="lead">{claim.text}</p>
            <p class="facts">
              <Badge word={claim.state} />
              <Badge word={claim.kind} />
              {claim.holder}
            </p>
            <Others
              title={say(claim.state === 'closed' ? 'closed by' : 'replacedBy')}
              claims={successor ? [successor] : []}
            />
            <section>
              <h3>{say('inTheSource')}</h3>
              {support.map((one) => (
                <Support key={one.claim.ref} of={one} />
              ))}
            </section>
            <section>
              <h3>{say('confidence')}</h3>
              <Sum of={confidence} />
            </section>
            <Others title={say('disputed by')} claims={opponents} />
            <Others title={say('replaces')} claims={predecessors} />
            {session.mayWrite && !asOf && claim.state !== 'retracted' && (
              <p class="facts">
                {claim.state === 'current' && (claim.kind === 'action' || claim.kind === 'question') && (
                  <button type="button" onClick={() => act(say('ruled'), () => call('done', { claim: ref }))}>
                    {say('markDone')}
                  </button>
                )}
                <button type="button" onClick={() => act(say('ruled'), () => call('retract', { target: ref }))}>
                  {say('retract')}
                </button>
              </p>
            )}
          </>
        )}
      </Loaded>
    </aside>
  );
}
