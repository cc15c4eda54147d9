import { WikiError } from '../errors.js';
import { mayLearnPrivate } from '../judges/report.js';
import { release } from '../wiki/release.js';
import { findFile } from './find.js';
import { text } from './inputs.js';
import { writing } from './operation.js';

export default writing({
  summary: 'End the confidentiality of a source, which then joins the shared wiki',
  group: 'Rule',
  examples: ['release raw/private/offer.md'],
  input: { source: text('A confidential source, by its raw file or its page') },
  positionals: ['source'],
  async run({ source }, context): Promise<{ slug?: string; raw?: string }> {
    if (!mayLearnPrivate(context))
      throw new WikiError('refused', 'Only the person can release a source, from their own shell.');
    return context.command.change((draft) => {
      const file = findFile(draft.knowledge, source);
      if (!draft.knowledge.isConfidential(file)) throw new WikiError('bad-input', `${file.path} is not confidential.`);
      return release(draft, file);
    });
  },
  text: ({ slug, raw }) => `${raw ?? slug} is shared now${slug && raw ? `, as ${slug}` : ''}.`,
});
