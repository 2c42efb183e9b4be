import type { Problem } from '../../../../operators/core/problem';
import type { Dataset } from '../../../../operators/core/services';
import type { Pulled } from './pull';

/** Does `work` in the transaction that records the import. `isFresh` if nothing of the old target stays. */
export type Commit = (isFresh: boolean, work: () => Promise<void>) => Promise<void>;

/** Where an import puts its rows. */
export interface Destination {
  readonly dataset: Dataset;
  /** Whether it keeps the rows in parts. */
  readonly isSplit: boolean;
  exists(): Promise<boolean>;
  /** Refuses what would fail anyway, before a row is read. `names` are those of the rows' columns. */
  check(names: string[]): Promise<void>;
  fill(rows: Pulled, commit: Commit): Promise<{ rows: number; detail: string; notices: Problem[] }>;
}
