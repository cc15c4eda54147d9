import * as v from 'valibot';
import { installLayout } from '../harness/layout.js';
import { LANGUAGES } from '../memory/words.js';
import { choice } from './inputs.js';
import { writing } from './operation.js';

export default writing({
  summary: 'Make a vault, or complete one without overwriting anything',
  group: 'Every day',
  examples: ['init', 'init notes --lang ko'],
  input: { lang: v.optional(choice('The language of headings and templates', LANGUAGES)) },
  anywhere: true,
  async run({ lang }, { vault, command }): Promise<{ root: string; language: string }> {
    vault.settings.language ??= lang;
    await command.change(installLayout);
    return { root: vault.root, language: vault.language };
  },
  text: ({ root }) => `The vault at ${root} is ready. Put notes and articles into raw/ and run \`llmwiki ingest\`.`,
});
