import { WikiError } from '../errors.js';
import { localDay } from '../memory/dates.js';

import { claimNamed, filesNamed, notFound } from '../operations/find.js';
import type { InputOf, ResultOf } from '../operations/open-wiki.js';
import type { Operation } from '../operations/operation.js';
import { type Call, runOperation } from '../operations/run.js';
import { loadOperation, type OperationName } from '../operations/table.js';
import type { Workspace } from '../wiki/workspace.js';
import type { Rights } from './access.js';
import { evidence } from './views/evidence.js';
import { graph } from './views/graph.js';
import { grounds } from './views/grounds.js';
import { home } from './views/home.js';
import { page } from './views/page.js';
import { pages } from './views/pages.js';
import { rulings } from './views/rulings.js';
import { suggestions } from './views/suggestions.js';
import type { InputOfView, ResultOfView } from './views/view.js';

const VIEWS = { home, page, pages, suggestions, evidence, grounds, rulings, graph };

/** The operations that a browser may call. Those that release secrets, hold keys or name files to write are absent. */
const OFFERED = [
  'search',
  'recall',
  'read',
  'why',
  'changes',
  'claims',
  'topics',
  'review',
  'history',
  'ask',
  'ingest',
  'resolve',
  'confirm',
  'done',
  'retract',
  'undo',
] as const satisfies OperationName[];

/** Every call under `/api`, as the client sees it. */
export type Calls = {
  [Name in keyof typeof VIEWS]: {
    input: InputOfView<(typeof VIEWS)[Name]>;
    result: ResultOfView<(typeof VIEWS)[Name]>;
  };
} & { [Name in (typeof OFFERED)[number]]: { input: InputOf<Name>; result: ResultOf<Name> } };

async function operationNamed(name: string): Promise<Operation> {
  if (Object.hasOwn(VIEWS, name)) return VIEWS[name as keyof typeof VIEWS] as Operation;
  const offered = OFFERED.find((candidate) => candidate === name);
  if (offered) return loadOperation(offered);
  throw new WikiError('not-found', `There is no call "${name}".`);
}

/** Runs the calls of a browser, within its rights. */
export class Caller {
  /** The changes that were made through this server. */
  private readonly changes = new Set<unknown>();

  constructor(
    readonly workspace: Workspace,
    readonly rights: Rights,
    /** The day that `serve` was told to count as today. */
    readonly today: string | undefined,
  ) {}

  async call(name: string, input: unknown, call: Call = {}): Promise<object> {
    return this.run(name, await operationNamed(name), input, call);
  }

  mustWrite(): void {
    if (!this.rights.write) throw new WikiError('refused', 'This server is read-only.', 'Start it with --write.');
  }

  async run(name: string, operation: Operation, input: unknown, call: Call = {}): Promise<object> {
    if (operation.access === 'write') this.mustWrite();
    if (input?.constructor !== Object) throw new WikiError('usage', 'The body must be a JSON object.');
    const given: Record<string, unknown> = { ...(input as object), today: this.today };
    // The owner's own changes include making a source confidential.
    if (name === 'undo' && !this.rights.reach.private && !this.changes.has(given.id))
      throw new WikiError('refused', 'Only a change that was made through this server can be undone here.');
    if (operation.access === 'write' && !this.rights.reach.private) await this.refuseSecrets(given);
    const result = await runOperation(this.workspace, name, operation, given, { ...call, isRemote: true });
    if ('change' in result && result.change) this.changes.add(result.change);
    return result;
  }

  /** The operations that rule take any page or claim, and for this caller a confidential one does not exist. */
  private refuseSecrets({ target, claim, slugs }: Record<string, unknown>): Promise<void> {
    const names = [target, claim, slugs].flat().filter((name) => typeof name === 'string');
    return this.workspace.read(localDay(), ({ knowledge }) => {
      for (const name of names) {
        const holder = claimNamed(knowledge, name)?.note;
        if ([...filesNamed(knowledge, name, () => true), holder].some((file) => file && knowledge.isConfidential(file)))
          throw notFound(name);
      }
    });
  }
}
