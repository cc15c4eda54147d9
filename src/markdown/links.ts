import type { Block } from './blocks.js';
import { withoutCode } from './inline.js';

export interface Link {
  /** The file as written, decoded and without `.md`. Empty for a link within the page. */
  target: string;
  /** What follows the first `#`: a heading, `^id` or an option. */
  anchor: string;
  label: string;
  embed: boolean;
  form: 'wiki' | 'markdown';
  start: number;
  end: number;
  /** The range of the file's name as written, for a rename to replace. */
  targetStart: number;
  targetEnd: number;
}

/** Bounded, since a repeated group takes stack for each round, and an inline picture runs to megabytes. */
const LINK =
  /(?<!\\)(!?)(?:\[\[((?:[^[\]\n]|\](?!\])){1,2000})\]\]|\[([^[\]\n]*)\]\((<[^<>\n]+>|(?:[^()\s]|\([^()\s]*\)){1,2000})(?: "[^"\n]*"| '[^'\n]*')?\))/g;

function blank(match: string): string {
  return ' '.repeat(match.length);
}

function decode(destination: string): string {
  try {
    return decodeURIComponent(destination);
  } catch {
    return destination;
  }
}

/** The links to files of the vault in a piece of text that starts at `offset`. Code and comments hold none. */
export function linksIn(text: string, offset = 0): Link[] {
  if (!text.includes('[')) return [];
  const links: Link[] = [];
  const visible = withoutCode(text).replace(/%%[\s\S]{0,2000}?%%|<!--[\s\S]{0,2000}?-->/g, blank);
  for (const match of visible.matchAll(LINK)) {
    const [whole, bang = '', blanked, { length } = '', destination = ''] = match;
    const written = (skip: number, count: number): string => text.slice(match.index + skip, match.index + skip + count);
    const inner = blanked && written(bang.length + 2, blanked.length);
    const label = written(bang.length + 1, length);
    const [embed, start, end] = [bang === '!', offset + match.index, offset + match.index + whole.length];
    if (inner !== undefined) {
      const pipe = inner.search(/\\?\|/);
      const [file = '', ...anchor] = (pipe < 0 ? inner : inner.slice(0, pipe)).split('#');
      const targetStart = start + bang.length + 2;
      links.push({
        target: file.trim().replace(/\.md$/i, ''),
        anchor: anchor.join('#').trim(),
        label: pipe < 0 ? '' : inner.slice(inner.indexOf('|') + 1),
        form: 'wiki',
        embed,
        start,
        end,
        targetStart,
        targetEnd: targetStart + file.length,
      });
    } else if (!/^<?(?:[a-z][a-z0-9+.-]*:|\/\/)/i.test(destination)) {
      const angled = destination.startsWith('<');
      const [file = '', ...anchor] = (angled ? destination.slice(1, -1) : destination).split('#');
      const targetStart = start + bang.length + label.length + (angled ? 4 : 3);
      links.push({
        target: decode(file).replace(/\.md$/i, ''),
        anchor: decode(anchor.join('#')),
        label,
        form: 'markdown',
        embed,
        start,
        end,
        targetStart,
        targetEnd: targetStart + file.length,
      });
    }
  }
  return links;
}

export function linksInBlocks(text: string, blocks: Block[]): Link[] {
  return blocks.flatMap((block) =>
    block.kind === 'code' || block.kind === 'comment' ? [] : linksIn(text.slice(block.start, block.end), block.start),
  );
}
