import { type ComponentChildren, h, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Branch, Piece } from '../markdown.js';
import { Badge, Confidence } from './parts.js';
import { currentRoute, hrefWith, pageHref } from './route.js';
import { fetchPicture } from './server.js';
import { useShell } from './state.js';
import { say } from './words.js';

/** A picture is fetched with the token, which an `img` cannot send. */
function Picture({ page, target, alt }: { page: string; target: string; alt: string }): VNode {
  const { isPrivate } = useShell();
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    const loading = fetchPicture(page, target, isPrivate === true).then(URL.createObjectURL, () => undefined);
    void loading.then(setAddress);
    return (): void => void loading.then((loaded) => loaded && URL.revokeObjectURL(loaded));
  }, [page, target, isPrivate]);
  return address ? <img src={address} alt={alt} /> : <span class="unresolved">{alt}</span>;
}

function holdsLink(piece: Piece): boolean {
  return (
    typeof piece === 'object' && (['a', 'page-link', 'cite'].includes(piece.tag) || piece.children.some(holdsLink))
  );
}

function claimRow({ claim, anchor, children: [statement = '', sources] }: Branch, page: string): VNode {
  const address = hrefWith({ claim: claim?.ref });
  const isOpen = currentRoute().params.claim === claim?.ref;
  // One link cannot lie within another.
  const hasLinks = holdsLink(statement);
  return (
    <div class={`claim ${claim?.state} ${isOpen ? 'open' : ''}`} data-anchor={anchor}>
      {hasLinks ? (
        <span class="statement">{draw(statement, page)}</span>
      ) : (
        <a class="statement" href={address}>
          {draw(statement, page)}
        </a>
      )}
      <span class="facts">
        <Confidence score={claim?.confidence} />
        <Badge word={claim?.state} />
        {sources && draw(sources, page)}
        {hasLinks && <a href={address}>{say('why')}</a>}
      </span>
    </div>
  );
}

function draw(piece: Piece, page: string): ComponentChildren {
  if (typeof piece === 'string') return piece;
  const { tag, anchor, path = '' } = piece;
  if (tag === 'claim') return claimRow(piece, page);
  const children = piece.children.map((child) => draw(child, page));
  switch (tag) {
    case 'page-link':
      return <a href={pageHref(path, { at: anchor })}>{children}</a>;
    case 'cite':
      return (
        <a class={`cite ${piece.claim?.state}`} href={hrefWith({ claim: piece.claim?.ref })}>
          {children}
        </a>
      );
    case 'a':
      return (
        <a class={piece.class ?? 'outside'} href={piece.href} target="_blank" rel="noopener noreferrer">
          {children}
        </a>
      );
    case 'picture':
      return <Picture page={page} target={path} alt={children.join('')} />;
    case 'callout':
      return (
        <div class="callout" role="note" data-kind={piece.class}>
          {children}
        </div>
      );
    case 'box':
      return <input type="checkbox" disabled checked={piece.class === 'ticked'} aria-label={say('closed')} />;
    // What scrolls sideways must be reachable by keyboard.
    case 'table':
    case 'pre':
      return h('div', { class: 'scroller', tabIndex: 0 }, h(tag, {}, children));
    default:
      return h(
        tag === 'h1' ? 'h2' : tag,
        { class: piece.class, start: piece.start, 'data-anchor': anchor?.toLowerCase() },
        ...children,
      );
  }
}

export function Body({ pieces, page }: { pieces: Piece[]; page: string }): VNode {
  return <div class="prose">{pieces.map((piece) => draw(piece, page))}</div>;
}
