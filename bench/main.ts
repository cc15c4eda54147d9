import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchFormats } from './formats.js';
import { benchGrowth } from './growth.js';
import { benchHooks } from './hooks.js';
import { benchIngest } from './ingest.js';
import { benchInterfaces, benchInterfacesAt } from './interfaces.js';
import { benchMemory, benchTasks } from './memory.js';
import { benchQuality } from './quality.js';
import { type Row, table } from './rows.js';
import { benchScale, benchSpeed } from './speed.js';
import { inTemporaryFolder } from './vaults.js';
import { benchWeb } from './web.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'peer-questions': { type: 'string', default: '15' } },
});
const [folder = '', ...named] = positionals;
const data = resolve(process.env.INIT_CWD ?? '.', folder);

const SECTIONS: Record<string, () => Promise<Row[]>> = {
  quality: () => benchQuality(data, Number(values['peer-questions'])),
  speed: () => benchSpeed(data),
  ingest: () => benchIngest(data),
  memory: () => benchMemory(data),
  tasks: () => benchTasks(data),
  growth: () => benchGrowth(data),
  interfaces: () => benchInterfaces(data),
  hooks: () => benchHooks(data),
  formats: benchFormats,
  web: () => benchWeb(data),
  scale: () => benchScale(data),
  'scale-interfaces': () => benchInterfacesAt(data, '100,000'),
};

/** A vault of 100,000 pages takes minutes to write and index, so those sections run only when they are named. */
const USUAL = Object.keys(SECTIONS).filter((name) => !name.startsWith('scale'));

if (!existsSync(join(data, 'retrieval')) || named.some((name) => !Object.hasOwn(SECTIONS, name))) {
  console.error(`Usage: npm run bench -- DATA_DIR [${Object.keys(SECTIONS).join('] [')}] [--peer-questions N]`);
  console.error('DATA_DIR holds retrieval/, pairs/ and vaults/. See docs/benchmarks.md.');
  process.exit(2);
}

console.log(`${cpus().length} cores (${cpus()[0]?.model}), ${process.platform}, Node ${process.versions.node}`);
for (const name of named.length > 0 ? named : USUAL) {
  const started = performance.now();
  const rows = await inTemporaryFolder((cache) => {
    process.env.LLMWIKI_CACHE_DIR = cache;
    return SECTIONS[name]?.() ?? Promise.resolve([]);
  });
  console.log(`\n## ${name} (${((performance.now() - started) / 1000).toFixed(0)} s)\n\n${table(rows)}`);
}
