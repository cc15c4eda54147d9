import { explain, WikiError } from '../errors.js';
import { isServerAddress } from './user-settings.js';

export const VENDORS = ['anthropic', 'openai'] as const;
export type Vendor = (typeof VENDORS)[number];

export interface FoundKey {
  /** Not enumerable, so that printing or serialising the result never shows it. */
  readonly key: string;
  origin: 'environment' | 'keychain';
}

export interface KeyStore {
  get(vendor: Vendor): Promise<string | undefined>;
  set(vendor: Vendor, key: string): Promise<void>;
  delete(vendor: Vendor): Promise<boolean>;
}

const KEY_TEST_SECONDS = 30;

async function keychainEntry(vendor: Vendor): Promise<import('@napi-rs/keyring').AsyncEntry> {
  if (process.env.LLMWIKI_KEYCHAIN === 'off') throw new Error('LLMWIKI_KEYCHAIN is off');
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Linux would otherwise fall back to the kernel's keyring, which forgets the key at the next restart.
  return new AsyncEntry('llmwiki', vendor, { linux: { store: 'secret-service' } });
}

const systemKeychain: KeyStore = {
  get: async (vendor) => (await (await keychainEntry(vendor)).getPassword()) ?? undefined,
  set: async (vendor, key) => (await keychainEntry(vendor)).setPassword(key),
  delete: async (vendor) => (await keychainEntry(vendor)).deleteCredential(),
};

export function keyVariable(vendor: Vendor): string {
  return `${vendor.toUpperCase()}_API_KEY`;
}

/** The vendor's API address. Anthropic's own clients leave `/v1` off the variable, and others include it. */
export function vendorUrl(vendor: Vendor): string {
  const variable = `${vendor.toUpperCase()}_BASE_URL`;
  const url = (process.env[variable]?.trim() || `https://api.${vendor}.com/v1`).replace(/\/+$/, '');
  if (!isServerAddress(url)) {
    throw new WikiError('bad-setting', `${variable} must be an http or https address without a user name or password.`);
  }
  return vendor === 'anthropic' && !url.endsWith('/v1') ? `${url}/v1` : url;
}

/** Checked before use, because an HTTP client's complaint about a bad header would repeat the key. */
export function wellFormedKey(text: string, origin: string): string {
  const key = text.trim();
  if (/^[!-~]+$/.test(key)) return key;
  throw new WikiError('bad-input', `${origin} is empty, or has spaces or unusual characters in it.`, 'Copy it again.');
}

function found(key: string, origin: FoundKey['origin']): FoundKey {
  return Object.defineProperty({ key, origin }, 'key', { enumerable: false });
}

function keychainFailure(vendor: Vendor, cause: string): WikiError {
  const hint = `Keep the key in the environment variable ${keyVariable(vendor)} instead.`;
  return new WikiError('bad-setting', `The system keychain is not available: ${cause}.`, hint);
}

/** The environment comes first. A computer without a keychain simply has no key there. */
export async function findKey(vendor: Vendor, store: KeyStore = systemKeychain): Promise<FoundKey | undefined> {
  const variable = keyVariable(vendor);
  const given = process.env[variable]?.trim();
  if (given) return found(wellFormedKey(given, `The key in ${variable}`), 'environment');
  const stored = await store.get(vendor).catch(() => undefined);
  return stored ? found(wellFormedKey(stored, 'The key in the keychain'), 'keychain') : undefined;
}

export function keyHint(vendor: Vendor): string {
  return `Store a key with \`llmwiki key set ${vendor}\`, or set ${keyVariable(vendor)}.`;
}

export async function requireKey(vendor: Vendor, store?: KeyStore): Promise<FoundKey> {
  const key = await findKey(vendor, store);
  if (!key) throw new WikiError('bad-setting', `There is no key for ${vendor}.`, keyHint(vendor));
  return key;
}

export async function storeKey(vendor: Vendor, text: string, store: KeyStore = systemKeychain): Promise<void> {
  const key = wellFormedKey(text, 'The key');
  await store.set(vendor, key).catch((error: unknown) => {
    throw keychainFailure(vendor, explain(error).replaceAll(key, '[key]'));
  });
}

/** Says whether the keychain held a key. One in the environment stays. */
export function removeKey(vendor: Vendor, store: KeyStore = systemKeychain): Promise<boolean> {
  return store.delete(vendor).catch((error: unknown) => {
    throw keychainFailure(vendor, explain(error));
  });
}

/** Asks the vendor for its list of models, which costs nothing and sends nothing but the key. Throws if that fails. */
export async function testKey(vendor: Vendor, store?: KeyStore): Promise<{ origin: FoundKey['origin'] }> {
  const { key, origin } = await requireKey(vendor, store);
  const { refusalReason, send, withinTime } = await import('./endpoints.js');
  const headers: Record<string, string> =
    vendor === 'anthropic'
      ? { 'x-api-key': key, 'anthropic-version': '2023-06-01' }
      : { authorization: `Bearer ${key}` };
  const tooLate = (): Error => new WikiError('network', `${vendor} did not answer within ${KEY_TEST_SECONDS} s.`);
  return withinTime({ seconds: KEY_TEST_SECONDS, tooLate }, async (signal) => {
    const response = await send(`${vendorUrl(vendor)}/models`, { headers, signal });
    const body = await response.text();
    if (response.ok) return { origin };
    const reason = refusalReason(response.status, body, key);
    throw new WikiError('refused', `The ${vendor} key from the ${origin} failed its test: ${reason}.`);
  });
}
