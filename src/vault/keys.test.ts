import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { MOCK_KEY } from '../../test/mock-model.js';
import { useEnvironment, useMockModel } from '../../test/stand-ins.js';
import { findKey, type KeyStore, removeKey, storeKey, testKey } from './keys.js';

function fakeStore(): KeyStore {
  const keys = new Map<string, string>();
  return {
    get: async (vendor) => keys.get(vendor),
    set: async (vendor, key) => void keys.set(vendor, key),
    delete: async (vendor) => keys.delete(vendor),
  };
}

it('stores, finds and removes a key, and lets the environment come first', async () => {
  const store = fakeStore();
  await storeKey('openai', ' sk-stored\r\n', store);
  expect((await findKey('openai', store))?.key).toBe('sk-stored');
  expect((await findKey('openai', store))?.origin).toBe('keychain');
  expect(await findKey('anthropic', store)).toBeUndefined();
  useEnvironment({ OPENAI_API_KEY: 'sk-given' });
  expect((await findKey('openai', store))?.key).toBe('sk-given');
  expect((await findKey('openai', store))?.origin).toBe('environment');
  expect([await removeKey('openai', store), await removeKey('openai', store)]).toEqual([true, false]);
});

it('does not show a found key when it is printed', async () => {
  useEnvironment({ OPENAI_API_KEY: MOCK_KEY });
  const found = await findKey('openai', fakeStore());
  expect(inspect(found) + JSON.stringify(found)).not.toContain(MOCK_KEY);
});

it('refuses a key with a line break in it, without repeating it', async () => {
  useEnvironment({ OPENAI_API_KEY: 'sk-first\nhalf' });
  await expect(findKey('openai', fakeStore())).rejects.toThrow(/^The key in OPENAI_API_KEY (?!.*sk-first)/);
  await expect(storeKey('openai', ' ', fakeStore())).rejects.toThrow('is empty');
});

it('points to the environment where there is no keychain', async () => {
  const locked = (): Promise<never> => Promise.reject(new Error(`cannot keep ${MOCK_KEY}`));
  const store = { get: locked, set: locked, delete: locked };
  expect(await findKey('openai', store)).toBeUndefined();
  await expect(storeKey('openai', MOCK_KEY, store)).rejects.toMatchObject({
    message: 'The system keychain is not available: cannot keep [key].',
    hint: expect.stringContaining('OPENAI_API_KEY'),
  });
});

it.each([
  ['openai', { authorization: `Bearer ${MOCK_KEY}` }],
  ['anthropic', { 'x-api-key': MOCK_KEY, 'anthropic-version': '2023-06-01' }],
] as const)('tests a key for %s by listing models', async (vendor, headers) => {
  const server = await useMockModel(vendor, (_, index) =>
    index === 0 ? { json: { data: [] } } : { status: 403, message: `${MOCK_KEY} was revoked` },
  );
  expect(await testKey(vendor, fakeStore())).toEqual({ origin: 'environment' });
  expect(server.requests).toMatchObject([{ path: '/v1/models', headers, text: '' }]);
  await expect(testKey(vendor, fakeStore())).rejects.toThrow('HTTP 403: [key] was revoked');
});
