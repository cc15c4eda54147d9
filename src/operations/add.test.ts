import { mkdirSync, mkdtempSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { callRemotely } from '../../test/remote.js';
import { chatGptConversation, docx, pdf, printed } from '../../test/samples.js';
import { makeVault, type TestVault } from '../../test/vault.js';

const CP949 = Buffer.from([0x8c, 0x63, 0xb9, 0xe6]);
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

function outside(files: Record<string, string | Uint8Array>): string {
  const folder = mkdtempSync(join(tmpdir(), 'outside '));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

function word(...paragraphs: string[]): Uint8Array {
  return docx(paragraphs.map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join(''));
}

function budget(milliseconds: number): Uint8Array {
  return word(`The checkout budget is ${milliseconds} ms at the busiest hour.`);
}

function pageWithPicture(text: string): string {
  return `<html><body><p>${text}</p><p><img src="data:image/png;base64,${PNG.toString('base64')}"></p></body></html>`;
}

function rawFiles(vault: TestVault): string[] {
  return Object.keys(vault.snapshot()).filter((path) => path.startsWith('raw/') && !/\/\./.test(path));
}

async function states(vault: TestVault): Promise<Record<string, string>> {
  return Object.fromEntries((await vault.wiki.status()).raw.map(({ path, state }) => [path, state]));
}

async function serve(page: () => string): Promise<{ url: string; requests: string[] }> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    response.setHeader('content-type', 'text/html').end(page());
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/post`, requests };
}

describe('an original', () => {
  const report = pdf([
    printed(['Green tea steeps for 2 minutes.'], 40, 170),
    printed(['Oolong tea steeps for 4 minutes.'], 40, 170),
  ]);

  it('is kept untouched, ingested once, and quoted by its page, also after a move', async () => {
    const vault = await makeVault();
    const folder = outside({ 'tea.pdf': report, 'copy.pdf': report });
    const { ingested } = await vault.wiki.ingest({ paths: [join(folder, 'tea.pdf')] });
    expect(ingested).toMatchObject([{ raw: 'raw/tea.md', slug: 'source-tea' }]);
    expect(readFileSync(join(vault.root, 'raw/tea.pdf')).equals(report)).toBe(true);
    expect(vault.read('raw/tea.md')).toContain('original: "[[raw/tea.pdf]]"');
    expect(vault.page('source-tea')).toContain('[[raw/tea.pdf#page=2|page 2]]');
    expect(await vault.wiki.add({ paths: [folder] })).toMatchObject({
      files: [],
      added: [{ raw: 'raw/tea.md' }, { raw: 'raw/tea.md' }],
    });

    renameSync(join(vault.root, 'raw/tea.pdf'), join(vault.root, 'raw/brewing.pdf'));
    await vault.wiki.add();
    expect(rawFiles(vault)).toEqual(['raw/brewing.pdf', 'raw/tea.md']);
    expect(vault.page('source-tea')).toContain('[[raw/brewing.pdf#page=2|page 2]]');
    expect(await states(vault)).toEqual({ 'raw/tea.md': 'done' });
  });

  it("shares its twin's page when it is a copy, also where the twin's Markdown was edited", async () => {
    const vault = await makeVault({ 'raw/a.pdf': report });
    expect((await vault.wiki.status()).raw).toMatchObject([
      { path: 'raw/a.pdf', state: 'pending', note: 'not converted yet' },
    ]);
    await vault.wiki.add();
    vault.edit('raw/a.md', (text) => text.replace('Green', 'Fresh green'));
    await vault.wiki.ingest();
    vault.write({ 'raw/b #1.pdf': report });
    await vault.wiki.add();
    expect(await states(vault)).toEqual({ 'raw/a.md': 'done', 'raw/b 1.md': 'done' });
    expect((await vault.wiki.add()).files).toEqual([]);
  });

  it('shows as stale once it changes, and its new conversion loses no edit', async () => {
    const vault = await makeVault({ 'raw/plan.docx': budget(300) });
    await vault.wiki.ingest({ paths: ['raw/plan.docx'] });
    vault.write({ 'raw/plan.docx': budget(250) });
    expect(await states(vault)).toEqual({ 'raw/plan.md': 'stale' });
    await vault.wiki.add();
    expect(rawFiles(vault)).toEqual(['raw/plan.docx', 'raw/plan.md']);

    vault.edit(
      'raw/plan.md',
      (text) => `${text.replace('---\n', '---\ntitle: My plan\nshelf: B2\n')}\nAsk the platform team.\n`,
    );
    vault.write({ 'raw/plan.docx': budget(200) });
    await vault.wiki.add({ today: '2026-05-04' });
    const kept = 'raw/plan (Conflicted copy 2026-05-04).md';
    expect(vault.read('raw/plan.md')).toMatch(/title: My plan\nshelf: B2\n[\s\S]*200 ms/);
    expect(vault.read(kept)).toMatch(/250 ms[\s\S]*Ask the platform team/);
    expect(await vault.wiki.status()).toMatchObject({
      raw: [{ path: 'raw/plan.md', state: 'stale' }],
      conflicts: [kept],
    });
  });

  it('never replaces a file of the same name', async () => {
    const vault = await makeVault({ 'raw/plan.md': 'My own plan is to rest.' });
    for (const milliseconds of [300, 200])
      await vault.wiki.add({ paths: [join(outside({ 'plan.docx': budget(milliseconds) }), 'plan.docx')] });
    expect(rawFiles(vault)).toEqual([
      'raw/plan (docx).md',
      'raw/plan 2.docx',
      'raw/plan 2.md',
      'raw/plan.docx',
      'raw/plan.md',
    ]);
    expect(vault.read('raw/plan.md')).toBe('My own plan is to rest.');
  });

  it('fails with its cause, writes nothing and does not stop the others', async () => {
    const vault = await makeVault({ 'raw/broken.pdf': 'not a PDF', 'raw/good.docx': budget(300) });
    expect((await vault.wiki.add()).failed).toEqual([
      { raw: 'raw/broken.pdf', reason: expect.stringContaining('damaged') },
    ]);
    const folder = outside({ 'old.doc': 'x', 'call.m4a': 'x', 'empty.md': '' });
    const { failed, files } = await vault.wiki.add({
      paths: ['old.doc', 'call.m4a', 'empty.md', 'gone.pdf'].map((name) => join(folder, name)),
    });
    expect(failed.map(({ reason }) => reason).join('\n')).toMatch(
      /Save it as \.docx[\s\S]*transcribe[\s\S]*does not exist[\s\S]*empty/,
    );
    expect(files).toEqual([]);
    expect(await states(vault)).toEqual({ 'raw/broken.pdf': 'pending', 'raw/good.md': 'pending' });
  });

  it('gives each conversation of an export a note, and a later export adds only the new ones', async () => {
    const vault = await makeVault();
    const chats = ['Tea', 'Pots'].map((title) => chatGptConversation(title, [`Tell me about ${title}.`, 'Gladly.']));
    for (const count of [1, 2])
      await vault.wiki.add({
        paths: [join(outside({ 'chats.json': JSON.stringify(chats.slice(0, count)) }), 'chats.json')],
      });
    expect(Object.keys(await states(vault))).toEqual([
      expect.stringMatching(/^raw\/chats 2\/.*Pots\.md$/),
      expect.stringMatching(/^raw\/chats\/.*Tea\.md$/),
    ]);
    expect((await vault.wiki.add()).files).toEqual([]);
  });
});

it('keeps the shape of a folder and says what it skipped', async () => {
  const vault = await makeVault();
  const skipped = ['.env', 'dist/app.js', 'node_modules/a/index.js', 'package-lock.json', 'target/a.rs', 'tool.exe'];
  const kept = {
    'package.json': '{"name": "shop"}',
    'src/cart.ts': 'export const LIMIT = 3;',
    'docs/vendor/terms.md': 'Pay in 30 days.',
    Makefile: 'all: build',
  };
  const folder = outside(
    Object.fromEntries(
      [...skipped.map((path) => [path, 'x']), ...Object.entries(kept)].map(([path, text]) => [`shop/${path}`, text]),
    ),
  );
  const result = await vault.wiki.add({ paths: [join(folder, 'shop')] });
  expect(result.added.map(({ raw }) => raw).sort()).toEqual([
    'raw/shop/Makefile (file).md',
    'raw/shop/docs/vendor/terms.md',
    'raw/shop/package.md',
    'raw/shop/src/cart.md',
  ]);
  expect(result.skipped.map(({ path }) => path).sort()).toEqual(skipped.map((path) => `shop/${path.split('/')[0]}`));
  expect(vault.read('raw/shop/src/cart.md')).toContain('source_kind: code');
});

it('reads another encoding only when it is named or marked', async () => {
  const vault = await makeVault({ 'raw/old.txt': CP949, 'raw/wide.txt': Buffer.from('\ufeff녹차', 'utf16le') });
  const folder = outside({ 'a.csv': Buffer.concat([Buffer.from('name\n'), CP949]), 'b.csv': 'name\n홍차' });
  expect((await vault.wiki.add({ paths: [join(folder, 'a.csv')] })).failed[0]?.reason).toContain('--encoding');
  expect((await vault.wiki.add()).added).toMatchObject([{ raw: 'raw/wide.md' }]);
  await vault.wiki.add({ encoding: 'cp949' });
  await vault.wiki.add({ paths: [join(folder, 'a.csv'), join(folder, 'b.csv')], encoding: 'cp949' });
  expect(['old', 'wide', 'a', 'b'].map((name) => /[가-힣]+/.exec(vault.read(`raw/${name}.md`))?.[0])).toEqual([
    '똠방',
    '녹차',
    '똠방',
    '홍차',
  ]);
  expect(readFileSync(join(vault.root, 'raw/old.txt')).equals(CP949)).toBe(true);
});

it("ingests a lecture's subtitles, and keeps a meeting's for its minutes", async () => {
  const cues = (first: string, second: string): string =>
    `WEBVTT\n\n00:01.000 --> 00:02.000\n${first}\n\n00:03.000 --> 00:04.000\n${second}\n`;
  const vault = await makeVault({
    'raw/lecture.vtt': cues('Tea is a leaf.', 'It grows on hills.'),
    'raw/call.vtt': cues('<v Host>Shall we start?', '<v Guest>Yes, please.'),
  });
  await vault.wiki.add();
  expect(await vault.wiki.status()).toMatchObject({
    raw: [{ path: 'raw/lecture.md' }],
    recordings: [{ path: 'raw/call.md', state: 'transcribed' }],
  });
});

describe('confidentiality', () => {
  const page = pageWithPicture('The merger with the northern plant closes in 3 weeks.');
  const isPrivate = (path: string): boolean => path.startsWith('raw/private/');

  it('covers the Markdown and the pictures', async () => {
    const vault = await makeVault();
    await vault.wiki.add({ paths: [join(outside({ 'deal.html': page }), 'deal.html')], private: true });
    expect(rawFiles(vault)).toEqual([
      expect.stringMatching(/^raw\/private\/assets\/picture-/),
      'raw/private/deal.html',
      'raw/private/deal.md',
    ]);
    expect(vault.read('raw/private/deal.md')).toMatch(/sensitivity: confidential[\s\S]*!\[\]\(picture-/);
    expect((await vault.wiki.tasks()).tasks).toEqual([]);
    expect(JSON.stringify(await callRemotely(vault, 'status', {}))).not.toContain('deal');
  });

  it('moves the Markdown after an original that was dragged into the private folder', async () => {
    const vault = await makeVault({ 'raw/plan.docx': budget(300) });
    await vault.wiki.add();
    vault.write({ 'raw/plan.docx': null, 'raw/private/plan.docx': budget(300) });
    vault.edit('raw/plan.md', (text) => text.replace('raw/plan.docx', 'raw/private/plan.docx'));
    expect(JSON.stringify(await callRemotely(vault, 'status', {}))).not.toContain('plan.');
    await vault.wiki.add();
    expect(rawFiles(vault)).toEqual(['raw/private/plan.docx', 'raw/private/plan.md']);
  });

  it.each(['named', 'moved'])('reaches a source that was shared until its original was %s', async (how) => {
    const vault = await makeVault({ 'raw/deal.html': page });
    await vault.wiki.ingest({ paths: ['raw/deal.html'] });
    if (how === 'moved') vault.write({ 'raw/deal.html': null, 'raw/private/deal.html': page });
    await vault.wiki.add(how === 'moved' ? {} : { paths: ['raw/deal.html'], private: true });
    expect(rawFiles(vault).map(isPrivate)).toEqual([true, true, true]);
    expect((await vault.wiki.recall({ question: 'When does the merger close?' })).text).not.toContain('northern');
    expect(Object.values(await states(vault))).toEqual(['done']);
  });
});

describe('a URL', () => {
  it('is fetched once it is no dry run, and a changed page replaces its earlier download', async () => {
    const vault = await makeVault();
    let minutes = 2;
    const { url, requests } = await serve(
      () => `<html><body data-nonce="${requests.length}"><p>Green tea steeps for ${minutes} minutes.</p></body></html>`,
    );
    await vault.wiki.add({ paths: [url], dryRun: true });
    expect(requests).toEqual([]);
    await vault.wiki.ingest({ paths: [url] });
    expect(vault.page('source-post')).toContain(url);
    expect((await vault.wiki.add({ paths: [url] })).files).toEqual([]);
    minutes = 3;
    await vault.wiki.add({ paths: [url] });
    expect(rawFiles(vault)).toEqual(['raw/post.html', 'raw/post.md']);
    expect(await states(vault)).toEqual({ 'raw/post.md': 'stale' });
  });

  it('from a remote caller reaches no private address, and neither does a path leave the vault', async () => {
    const vault = await makeVault({ 'inbox/note.md': 'Tea is a leaf.', 'raw/private/pay.csv': 'a,b\n1,2' });
    const { url, requests } = await serve(() => '<p>Internal.</p>');
    const folder = outside({ 'own.md': 'Not for the wiki.' });
    symlinkSync(folder, join(vault.root, 'link'), 'junction');
    const paths = [
      url,
      join(folder, 'own.md'),
      '../none.md',
      'link/own.md',
      '.llmwiki',
      'raw/private/pay.csv',
      'inbox/note.md',
    ];
    const result = await callRemotely(vault, 'add', { paths });
    expect(result).toMatchObject({
      added: [{ raw: 'raw/note.md' }],
      failed: paths.slice(0, -1).map((raw) => ({ raw })),
    });
    expect(requests).toEqual([]);
    expect(JSON.stringify(await callRemotely(vault, 'add', { paths: ['raw'] }))).not.toContain('pay');
  });
});

it('shows the Markdown in a dry run and writes nothing', async () => {
  const vault = await makeVault({ 'raw/plan.docx': budget(300) });
  const before = vault.snapshot();
  expect((await vault.wiki.add({ dryRun: true })).diff).toContain('+The checkout budget is 300 ms');
  expect(vault.snapshot()).toEqual(before);
});
