import { existsSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { execa } from 'execa';
import { CLI } from '../vault.js';
import { type Script, serveScript, type Turn } from './scripted-model.js';

const PORT = 8901;
const ORIGIN = `http://127.0.0.1:${PORT}`;
const RUN_MS = 120_000;

interface Client {
  /** The pinned npm package, and its program within `node_modules`. */
  spec: string;
  program: string;
  env: Record<string, string>;
  /** The files in a new home folder that point it at the scripted model and trust the vault. */
  home(vault: string): Record<string, string>;
}

const switchedOn = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, '1']));

const CLIENTS = {
  claude: {
    spec: '@anthropic-ai/claude-code@2.1.358',
    program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
    env: {
      ANTHROPIC_API_KEY: 'dummy',
      ANTHROPIC_BASE_URL: ORIGIN,
      ...switchedOn('DISABLE_AUTOUPDATER DISABLE_TELEMETRY DISABLE_ERROR_REPORTING'),
      ...switchedOn('CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL'),
    },
    home: (vault) => ({ '.claude.json': JSON.stringify({ projects: { [vault]: { hasTrustDialogAccepted: true } } }) }),
  },
  codex: {
    spec: '@openai/codex@0.177.4',
    program: '.bin/codex',
    env: { MOCK_KEY: 'dummy' },
    home: (vault) => ({
      '.codex/config.toml': `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
model_providers.mock = { name = "mock", base_url = "${ORIGIN}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects.${JSON.stringify(vault)}.trust_level = "trusted"
`,
    }),
  },
  gemini: {
    spec: '@google/gemini-cli@0.72.0',
    program: '.bin/gemini',
    env: {
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: ORIGIN,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_TELEMETRY_ENABLED: 'false',
      // Keeps it from the system's keychain, which a network namespace does not hide.
      GEMINI_FORCE_FILE_STORAGE: 'true',
    },
    home: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
      }),
    }),
  },
  opencode: {
    spec: 'opencode-ai@1.19.5',
    program: `opencode-linux-${process.arch}/bin/opencode`,
    env: {
      npm_config_offline: 'true',
      ...switchedOn('OPENCODE_DISABLE_AUTOUPDATE OPENCODE_DISABLE_MODELS_FETCH OPENCODE_DISABLE_LSP_DOWNLOAD'),
      ...switchedOn('OPENCODE_DISABLE_DEFAULT_PLUGINS OPENCODE_DISABLE_SHARE'),
    },
    home: () => ({
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'mock/m',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${ORIGIN}/v1`, apiKey: 'dummy' },
            models: { m: {} },
          },
        },
      }),
    }),
  },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof CLIENTS;

/** The clients are large and one is not open source, so they are kept in a cache and are no dependency. */
async function installed({ spec, program }: Client): Promise<string> {
  const { cache } = envPaths('llmwiki-test-clients', { suffix: '' });
  const folder = join(cache, spec.replace(/^@/, '').replace(/[/@]/g, '-'));
  const path = join(folder, 'node_modules', program);
  if (!existsSync(path)) await execa('npm', ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', spec]);
  return path;
}

/** Runs a real client in a vault with no network, an empty environment, a new home folder and a dummy key. Linux only. */
export async function runClient(
  name: ClientName,
  vault: string,
  args: string[],
  script: Script = () => undefined,
): Promise<{ output: string; turns: Turn[] }> {
  const client: Client = CLIENTS[name];
  const scratch = mkdtempSync(join(tmpdir(), 'c'));
  const [home, bin, temporary, socket] = ['h', 'b', 't', 's'].map((part) => join(scratch, part));
  for (const folder of [bin, temporary]) mkdirSync(folder);
  for (const [path, text] of Object.entries(client.home(vault))) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  symlinkSync(CLI, join(bin, 'llmwiki'));
  symlinkSync(process.execPath, join(bin, 'node'));
  const turns = await serveScript(socket, script);
  const relay = ['node', resolve('test/clients/relay.js'), String(PORT), socket, await installed(client), ...args];
  const place = {
    HOME: home,
    TMPDIR: temporary,
    CLAUDE_CODE_TMPDIR: temporary,
    PATH: `${bin}:/usr/bin:/bin:/usr/sbin:/sbin`,
  };
  const { all } = await execa('unshare', ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...relay], {
    cwd: vault,
    env: { ...client.env, ...place, LANG: 'C.UTF-8', TERM: 'dumb', LLMWIKI_KEYCHAIN: 'off' },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    timeout: RUN_MS,
  });
  return { output: all, turns };
}
