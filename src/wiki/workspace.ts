import { Knowledge } from '../memory/knowledge.js';
import { type Audience, Reader } from '../search/reader.js';
import { VaultIndex } from '../search/vault-index.js';
import type { Vault } from '../vault/vault.js';

export interface WorkspaceOptions {
  /** The most that any request may see. `private` must still be asked for in each request. */
  reach?: Audience;
  /** Watches the vault, for a process that answers many requests. */
  watch?: boolean;
}

/** An open vault. */
export class Workspace {
  readonly reach: Audience;
  private opened: VaultIndex | undefined;

  constructor(
    readonly vault: Vault,
    private readonly options: WorkspaceOptions = {},
  ) {
    this.reach = options.reach ?? { raw: true, private: true };
  }

  /** Opened on first use, since some commands need none. */
  get index(): VaultIndex {
    this.opened ??= new VaultIndex(this.vault, this.options.watch ?? false);
    return this.opened;
  }

  /** Only for use within `index.read`. */
  reader(today: string, audience: Audience): Reader {
    return new Reader(this.index, new Knowledge(this.index, this.vault.rules), audience, today);
  }

  /** Runs `work` on one fresh state of the vault, without confidential material. */
  async read<Result>(today: string, work: (reader: Reader) => Result): Promise<Result> {
    await this.index.settle();
    return this.index.read(() => work(this.reader(today, { raw: this.reach.raw, private: false })));
  }

  close(): void {
    this.opened?.close();
    this.opened = undefined;
  }
}
