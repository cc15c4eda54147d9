import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { drawn, launchChromium, serveBuilt } from '../test/viewer.js';
import { median, type Row } from './rows.js';
import { inTemporaryFolder, loadSet, spread, writeSpeedVault } from './vaults.js';

const RUNS = 7;
const VIEWS = ['home', 'ask', 'page', 'graph'] as const;
const STATES = ['', ', first after an edit'] as const;
const TARGETS = {
  home: { base: 100, most: 2 },
  ask: { base: 100, most: 2 },
  page: { base: 100, most: 2 },
  graph: { base: 1000, most: 10 },
};
const LARGE = 10_000;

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

/** The median time of each view and state, on a server that has answered once. */
function timesAt(browser: Browser, data: string, size: number): Promise<Map<string, number>> {
  return inTemporaryFolder(async (root) => {
    writeSpeedVault(root, data, size);
    const folder = 'wiki/L3-semantic';
    const files = spread(readdirSync(join(root, folder)), RUNS).map((name) => `${folder}/${name}`);
    const questions = loadSet(data, 'hotpotqa-500').questions.map(({ text }) => text);
    const server = await serveBuilt(root);
    const times = new Map<string, number>();
    try {
      for (const view of VIEWS.filter((name) => size === LARGE || size === TARGETS[name].base)) {
        const open = (run: number): Promise<number> => {
          const params = { ask: { q: questions[run] ?? '' }, page: { path: files[run] ?? '' }, home: {}, graph: {} }[
            view
          ];
          return openingTime(browser, `${server.url}#/${view}?${new URLSearchParams(params)}`, view);
        };
        await open(0);
        for (const state of STATES) {
          const runs: number[] = [];
          for (const [run, file] of files.entries()) {
            if (state) appendFileSync(join(root, file), 'An added line.\n');
            runs.push(await open(run));
          }
          times.set(view + state, median(runs));
        }
      }
    } finally {
      server.stop();
    }
    return times;
  });
}

export async function benchWeb(data: string): Promise<Row[]> {
  const browser = await launchChromium();
  const times = new Map<number, Map<string, number>>();
  try {
    for (const size of [100, 1000, LARGE]) times.set(size, await timesAt(browser, data, size));
  } finally {
    await browser.close();
  }
  return VIEWS.flatMap((view) =>
    STATES.map((state): Row => {
      const { base, most } = TARGETS[view];
      const [small = Number.NaN, large = Number.NaN] = [base, LARGE].map((size) => times.get(size)?.get(view + state));
      return {
        measure: `${view} view${state}, ${LARGE.toLocaleString('en')} pages against ${base.toLocaleString('en')}`,
        value: `${(large / small).toFixed(1)} times (${large.toFixed(0)} ms, ${small.toFixed(0)} ms)`,
        target: `${most} times`,
        met: large / small <= most,
      };
    }),
  );
}
