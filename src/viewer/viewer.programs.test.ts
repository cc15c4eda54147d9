import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startMockModel } from '../../test/mock-model.js';
import { soundJudge } from '../../test/scripted-judge.js';
import { makeShop, TODAY, TOPIC_PAGE } from '../../test/shop.js';
import { makeVault, type TestVault } from '../../test/vault.js';
import { drawn, launchChromium, serveBuilt } from '../../test/viewer.js';

const QUEUE_PAGE = 'wiki/L3-semantic/concept-queue.md';

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

/** Opens the viewer. Any script error, breach of the content policy or request to another address fails the test. */
async function open(
  vault: TestVault,
  { flags = [], env, ...options }: BrowserContextOptions & { flags?: string[]; env?: Record<string, string> } = {},
): Promise<Page> {
  const server = await serveBuilt(vault.root, ['--today', TODAY, ...flags], env);
  const page = await browser.newPage(options);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => faults.push(dialog.message()));
  page.on('console', (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  await page.route(
    (url) => url.origin !== new URL(server.url).origin,
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await page.close();
    server.stop();
    expect(faults).toEqual([]);
  });
  await page.goto(server.url);
  await drawn(page, 'home');
  return page;
}

/** Loads an address afresh, as a bookmark does. */
async function visit(page: Page, route: string): Promise<void> {
  await page.goto(new URL(`#/${route}`, page.url()).href);
  await page.reload();
  await drawn(page, route.split('?')[0] as string);
}

test('a question leads to its evidence, and a click to the quote highlighted in the source', async () => {
  const page = await open(await makeShop());
  expect(page.url()).not.toContain('token');
  await page.keyboard.press('/');
  await page.keyboard.type('What is the latency budget?');
  await page.keyboard.press('Enter');
  await page.locator('.view-ask').getByRole('link', { name: 'The latency budget is 200 ms.' }).click();

  const panel = page.getByRole('complementary');
  expect(await panel.locator('mark').innerText()).toBe('The latency budget is 200 ms.');
  expect(await panel.locator('blockquote').innerText()).toContain('Notes of review.');
  expect(await panel.locator('.sum').innerText()).toMatch(/1 independent source\s+0\.60/);
  expect(await panel.locator('.replaced').first().innerText()).toContain('300 ms');

  await panel.locator('figcaption a').click();
  expect(await page.locator('article mark').innerText()).toBe('The latency budget is 200 ms');
  expect(await page.getByRole('link', { name: 'Open in Obsidian' }).getAttribute('href')).toMatch(
    /^obsidian:\/\/open\?path=.*raw%2Freview\.md$/,
  );
});

test('a page is found by the start of its name, and shows callouts, tables, pictures and relations', async () => {
  const page = await open(await makeShop());
  await page.getByRole('combobox').fill('order qu');
  await page.getByRole('option', { name: /Order queue/ }).waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  expect(await page.getByRole('note').innerText()).toMatch(/^Keep it short\s+Drain it/);
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>('article img')?.naturalWidth === 1);
  await page.getByRole('cell').getByRole('link', { name: 'first' }).click();
  await page.getByRole('heading', { name: 'Checkout API' }).waitFor();
  expect(await page.locator('.margin').innerText()).toMatch(/Order queue\s*feeds →/);
});

test('the timeline shows what replaced what, and the date control the page as it was', async () => {
  const page = await open(await makeShop());
  await visit(page, `page?path=${TOPIC_PAGE}`);
  expect(await page.locator('.timeline .statement').allInnerTexts()).toEqual([
    'The latency budget is 300 ms.',
    'The latency budget is 200 ms.',
  ]);
  await page.getByLabel('As of').fill('2026-02-01');
  await page.locator('.timeline').waitFor({ state: 'detached' });
  expect(await page.locator('.claim.current .statement').allInnerTexts()).toEqual([
    'The latency budget is 300 ms.',
    'The database has two replicas.',
  ]);
  expect(await page.locator('article').innerText()).not.toMatch(/200 ms|three/);
});

test('one key rules and one confirms, and each can be undone', async () => {
  const vault = await makeShop();
  const before = vault.snapshot(['log.md']);
  const page = await open(vault);
  await visit(page, 'review');
  await page.locator('.ruling.chosen:focus').waitFor();
  await page.keyboard.press('2');
  await page.getByText('Nothing waits for a ruling.').waitFor();
  expect(vault.read(TOPIC_PAGE)).toContain('was:: The database has two replicas.');
  await page.keyboard.press('u');
  await page.getByText('Which holds?').waitFor();
  expect(vault.snapshot(['log.md'])).toEqual(before);

  await page.keyboard.press('j');
  await page.locator('.ruling.chosen:focus .fading').waitFor();
  await page.keyboard.press('c');
  await page.getByText('No page is fading.').waitFor();
  await visit(page, 'history');
  await page.getByRole('link', { name: 'Changes' }).first().click();
  await page.locator('.diff pre .added', { hasText: `+last_confirmed: ${TODAY}` }).waitFor();
  await page.getByRole('button', { name: 'Undo' }).first().click();
  await page.getByText('undo confirm').waitFor();
  expect(vault.snapshot(['log.md'])).toEqual(before);
});

test('two pages that may be one stand side by side, and one key keeps them apart', async () => {
  const vault = await makeShop();
  const twin = 'wiki/L3-semantic/concept-backlog.md';
  vault.write({
    [twin]: '---\ntitle: Backlog\nmaybe_same: "[[concept-queue]]"\n---\nThe backlog holds unpaid orders.\n',
  });
  const page = await open(vault);
  await visit(page, 'review');
  const merge = page.locator('.ruling', { hasText: 'Merge the first page' });
  expect(await merge.locator('.sides .page-link').allInnerTexts()).toEqual(['Backlog', 'Order queue']);
  await merge.getByRole('heading').click();
  await merge.locator('kbd', { hasText: 'N' }).waitFor();
  await page.keyboard.press('n');
  await merge.waitFor({ state: 'detached' });
  expect(vault.read(twin)).not.toContain('maybe_same');
});

test('an empty wiki invites a first source, and a dropped file is ingested', async () => {
  const vault = await makeVault();
  const page = await open(vault);
  await page.getByRole('link', { name: 'Add a source' }).click();
  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(
      new File(['<h1>Baskets</h1><p>Redis is the store that keeps each basket for 30 days.</p>'], 'Baskets.html'),
    );
    dropped.items.add(new File(['MZ'], 'tool.exe'));
    return dropped;
  });
  await page.dispatchEvent('.drop', 'drop', { dataTransfer });
  expect(await page.getByRole('alert').innerText()).toContain('exe');

  await page.getByLabel('Keep what I add confidential').check();
  await page.locator('[type=file]').setInputFiles({
    name: 'pay.md',
    mimeType: 'text/markdown',
    buffer: Buffer.from('The bonus is 5% of the salary.'),
  });
  await page.locator('.card', { hasText: 'pay.md' }).locator('.done').waitFor();
  expect(vault.read('raw/private/pay.md')).toContain('ingest_status: done');

  await page.getByRole('link', { name: 'source-baskets' }).click();
  await page.getByRole('link', { name: 'Redis is the store that keeps each basket for 30 days.' }).waitFor();
});

test('an edit on disk appears without a reload', async () => {
  const vault = await makeShop();
  const page = await open(vault);
  await visit(page, `page?path=${QUEUE_PAGE}`);
  vault.edit(QUEUE_PAGE, (text) => text.replace('are paid', 'are shipped'));
  expect(await page.getByText('are shipped').innerText()).toBe('The order queue holds orders until they are shipped.');
});

test('the graph draws the wiki or one neighbourhood, and a click on a node opens its page', async () => {
  const links = Array.from({ length: 200 }, (_, at) => [`wiki/n${at}.md`, `[[n${at >> 1}]]\n`]);
  const page = await open(
    await makeVault({ ...Object.fromEntries(links), 'wiki/alone.md': 'No links.' }, { bare: true }),
  );
  const worker = page.waitForEvent('worker');
  await visit(page, 'graph');
  await worker;
  expect(await page.locator('.canvas').getAttribute('aria-label')).toBe('201 pages, 199 links');
  await visit(page, 'graph?around=wiki/n5.md');
  expect(await page.locator('.canvas').getAttribute('aria-label')).toBe('4 pages, 3 links');
  await visit(page, 'graph?around=wiki/alone.md');
  await page.locator('.canvas').click();
  expect(await page.locator('article .prose').innerText()).toBe('No links.');
});

test('a named model gives a cited answer, once for a question and never for a mere link', async () => {
  const vault = await makeShop();
  const model = await startMockModel(soundJudge);
  onTestFinished(() => model.close());
  const page = await open(vault, { env: model.env() });
  await visit(page, 'ask?q=database replicas');
  await page.getByRole('button', { name: /^Let .* answer/ }).waitFor();
  expect(model.requests).toHaveLength(0);
  await page.getByRole('combobox').fill('What is the latency budget?');
  await page.keyboard.press('Enter');
  await page.locator('.answer .citation').first().click();
  await page.getByRole('complementary').locator('mark').waitFor();
  await page.getByRole('link', { name: 'Pages' }).click();
  await drawn(page, 'pages');
  await page.goBack();
  await page.getByText('The wiki speaks of it.').waitFor();
  expect(model.requests).toHaveLength(1);
  const warning = page.getByText('The wiki has changed since this answer.');
  expect(await warning.count()).toBe(0);
  await vault.wiki.retract({ target: 'source-plan' });
  await warning.waitFor();
  expect(model.requests).toHaveLength(1);
  await warning.getByRole('button').click();
  await expect.poll(() => model.requests.length).toBe(2);
  expect(await warning.count()).toBe(0);
});

test('a file that is refused comes with the advice on what to do', async () => {
  const page = await open(await makeVault());
  await visit(page, 'add');
  await page.setInputFiles('input[type=file]', { name: 'report.hwp', mimeType: '', buffer: Buffer.from('old') });
  expect(await page.getByRole('alert').innerText()).toBe(
    'The format .hwp is not supported. Save it as .hwpx and add that.',
  );
});

test('HTML in a page, title or file name stays text, and no remote picture loads', async () => {
  const tag = '<img src=x onerror=alert(1)>';
  // Nothing listens there, and the test stops any request before it leaves the browser.
  const remote = 'http://127.0.0.1:9/a.png';
  const body = `<script>alert(2)</script> ${tag}\n\n[link](javascript:alert(3)) ![remote](${remote}) <iframe src="${remote}"></iframe>\n\n![[trap.svg]]\n\n- claim:: Trap ${tag}\n`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>alert(4)</script><image href="${remote}"/></svg>`;
  const vault = await makeVault({
    [`wiki/${tag}.md`]: `---\ntitle: "Trap ${tag}"\nlast_confirmed: 2020-01-01\n---\n${body}`,
    [`raw/${tag}.md`]: body,
    'raw/assets/trap.svg': svg,
  });
  const page = await open(vault);
  const path = encodeURIComponent(`wiki/${tag}.md`);
  for (const route of ['home', 'pages', 'ask?q=trap', 'review', `graph?around=${path}`, `page?path=${path}`]) {
    await visit(page, route);
    expect(await page.locator('main').innerText(), route).toContain(tag);
    expect(
      await page.locator('main :is(script, iframe, [onerror], [href^="javascript"], img:not([src^="blob:"]))').count(),
    ).toBe(0);
  }
  await page.locator('article img').waitFor();
  expect(await page.locator('article').innerText()).toContain('<script>alert(2)</script>');
});

test('without the token the page says what to do, and a read-only server offers no writing', async () => {
  const page = await open(await makeShop(), { flags: ['--read-only'] });
  await visit(page, 'review');
  expect(await page.getByText('Which holds?').count()).toBe(1);
  expect(await page.locator('main button').count()).toBe(0);
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  expect(await page.getByRole('alert').innerText()).toContain('Open the address');
});

test.each([
  ['light, in English', { colorScheme: 'light' }, 'en'],
  ['dark, in Korean, on a phone', { colorScheme: 'dark', viewport: { width: 360, height: 740 } }, 'ko'],
] as const)('every view passes the accessibility check and fits the screen: %s', async (_, options, language) => {
  const vault = await makeShop();
  const page = await open(vault, options);
  if (language === 'ko') await page.getByRole('button', { name: '한국어' }).click();
  const [change] = (await vault.wiki.history()).changes;
  const [claim] = (await vault.wiki.claims()).claims;
  const pages = [QUEUE_PAGE, 'source-plan', `${TOPIC_PAGE}&claim=${claim?.id}`].map((path) => `page?path=${path}`);
  for (const route of [
    'home',
    'ask?q=latency budget replicas',
    'pages',
    ...pages,
    'graph',
    'review',
    `history?id=${change?.id}`,
    'add',
  ]) {
    await visit(page, route);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${route}: ${id}: ${html}`))).toEqual([]);
    const root = await page.evaluate(() => [
      document.documentElement.lang,
      document.documentElement.scrollWidth <= innerWidth,
    ]);
    expect(root, route).toEqual([language, true]);
  }
});
