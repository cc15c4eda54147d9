import { WikiError } from '../errors.js';
import { answerToolUse, HOOK_EVENTS, type HookReply } from '../harness/hooks/events.js';
import { choice, optionalText } from './inputs.js';
import { reading } from './operation.js';
import { greeting } from './session-start.js';

export default reading({
  summary: "Answer one of Claude Code's hook events, as the settings that init writes ask it to",
  group: 'Set up',
  examples: ['hook SessionStart', 'hook PreToolUse < event.json'],
  input: {
    event: choice(`One of ${HOOK_EVENTS.join(', ')}`, HOOK_EVENTS),
    payload: optionalText("The event's JSON. The default is standard input"),
  },
  positionals: ['event'],
  async run({ event, payload }, context): Promise<HookReply> {
    if (context.isRemote) throw new WikiError('refused', 'Hooks are answered only on the command line.');
    if (event === 'SessionStart') return context.read(greeting);
    if (!payload) throw new WikiError('usage', `${event} needs its payload.`, 'Put `hook` first on the command line.');
    return answerToolUse(event, payload, context.today);
  },
  text: (reply) => JSON.stringify(reply),
});
