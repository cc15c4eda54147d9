import { WikiError } from '../../errors.js';
import { refusal, type ToolInput } from './guard.js';
import { isPersonal, SHELL_TOOLS } from './personal-commands.js';
import { placeOf } from './place.js';
import { markUpdated } from './updated.js';

export const HOOK_EVENTS = ['SessionStart', 'PreToolUse', 'PostToolUse'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

export const WRITING_TOOLS = ['Write', 'Edit', 'MultiEdit'];
export const GUARDED_TOOLS = ['Read', ...WRITING_TOOLS];

const PERSONAL = 'This command discloses confidential material or uploads a recording, which only you may allow.';

type Decision = 'deny' | 'ask';

/** What Claude Code reads from a hook. An empty object says nothing. */
export interface HookReply {
  hookSpecificOutput?: {
    hookEventName: HookEvent;
    additionalContext?: string;
    permissionDecision?: Decision;
    permissionDecisionReason?: string;
  };
}

interface ToolUse {
  cwd?: string;
  tool_name?: string;
  tool_input?: ToolInput & { command?: string };
}

function readToolUse(payload: string): ToolUse {
  try {
    return JSON.parse(payload.trim()) ?? {};
  } catch {
    throw new WikiError('bad-input', "The hook's input is not JSON.");
  }
}

function decided(permissionDecision: Decision, permissionDecisionReason: string): HookReply {
  return { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason } };
}

/** Answers an event around a tool. It opens no index and starts no program, so it is quick and cannot recurse. */
export function answerToolUse(event: Exclude<HookEvent, 'SessionStart'>, payload: string, today: string): HookReply {
  const { cwd, tool_name: tool = 'Edit', tool_input: input } = readToolUse(payload);
  if (event === 'PreToolUse' && SHELL_TOOLS.includes(tool))
    return isPersonal(input?.command ?? '') ? decided('ask', PERSONAL) : {};
  const place = input?.file_path && GUARDED_TOOLS.includes(tool) && placeOf(input.file_path, cwd);
  if (!place) return {};
  if (event === 'PostToolUse' && tool !== 'Read') markUpdated(place, today);
  const reason = event === 'PreToolUse' && refusal(place, tool, input);
  return reason ? decided('deny', reason) : {};
}
