import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { drawn, launchChromium, serveBuilt } from '../test/viewer.js';
import { median, type Row } from './rows.js';
import { inTemporaryFolder, loadSet, spread, writeSpeedVault } from './vaults.js';

const RUNS = 5;
const FOLDER = 'wiki/L3-semantic';
const TARGETS = {
  home: { base: 100, most: 2 },
  ask: { base: 100, most: 2 },
  page: { base: 100, most: 2 },
  graph: { base: 1000, most: 10 },
};
const LARGE = 10_000;

type View = keyof typeof TARGETS;

/** From opening a bookmark in a new tab until the view has drawn all its data. For the graph, that is its first frame. */
async function openingTime(browser: Browser, address: string, view: string): Promise<number> {
  const page = await browser.newPage();
  try {
    const started = performance.now();
    await page.goto(address, { waitUntil: 'commit' });
    await drawn(page, view);
    const time = performance.now() - started;
    if (await page.locator('.problem').count()) throw new Error(await page.locator('.problem').innerText());
    return time;
  } finally {
    await page.close();
  }
}

/** A served vault, with some of its pages. */
interface Site {
  root: string;
  url: string;
  files: string[];
}

function withSite<Result>(data: string, size: number, work: (site: Site) => Promise<Result>): Promise<Result> {
  return inTemporaryFolder(async (root) => {
    writeSpeedVault(root, data, size);
    const files = spread(readdirSync(join(root, FOLDER)), RUNS).map((name) => `${FOLDER}/${name}`);
    const { url, stop } = await serveBuilt(root);
    return work({ root, url, files }).finally(stop);
  });
}

/** The two sites take turns, so that other load on the machine slows both alike. Each has answered once before. */
async function compare(browser: Browser, view: View, sites: Site[], questions: string[]): Promise<Row[]> {
  const open = ({ url, files }: Site, run: number): Promise<number> => {
    const params = { ask: { q: questions[run] ?? '' }, page: { path: files[run] ?? '' }, home: {}, graph: {} }[view];
    return openingTime(browser, `${url}#/${view}?${new URLSearchParams(params)}`, view);
  };
  for (const site of sites) await open(site, 0);
  const { base, most } = TARGETS[view];
  const rows: Row[] = [];
  for (const state of ['', ', first after an edit']) {
    const times = sites.map((): number[] => []);
    for (let run = 0; run < RUNS; run++) {
      for (const [at, site] of sites.entries()) {
        if (state) appendFileSync(join(site.root, site.files[run] ?? ''), 'An added line.\n');
        times[at]?.push(await open(site, run));
      }
    }
    const [small = Number.NaN, large = Number.NaN] = times.map(median);
    rows.push({
      measure: `${view} view${state}, ${LARGE.toLocaleString('en')} pages against ${base.toLocaleString('en')}`,
      value: `${(large / small).toFixed(1)} times (${large.toFixed(0)} ms, ${small.toFixed(0)} ms)`,
      target: `${most} times`,
      met: large / small <= most,
    });
  }
  return rows;
}

export async function benchWeb(data: string): Promise<Row[]> {
  const questions = loadSet(data, 'hotpotqa-500').questions.map(({ text }) => text);
  const browser = await launchChromium();
  return withSite(data, LARGE, async (large) => {
    const rows: Row[] = [];
    for (const view of Object.keys(TARGETS) as View[])
      rows.push(
        ...(await withSite(data, TARGETS[view].base, (small) => compare(browser, view, [small, large], questions))),
      );
    return rows;
  }).finally(() => browser.close());
}
