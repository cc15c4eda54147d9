import { claudeHook, SERVER } from './clients.js';
import { HOOK_EVENTS } from './hooks/events.js';
import { SHELL_TOOLS } from './hooks/personal-commands.js';
import outside from './texts/outside.md';
import { agentFiles, skillFiles } from './texts.js';

const NAME = 'llmwiki';
const FOLDER = 'plugin';

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The Claude Code plugin, its marketplace file and the rule snippets, by their paths in the repository. */
export function pluginFiles({ version, description, license }: Record<string, string>): Record<string, string> {
  // Claude Code renames the tools of a plugin's server.
  const agents = Object.entries(agentFiles(FOLDER)).map(([path, text]) => [
    path,
    text.replaceAll(`mcp__${NAME}__`, `mcp__plugin_${NAME}_${NAME}__`),
  ]);
  const author = { name: NAME };
  const plugins = [{ name: NAME, description, source: `./${FOLDER}` }];
  return {
    '.claude-plugin/marketplace.json': json({ name: NAME, description, owner: author, plugins }),
    [`${FOLDER}/.claude-plugin/plugin.json`]: json({ name: NAME, version, description, author, license }),
    [`${FOLDER}/.mcp.json`]: json({ mcpServers: { [NAME]: SERVER } }),
    [`${FOLDER}/hooks/hooks.json`]: json({
      // A plugin cannot carry permission rules, so its hook asks in their place.
      hooks: Object.fromEntries(
        HOOK_EVENTS.map((event) => [event, [claudeHook(event, event === 'PreToolUse' ? SHELL_TOOLS : [])]]),
      ),
    }),
    ...Object.fromEntries(agents),
    ...skillFiles(FOLDER),
    [`${FOLDER}/snippets/llmwiki.md`]: outside,
    [`${FOLDER}/snippets/llmwiki.mdc`]: `---\ndescription: When to consult the person's wiki\nalwaysApply: true\n---\n\n${outside}`,
  };
}
