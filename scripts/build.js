import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { buildViewer } from './build-viewer.js';

const { dependencies, version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Every command loads these. Bundled, they cost a fraction of what resolving them at start-up does. */
const INLINED = ['valibot', 'stemmer', 'env-paths', 'fastest-levenshtein', 'yaml'];

/** Changes whenever the code that fills the index does, so that no release reads another's cache. */
const indexFormat = ['markdown', 'memory', 'search']
  .flatMap((folder) => readdirSync(`src/${folder}`).map((name) => `src/${folder}/${name}`))
  .filter((path) => !path.endsWith('.test.ts'))
  .reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256'))
  .digest('hex')
  .slice(0, 10);

const FOR_NODE = {
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  charset: 'utf8',
  loader: { '.md': 'text' },
  external: [...Object.keys(dependencies).filter((name) => !INLINED.includes(name)), './hook-main.js'],
  define: {
    'process.env.npm_package_version': JSON.stringify(version),
    'process.env.LLMWIKI_INDEX_FORMAT': JSON.stringify(indexFormat),
  },
  // The YAML parser's Node build requires built-in modules, which ESM has no way to do; its portable build does not.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  ...FOR_NODE,
  entryPoints: { cli: 'src/cli/main.ts', mcp: 'src/cli/mcp-main.ts', index: 'src/index.ts' },
  splitting: true,
  metafile: true,
});
// Importing a built-in module makes Node load everything that it exports, such as streams for `node:fs`.
const lightBuiltins = {
  name: 'light-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};
// Hooks run around every edit that an agent makes, and one file loads faster than a dozen shared chunks.
await build({ ...FOR_NODE, entryPoints: ['src/cli/hook-main.ts', 'src/cli/precompiled.ts'], plugins: [lightBuiltins] });
// A question would load some fifty shared chunks. This file holds only what it needs, and leaves out the other commands.
const onlyRecall = {
  name: 'only-recall',
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ path, kind }) =>
      kind === 'dynamic-import' && path !== './recall.js' ? { path, external: true } : undefined,
    ),
};
await build({
  ...FOR_NODE,
  entryPoints: ['src/cli/recall-main.ts'],
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  charset: 'ascii',
  minifyWhitespace: true,
  supported: { 'dynamic-import': false },
  define: { ...FOR_NODE.define, 'import.meta.url': 'bundleUrl' },
  alias: {},
  plugins: [onlyRecall],
});
const { precompile } = await import('../dist/precompiled.js');
precompile(new URL('../dist/recall-main.cjs', import.meta.url));
rmSync('dist/precompiled.js');
const inputs = [...Object.keys(metafile.inputs), ...(await buildViewer())];

// The PDF reader loads these at run time: character maps for CJK fonts, and decoders for scanned pages.
for (const folder of ['cmaps', 'wasm'])
  cpSync(`node_modules/pdfjs-dist/${folder}`, `dist/pdfjs/${folder}`, { recursive: true });

const bundled = new Set(inputs.map((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]));
const notices = [...bundled]
  .filter((folder) => folder && existsSync(folder))
  .flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[sc]e|notice)/i.test(entry.name))
      .map((entry) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${entry.name}`, 'utf8')}`),
  );
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join('\n\n'));
