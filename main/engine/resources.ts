import { DependencyFinder } from '../languages/sql/dependencies';
import type { Workspace } from '../stores/workspace/workspace';
import type { Keyring } from './connections/keyring';
import { Consoles } from './console/consoles';
import { History } from './console/history';
import { Binder } from './planning/binder';
import { Results } from './results/results';
import { StepCache } from './step-cache';

export interface EngineOptions {
  workspace: string;
  /** The built program's folder, which holds the workers' scripts and has `datasets/` beside it. */
  bundle: string;
  memoryLimit?: string;
  cacheBytes?: number;
  /** Without one, passwords last as long as the engine. */
  keyring?: Keyring;
}

/**
 * Anything that the engine makes on first use, such as a store. Declare one beside its code, and ask
 * `Resources.open`. If it has a `close`, that is called with the engine's.
 */
export type Opener<Store> = (resources: Resources) => Promise<Store>;

type Closable = { close?(): unknown } | undefined;

/** What lives as long as the engine, for its handlers to share. */
export class Resources {
  readonly cache: StepCache;
  readonly results: Results;
  readonly consoles: Consoles;
  readonly history: History;
  private readonly stores = new Map<Opener<unknown>, Promise<unknown>>();
  readonly binder = new Binder();
  readonly dependencies = new DependencyFinder();

  constructor(
    readonly workspace: Workspace,
    readonly options: EngineOptions,
  ) {
    this.cache = new StepCache(workspace.database, options.cacheBytes);
    this.results = new Results(this.cache);
    this.consoles = new Consoles(workspace.database);
    this.history = new History(workspace);
    workspace.writes.onChange(() => this.dependencies.forget());
  }

  /** Opens a store once. One that failed to open is tried again on its next use. */
  open<Store>(opener: Opener<Store>): Promise<Store> {
    const store = this.stores.get(opener) ?? opener(this);
    this.stores.set(opener, store);
    store.catch(() => this.stores.delete(opener));
    return store as Promise<Store>;
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.stores.values()].map(async (store) => ((await store) as Closable)?.close?.()),
    );
    this.consoles.closeAll();
    await this.cache.settled();
    await this.workspace.close();
  }
}
