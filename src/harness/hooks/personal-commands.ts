export const SHELL_TOOLS = ['Bash', 'PowerShell'];

/** Command lines that disclose confidential material or upload a recording. Options may stand before the command. */
export const PERSONAL_COMMANDS = [
  '*llmwiki release*',
  '*llmwiki --* release*',
  '*llmwiki *--private*',
  '*--confirm-upload*',
];

function matches(line: string, pattern: string): boolean {
  let at = 0;
  return pattern.split('*').every((part) => {
    const found = line.indexOf(part, at);
    at = found + part.length;
    return found >= 0;
  });
}

/** Whether a shell's command needs the person's consent, however it is quoted or wrapped over lines. */
export function isPersonal(command: string): boolean {
  const line = command
    .replace(/["']|[\\`]\r?\n/g, '')
    .replace(/\s+/g, ' ')
    .replace(/llmwiki(?:@\S+|\.(?:cmd|ps1))/g, 'llmwiki');
  return PERSONAL_COMMANDS.some((pattern) => matches(line, pattern));
}
