import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Failure } from '../app.js';
import type { ClaimCard } from '../views/claim-card.js';
import type { PageCard, Retention } from '../views/view.js';
import { currentRoute, hrefWith, pageHref } from './route.js';
import { type Loading, useShell } from './state.js';
import { say, sayOr } from './words.js';

/** The heading of a view, which also names the tab. */
export function Title({ children }: { children: string }): VNode {
  const { name } = useShell().session;
  useEffect(() => {
    document.title = children === name ? `${name} · llmwiki` : `${children} · ${name}`;
  }, [children, name]);
  return <h1>{children}</h1>;
}

/** What went wrong, and what to do about it. */
export function failureText({ code, message, hint }: Failure): string {
  return code === 'token' || code === 'offline' ? say(code) : [message, hint].filter(Boolean).join(' ');
}

export function Problem({ failure }: { failure: Failure }): VNode {
  return (
    <p class="problem" role="alert">
      {failureText(failure)}
    </p>
  );
}

/** Draws a result once it is there, or why it is not. */
export function Loaded<Result>({
  of,
  children,
}: {
  of: Loading<Result>;
  children(result: Result): ComponentChildren;
}): VNode {
  return (
    <div class="loaded" aria-busy={of.isBusy}>
      {of.failure ? <Problem failure={of.failure} /> : of.result && children(of.result)}
    </div>
  );
}

export function Card({ title, more, children }: { title: string; more?: string; children: ComponentChildren }): VNode {
  return (
    <section class="card">
      <h2>{more ? <a href={more}>{title}</a> : title}</h2>
      {children}
    </section>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Confidence({ score }: { score: number | undefined }): VNode | null {
  if (score === undefined) return null;
  const label = `${say('confidence')} ${score.toFixed(2)}`;
  return (
    <span
      class={`confidence ${score > 0.8 ? 'high' : score < 0.6 ? 'low' : ''}`}
      role="img"
      aria-label={label}
      title={label}
    >
      <span class="bar">
        <span style={{ width: `${Math.min(1, score) * 100}%` }} />
      </span>
      {score.toFixed(2)}
    </span>
  );
}

/** Marks what is out of the ordinary: a current fact needs no badge. */
export function Badge({ word }: { word: string | false | undefined }): VNode | null {
  return word && word !== 'current' && word !== 'fact' ? <span class={`badge ${word}`}>{sayOr(word)}</span> : null;
}

export function PageLink({ page }: { page: Pick<PageCard, 'path' | 'title' | 'tier'> }): VNode {
  return (
    <a class={`page-link dot ${page.tier}`} href={pageHref(page.path)}>
      {page.title}
    </a>
  );
}

export function PageFacts({ page }: { page: PageCard }): VNode {
  return (
    <span class="facts">
      <span>{page.tier === 'raw' ? say('raw') : sayOr(page.type)}</span>
      {page.date && !page.title.includes(page.date) && <time>{page.date}</time>}
      <Badge word={page.stale && 'stale'} />
      <Confidence score={page.confidence} />
    </span>
  );
}

/** A claim's line, which opens the panel that says why it is believed. */
export function ClaimLine({ claim }: { claim: ClaimCard }): VNode {
  return (
    <div class={`claim ${claim.state} ${currentRoute().params.claim === claim.ref ? 'open' : ''}`}>
      <a class="statement" href={hrefWith({ claim: claim.ref })}>
        {claim.text}
      </a>
      <span class="facts">
        <Confidence score={claim.confidence} />
        <Badge word={claim.state} />
        <Badge word={claim.kind} />
        {claim.holder && <span>{claim.holder}</span>}
        <a href={pageHref(claim.source.path)}>{claim.source.title}</a>
        {claim.date && (claim.until || !claim.source.title.includes(claim.date)) && (
          <time>{claim.until ? `${claim.date} – ${claim.until}` : claim.date}</time>
        )}
      </span>
    </div>
  );
}

/** The values that one thing has had, the earliest first. */
export function Series({ claims }: { claims: ClaimCard[] }): VNode {
  return (
    <ol class="timeline">
      {claims.map((claim) => (
        <li key={claim.ref} class={claim.state}>
          <ClaimLine claim={claim} />
        </li>
      ))}
    </ol>
  );
}

const CURVE = { width: 200, height: 56, points: 40, margin: 5 };

/** Retention from the last confirmation onwards, with a dot on today. */
export function RetentionCurve({ of }: { of: Retention }): VNode {
  const { width, height, points, margin } = CURVE;
  const span = Math.max(of.stability * 2.5, of.days * 1.15);
  const at = (days: number): [number, number] => [
    margin + (days / span) * (width - 2 * margin),
    margin + (1 - Math.exp(-days / of.stability)) * (height - 2 * margin),
  ];
  const line = (until: number): string =>
    Array.from({ length: points + 1 }, (_, step) => at((until * step) / points)).join(' ');
  const [x, y] = at(of.days);
  return (
    <svg
      class={`curve ${of.band}`}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={say('retained', Math.round(of.retention * 100), of.lastConfirmed)}
    >
      <polygon points={`${margin},${height} ${line(of.days)} ${x},${height}`} />
      <polyline class="ahead" points={line(span)} />
      <polyline points={line(of.days)} />
      <circle cx={x} cy={y} r="3.5" />
    </svg>
  );
}
