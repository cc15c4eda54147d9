import { runOperation } from '../src/operations/run.js';
import { loadOperation, type OperationName } from '../src/operations/table.js';
import { openVault } from '../src/vault/vault.js';
import { Workspace } from '../src/wiki/workspace.js';
import type { TestVault } from './vault.js';

/** Runs an operation as an agent's server would: remotely, and without reach into confidential material. */
export async function callRemotely(vault: TestVault, name: OperationName, input: object): Promise<object> {
  const workspace = new Workspace(await openVault({ root: vault.root }), { reach: { raw: true, private: false } });
  try {
    return await runOperation(workspace, name, await loadOperation(name), input, { isRemote: true });
  } finally {
    workspace.close();
  }
}
