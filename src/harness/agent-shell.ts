/** `init` has Claude Code and Codex set this for the commands that they run. */
export const AGENT_VARIABLE = 'LLMWIKI_AGENT';

/** Gemini CLI and OpenCode have no such setting, and mark their shells themselves. */
const MARKS = [AGENT_VARIABLE, 'GEMINI_CLI', 'OPENCODE'];

/** Whether a model reads what this process prints, so that it must not name a confidential file unasked. */
export function isAgentShell(): boolean {
  // The plugin cannot set our variable. Claude Code's own may reach a person's terminal too, where output is not captured.
  const isClaudeCode = process.env.CLAUDECODE === '1' && !process.stdout.isTTY;
  return isClaudeCode || MARKS.some((name) => process.env[name] === '1');
}
