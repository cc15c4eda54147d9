import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync } from 'node:fs';
import { resolve } from 'node:path';

// A second run gets a folder of its own, since the first may hold a reader's edits by now.
const root = resolve(existsSync('example-vault') ? mkdtempSync('example-vault-') : 'example-vault');
const QUESTION = "What is the Checkout API's latency budget?";

function llmwiki(...words) {
  const env = { ...process.env, LLMWIKI_MODEL: 'builtin' };
  return execFileSync(process.execPath, ['dist/cli.js', ...words, '--root', root], { encoding: 'utf8', env });
}

function show(...words) {
  const typed = words.map((word) => (word.includes(' ') ? `"${word}"` : word));
  console.log(`$ llmwiki ${typed.join(' ')}\n${llmwiki(...words)}`);
}

llmwiki('init');
cpSync('examples/checkout', `${root}/raw`, { recursive: true });
show('ingest');
show('recall', QUESTION, '--budget', '200');

const { claims } = JSON.parse(llmwiki('claims', '--json'));
const [old, current] = ['300 ms', '200 ms'].map((value) => claims.find(({ text }) => text.includes(value)).id);
console.log('The built-in judge dates claims but does not reconcile them. A model would; here a ruling does.\n');
show('supersede', old, current);
show('recall', QUESTION, '--budget', '200');
show('recall', QUESTION, '--budget', '200', '--as-of', '2026-03-01');
console.log(`Open ${root} in Obsidian, or run: node dist/cli.js serve --root "${root}"`);
