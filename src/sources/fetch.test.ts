import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { isPublicAddress, mayConnect } from './address-rule.js';
import { fetchSource } from './fetch.js';
import { MAX_DOWNLOAD_BYTES, MAX_REDIRECTS } from './limits.js';

const OWN = { allowPrivate: true };

async function serve(listener: RequestListener): Promise<{ url: string; port: number; connections: () => number }> {
  let connections = 0;
  const server = createServer(listener).on('connection', () => connections++);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, connections: () => connections };
}

describe('the address rule', () => {
  it('knows the addresses that are not public', () => {
    const addresses =
      `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 198.18.0.1 :: ::1
      fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::7f00:1 64:ff9b::a00:1 2002:7f00:1:: nonsense`.split(
        /\s+/,
      );
    expect(addresses.filter(isPublicAddress)).toEqual([]);
    expect(['8.8.8.8', '172.32.0.1', '2606:4700::1', '64:ff9b::808:808'].every(isPublicAddress)).toBe(true);
  });

  it('allows a private address only if the person named it and no public server led there', () => {
    expect(mayConnect('10.0.0.1', false, [])).toBe(false);
    expect(mayConnect('10.0.0.1', true, ['127.0.0.1'])).toBe(true);
    expect(mayConnect('10.0.0.1', true, ['127.0.0.1', '8.8.8.8'])).toBe(false);
    expect(mayConnect('8.8.4.4', false, ['8.8.8.8'])).toBe(true);
  });
});

it('never connects to loopback for an agent, by name or by number', async () => {
  const { port, connections } = await serve((_, response) => response.end('secret'));
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]']) {
    await expect(fetchSource(`http://${host}:${port}/`, { allowPrivate: false })).rejects.toMatchObject({
      code: 'refused',
    });
  }
  expect(connections()).toBe(0);
});

it('follows a redirect, decompresses, and keeps a password out of the result', async () => {
  const { url } = await serve((request, response) => {
    if (request.url === '/') response.writeHead(302, { location: encodeURI('/녹차') }).end();
    else
      response
        .writeHead(200, { 'content-type': 'text/html; charset=EUC-KR', 'content-encoding': 'gzip' })
        .end(gzipSync('tea'));
  });
  expect(await fetchSource(url.replace('//', '//user:secret@'), OWN)).toEqual({
    name: '녹차.html',
    bytes: Buffer.from('tea'),
    url: encodeURI(`${url}/녹차`),
    encoding: 'EUC-KR',
  });
});

it.each([
  ['/pdf/2308.08155', { 'content-type': 'application/pdf' }, '2308-08155.pdf'],
  ['/main.py', { 'content-type': 'text/plain' }, 'main.py'],
  ['/blob/main.py', { 'content-type': 'text/html' }, 'main-py.html'],
  ['/get', { 'content-disposition': 'attachment; filename="../../plan.hwpx"' }, 'plan.hwpx'],
])('names %s after its content', async (path, headers, name) => {
  const { url } = await serve((_, response) => response.writeHead(200, headers).end('x'));
  expect((await fetchSource(url + path, OWN)).name).toBe(name);
});

it.each<[string, RequestListener]>([
  ['answered 404', (_, response) => response.writeHead(404).end()],
  [`more than ${MAX_REDIRECTS} times`, (_, response) => response.writeHead(302, { location: '/' }).end()],
  ['not an http or https address', (_, response) => response.writeHead(302, { location: 'file:///notes.md' }).end()],
  [
    'larger than',
    (_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(MAX_DOWNLOAD_BYTES + 1))),
  ],
  ['aborted', (_, response) => response.writeHead(200, { 'content-length': 9 }).write('x', () => response.destroy())],
])('fails with "%s"', async (cause, listener) => {
  await expect(fetchSource((await serve(listener)).url, OWN)).rejects.toThrow(cause);
});

it('gives up on a server that never finishes', async () => {
  const { url } = await serve((_, response) => response.write('x'));
  await expect(fetchSource(url, { ...OWN, seconds: 0.2 })).rejects.toThrow('took more than');
});
