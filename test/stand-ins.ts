import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { type MockBackend, type MockModel, startMockModel } from './mock-model.js';

export interface StandInCall {
  args: string[];
  cwd: string;
  input: string;
  env: Record<string, string>;
  /** The text of each small file in its working folder. */
  files: Record<string, string>;
}

/** Sets environment variables until the test ends. */
export function useEnvironment(variables: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Makes a scripted server this process's judge until the test ends. */
export async function useMockModel(
  backend: MockBackend,
  script: Parameters<typeof startMockModel>[0],
): Promise<MockModel> {
  const server = await startMockModel(script);
  onTestFinished(() => server.close());
  useEnvironment(server.env(backend));
  return server;
}

/**
 * Puts a program first on the PATH until the test ends, and returns a reader of its calls. `script` is JavaScript that
 * can use `fs`, `args` and `after(flag)`.
 */
export function useStandIn(command: string, script: string): () => StandInCall[] {
  const folder = mkdtempSync(join(tmpdir(), 'stand-in '));
  const log = join(folder, 'calls.jsonl');
  const source = `#!${process.execPath}
    const fs = require('node:fs');
    const args = process.argv.slice(2);
    const after = (flag) => args[args.indexOf(flag) + 1];
    const small = fs.readdirSync('.').filter((name) => fs.statSync(name).isFile() && fs.statSync(name).size < 1e4);
    const files = Object.fromEntries(small.map((name) => [name, fs.readFileSync(name, 'utf8')]));
    const call = { args, cwd: process.cwd(), input: fs.readFileSync(0, 'utf8'), env: process.env, files };
    fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(call) + '\\n');
    ${script}`;
  writeFileSync(join(folder, command), source, { mode: 0o755 });
  writeFileSync(join(folder, `${command}.cmd`), `@"${process.execPath}" "%~dp0${command}" %*`);
  useEnvironment({ PATH: `${folder}${delimiter}${process.env.PATH}` });
  return () => {
    const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
    return lines.map((line) => JSON.parse(line));
  };
}
