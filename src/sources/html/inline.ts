import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { escapeParagraph, escapeText, oneLine } from '../../markdown/inline.js';
import { superscript } from '../compose.js';
import { pictureDescription } from '../picture-description.js';
import { findAll, textOf } from '../xml.js';

export interface HtmlContext {
  /** What relative links are resolved against. */
  base?: string;
  /** The embed for a picture that the document itself holds. */
  picture: (source: string) => string;
}

/** Text is escaped only once its neighbours are joined to it, so that markup cannot be assembled across tags. */
type Token = string | { markup: string };

const BREAK = { markup: '\n' };
const EMPHASIS = new Map(Object.entries({ b: '**', strong: '**', i: '*', em: '*', s: '~~', strike: '~~', del: '~~' }));
const UNSEEN = new Set(
  'head title script style noscript template svg canvas iframe object embed audio video button select input textarea rp'.split(
    ' ',
  ),
);

export function isUnseen({ name, attribs }: Element): boolean {
  const isStyledAway = /display:\s*none|visibility:\s*hidden/i.test(attribs.style ?? '');
  return UNSEEN.has(name) || isStyledAway || (attribs.hidden !== undefined && attribs.hidden !== 'until-found');
}

export function webAddress(link: string | undefined, base?: string): string | undefined {
  if (!link || link.startsWith('#') || !URL.canParse(link, base)) return undefined;
  const { protocol, href } = new URL(link, base);
  return ['http:', 'https:', 'mailto:'].includes(protocol) ? href : undefined;
}

function wrap(inner: Token[], open: string, close: string): Token[] {
  const text = inner.map((token) => (typeof token === 'string' ? token : token.markup)).join('');
  if (!text.trim() || inner.includes(BREAK)) return inner;
  const markup = open + render(inner, escapeText) + close;
  return [/^\s/.test(text) ? ' ' : '', { markup }, /\s$/.test(text) ? ' ' : ''];
}

function link(element: Element, inner: Token[], context: HtmlContext): Token[] {
  const address = webAddress(element.attribs.href, context.base);
  const label = textOf(element).trim();
  if (element.attribs.href?.startsWith('#') && /^(?:[#¶§↑↩\u200b]\ufe0e?)*$/u.test(label)) return [];
  if (!address || !label || /[[\]]/.test(label)) return inner;
  const safe = address.replace(/[()[\]`|$<>\\ ]|%(?=%)|:(?=:)/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return wrap(inner, '[', `](${safe})`);
}

function formula(element: Element): Token[] {
  const annotation = findAll(element, (part) => part.attribs.encoding === 'application/x-tex')[0];
  const tex = oneLine(textOf(annotation) || (element.attribs.alttext ?? ''));
  return /^[^$`<]+$/.test(tex) && !/\]\(|\[\[|::/.test(tex) ? [{ markup: `$${tex}$` }] : [tex || textOf(element)];
}

function tokens(node: AnyNode, context: HtmlContext): Token[] {
  if (isText(node)) return [node.data.replace(/[\u00ad\u200b\u2060\ufeff]/g, '')];
  if (!isTag(node) || isUnseen(node)) return [];
  const { name, attribs } = node;
  if (name === 'br') return [BREAK];
  if (name === 'math') return formula(node);
  if (name === 'img') {
    const embed = context.picture(attribs.src ?? '');
    const description = pictureDescription(attribs.alt);
    return [embed && { markup: embed }, description && ` ${description} `];
  }
  if (['code', 'kbd', 'samp', 'tt'].includes(name)) {
    const code = oneLine(textOf(node));
    return code && !code.includes('`') ? [{ markup: escapeText(`\`${code}\``) }] : [code];
  }
  if (name === 'sup' && /^[-−]?\d+$/.test(textOf(node)) && node.children.every(isText))
    return [superscript(textOf(node))];
  const inner = node.children.flatMap((part) => tokens(part, context));
  if (name === 'a') return link(node, inner, context);
  if (name === 'q') return ['“', ...inner, '”'];
  const mark = EMPHASIS.get(name);
  // Markdown does not see emphasis that starts or ends in punctuation next to a letter.
  const canMark = mark === '~~' || (mark && /^\s*[\p{L}\p{N}](?:.*[\p{L}\p{N}])?\s*$/su.test(textOf(node)));
  return mark && canMark ? wrap(inner, mark, mark) : inner;
}

function render(line: Token[], escapeStart: (text: string) => string): string {
  const parts: string[] = [];
  let text = '';
  const flush = (): void => {
    const escaped = parts.length > 0 ? escapeText(text) : escapeStart(text);
    const before = parts.length > 0 && /^\s/.test(text) ? ' ' : '';
    // An open "![" would be closed by the next link.
    parts.push(before + escaped.replaceAll('![', '!\\[') + (escaped && /\s$/.test(text) ? ' ' : ''));
    text = '';
  };
  for (const token of line) {
    if (typeof token === 'string') text += token;
    else {
      flush();
      // A "!" in front would make a link an embed, and a "<" or "[" would join the markup that follows.
      parts.push(
        (parts.pop() as string).replace(/(?<!\\)((?:\\\\)*)([![])$/, '$1\\$2').replace(/<$/, '&lt;'),
        token.markup,
      );
    }
  }
  flush();
  return parts.join('').trim();
}

/** A run of text and inline elements as Markdown, with a line for each `<br>`. */
export function inlineMarkdown(nodes: AnyNode[], context: HtmlContext, startsBlock = true): string {
  const lines: Token[][] = [[]];
  for (const token of nodes.flatMap((node) => tokens(node, context))) {
    if (token === BREAK) lines.push([]);
    else lines.at(-1)?.push(token);
  }
  const rendered = lines.map((line) => render(line, startsBlock ? escapeParagraph : escapeText));
  return rendered
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
