import { lookup } from 'node:dns';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { explain, WikiError } from '../errors.js';
import { mayConnect } from './address-rule.js';
import { isConvertible } from './formats.js';
import { extensionOf } from './languages.js';
import { FETCH_SECONDS, MAX_DOWNLOAD_BYTES, MAX_REDIRECTS, MEGABYTE } from './limits.js';

export interface Fetched {
  /** A file name that is safe on every system, with the extension of its content. */
  name: string;
  bytes: Uint8Array;
  /** Where the redirects ended, without any user name or password. */
  url: string;
  encoding?: string;
}

export interface FetchOptions {
  /** Only for an address that the person typed. */
  allowPrivate: boolean;
  seconds?: number;
}

const OFFICE = 'application/vnd.openxmlformats-officedocument';
const EXTENSIONS = new Map([
  ['text/html', 'html'],
  ['application/xhtml+xml', 'xhtml'],
  ['application/pdf', 'pdf'],
  ['application/epub+zip', 'epub'],
  [`${OFFICE}.wordprocessingml.document`, 'docx'],
  [`${OFFICE}.presentationml.presentation`, 'pptx'],
  [`${OFFICE}.spreadsheetml.sheet`, 'xlsx'],
  ['application/json', 'json'],
  ['text/markdown', 'md'],
  ['text/csv', 'csv'],
  ['text/vtt', 'vtt'],
  ['message/rfc822', 'eml'],
  ['image/png', 'png'],
  ['image/jpeg', 'jpg'],
  ['image/webp', 'webp'],
]);
const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);
const HEADERS = { 'user-agent': 'llmwiki', accept: 'text/html,*/*;q=0.8', 'accept-encoding': 'gzip, br' };
const REDIRECTS = [301, 302, 303, 307, 308];
/** In characters, so that a Korean name stays within a file system's 255 bytes. */
const LONGEST_NAME = 60;

export async function fetchSource(
  address: string,
  { allowPrivate, seconds = FETCH_SECONDS }: FetchOptions,
): Promise<Fetched> {
  const signal = AbortSignal.timeout(seconds * 1000);
  const redirectedBy: string[] = [];
  let url = webUrl(address);
  const failed = `Cannot fetch ${withoutCredentials(url)}.`;
  try {
    while (redirectedBy.length <= MAX_REDIRECTS) {
      const response = await request(url, signal, (ip) => mayConnect(ip, allowPrivate, redirectedBy));
      const { statusCode: status = 0, headers } = response;
      if (status === 200) {
        const encoding = /charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1];
        return {
          name: fileName(url, response),
          bytes: await download(response),
          url: withoutCredentials(url),
          encoding,
        };
      }
      const server = response.socket.remoteAddress;
      response.destroy();
      if (!server || !headers.location || !REDIRECTS.includes(status)) {
        throw new WikiError(
          'network',
          `The server answered ${status}.`,
          'If it opens in a browser, save it and add the file.',
        );
      }
      redirectedBy.push(server);
      url = webUrl(headers.location, url);
    }
    throw new WikiError('limit', `It redirects more than ${MAX_REDIRECTS} times.`);
  } catch (error) {
    if (error instanceof WikiError) throw new WikiError(error.code, `${failed} ${error.message}`, error.hint);
    if (signal.aborted) throw new WikiError('limit', `${failed} It took more than ${seconds} seconds.`);
    throw new WikiError('network', `${failed} ${explain(error instanceof AggregateError ? error.errors[0] : error)}.`);
  }
}

function webUrl(address: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new WikiError('bad-input', `${address} is not an http or https address.`);
}

function withoutCredentials(url: URL): string {
  return url.origin + url.pathname + url.search;
}

/** The rule is applied to the very addresses that the socket is given, so a second DNS answer cannot differ. */
function request(url: URL, signal: AbortSignal, isAllowed: (ip: string) => boolean): Promise<IncomingMessage> {
  const refusal = new WikiError(
    'refused',
    `${url.hostname} is a loopback or private address.`,
    'Save the page and add the file.',
  );
  const checkedLookup: LookupFunction = (host, options, done) => {
    lookup(host, options, (error, found, family) => {
      const refused =
        !error && ![found].flat().every((entry) => isAllowed(typeof entry === 'string' ? entry : entry.address));
      done(refused ? refusal : error, found, family);
    });
  };
  return new Promise((resolve, reject) => {
    // An address in digits is never looked up.
    const literal = url.hostname.replace(/^\[|\]$/g, '');
    if (isIP(literal) && !isAllowed(literal)) throw refusal;
    const client = url.protocol === 'https:' ? https : http;
    client.get(url, { agent: false, headers: HEADERS, lookup: checkedLookup, signal }, resolve).on('error', reject);
  });
}

async function download(response: IncomingMessage): Promise<Uint8Array> {
  const decompress = DECOMPRESSORS.get(response.headers['content-encoding']?.toLowerCase() ?? '');
  // Errors reach the loop below through the last stream.
  const body: Readable = decompress ? pipeline(response, decompress(), () => {}) : response;
  const stated = Number(response.headers['content-length'] ?? 0);
  const chunks: Buffer[] = [];
  let size = 0;
  const tooLarge = new WikiError(
    'limit',
    `It is larger than ${MAX_DOWNLOAD_BYTES / MEGABYTE} MB.`,
    'Download it and add the file.',
  );
  if (stated > MAX_DOWNLOAD_BYTES) {
    response.destroy();
    throw tooLarge;
  }
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_DOWNLOAD_BYTES) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function fileName(url: URL, { headers }: IncomingMessage): string {
  const disposition = headers['content-disposition'] ?? '';
  const offered = /filename\*=utf-8''([^;]+)/i.exec(disposition)?.[1] ?? /filename="?([^";]+)/i.exec(disposition)?.[1];
  const last = url.pathname.split('/').findLast((segment) => segment && !/^index\.\w+$/.test(segment));
  const given = percentDecode(offered ?? last ?? '');
  const own = extensionOf(given);
  const type = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
  // Servers call code, Markdown and captions plain text, so there the name knows better.
  const isKnown = isConvertible(given) || own === 'md';
  const extension =
    EXTENSIONS.get(type) ?? (!isKnown && type.startsWith('text/') ? 'txt' : own.replace(/\W/g, '') || 'bin');
  const stem = (own === extension ? given.replace(/\.[^.]*$/, '') : given) || url.hostname;
  const safe = [...stem.replace(/[^\p{L}\p{N}\p{M}]+/gu, '-')].slice(0, LONGEST_NAME).join('').replace(/^-|-$/g, '');
  return `${safe || 'page'}.${extension}`;
}
