import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { WikiError } from '../errors.js';
import type { Audience } from '../search/reader.js';

export interface ServeOptions {
  host?: string;
  port?: number;
  /** Names by which others reach the server, such as that of a proxy in front of it. */
  name?: string[];
  write?: boolean;
  readOnly?: boolean;
  raw?: boolean;
}

export interface Rights {
  write: boolean;
  reach: Audience;
}

/** Who may reach a server, and what they may do there. */
export interface Access {
  host: string;
  token: string;
  /** Other machines can reach it. */
  isShared: boolean;
  names: string[];
  viewer: Rights;
  mcp: Rights;
}

const MIN_TOKEN_LENGTH = 16;

/** A host as it stands in an address: in lower case, and an IPv6 address in brackets. */
function addressName(host: string): string {
  const address = `http://${isIP(host) === 6 ? `[${host}]` : host}`;
  if (URL.canParse(address) && !host.includes('/')) return new URL(address).hostname;
  throw new WikiError('usage', `"${host}" is not a host name or IP address.`, 'Give it without http:// and path.');
}

function isLoopback(name: string): boolean {
  return name === 'localhost' || name === '[::1]' || (isIP(name) === 4 && name.startsWith('127.'));
}

function chooseToken(): string {
  const token = process.env.LLMWIKI_TOKEN || randomBytes(24).toString('base64url');
  if (token.length >= MIN_TOKEN_LENGTH && /^[\w.~-]+$/.test(token)) return token;
  throw new WikiError('bad-setting', `LLMWIKI_TOKEN must have at least ${MIN_TOKEN_LENGTH} letters, digits, - or _.`);
}

export function accessFor({ host = '127.0.0.1', name = [], write, readOnly, raw }: ServeOptions): Access {
  if (write && readOnly) throw new WikiError('usage', '--write and --read-only exclude each other.');
  const names = [...name, host].map(addressName);
  const isShared = !names.every(isLoopback);
  const mcp = { write: write === true, reach: { raw: raw === true, private: false } };
  const own = { write: !readOnly, reach: { raw: true, private: true } };
  return { host, token: chooseToken(), isShared, names, viewer: isShared ? mcp : own, mcp };
}

/** Another site can point a name of its own at this machine, but it cannot do so with an IP address. */
export function isOwnHost({ isShared, names }: Access, header: string): boolean {
  const name = /^(\[[\da-f:.]+\]|[\w.-]+)(?::\d+)?$/.exec(header.toLowerCase())?.[1];
  if (!name) return false;
  if (isLoopback(name) || names.includes(name)) return true;
  return isShared && (isIP(name.replace(/^\[|\]$/g, '')) > 0 || name === hostname().toLowerCase());
}

/** A program sends no origin. A page must be ours, or come through a proxy that was named. */
export function isOwnOrigin({ names }: Access, origin: string | undefined, host: string): boolean {
  if (origin === undefined) return true;
  if (!URL.canParse(origin)) return false;
  const url = new URL(origin);
  return (
    url.host === host.toLowerCase() || (url.port === '' && !isLoopback(url.hostname) && names.includes(url.hostname))
  );
}

export function isToken({ token }: Access, given: string | undefined): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return given !== undefined && timingSafeEqual(hash(given), hash(token));
}
