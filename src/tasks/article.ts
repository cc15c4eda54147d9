import { type Block, blockText, parseBlocks } from '../markdown/blocks.js';
import { CODE_SPAN, escapeText, plainText, shorten, wikilink } from '../markdown/inline.js';
import { claimTarget } from '../memory/citing.js';
import type { Claim } from '../memory/claims.js';
import type { Knowledge } from '../memory/knowledge.js';
import type { Note } from '../memory/note.js';
import { unsupportedNumbers } from '../memory/numbers.js';

/** A table, formula or code block of a source that an article may show. */
export interface Exhibit {
  raw: Note;
  blocks: Block[];
  /** The claim beside it, which is cited under it. */
  claim: Claim;
}

/** What an article may draw on. */
export interface Material {
  page: Note;
  claims: Map<string, Claim>;
  exhibits: Map<string, Exhibit>;
  /** The text in which each of its numbers must occur. */
  evidence: string;
}

export interface Article {
  markdown: string;
  cited: Claim[];
  problems: string[];
}

const MARK = new RegExp(
  `((?: ?\\[\\^[^[\\]]{1,80}\\])+)|\\[\\[([^[\\]]{1,200})\\]\\]|(\\*\\*)|${CODE_SPAN.source.replace('\\1', '\\4')}`,
  'g',
);
/** A short line, such as one that introduces a list, may go without a citation. */
const UNCITED_LENGTH = 240;
const LABEL_LENGTH = 40;
/** Code in any other language could be run by an Obsidian plugin, so it is shown as plain text. */
const INERT_LANGUAGE =
  /^(?:[cm]?[jt]sx?|javascript|typescript|json|ya?ml|toml|xml|html|css|sql|sh|bash|zsh|shell|console|py|python|go|rust|java|kotlin|swift|ruby|c|cpp|diff|ini)$/i;

function cells(row: string): string[] {
  return row.replace(/^\s*\||\|\s*$/g, '').split(/(?<!\\)\|(?![^[\]]*\]\])/);
}

function table(rows: string[][]): string {
  const lines = rows.map((row) => `| ${row.map((cell) => cell.trim().replace(/\\?\|/g, '\\|')).join(' | ')} |`);
  return [lines[0], `|${' --- |'.repeat(rows[0]?.length ?? 1)}`, ...lines.slice(1)].join('\n');
}

/** An exhibit as Markdown that stays inert on a wiki page. */
export function exhibitText({ raw, blocks }: Exhibit): string {
  const [first] = blocks;
  if (first?.kind !== 'code')
    return table(blocks.map((row) => cells(blockText(raw.text, row)).map((cell) => escapeText(plainText(cell)))));
  const code = raw.text
    .slice(first.start, first.end)
    .replaceAll('\r', '')
    .replace(/^\s*(?:`{3,}|~{3,}|\$\$).*\n|\n\s*(?:`{3,}|~{3,}|\$\$)\s*$/g, '')
    .replaceAll('<%', '<\u200b%');
  if (first.marker === 'math' && !/\$\$|\\(?:href|url|includegraphics)|\n\s*\n|<!--|\[\[/.test(code))
    return `$$\n${code}\n$$`;
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}${INERT_LANGUAGE.test(first.marker) ? first.marker : ''}\n${code}\n${fence}`;
}

/** Reprints a judge's Markdown from its structure, so that nothing but prose, our links and our citations reaches the page. */
class ArticleWriter {
  readonly cited: Claim[] = [];
  readonly problems: string[] = [];
  private readonly linked = new Set<string>();

  constructor(
    private readonly knowledge: Knowledge,
    private readonly material: Material,
  ) {}

  write(text: string): string {
    const parts: string[] = [];
    let rows: string[][] = [];
    let previous: Block | undefined;
    const endTable = (): void => {
      if (rows.length > 0) parts.push(table(rows));
      rows = [];
    };
    for (const block of parseBlocks(text)) {
      if (block.kind === 'rule' || block.kind === 'comment') continue;
      const content = blockText(text, block);
      if (block.kind === 'row') rows.push(cells(content).map((cell) => this.inline(cell)));
      else {
        endTable();
        const written = this.block(block, content);
        if (block.kind === 'item' && previous?.kind === 'item') parts.push(`${parts.pop()}\n${written}`);
        else if (written) parts.push(written);
      }
      previous = block;
    }
    endTable();
    return parts.join('\n\n');
  }

  private block(block: Block, content: string): string {
    if (block.kind === 'code') {
      this.problems.push('it holds a code block. Point at an exhibit with {{id}}, or use a short `code span`');
      return '';
    }
    if (block.kind === 'heading')
      return block.depth === 1 ? '' : `${'#'.repeat(Math.min(4, block.depth))} ${this.inline(content)}`;
    const exhibitId = /^\{\{([\w-]+)\}\}$/.exec(content)?.[1];
    if (exhibitId) return this.exhibit(exhibitId);
    const before = this.cited.length;
    const line = this.inline(content).replace(/^[#>|+~=-]/, '\\$&');
    if (block.kind === 'item')
      return `${block.depth > 1 ? '    ' : ''}${/\d/.test(block.marker) ? block.marker : '-'} ${line}`;
    if (this.cited.length === before && content.length > UNCITED_LENGTH)
      this.problems.push(`the paragraph "${shorten(content, 50)}" cites no claim`);
    return block.quoted ? `> ${line}` : line;
  }

  private exhibit(id: string): string {
    const exhibit = this.material.exhibits.get(id);
    if (exhibit) return `${exhibitText(exhibit)}\n\n${this.citation([exhibit.claim.id]).trim()}`;
    this.problems.push(`{{${id}}} is not one of its exhibits`);
    return '';
  }

  private inline(markdown: string): string {
    const prose = plainText(markdown.replace(/\[\^[^[\]]*\]/g, ''));
    const invented = unsupportedNumbers(prose.replace(/\b(?:two|three|four|five|six)\b/gi, ''), this.material.evidence);
    if (invented.length > 0)
      this.problems.push(
        `the number ${invented.join(', ')} in "${shorten(prose, 50)}" is not in its claims or their context`,
      );
    // The edges of a piece are kept apart from the escaping, which trims and must not see half of a mark.
    const escaped = (piece: string): string =>
      piece.replace(/\S(?:.*\S)?/s, (words) =>
        escapeText(plainText(words)).replace(/[[\]!<:%]$/, (mark) =>
          /[:%]/.test(mark) ? mark : mark === '<' ? '&lt;' : `\\${mark}`,
        ),
      );
    let result = '';
    let position = 0;
    for (const { 0: whole, 1: citations, 2: name, 3: bold, index } of markdown.matchAll(MARK)) {
      result += escaped(markdown.slice(position, index));
      result += citations
        ? this.citation(citations.match(/[\w-]+/g) ?? [])
        : name
          ? this.link(name)
          : (bold ?? escapeText(whole));
      position = index + whole.length;
    }
    return (result + escaped(markdown.slice(position))).replace(/:(\**):/g, ':$1&#58;').trim();
  }

  private citation(ids: string[]): string {
    const claims = [...new Set(ids)].flatMap((id) => {
      const claim = this.material.claims.get(id);
      if (!claim) this.problems.push(`[^${id}] is not the id of one of its claims`);
      return claim ?? [];
    });
    // A source is named where it is first cited. After that a number keeps the prose readable.
    const links = claims.map((claim) => {
      const isNamed = this.cited.some((earlier) => earlier.note === claim.note);
      this.cited.push(claim);
      const label = isNamed
        ? String([...new Set(this.cited)].indexOf(claim) + 1)
        : shorten(claim.note.title.replace(/(?<=.)(?: \(|: ).*/, ''), LABEL_LENGTH);
      return wikilink(claimTarget(this.knowledge, claim), label);
    });
    return links.length > 0 ? ` (${links.join(', ')})` : '';
  }

  private link(inner: string): string {
    const [name = '', label = name] = inner.split(/\\?\|/);
    const page = this.knowledge.topicNamed(name);
    if (!page || page.path === this.material.page.path || this.linked.has(page.path)) return escapeText(label);
    this.linked.add(page.path);
    return wikilink(this.knowledge.linkTo(page), label);
  }
}

export function writeArticle(knowledge: Knowledge, material: Material, text: string): Article {
  const writer = new ArticleWriter(knowledge, material);
  const markdown = writer.write(text);
  if (writer.cited.length === 0)
    writer.problems.push('it cites no claim. Put [^id] after each sentence that rests on one');
  return { markdown, cited: writer.cited, problems: writer.problems };
}
