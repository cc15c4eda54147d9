import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import which from 'which';

export interface Served {
  url: string;
  mcp: string;
  stop(): void;
}

/** Starts the built program's server for a vault, on a free loopback port. */
export async function serveBuilt(
  root: string,
  flags: string[] = [],
  env: Record<string, string> = {},
): Promise<Served> {
  const words = [resolve('dist/cli.js'), '--root', root, 'serve', '--port', '0', '--json', ...flags];
  const child = spawn(process.execPath, words, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  for await (const printed of child.stdout) {
    const result = JSON.parse(String(printed));
    if (!result.error) return { ...result, stop: () => void child.kill() };
  }
  throw new Error('The server did not start.');
}

/** The system's Chromium. Without a graphics card, it draws WebGL in software. */
export function launchChromium(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? which.sync('chromium');
  return chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader'] });
}

/** Waits until a view has drawn all that it asked the server for. */
export async function drawn(page: Page, view: string): Promise<void> {
  await page.waitForFunction(
    (name) => document.querySelector(`main.view-${name}`) && !document.querySelector('[aria-busy="true"]'),
    view,
    { timeout: 120_000 },
  );
}
