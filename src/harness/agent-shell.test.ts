import { expect, it } from 'vitest';
import { makeVault } from '../../test/vault.js';

it.each(['LLMWIKI_AGENT', 'CLAUDECODE', 'GEMINI_CLI', 'OPENCODE'])(
  '%s keeps confidential names out of status',
  async (mark) => {
    const vault = await makeVault({ 'raw/private/zebra.md': 'Zebras pay 3 euros a day.\n' });
    expect(vault.cli(['status']).stdout).toContain('zebra');
    expect(vault.cli(['status'], { env: { [mark]: '1' } })).toMatchObject({
      status: 0,
      stdout: expect.not.stringContaining('zebra'),
    });
  },
);
