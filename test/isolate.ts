import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { patiently } from '../src/vault/held-files.js';

// Each test file gets its own temporary, cache and settings folders, and none of the developer's models or keys.
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'llmwiki-test-')));
for (const name of Object.keys(process.env)) {
  if (/^(?:(?:LLMWIKI|OPENAI|ANTHROPIC)_|CLAUDECODE$|GEMINI_CLI$|OPENCODE$)/.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  TMPDIR: scratch,
  TEMP: scratch,
  LLMWIKI_CACHE_DIR: join(scratch, 'cache'),
  LLMWIKI_CONFIG_DIR: join(scratch, 'config'),
  LLMWIKI_KEYCHAIN: 'off',
});

// On Windows a process that is still ending holds its working folder.
afterAll(() => patiently(() => rmSync(scratch, { recursive: true, force: true })));
