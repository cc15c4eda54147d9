import MarkdownIt, { type StateInline, type Token } from 'markdown-it';
import { type Link, linksIn } from '../markdown/links.js';
import { applySplices } from '../markdown/splice.js';
import type { Note } from '../memory/note.js';

/** A page as the client draws it. It holds no HTML, so nothing in a page can become an element or attribute. */
export type Piece = string | Branch;

export interface Branch {
  /** An HTML element that Markdown gives, or one of `page-link`, `cite`, `claim`, `picture`, `callout` and `box`. */
  tag: string;
  children: Piece[];
  /** The name by which a link can point here: a heading's text, or `^id`. */
  anchor?: string;
  /** The line of the file where a list item or paragraph starts. */
  line?: number;
  class?: string;
  start?: number;
  /** An address outside the vault. */
  href?: string;
  /** A link within the vault as it was written, until it is resolved. */
  link?: Pick<Link, 'target' | 'anchor' | 'embed'>;
  path?: string;
  claim?: { ref: string; state: string; confidence: number };
}

const LONGEST_INLINE = 2000;
const OUTSIDE = /^(?:https?:\/\/|mailto:)/i;

function ahead(state: StateInline): string {
  return state.src.slice(state.pos, Math.min(state.posMax, state.pos + LONGEST_INLINE));
}

/** Links within the vault are read by the parser that the index uses, so both see the same ones. */
function vaultLink(state: StateInline, silent: boolean): boolean {
  if (!'[!'.includes(state.src[state.pos] as string)) return false;
  const [written = ''] = /^!?\[(?:\[[^\n]*?\]\]|[^[\]\n]*\]\((?:[^()\n]|\([^()\n]*\))*\))/.exec(ahead(state)) ?? [];
  const [link] = linksIn(written.replaceAll('`', "'"));
  if (link?.start !== 0) return false;
  if (!silent) state.push('vault_link', '', 0).meta = { link };
  state.pos += link.end;
  return true;
}

/** Comments, line breaks and highlights: the markup of Obsidian that CommonMark without HTML lacks. */
function obsidianMark(state: StateInline, silent: boolean): boolean {
  if (!'<%='.includes(state.src[state.pos] as string)) return false;
  const match = /^(?:<!--[\s\S]*?-->|%%[\s\S]*?%%|(<br ?\/?>)|==(\S[^=\n]*)==)/i.exec(ahead(state));
  if (!match) return false;
  if (!silent && match[1]) state.push('hardbreak', 'br', 0);
  if (!silent && match[2]) state.push('highlight', 'mark', 0).content = match[2];
  state.pos += match[0].length;
  return true;
}

const parser = new MarkdownIt({ linkify: true });
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.inline.ruler.before('link', 'vault_link', vaultLink);
parser.inline.ruler.before('link', 'obsidian_mark', obsidianMark);

export function isBranch(piece: Piece | undefined): piece is Branch {
  return typeof piece === 'object';
}

export function textOf(pieces: Piece[]): string {
  return pieces.map((piece) => (isBranch(piece) ? textOf(piece.children) : piece)).join('');
}

function outsideLink(address: unknown, children: Piece[]): Branch {
  return OUTSIDE.test(String(address)) ? { tag: 'a', href: String(address), children } : { tag: 'span', children };
}

function leafOf(token: Token): Piece {
  switch (token.type) {
    case 'vault_link': {
      const { target, anchor, embed, label } = (token.meta as { link: Link }).link;
      return { tag: 'page-link', link: { target, anchor, embed }, children: label ? [label] : [] };
    }
    // A picture from elsewhere would tell its host who reads the page, so it is only linked.
    case 'image':
      return {
        ...outsideLink(token.attrGet('src'), [token.content || String(token.attrGet('src')).slice(0, 80)]),
        class: 'remote-picture',
      };
    case 'fence':
    case 'code_block':
      return { tag: 'pre', children: [{ tag: 'code', children: [token.content] }] };
    case 'softbreak':
      return '\n';
    case 'text':
      return token.content;
    default:
      return token.tag ? { tag: token.tag, children: token.content ? [token.content] : [] } : token.content;
  }
}

function branchOf(token: Token, firstLine: number): Branch {
  if (token.type === 'link_open') return outsideLink(token.attrGet('href'), []);
  const branch: Branch = { tag: token.tag, children: [] };
  if (token.map && token.tag === 'p') branch.line = firstLine + token.map[0];
  if (token.attrGet('start')) branch.start = Number(token.attrGet('start'));
  if (token.attrGet('style')) branch.class = String(token.attrGet('style')).replace('text-align:', 'align-');
  return branch;
}

function treeOf(tokens: Token[], firstLine: number): Piece[] {
  const open: Piece[][] = [[]];
  for (const token of tokens.flatMap((block) => (block.type === 'inline' ? (block.children ?? []) : block))) {
    const siblings = open.at(-1) as Piece[];
    if (token.nesting < 0) open.pop();
    else if (token.nesting > 0) {
      const branch = branchOf(token, firstLine);
      siblings.push(branch);
      open.push(branch.children);
    } else {
      const leaf = leafOf(token);
      if (typeof leaf === 'string' && typeof siblings.at(-1) === 'string') siblings[siblings.length - 1] += leaf;
      else if (leaf !== '') siblings.push(leaf);
    }
  }
  return open[0] as Piece[];
}

/** The body of a file as a tree, with its links not yet resolved. */
export function parseBody(note: Note): Piece[] {
  const { bodyStart } = note.frontmatter;
  const comments = note.blocks
    .filter((block) => block.kind === 'comment' && /(?:-->|%%)\s*$/.test(note.text.slice(block.start, block.end)))
    .map(({ textStart: start, end }) => ({ start, end, text: note.text.slice(start, end).replace(/[^\n]/g, '') }));
  const body = applySplices(note.text, comments)
    .slice(bodyStart)
    .replace(/^\ufeff/, '');
  return treeOf(parser.parse(body, {}), note.text.slice(0, bodyStart).split('\n').length);
}
