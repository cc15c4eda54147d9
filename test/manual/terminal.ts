import { once } from 'node:events';
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { parse } from 'shell-quote';
import { expect } from 'vitest';
import type { MockModel } from '../mock-model.js';
import { CLI } from '../vault.js';
import type { Stage } from './stage.js';

/** Other people's programs, which are not run. */
const OTHER_PROGRAMS = ['apt', 'brew', 'claude', 'git', 'npm'];

/** Commands that need what a test must do without, and the cause that they then have to name. */
const STOPS: [command: RegExp, cause: RegExp][] = [
  [/^key (?:set|remove)/, /keychain is not available/],
  [/^transcribe .*(?:--check|\.m4a)/, /ffmpeg|ffprobe|whisper|speech model/],
];

function commandsIn(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const token of parse(line.replace(/\$\(.*?\)/g, 'the-output-of-another-program'))) {
    if (typeof token === 'string') commands.at(-1)?.push(token);
    else if ('op' in token && token.op === '&&') commands.push([]);
    else if ('op' in token) commands.at(-1)?.push('pattern' in token ? token.pattern : token.op);
  }
  return commands.filter((words) => words.length > 0);
}

/** Takes a word such as `<` out of a command, with the one after it, and returns that one. */
function take(words: string[], word: string): string | undefined {
  return words.includes(word) ? words.splice(words.indexOf(word), 2)[1] : undefined;
}

/** A reader's terminal in a copy of the stage. Every address leads to the mock, and a server listens on loopback. */
export class Terminal {
  private readonly home = mkdtempSync(join(tmpdir(), 'home '));
  private cwd = this.home;
  private readonly env: Record<string, string>;

  constructor(
    private readonly stage: Stage,
    private readonly mock: MockModel,
  ) {
    cpSync(stage.vault.root, this.home, { recursive: true });
    this.env = { ...mock.env(), LLMWIKI_MODEL: '', LLMWIKI_CONFIG_DIR: mkdtempSync(join(tmpdir(), 'settings ')) };
  }

  /** Fails the test unless every command works. */
  async type(lines: string): Promise<void> {
    for (const typed of lines.split('\n').flatMap(commandsIn)) {
      const [program = '', ...words] = typed.map((word) => this.filled(word, typed[1]));
      if (program === 'llmwiki') await this.llmwiki(words);
      else if (program === 'export') Object.assign(this.env, Object.fromEntries(words.map((word) => word.split('='))));
      else if (program === 'cd') this.cwd = resolve(this.cwd, words.join());
      else expect(OTHER_PROGRAMS).toContain(program);
    }
  }

  private filled(word: string, command: string | undefined): string {
    if (/^[A-Z]+_(?:ID|CLAIM)$/.test(word)) {
      const value = this.stage.values[`${command} ${word}`] ?? this.stage.values[word];
      expect(value, word).toBeTruthy();
      return String(value);
    }
    return word.replace(/^~(?=\/)/, () => this.home).replace(/https?:\/\/[^/]+/, new URL(this.mock.url).origin);
  }

  private async llmwiki(words: string[]): Promise<void> {
    const line = words.join(' ');
    const [from, to] = [take(words, '<'), take(words, '>')];
    const isServer = words[0] === 'serve';
    if (isServer) for (const flag of ['--host', '--port']) take(words, flag);
    const child = execa(process.execPath, [CLI, ...words, ...(isServer ? ['--port', '0'] : [])], {
      cwd: this.cwd,
      env: this.env,
      reject: false,
      ...(from ? { inputFile: resolve(this.cwd, from) } : { input: 'a-typed-key' }),
    });
    if (isServer) await Promise.race([once(child.stdout, 'data').then(() => child.kill()), child]);
    const { exitCode, stdout, stderr } = await child;
    if (to) writeFileSync(resolve(this.cwd, to), stdout);
    const report = `llmwiki ${line}\n${stdout}\n${stderr}`;
    const cause = STOPS.find(([command]) => command.test(line))?.[1];
    if (cause) expect(`${stdout}${stderr}`, report).toMatch(cause);
    else if (isServer) expect(stdout, report).toContain('Viewer: http');
    else expect({ exitCode, hasOutput: stdout !== '' }, report).toEqual({ exitCode: 0, hasOutput: true });
  }
}
