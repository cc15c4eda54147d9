import * as v from 'valibot';
import which from 'which';
import { SERVER } from '../harness/clients.js';
import { type Installed, installForAgents } from '../harness/install.js';
import { installLayout } from '../harness/layout.js';
import { installObsidian } from '../harness/obsidian.js';
import { BACKUP_FOLDER, hasPythonHarness, retirePythonHarness } from '../harness/python-harness.js';
import { LANGUAGES } from '../memory/words.js';
import { SETTINGS_FILE } from '../vault/settings.js';
import { isJudgeName, isModelName, saveUserSettings } from '../vault/user-settings.js';
import { choice, flag, text } from './inputs.js';
import { firstLines, writing } from './operation.js';

export interface Initialised extends Installed {
  root: string;
  language: string;
  /** Set where another language was asked for than the one that the vault has. */
  keptLanguage?: boolean;
  /** What became of the Python hooks and skills of llmwiki-harness, where the vault had them. */
  harness?: 'kept' | 'replaced';
  /** The judge that was saved in the user's settings. */
  judge?: string;
  /** Whether agents can start `llmwiki`, as the installed hooks and registrations do. */
  isOnPath: boolean;
}

const JUDGES = 'builtin, agent, anthropic:ID, openai:ID, local:ID, claude-cli or codex-cli';

const HARNESS_NOTES = {
  kept: "Claude Code still uses the harness's Python hooks and skills here. To replace them: llmwiki init --replace-harness",
  replaced: `The harness's hooks are off, and its skills, agents and CLAUDE.md are in ${BACKUP_FOLDER}/.`,
};

export default writing({
  summary: 'Make a vault, or complete one without overwriting anything',
  group: 'Every day',
  examples: ['init', 'init notes --lang ko --judge agent', 'init --replace-harness --dry-run'],
  input: {
    lang: v.optional(choice('The language of headings and templates', LANGUAGES)),
    judge: v.optional(
      v.pipe(
        text(`Save who reads your sources, for all your vaults: ${JUDGES}`),
        v.check(isJudgeName, `must be ${JUDGES}`),
      ),
    ),
    replaceHarness: flag('Replace the Python hooks and skills of llmwiki-harness'),
  },
  anywhere: true,
  isSelfContained: true,
  async run({ lang, judge, replaceHarness }, { vault, command, isDryRun }): Promise<Initialised> {
    vault.settings.language ??= lang;
    const harness = hasPythonHarness(vault.root) ? (replaceHarness ? 'replaced' : 'kept') : undefined;
    const installed = await command.change((draft) => {
      installLayout(draft);
      installObsidian(draft);
      if (harness === 'replaced') retirePythonHarness(draft);
      return installForAgents(draft, harness === 'kept');
    });
    if (judge && !isDryRun) saveUserSettings({ judge });
    const isOnPath = which.sync(SERVER.command, { nothrow: true }) !== null;
    const { root, language } = vault;
    const keptLanguage = (lang && lang !== language) || undefined;
    return { root, language, keptLanguage, harness, judge, isOnPath, ...installed };
  },
  text: ({ root, language, keptLanguage, harness, judge, isOnPath, kept, failed }) =>
    [
      `The vault at ${root} is ready. Put notes and articles into raw/ and run \`llmwiki ingest\`,`,
      'or open the folder in Claude Code, Codex, Gemini CLI or OpenCode and say "ingest this".',
      ...(keptLanguage ? [`Its language stays ${language}. To change it, set \`language\` in ${SETTINGS_FILE}.`] : []),
      ...(judge
        ? [`Your judge is ${judge}.${isModelName(judge) ? ' `llmwiki doctor` says whether it can be reached.' : ''}`]
        : []),
      ...(harness ? [HARNESS_NOTES[harness]] : []),
      ...(isOnPath ? [] : ['Agents start `llmwiki` from the PATH, where it is not yet. Install the package globally.']),
      ...firstLines(kept.map(({ path, reason }) => `Kept ${path}: ${reason}.`)),
      ...failed.map(
        ({ path, reason }) => `Not set up: ${path}: ${reason.replace(/\.$/, '')}. Correct it and run init again.`,
      ),
    ].join('\n'),
  failed: ({ failed }) => failed.length > 0,
});
