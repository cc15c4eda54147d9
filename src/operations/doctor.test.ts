import { expect, it } from 'vitest';
import { MOCK_KEY, startMockModel } from '../../test/mock-model.js';
import { useEnvironment, useMockModel } from '../../test/stand-ins.js';
import { makeVault, type TestVault } from '../../test/vault.js';

async function checksOf(vault: TestVault) {
  return Object.fromEntries((await vault.wiki.doctor()).checks.map((check) => [check.name, check]));
}

it('finds no problem in a new vault, and writes nothing', async () => {
  const vault = await makeVault();
  const before = vault.snapshot();
  const { status, stdout } = vault.cli(['doctor']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^ok +vault.*^ok +agents.*^off +judge.*init --judge/ms);
  expect(vault.snapshot()).toEqual(before);
});

it('names a missing registration, and a broken one', async () => {
  const vault = await makeVault();
  vault.write({ '.mcp.json': null });
  expect((await checksOf(vault)).agents).toMatchObject({ state: 'off', detail: expect.stringContaining('.mcp.json') });
  vault.write({ '.mcp.json': '{ "mcpServers": ' });
  expect((await checksOf(vault)).agents?.state).toBe('problem');
});

it('goes on outside a vault and past a bad setting', async () => {
  const { status, stdout } = (await makeVault({}, { bare: true })).cli(['doctor'], { env: { LLMWIKI_MODEL: 'gpt' } });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^problem vault.*llmwiki init.*^problem judge: LLMWIKI_MODEL must be.*scans/ms);
});

it("looks for a vendor's key without using or showing it", async () => {
  const model = await useMockModel('anthropic', () => ({ json: {} }));
  const vault = await makeVault();
  const checks = await checksOf(vault);
  expect(checks.model?.state).toBe('ok');
  expect(JSON.stringify(checks)).not.toContain(MOCK_KEY);
  useEnvironment({ ANTHROPIC_API_KEY: undefined });
  expect((await checksOf(vault)).model).toMatchObject({
    state: 'problem',
    fix: expect.stringContaining('llmwiki key'),
  });
  expect(model.requests).toEqual([]);
});

it('tells a local server that answers from one that is down', async () => {
  const server = await startMockModel(() => ({ json: { data: [] } }));
  useEnvironment(server.env('local'));
  const vault = await makeVault();
  expect((await checksOf(vault)).model?.state).toBe('ok');
  expect(server.requests.map(({ path, text }) => path + text)).toEqual(['/v1/models']);
  await server.close();
  expect((await checksOf(vault)).model).toMatchObject({
    state: 'problem',
    detail: expect.stringContaining('Cannot reach'),
  });
});
