import { plainText } from '../markdown/inline.js';
import type { Claim } from '../memory/claims.js';
import { fileName } from '../memory/names.js';
import type { Note } from '../memory/note.js';
import type { Reader } from '../search/reader.js';
import { type Branch, isBranch, type Piece, parseBody, textOf } from './markdown.js';
import { pictureType } from './pictures.js';

const FIELD = /^([\p{L}\p{N}_-]{1,60}) ?::(?: |$)/u;
const CALLOUT = /^\[!([\w-]+)\][+-]? */;
const BLOCK_ID = /(?:^|\s)(\^[\w-]+)$/;

/** Takes what a pattern matches off the first or last text of a branch. */
function take(branch: Branch, end: 'first' | 'last', pattern: RegExp): string | undefined {
  const at = end === 'first' ? 0 : branch.children.length - 1;
  const text = branch.children[at];
  const match = typeof text === 'string' ? pattern.exec(text) : null;
  if (!match) return undefined;
  branch.children[at] = (text as string).replace(pattern, '');
  return match[1] ?? match[0];
}

function callout(quote: Branch): Branch {
  const [first, ...rest] = quote.children;
  const kind = isBranch(first) && first.tag === 'p' ? take(first, 'first', CALLOUT) : undefined;
  if (!kind || !isBranch(first)) return quote;
  const lines = first.children.flatMap((piece): Piece[] => (isBranch(piece) ? [piece] : piece.split(/(\n)/)));
  const end = lines.includes('\n') ? lines.indexOf('\n') : lines.length;
  const title = textOf(lines.slice(0, end)) ? lines.slice(0, end) : [kind];
  const body = lines.length > end ? [{ tag: 'p', children: lines.slice(end + 1) }] : [];
  return { tag: 'callout', class: kind.toLowerCase(), children: [{ tag: 'p', children: title }, ...body, ...rest] };
}

/** Gives the tree of a page what only the wiki knows: where links lead, and which lines are claims. */
class Article {
  private readonly claimsByLine: Map<number | undefined, Claim>;

  constructor(
    private readonly reader: Reader,
    private readonly note: Note,
    private readonly knowledge = reader.knowledge,
  ) {
    // The note may be the page as of another day, and a standing is known only for the claims of the file itself.
    const stored = new Map(knowledge.note(note.path)?.claims.map((claim) => [claim.id, claim]));
    this.claimsByLine = new Map(note.claims.map((claim) => [claim.entry.block.line, stored.get(claim.id) ?? claim]));
  }

  enrich(piece: Piece): Piece {
    if (!isBranch(piece)) return piece;
    if (piece.link) return this.link(piece, piece.link);
    const branch = { ...piece, children: piece.children.map((child) => this.enrich(child)) };
    if (/^h\d$/.test(branch.tag)) return { ...branch, anchor: textOf(branch.children) };
    if (branch.tag === 'blockquote') return callout(branch);
    return branch.tag === 'p' ? this.paragraph(branch) : branch;
  }

  private facts(claim: Claim): Branch['claim'] {
    const { knowledge } = this;
    return {
      ref: claim.key,
      state: knowledge.standing(claim).state,
      confidence: knowledge.claimConfidence(claim).score,
    };
  }

  private link({ children }: Branch, { target, anchor, embed }: NonNullable<Branch['link']>): Branch {
    const label = plainText(textOf(children));
    if (embed && pictureType(target))
      return { tag: 'picture', path: target, children: [/^[\dx]*$/.test(label) ? fileName(target) : label] };
    const file = this.knowledge.resolve(target, this.note.path);
    if (!file || file.foreign || !this.reader.maySee(file))
      return {
        tag: 'span',
        class: file?.area === 'raw' ? undefined : 'unresolved',
        children: [label || fileName(target) || anchor],
      };
    const claim = anchor.startsWith('^') ? this.knowledge.cited({ target, id: anchor.slice(1) }, this.note) : undefined;
    const text = label || (target ? file.title : anchor);
    return claim
      ? { tag: 'cite', claim: this.facts(claim), children: [text] }
      : { tag: 'page-link', path: file.path, anchor: anchor || undefined, children: [text] };
  }

  private paragraph({ line, ...paragraph }: Branch): Branch {
    const box = take(paragraph, 'first', /^\[([ xX])\](?: |$)/);
    const anchor = take(paragraph, 'last', BLOCK_ID);
    const key = this.note.area === 'page' ? take(paragraph, 'first', FIELD) : undefined;
    const own = this.claimsByLine.get(line);
    if (own)
      return {
        tag: 'claim',
        anchor,
        claim: this.facts(own),
        children: [{ tag: 'span', children: paragraph.children }],
      };
    const listed =
      key === 'claim' || key === 'was' || this.note.region('claims') ? listedClaim(paragraph, key) : undefined;
    if (listed) return listed;
    const marks: Piece[] = [
      ...(box ? [{ tag: 'box', class: box === ' ' ? 'open' : 'ticked', children: [] }] : []),
      ...(key ? [{ tag: 'span', class: 'field', children: [key.replaceAll('_', ' ')] }] : []),
    ];
    return { tag: 'p', anchor, children: [...marks, ...paragraph.children] };
  }
}

/** Reads a topic's line `statement (citation; citation · 0.85)`. The sides of a dispute have that form and no key. */
function listedClaim({ children }: Branch, key: string | undefined): Branch | undefined {
  const at = children.findIndex((piece) => isBranch(piece) && piece.tag === 'cite');
  const statement: Branch = { tag: 'span', children: children.slice(0, at) };
  const sources: Branch = { tag: 'small', children: children.slice(at) };
  const ending = key === 'claim' || key === 'was' ? /(?: · [\d.]+)?\)$/ : / · [\d.]+\)$/;
  if (at < 1 || !take(statement, 'last', / \($/) || !take(sources, 'last', ending)) return undefined;
  return { tag: 'claim', claim: (children[at] as Branch).claim, children: [statement, sources] };
}

export function articleOf(reader: Reader, note: Note): Piece[] {
  const article = new Article(reader, note);
  const pieces = parseBody(note).map((piece) => article.enrich(piece));
  const [first] = pieces;
  return isBranch(first) && first.tag === 'h1' && first.anchor?.normalize('NFC') === note.title
    ? pieces.slice(1)
    : pieces;
}

/** Marks the first place where a quote stands, whatever markup and spacing lie between its words. */
export function markQuote(pieces: Piece[], quote: string): Piece[] {
  const words = quote.normalize('NFC').match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  const letters = /[\p{L}\p{N}\p{M}]/gu;
  const start = (textOf(pieces).normalize('NFC').match(letters) ?? []).join('').indexOf(words.join(''));
  if (start < 0 || words.length === 0) return pieces;
  const end = start + words.join('').length;
  let seen = 0;
  const mark = (piece: Piece): Piece[] => {
    if (isBranch(piece)) return [{ ...piece, children: piece.children.flatMap(mark) }];
    const text = piece.normalize('NFC');
    let from = seen > start && seen < end ? 0 : undefined;
    let to = text.length;
    for (const letter of text.matchAll(letters)) {
      if (seen === start) from = letter.index;
      seen += letter[0].length;
      if (seen === end) to = letter.index + letter[0].length;
    }
    if (from === undefined || !text.trim()) return [piece];
    return [text.slice(0, from), { tag: 'mark', class: 'quoted', children: [text.slice(from, to)] }, text.slice(to)];
  };
  return pieces.flatMap(mark);
}
