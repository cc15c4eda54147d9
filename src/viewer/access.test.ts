import { expect, test, vi } from 'vitest';
import { accessFor, isOwnHost, isOwnOrigin } from './access.js';

test.each(['0.0.0.0', '::', '192.0.2.7', 'wiki.example', '127.example'])(
  'on %s the server is read-only and withholds sources and secrets',
  (host) => {
    const closed = { write: false, reach: { raw: false, private: false } };
    expect(accessFor({ host })).toMatchObject({ isShared: true, viewer: closed, mcp: closed });
    expect(accessFor({ host, write: true, raw: true }).viewer).toEqual({
      write: true,
      reach: { raw: true, private: false },
    });
  },
);

test.each([undefined, 'localhost', '::1', '127.0.0.2'])(
  'on %s the viewer may do all, and MCP only read pages',
  (host) => {
    expect(accessFor({ host })).toMatchObject({
      viewer: { write: true, reach: { raw: true, private: true } },
      mcp: { write: false, reach: { raw: false, private: false } },
    });
  },
);

test('a host must be loopback, a name that was given, or on a shared server an IP address', () => {
  const [own, shared] = [accessFor({}), accessFor({ host: '0.0.0.0', name: ['Wiki.Example'] })];
  const hosts = [
    'LOCALHOST:80',
    '[::1]:4747',
    '192.0.2.7:4747',
    'wiki.example',
    'localhost.example',
    'a@localhost',
    '',
  ];
  expect(hosts.filter((host) => isOwnHost(own, host))).toEqual(hosts.slice(0, 2));
  expect(hosts.filter((host) => isOwnHost(shared, host))).toEqual(hosts.slice(0, 4));
});

test('an origin must be the very host and port that was asked, or a named proxy', () => {
  const access = accessFor({ name: ['wiki.example'] });
  const origins = [
    undefined,
    'http://127.0.0.1:4747',
    'https://wiki.example',
    'http://127.0.0.1:8080',
    'http://127.0.0.1',
    'null',
  ];
  expect(origins.filter((origin) => isOwnOrigin(access, origin, '127.0.0.1:4747'))).toEqual(origins.slice(0, 3));
});

test('the token is new each time, unless a long enough one is set', () => {
  expect(accessFor({}).token).not.toBe(accessFor({}).token);
  vi.stubEnv('LLMWIKI_TOKEN', 'the-same-for-the-team');
  expect(accessFor({}).token).toBe('the-same-for-the-team');
  vi.stubEnv('LLMWIKI_TOKEN', 'short');
  expect(() => accessFor({})).toThrow('at least 16');
  vi.unstubAllEnvs();
});
