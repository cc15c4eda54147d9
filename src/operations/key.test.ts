import { expect, it } from 'vitest';
import { MOCK_KEY } from '../../test/mock-model.js';
import { callRemotely } from '../../test/remote.js';
import { useMockModel } from '../../test/stand-ins.js';
import { makeVault } from '../../test/vault.js';

it('tests a key and says where it comes from, without showing it', async () => {
  const vault = await makeVault();
  const server = await useMockModel('openai', () => ({ json: { data: [] } }));
  const result = await vault.wiki.key({ action: 'test', vendor: 'openai' });
  expect(result.keys).toEqual([{ vendor: 'openai', origin: 'environment', outcome: 'works' }]);
  expect(server.requests).toMatchObject([{ path: '/v1/models' }]);
  await expect(callRemotely(vault, 'key', {})).rejects.toMatchObject({ code: 'refused' });
});

it('repeats no key in an error, wherever it was typed', async () => {
  const vault = await makeVault();
  const runs = [
    vault.cli(['key', 'set', 'openai', MOCK_KEY]),
    vault.cli(['key', MOCK_KEY]),
    vault.cli(['key', 'set', 'openai'], { input: `${MOCK_KEY}\n` }),
  ];
  expect(runs.map(({ status }) => status)).toEqual([2, 2, 1]);
  expect(runs[2]?.stderr).toContain('OPENAI_API_KEY');
  expect(JSON.stringify(runs)).not.toContain(MOCK_KEY);
});
