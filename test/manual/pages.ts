import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: true });

function markdownIn(folder: string): string[] {
  return readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? posix.join(folder, name) : []));
}

export const PAGES = ['.', 'docs'].flatMap(markdownIn);

function tokensOf(page: string) {
  return markdown.parse(readFileSync(page, 'utf8'), {});
}

function inlineOf(page: string) {
  return tokensOf(page).flatMap((token) => token.children ?? []);
}

export function codeBlocks(page: string, language: string): string[] {
  return tokensOf(page).flatMap(({ type, info, content }) => (type === 'fence' && info === language ? content : []));
}

export function codeSpans(page: string): string[] {
  return inlineOf(page).flatMap(({ type, content }) => (type === 'code_inline' ? content : []));
}

export function relativeLinks(page: string): string[] {
  return inlineOf(page)
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .map((link) => decodeURI(String(link)))
    .filter((link) => !URL.canParse(link));
}

/** The anchors that GitHub gives a page's headings. */
export function anchorsOf(page: string): string[] {
  const headings = tokensOf(page).filter((_, at, all) => all[at - 1]?.type === 'heading_open');
  return headings.map(({ content }) =>
    content
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
}
