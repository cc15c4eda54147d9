import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { pluginFiles } from './plugin.js';

const files = pluginFiles(JSON.parse(readFileSync('package.json', 'utf8')));

// `npx vitest run --update src/harness/plugin.test.ts` writes the files again.
test('the plugin in the repository is made from the texts that init installs', async () => {
  for (const [path, text] of Object.entries(files)) await expect(text).toMatchFileSnapshot(resolve(path));
});

test('the plugin holds no other file', () => {
  const present = readdirSync('plugin', { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).replaceAll('\\', '/'));
  expect(present.filter((path) => !(path in files))).toEqual([]);
});
