/** Spans are bounded in length so that a line full of unclosed markers is still read in linear time. */
export const CODE_SPAN = /(?<![`\\])(`{1,8})(?!`)(.{1,2000}?)(?<!`)\1(?!`)/g;

/** The text with its code spans blanked, at the same offsets. */
export function withoutCode(text: string): string {
  return text.includes('`') ? text.replace(CODE_SPAN, (span) => ' '.repeat(span.length)) : text;
}

const COLOUR_CODE = /\p{Cc}(?<![\t\n\r])\[[\d;]{0,20}m/gu;
const HAS_MARKUP = /[`\\[*_<&~=%]/;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', nbsp: ' ', '#58': ':', '#39': "'" };
const HTML_TAG =
  /<\/?(?:a|abbr|b|br|center|cite|code|del|details|div|em|figure|figcaption|font|h[1-6]|i|iframe|img|kbd|li|mark|ol|p|s|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul)(?:\s[^<>]{0,1000})?\/?>/gi;
/** Escaped characters wait in a private-use range while markup is removed around them. */
const PARKED = 0xf700;

function park(literal: string): string {
  return literal.replace(/[!-/:-@[-`{-~]/g, (mark) => String.fromCharCode(PARKED + mark.charCodeAt(0)));
}

function wikilinkLabel(inner: string): string {
  const pipe = inner.search(/[|\uf77c]/);
  if (pipe >= 0) return inner.slice(pipe + 1);
  const [target = '', anchor = ''] = inner.split('#');
  return target.slice(target.lastIndexOf('/') + 1).replace(/\.md$/, '') || anchor;
}

/** What a reader sees of a line: link labels without their targets, no emphasis, no comments. Code spans stay. */
export function plainText(markdown: string): string {
  if (!HAS_MARKUP.test(markdown)) return markdown;
  return markdown
    .replace(COLOUR_CODE, '')
    .replace(CODE_SPAN, park)
    .replace(/\\([!-/:-@[-`{-~])/g, (_, mark: string) => park(mark))
    .replace(/%%.{0,2000}?%%|<!--.{0,2000}?-->|!\[\[[^[\]]*\]\]|\[\^[^[\]]*\]/g, '')
    .replace(/!\[[^[\]]*(?:\[[^[\]]*\][^[\]]*){0,20}\]\([^()]*(?:\([^()]*\)[^()]*){0,20}\)/g, '')
    .replace(/\[\[((?:[^[\]]|\](?!\])){0,2000})\]\]/g, (_, inner: string) => wikilinkLabel(inner))
    .replace(/\[([^[\]]*(?:\[[^[\]]*\][^[\]]*){0,20})\]\([^()]*(?:\([^()]*\)[^()]*){0,20}\)/g, '$1')
    .replace(HTML_TAG, (tag) => (/^<\/?(?:br|td|th|li|p|div)\b/i.test(tag) ? ' ' : ''))
    .replace(/(\*\*|~~|==)(?=\S)(.{1,2000}?)(?<=\S)\1/g, '$2')
    .replace(/(?<![\w*])\*(?=\S)([^*]{1,2000})(?<=\S)\*/g, '$1')
    .replace(/(?<![\p{L}\p{N}_])(__?)(?=[^\s_])(.{1,2000}?)(?<=[^\s_])\1(?![A-Za-z0-9_])/gu, '$2')
    .replace(/&(lt|gt|amp|quot|nbsp|#58|#39);/g, (_, name: string) => ENTITIES[name] as string)
    .replace(/[\uf721-\uf77e]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) - PARKED))
    .trim();
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

function escapeProse(text: string): string {
  return text
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replace(
      /[\\`*]|\[(?=[[^!])|(?<=\[)\[|(?<=\])[([]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<!\S)[#^](?=\S)|(?<=~)~|(?<==)=|(?<=%)%|\$(?=[^$]*\$)/gu,
      '\\$&',
    )
    .replace(/<(?=[^\s\d=])/g, '&lt;')
    .replaceAll('::', ':&#58;');
}

/**
 * Makes text from a source or a judge safe on one line of a page. It cannot open a region, add a field, link or
 * embed anything, or run as Templater or Dataview code. `plainText` gives the text back.
 */
export function escapeText(text: string): string {
  const line = oneLine(text);
  let result = '';
  let position = 0;
  for (const span of line.matchAll(CODE_SPAN)) {
    if (/^\s*\$?=|<%|<!--/.test(span[2] as string)) continue;
    result += escapeProse(line.slice(position, span.index)) + span[0];
    position = span.index + span[0].length;
  }
  return result + escapeProse(line.slice(position));
}

/** `escapeText` for the start of a line, where a leading mark would open a heading, list, quote or table. */
export function escapeParagraph(text: string): string {
  return escapeText(text)
    .replace(/^[#>|+~=[-]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** A label cannot be escaped inside a wikilink, so the marks that would end the link are replaced. */
export function wikilink(target: string, label?: string): string {
  const safe = oneLine(label ?? '')
    .replace(/[[<]/g, '(')
    .replace(/[\]>]/g, ')')
    .replace(/[|\\]/g, '/')
    .replace(/`|(?<=%)%|(?<=:):/g, '');
  return safe && safe !== target ? `[[${target}|${safe}]]` : `[[${target}]]`;
}

/** Cuts a line at a word boundary and marks the cut. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const space = text.lastIndexOf(' ', length - 1);
  return `${text.slice(0, space > length * 0.6 ? space : length - 1).replace(/[\ud800-\udbff]$|[,;:]$/, '')}…`;
}
