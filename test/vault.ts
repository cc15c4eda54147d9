import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Extraction, openWiki, type Task, type Wiki } from '../src/index.js';

/** The built program. `npm test` builds it first. */
export const CLI = resolve('dist/cli.js');

/** A real vault in a temporary folder, open through the library. */
export class TestVault {
  wiki!: Wiki;
  readonly root = mkdtempSync(join(tmpdir(), 'a vault '));

  /** Writes files, and removes those given as `null`. */
  write(files: Record<string, string | Uint8Array | null>) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      if (content === null) rmSync(join(this.root, path), { recursive: true });
      else writeFileSync(join(this.root, path), content);
    }
  }

  read(path: string) {
    return readFileSync(join(this.root, path), 'utf8');
  }

  has(path: string) {
    return existsSync(join(this.root, path));
  }

  edit(path: string, change: (text: string) => string) {
    const text = this.read(path);
    if (change(text) === text) throw new Error(`The edit changed nothing in ${path}:\n${text}`);
    this.write({ [path]: change(text) });
  }

  /** The text of every file outside the device folder, by path. */
  snapshot(except: string[] = []) {
    const paths = readdirSync(this.root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.root, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
      .filter((path) => !path.startsWith('.llmwiki/') && !except.includes(path));
    return Object.fromEntries(paths.sort().map((path) => [path, this.read(path)]));
  }

  /** The text of the page with this slug. */
  page(slug: string) {
    return this.read(this.pathOf(slug));
  }

  pathOf(slug: string) {
    const paths = Object.keys(this.snapshot());
    const path = paths.find((candidate) => candidate.endsWith(`/${slug}.md`));
    if (!path) throw new Error(`No page ${slug} among ${paths.join(', ')}`);
    return path;
  }

  /** Runs the built program in the vault. */
  cli(
    args: string[],
    { input, env, cwd = this.root }: { input?: string; env?: Record<string, string>; cwd?: string } = {},
  ) {
    const options = { cwd, input, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { ...options, encoding: 'utf8' });
    return { status, stdout, stderr };
  }

  /** Answers every task of a kind, as an agent would. */
  async answer(kind: string, judge: (task: Task) => unknown) {
    for (let round = 0; round < 200; round++) {
      const [task] = (await this.wiki.tasks({ kind, limit: 1 })).tasks;
      if (!task) return;
      await this.wiki.submit({ id: task.id, answer: judge(task) });
    }
    throw new Error(`The ${kind} tasks never end.`);
  }

  /** Adds a dated source about one topic, and answers its `extract` task with a claim for each statement. */
  async learn(
    name: string,
    date: string,
    statements: (string | Partial<Extraction['claims'][number]>)[],
    topic = 'Checkout API',
  ) {
    const claims = statements.map((given) => (typeof given === 'string' ? { text: given } : given));
    const body = claims.map(({ text }) => text).join('\n\n');
    this.write({ [`raw/${name}.md`]: `${date && `---\npublished: ${date}\n---\n`}Notes of ${name}.\n\n${body}\n` });
    await this.answer('extract', () => ({
      summary: `Notes of ${name}.`,
      topics: [{ name: topic, type: 'entity', aliases: [], definition: `${topic} is a part of the shop.` }],
      claims: claims.map((claim) => ({ topics: [topic], quotes: [claim.text], ...claim })),
    }));
  }
}

/** Makes a vault that holds some files. `bare` skips `init`, as for someone's existing vault. */
export async function makeVault(
  files: Record<string, string | Uint8Array> = {},
  { lang, bare, pages, today }: { lang?: 'en' | 'ko'; bare?: boolean; pages?: string; today?: string } = {},
) {
  const vault = new TestVault();
  vault.write(files);
  vault.wiki = await openWiki(vault.root, { create: true, pages, today });
  onTestFinished(() => vault.wiki.close());
  if (!bare) await vault.wiki.init({ lang });
  return vault;
}
