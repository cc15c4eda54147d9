import { CODE_SPAN, escapeText } from '../markdown/inline.js';
import { fenceLanguage } from './languages.js';

const DEEPEST_HEADING = 6;

export function joinBlocks(blocks: (string | undefined)[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

/** `markdown` is one line that is already escaped. */
export function heading(level: number, markdown: string): string {
  return markdown && `${'#'.repeat(Math.min(level, DEEPEST_HEADING))} ${markdown}`;
}

export function listItem(depth: number, marker: string, markdown: string): string {
  return markdown && `${'    '.repeat(depth)}${marker} ${markdown}`;
}

/** `joinBlocks`, with no empty line between the items of a list. */
export function joinWithLists(blocks: string[]): string {
  let inList = false;
  const pieces: string[] = [];
  for (const block of blocks.filter(Boolean)) {
    const isItem = /^ *(?:-|\d+\.) /.test(block);
    // An indented item with no item above it would be read as code.
    if (isItem && inList) pieces.push('\n', block);
    else pieces.push('\n\n', block.trimStart());
    inList = isItem;
  }
  return pieces.join('').trimStart();
}

export function quoteBlock(markdown: string): string {
  return markdown ? markdown.replace(/^/gm, '> ').replace(/^> $/gm, '>') : '';
}

export function codeBlock(code: string, language = ''): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return code.trim() && `${fence}${fenceLanguage(language)}\n${code.replace(/^\n+/, '').trimEnd()}\n${fence}`;
}

export function superscript(number: string): string {
  return number.replace(/[-−\d()]/g, (mark) => '⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁻⁻'.charAt('0123456789()-−'.indexOf(mark)));
}

/** The line that a quote's page or slide is read from. */
export function locator(unit: 'page' | 'slide', number: number): string {
  return `<!-- ${unit} ${number} -->`;
}

/**
 * Keeps the headings, lists, tables, links and code of someone else's Markdown, and turns into text whatever would
 * run, load or hide something. Code blocks move to the margin, where every reader agrees on their end.
 */
export function inertMarkdown(markdown: string, demoteHeadings = 0): string {
  const lines = markdown.split(/\r\n?|\n/);
  const result: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const [, indent = '', fence, language] = /^( *)(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)/.exec(line) ?? [];
    if (!fence) {
      result.push(
        inertLine(line).replace(/^(#{1,6}) (.*)/, (_, marks, text) => heading(marks.length + demoteHeadings, text)),
      );
      continue;
    }
    const closer = new RegExp(`^ {0,${indent.length + 3}}${fence[0]}{${fence.length},}\\s*$`);
    const code: string[] = [];
    for (at++; at < lines.length && !closer.test(lines[at] as string); at++) code.push(lines[at] as string);
    const dedented = code.map((text) => (text.startsWith(indent) ? text.slice(indent.length) : text));
    result.push(codeBlock(dedented.join('\n'), language));
  }
  return result.join('\n').trim();
}

const LIVE_MARKUP = new RegExp(`${CODE_SPAN.source}|\\\\.|[\`]|~~~|!(?=\\[)|\\[(?=\\[)|<(?=[^\\s\\d=])|::|%%`, 'g');

function inertLine(line: string): string {
  return line.replace(LIVE_MARKUP, (match: string, ticks: string | undefined) => {
    if (ticks) return escapeText(match);
    if (match === '<' || match === '\\<') return '&lt;';
    if (match === '::') return ':&#58;';

    return match.startsWith('\\') ? match : match.replace(/./g, '\\$&');
  });
}
