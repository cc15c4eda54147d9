import { text as readAll } from 'node:stream/consumers';
import { WikiError } from '../errors.js';
import {
  type FoundKey,
  findKey,
  keyVariable,
  removeKey,
  storeKey,
  testKey,
  VENDORS,
  type Vendor,
} from '../vault/keys.js';
import { optionalText } from './inputs.js';
import { writing } from './operation.js';

export interface KeyState {
  vendor: Vendor;
  /** Where the key that is in use comes from. */
  origin: FoundKey['origin'] | 'none';
  outcome?: 'stored' | 'removed' | 'was not in the keychain' | 'works';
}

const ACTIONS = ['status', 'set', 'test', 'remove'] as const;

/** The word is never repeated in the error, since it may be a key that was typed in the wrong place. */
function oneOf<Word extends string>(words: readonly Word[], given: string | undefined, what: string): Word {
  const word = words.find((known) => known === given?.toLowerCase());
  if (word) return word;
  throw new WikiError(
    'usage',
    `The ${what} must be one of ${words.join(', ')}.`,
    'A key is never an argument: `llmwiki key set openai` asks for it.',
  );
}

async function askForKey(vendor: Vendor): Promise<string> {
  if (!process.stdin.isTTY) return readAll(process.stdin);
  const { isCancel, password } = await import('@clack/prompts');
  const typed = await password({ message: `Your ${vendor} key`, output: process.stderr });
  if (isCancel(typed)) throw new WikiError('refused', 'No key was given.');
  return typed;
}

async function perform(action: (typeof ACTIONS)[number], vendor: Vendor): Promise<KeyState['outcome']> {
  if (action === 'remove') return (await removeKey(vendor)) ? 'removed' : 'was not in the keychain';
  if (action === 'test') return testKey(vendor).then(() => 'works');
  if (action === 'set') return storeKey(vendor, await askForKey(vendor)).then(() => 'stored');
  return undefined;
}

function keyLine({ vendor, origin, outcome }: KeyState): string {
  const where = {
    none: 'no key',
    keychain: 'the key comes from the keychain',
    environment: `the key comes from ${keyVariable(vendor)}`,
  };
  return `${vendor}: ${outcome ? `${outcome}; ` : ''}${where[origin]}`;
}

export default writing({
  summary: 'Store, test or remove an API key in the system keychain, or show where each comes from',
  group: 'Set up',
  examples: ['key', 'key set openai', 'key test openai', 'key remove openai'],
  input: {
    action: optionalText('status (the default), set, test or remove. set asks for the key, or reads standard input'),
    vendor: optionalText(VENDORS.join(' or ')),
  },
  positionals: ['action', 'vendor'],
  anywhere: true,
  async run(given, { isRemote, isDryRun }): Promise<{ keys: KeyState[] }> {
    if (isRemote) throw new WikiError('refused', 'Only the person handles keys.', 'Ask them to run `llmwiki key`.');
    const action = oneOf(ACTIONS, given.action ?? 'status', 'action');
    const vendors = action === 'status' && !given.vendor ? VENDORS : [oneOf(VENDORS, given.vendor, 'vendor')];
    const keys: KeyState[] = [];
    for (const vendor of vendors) {
      const outcome = isDryRun ? undefined : await perform(action, vendor);
      keys.push({ vendor, origin: (await findKey(vendor))?.origin ?? 'none', outcome });
    }
    return { keys };
  },
  text: ({ keys }) => keys.map(keyLine).join('\n'),
});
