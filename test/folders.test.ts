import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';

const ORDER = [
  'markdown',
  'memory',
  'vault',
  'search',
  'wiki',
  'sources',
  'audio',
  'tasks',
  'lint',
  'judges',
  'harness',
  'operations',
  'mcp',
  'viewer',
  'cli',
];
const PURE = ['markdown', 'memory'];
/** `serve` is an operation whose job is to start a transport. */
const EXCEPTIONS = ['operations/serve.ts → viewer'];

const imports = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.tsx?$/.test(path) && !path.endsWith('.test.ts') && path.includes('/'))
  .flatMap((path) =>
    [...readFileSync(`src/${path}`, 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => ({
      path,
      folder: path.split('/')[0],
      name,
      target: name.startsWith('.') ? posix.join(posix.dirname(path), name).split('/')[0] : undefined,
    })),
  );

it('has a place in the order for every folder', () => {
  expect([...new Set(imports.map(({ folder }) => folder))].sort()).toEqual(ORDER.toSorted());
});

it('lets a folder import only from folders before it', () => {
  const upward = imports.filter(({ folder, target = '' }) => ORDER.indexOf(target) > ORDER.indexOf(folder));
  expect([...new Set(upward.map(({ path, target }) => `${path} → ${target}`))]).toEqual(EXCEPTIONS);
});

it('keeps the disk, the network and processes out of the pure folders', () => {
  expect(imports.filter(({ folder, name }) => PURE.includes(folder) && /^node:(?!crypto)/.test(name))).toEqual([]);
});
