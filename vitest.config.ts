import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** Prompts are Markdown files that the build inlines as text; tests import them the same way. */
const markdownAsText = {
  name: 'markdown-as-text',
  load: (id: string) => (id.endsWith('.md') ? `export default ${JSON.stringify(readFileSync(id, 'utf8'))}` : null),
};

const NEEDS_PROGRAMS = '**/*.programs.test.ts';
const NEEDS_CLIENTS = '**/*.clients.test.ts';
const NEEDS_REGISTRY = '**/*.install.test.ts';

const project = (name: string, include: string[], exclude: string[], testTimeout: number) => ({
  plugins: [markdownAsText],
  test: {
    name,
    include,
    exclude: ['**/node_modules/**', ...exclude],
    testTimeout,
    hookTimeout: testTimeout,
    setupFiles: ['test/isolate.ts'],
  },
});

export default defineConfig({
  test: {
    // The default leaves a two-core machine one worker, and most tests wait for processes or the disk.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    projects: [
      project('main', ['{src,test}/**/*.test.ts'], [NEEDS_PROGRAMS, NEEDS_CLIENTS, NEEDS_REGISTRY], 120_000),
      project('programs', [NEEDS_PROGRAMS], [], 600_000),
      project('clients', [NEEDS_CLIENTS], [], 600_000),
      project('install', [NEEDS_REGISTRY], [], 600_000),
    ],
  },
});
