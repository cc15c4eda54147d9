import type { Reader } from '../../search/reader.js';
import { type Location, openVault } from '../../vault/vault.js';
import { Workspace } from '../../wiki/workspace.js';
import { whatIsDue } from './due.js';
import type { HookReply } from './events.js';

const OPENING = 'Due in this llmwiki vault. Mention it to the person in one line, and start none of it unasked.';

/** What an agent is told as its session starts: nothing, unless something is due. */
export function greeting(reader: Reader): HookReply {
  const lines = whatIsDue(reader).map(({ what, count, skill }) => `- ${what}: ${count} (skill ${skill})`);
  if (lines.length === 0) return {};
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: [OPENING, ...lines].join('\n') } };
}

export async function greet(location: Location, today: string): Promise<HookReply> {
  const workspace = new Workspace(await openVault(location));
  return workspace.read(today, greeting).finally(() => workspace.close());
}
