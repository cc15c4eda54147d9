import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamText } from 'hono/streaming';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { type ErrorCode, failureOf, WikiError } from '../errors.js';
import { localDay } from '../memory/dates.js';
import type { Language } from '../memory/words.js';
import type { Operation } from '../operations/operation.js';
import type { Call } from '../operations/run.js';
import { MEGABYTE } from '../sources/limits.js';
import { namedModel, readUserSettings } from '../vault/user-settings.js';
import { type Access, isOwnHost, isOwnOrigin, isToken } from './access.js';
import type { Caller } from './calls.js';
import { findPicture } from './pictures.js';

/** What the client must know of its server. It asks again every few seconds, and so learns of changes. */
export interface Session {
  name: string;
  language: Language;
  today: string;
  /** Differs whenever the vault does. */
  version: number;
  mayWrite: boolean;
  maySeePrivate: boolean;
  maxUploadBytes: number;
  /** The model that answers questions, where one is named and this server may spend tokens. */
  model?: string;
  /** Where the vault is, for a browser on the same machine. */
  root?: string;
}

export interface Failure {
  code: string;
  message: string;
  hint?: string;
}

export const MAX_CALL_BYTES = MEGABYTE;
export const MAX_MCP_BYTES = 4 * MEGABYTE;
export const MAX_UPLOAD_BYTES = 50 * MEGABYTE;

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
    "worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};
const STATUS: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  refused: 403,
  'not-found': 404,
  conflict: 409,
  limit: 413,
  disk: 500,
  network: 502,
  model: 502,
  busy: 503,
};
const CLIENT_TYPES: Record<string, string> = {
  html: 'text/html; charset=utf-8',
  js: 'text/javascript; charset=utf-8',
  css: 'text/css; charset=utf-8',
  svg: 'image/svg+xml',
};

function fromHere(access: Access): MiddlewareHandler {
  return async ({ req }, next) => {
    const host = req.header('host') ?? '';
    if (!isOwnHost(access, host))
      throw new WikiError('refused', 'This server does not go by that name.', 'Allow the name with --name.');
    if (!isOwnOrigin(access, req.header('origin'), host))
      throw new WikiError('refused', 'Another site may not call this server.');
    // Through a proxy that nobody named, everyone would have the owner's rights.
    if (!access.isShared && (req.header('forwarded') ?? req.header('x-forwarded-for')) !== undefined)
      throw new WikiError('refused', 'This request came through a proxy.', 'Name the proxy with --name.');
    await next();
  };
}

function withToken(access: Access): MiddlewareHandler {
  return async (context, next) => {
    const bearer = /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
    if (isToken(access, bearer ?? context.req.query('token'))) return next();
    const hint = 'Open the address that `llmwiki serve` printed.';
    const error: Failure = { code: 'token', message: 'The token is missing or wrong.', hint };
    return context.json({ error }, 401, { 'WWW-Authenticate': 'Bearer' });
  };
}

function atMost(maxSize: number): MiddlewareHandler {
  const onError = (): never => {
    throw new WikiError('limit', `The request is larger than the limit of ${maxSize / MEGABYTE} MB.`);
  };
  return bodyLimit({ maxSize, onError });
}

async function inputOf({ req }: Context): Promise<unknown> {
  const text = await req.text();
  try {
    return JSON.parse(text || '{}');
  } catch {
    throw new WikiError('usage', 'The body must be a JSON object.');
  }
}

/** Answers with the result, or for a caller who accepts lines, with a line for each step and then the result. */
async function answer(context: Context, work: (call: Call) => Promise<object>): Promise<Response> {
  if (context.req.header('accept') !== 'application/x-ndjson') return context.json(await work({}));
  return streamText(context, async (stream) => {
    const send = (line: object): Promise<unknown> => stream.writeln(JSON.stringify(line));
    await send(
      await work({ progress: (progress) => void send({ progress }) }).then(
        (result) => ({ result }),
        (error) => ({ error: failureOf(error) }),
      ),
    );
  });
}

function sessionOf({ workspace, rights, today = localDay() }: Caller): Promise<Session> {
  const { root, language } = workspace.vault;
  return workspace.read(today, ({ index }) => ({
    name: basename(root),
    language,
    today,
    version: index.store.generation,
    mayWrite: rights.write,
    maySeePrivate: rights.reach.private,
    maxUploadBytes: MAX_UPLOAD_BYTES,
    model: rights.write ? namedModel(readUserSettings(), 'deep') : undefined,
    root: rights.reach.private ? root : undefined,
  }));
}

/** The bundled client, which holds nothing of the vault and so needs no token. */
async function clientFile(context: Context, name: string): Promise<Response> {
  const type = CLIENT_TYPES[/^[\w-]+\.(\w+)$/.exec(name)?.[1] ?? ''];
  const bytes = type && (await readFile(new URL(`./viewer/${name}`, import.meta.url)).catch(() => undefined));
  return bytes ? context.body(bytes, 200, { 'Content-Type': type }) : context.notFound();
}

export function createApp(access: Access, caller: Caller, mcp: (request: Request) => Promise<Response>): Hono {
  const app = new Hono();
  app.use(async (context, next) => {
    await next();
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
  });
  app.use(fromHere(access));
  app.use('/api/*', withToken(access));
  app.all('/mcp', withToken(access), atMost(MAX_MCP_BYTES), ({ req }) => mcp(req.raw));

  app.post('/api/session', async (context) => context.json(await sessionOf(caller)));
  app.get('/api/picture', async (context) => {
    const { page = '', target = '', private: isPrivate } = context.req.query();
    const audience = { private: isPrivate === 'true' && caller.rights.reach.private };
    const { file, type } = await caller.workspace.read(localDay(), (reader) =>
      findPicture(reader.with({ audience }), page, target),
    );
    return context.body(await readFile(file), 200, { 'Content-Type': type });
  });
  app.post('/api/upload', atMost(MAX_UPLOAD_BYTES), async (context) => {
    caller.mustWrite();
    const { name, private: isPrivate } = context.req.query();
    const input = { name, private: isPrivate === 'true', bytes: new Uint8Array(await context.req.arrayBuffer()) };
    const { upload } = await import('./upload.js');
    return answer(context, (call) => caller.run('ingest', upload as Operation, input, call));
  });
  app.post('/api/:name', atMost(MAX_CALL_BYTES), async (context) => {
    const input = await inputOf(context);
    return answer(context, (call) => caller.call(context.req.param('name'), input, call));
  });

  app.get('/', (context) => clientFile(context, 'index.html'));
  app.get('/:name', (context) => clientFile(context, context.req.param('name')));
  app.notFound((context) =>
    context.json({ error: { code: 'not-found', message: 'There is nothing at this address.' } }, 404),
  );
  app.onError((error, context) =>
    context.json({ error: failureOf(error) }, error instanceof WikiError ? (STATUS[error.code] ?? 400) : 500),
  );
  return app;
}
