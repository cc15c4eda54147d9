import { Readability } from '@mozilla/readability';
import type { ParentNode } from 'domhandler';
import { DomUtils } from 'htmlparser2';
import { parseHTML } from 'linkedom';
import { counted } from '../../counting.js';
import { WikiError } from '../../errors.js';
import { escapeText, oneLine } from '../../markdown/inline.js';
import { Album } from '../album.js';
import { heading, joinBlocks } from '../compose.js';
import { type Converted, dayOf, type SourceFile } from '../converted.js';
import { decodeText } from '../decode.js';
import { extensionOf } from '../languages.js';
import { child, children, type Element, find, findAll, parseHtml, textOf } from '../xml.js';
import { htmlToMarkdown } from './blocks.js';
import { isUnseen, webAddress } from './inline.js';

const DECLARATION_BYTES = 4096;
const DECLARED_ENCODING = /<(?:meta[^>]{0,200}charset|\?xml[^>]{0,50}encoding)\s*=\s*["']?([\w-]+)/i;
const SAVED_FROM = /<!-- saved from url=\(\d+\)(\S+) -->|Page saved with SingleFile\s+url: (\S+)/;
const FURNITURE_ROLE = /^(?:navigation|banner|contentinfo|search|dialog|alertdialog|menu|menubar)$/;
const FURNITURE_NAME =
  /(?:^|\s)(?:toc|nav|navbar|navbox|breadcrumbs?|sidebar|share|sharing|social|related|related-posts|comments|newsletter|ads?|advert\w*|cookie[\w-]*|noprint|printfooter|catlinks|sr-only|visually-hidden|skip-link|mw-(?:editsection|jump|jump-link|cite-backlink))(?=\s|$)/i;
/** Nothing that holds more of a page's text than this is furniture, whatever it is called. */
const LARGEST_FURNITURE_SHARE = 0.5;
/** A part of the page that holds less of its text than this is not taken for the article. */
const LEAST_ARTICLE_SHARE = 0.3;

export async function read(file: SourceFile): Promise<Converted[]> {
  const start = Buffer.from(file.bytes.subarray(0, DECLARATION_BYTES)).toString('latin1');
  const html = decodeText(file, DECLARED_ENCODING.exec(start)?.[1]);
  const page = parseHtml(html, extensionOf(file.name) === 'xhtml');
  const url = file.url ?? addressOf(page, start);
  const metadata = readability(page, false);
  const wholeLength = lengthOf(page);

  removeFurniture(page);
  const article = articleOf(page);
  const firstHeading = oneLine(textOf(find(article, 'h1') ?? find(page, 'h1')));
  const isTitle =
    firstHeading &&
    (!metadata?.title || oneLine(`${metadata.title} ${textOf(find(page, 'title'))}`).includes(firstHeading));
  const title = (isTitle ? firstHeading : metadata?.title) || undefined;
  const album = new Album();
  let linkedPictures = 0;
  const picture = (source: string): string => {
    const data = /^data:[^,]*;base64,(.*)/s.exec(source)?.[1];
    if (!data) linkedPictures++;
    return data ? album.add(Buffer.from(data, 'base64')) : '';
  };
  const body = htmlToMarkdown(article, { base: webAddress(find(page, 'base')?.attribs.href, url) ?? url, picture });
  if (!body) {
    throw new WikiError(
      'bad-input',
      'It holds no text.',
      'If scripts draw the page, save it from a browser or print it to PDF.',
    );
  }

  const leftOut = Math.round((1 - lengthOf(article) / wholeLength) * 100);
  const notes = [
    ...(leftOut > 0 ? [`Left out ${leftOut}% of the page's text as navigation and other site furniture.`] : []),
    ...(linkedPictures > 0 ? [`Did not fetch ${counted(linkedPictures, 'linked picture')}.`] : []),
  ];
  const markdown = joinBlocks([find(article, 'h1') ? '' : heading(1, escapeText(title ?? '')), body]);
  const published =
    dayOf(metadata?.publishedTime ?? undefined) ?? metaDate(page) ?? dayOf(find(article, 'time')?.attribs.datetime);
  return [await album.attachTo({ markdown, title, author: metadata?.byline ?? undefined, published, url, notes })];
}

function meta(page: ParentNode, names: RegExp): string | undefined {
  return findAll(page, 'meta').find(({ attribs }) =>
    names.test(attribs.property ?? attribs.name ?? attribs.itemprop ?? ''),
  )?.attribs.content;
}

function metaDate(page: ParentNode): string | undefined {
  return dayOf(meta(page, /^(?:date|datePublished|dc\.date|citation_(?:publication_)?date)$/i));
}

function addressOf(page: ParentNode, start: string): string | undefined {
  const canonical = findAll(page, 'link').find(({ attribs }) => attribs.rel?.toLowerCase() === 'canonical');
  const saved = SAVED_FROM.exec(start);
  return (
    webAddress(canonical?.attribs.href) ?? webAddress(meta(page, /^og:url$/)) ?? webAddress(saved?.[1] ?? saved?.[2])
  );
}

/** The characters that a reader sees, without spaces. */
function lengthOf(parent: ParentNode): number {
  return parent.children.reduce((sum, node) => {
    if (DomUtils.isText(node)) return sum + node.data.replace(/\s+/g, '').length;
    return DomUtils.isTag(node) && !isUnseen(node) ? sum + lengthOf(node) : sum;
  }, 0);
}

function isContent({ name, attribs }: Element): boolean {
  return name === 'main' || name === 'article' || attribs.role === 'main';
}

function removeFurniture(page: ParentNode): void {
  const largest = lengthOf(page) * LARGEST_FURNITURE_SHARE;
  const isFurniture = (element: Element, inContent: boolean): boolean => {
    const { name, attribs } = element;
    if (name === 'nav' || FURNITURE_ROLE.test(attribs.role ?? '')) return true;
    // A section or heading takes its id from its own words, which may well be "comments".
    const names = /^(?:h\d|section|span)$/.test(name) ? attribs.class : `${attribs.class} ${attribs.id}`;
    const isFrame =
      !inContent && (name === 'footer' || name === 'aside' || (name === 'header' && !find(element, 'h1')));
    return (isFrame || FURNITURE_NAME.test(names ?? '')) && lengthOf(element) < largest;
  };
  const prune = (parent: ParentNode, inContent: boolean): void => {
    parent.children = parent.children.filter((node) => !DomUtils.isTag(node) || !isFurniture(node, inContent));
    for (const element of children(parent)) if (element.name !== 'pre') prune(element, inContent || isContent(element));
  };
  prune(page, false);
}

/** Readability drops lists and tables that look like clutter, so it chooses only where the page does not mark its content. */
function articleOf(page: ParentNode): ParentNode {
  const least = lengthOf(page) * LEAST_ARTICLE_SHARE;
  const marked = findAll(page, isContent);
  if (marked.length === 1 && marked[0] && lengthOf(marked[0]) >= least) return marked[0];
  const guessed = parseHtml(readability(page, true)?.content ?? '');
  return lengthOf(guessed) >= least ? guessed : page;
}

/** Metadata is in the head and near the top, so it does not take the whole page to find it. */
const METADATA_CHARACTERS = 300_000;

function readability(page: ParentNode, whole: boolean): ReturnType<Readability['parse']> {
  const html = DomUtils.getOuterHTML(page.children, { encodeEntities: 'utf8' });
  const part = whole ? html : html.slice(0, METADATA_CHARACTERS);
  // The parser does not supply the elements that HTML lets a page leave out.
  const { document } = parseHTML(
    child(child(page, 'html'), 'body')
      ? part
      : `<html><body>${part.replace(/<\/?(?:html|body)\b[^<>]*>/gi, '')}</body></html>`,
  );
  const article = new Readability(document, { keepClasses: true }).parse();
  return article && { ...article, title: article.title || textOf(find(page, 'title')) };
}
