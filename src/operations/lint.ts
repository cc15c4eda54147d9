import { lintVault } from '../lint/lint.js';
import { isWiki } from '../wiki/vault-files.js';
import { touchEverything } from '../wiki/views.js';
import { readAs } from './find.js';
import { flag } from './inputs.js';
import { firstLines, writing } from './operation.js';

export default writing({
  summary: 'Check the health of the wiki, and make the repairs that are safe',
  group: 'Keep',
  examples: ['lint', 'lint --fix --dry-run', 'lint --fix'],
  input: { fix: flag('Make the safe repairs and compute every view again, as one change') },
  async run({ fix }, context) {
    if (fix && isWiki(context.vault)) await context.command.change(touchEverything);
    return readAs(context, { private: true }, lintVault);
  },
  text: ({ findings }) =>
    firstLines(findings.map(({ path, line, message }) => `${path}:${line} ${message}`)).join('\n') || 'No findings.',
  failed: ({ findings }) => findings.some(({ severity }) => severity === 'error'),
});
