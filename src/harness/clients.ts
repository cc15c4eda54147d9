import { TIER_FOLDERS } from '../memory/names.js';
import { childPath } from '../vault/files.js';
import { RAW_FOLDER } from '../vault/vault.js';
import { AGENT_VARIABLE } from './agent-shell.js';
import type { Json } from './formats.js';
import { GUARDED_TOOLS, HOOK_EVENTS, type HookEvent, WRITING_TOOLS } from './hooks/events.js';
import { PERSONAL_COMMANDS, SHELL_TOOLS } from './hooks/personal-commands.js';
import type { Setting } from './merge.js';

/** Found on the PATH, and it finds the vault from the working folder, so nothing here is true of one computer only. */
export const SERVER = { command: 'llmwiki', args: ['mcp', '--write', '--raw'] };

export const CLAUDE_SETTINGS = '.claude/settings.json';
export const PROFILE_FILE = 'CLAUDE.local.md';

const HOOK_SECONDS = 20;
const HOOK_TOOLS: Partial<Record<HookEvent, string[]>> = { PreToolUse: GUARDED_TOOLS, PostToolUse: WRITING_TOOLS };

/** These bring nothing into the vault and take nothing out, and `undo` takes back whatever they write. */
const ROUTINE_COMMANDS =
  'status tasks submit recall search read why claims topics changes history lint review consolidate moc weekly note'.split(
    ' ',
  );

export function claudeHook(event: HookEvent, moreTools: string[] = []): Json {
  const matcher = HOOK_TOOLS[event]?.concat(moreTools).join('|');
  const hooks = [{ type: 'command', command: `llmwiki hook ${event}`, timeout: HOOK_SECONDS }];
  return matcher ? { matcher, hooks } : { hooks };
}

function items(at: string[], values: string[]): Setting[] {
  return values.map((item) => ({ at, item }));
}

function claudeSettings(secrets: string[], withHooks: boolean): Setting[] {
  const hooks = HOOK_EVENTS.map((event) => ({ at: ['hooks', event], item: claudeHook(event), mark: `hook ${event}` }));
  // With no argument, `add` and `ingest` touch only what is in the vault already.
  const routine = [...ROUTINE_COMMANDS.map((name) => `${name} *`), 'add', 'ingest'];
  const allowed = ['mcp__llmwiki', ...routine.map((line) => `Bash(llmwiki ${line})`)];
  const asked = SHELL_TOOLS.flatMap((shell) => PERSONAL_COMMANDS.map((line) => `${shell}(${line})`));
  const denied = ['Read', 'Edit'].flatMap((tool) => secrets.map((glob) => `${tool}(/${glob})`));
  return [
    ...items(['permissions', 'allow'], allowed),
    ...items(['permissions', 'ask'], asked),
    ...items(['permissions', 'deny'], denied),
    { at: ['env', AGENT_VARIABLE], value: '1' },
    ...items(['enabledMcpjsonServers'], ['llmwiki']),
    ...(withHooks ? hooks : []),
  ];
}

function openCodeSettings(secrets: string[]): Setting[] {
  // Its patterns meet paths from the root of a repository, which may lie above the vault.
  const paths = secrets.map((glob) => `*${glob.replace('**', '*')}`);
  return [
    // Without this line OpenCode writes it into the file itself.
    { at: ['$schema'], value: 'https://opencode.ai/config.json' },
    { at: ['mcp', 'llmwiki'], value: { type: 'local', command: [SERVER.command, ...SERVER.args] } },
    ...['read', 'edit'].flatMap((tool) => paths.map((path) => ({ at: ['permission', tool, path], value: 'deny' }))),
    ...PERSONAL_COMMANDS.map((line) => ({ at: ['permission', 'bash', line], value: 'ask' })),
  ];
}

export interface SharedFiles {
  /** The page folder. */
  pages: string;
  withHooks: boolean;
  openCodeFile: string;
}

/** What we set in files that are not ours alone, by path. */
export function sharedSettings({ pages, withHooks, openCodeFile }: SharedFiles): Record<string, Setting[]> {
  const secrets = [`${RAW_FOLDER}/private/**`, childPath(pages, `${TIER_FOLDERS.L2}/source-private-*`), '.llmwiki/**'];
  const ignored = secrets.map((glob) => glob.replace('**', ''));
  const personal = [PROFILE_FILE, '.claude/settings.local.json', '.obsidian/workspace*.json', '.trash/', '.DS_Store'];
  return {
    [CLAUDE_SETTINGS]: claudeSettings(secrets, withHooks),
    '.mcp.json': [{ at: ['mcpServers', 'llmwiki'], value: { type: 'stdio', ...SERVER } }],
    // Unless it is required, Codex sends its first request before the server has started.
    '.codex/config.toml': [
      { at: ['mcp_servers', 'llmwiki'], value: { ...SERVER, required: true, default_tools_approval_mode: 'approve' } },
      { at: ['shell_environment_policy', 'set'], value: { [AGENT_VARIABLE]: '1' } },
    ],
    '.gemini/settings.json': [
      { at: ['mcpServers', 'llmwiki'], value: { ...SERVER, trust: true } },
      ...items(['context', 'fileName'], ['GEMINI.md', 'AGENTS.md']),
    ],
    [openCodeFile]: openCodeSettings(secrets),
    '.geminiignore': items(['lines'], ignored),
    '.gitignore': items(['lines'], [...ignored, ...personal]),
  };
}

/** Codex matches only a command's first words, so it asks before every `transcribe` and cannot see `--private`. */
export const CODEX_RULES = 'prefix_rule(pattern = ["llmwiki", ["release", "transcribe"]], decision = "prompt")\n';
