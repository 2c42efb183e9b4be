import { numbered, ROW_NUMBER } from '../../../operators/core/sql';
import type { Session } from '../../stores/tables/session';
import type { CachedTable, Held, StepCache } from '../step-cache';

const LATEST_ROWS = 1000;
const MOST_TABLES = 16;
const RATE_WINDOW_MS = 2000;

/** What has passed one step: how many rows, how fast, and the latest of them. */
export class Meter {
  rows = 0;
  private readonly samples = [{ at: performance.now(), rows: 0 }];
  /** The tables of the last batches, oldest first. They are the batches' own, so they cost no copy. */
  private latest: Shared[] = [];

  constructor(private readonly empty: CachedTable) {}

  add(held: Held): void {
    this.rows += held.table.rows;
    this.samples.push({ at: performance.now(), rows: this.rows });
    while (performance.now() - (this.samples[1]?.at ?? Infinity) > RATE_WINDOW_MS)
      this.samples.shift();
    this.latest.push(new Shared(held));
    const rowsAfterFirst = (): number =>
      this.latest.slice(1).reduce((sum, { table }) => sum + table.rows, 0);
    while (rowsAfterFirst() >= LATEST_ROWS) this.latest.shift()?.release();
  }

  /** Rows a second, over the last few seconds. */
  get rate(): number {
    const now = performance.now();
    const from = this.samples.findLast(({ at }) => now - at > RATE_WINDOW_MS) ?? this.samples[0];
    const last = this.samples.at(-1);
    if (!from || !last || from === last) return 0;
    return ((this.rows - from.rows) * 1000) / (last.at - from.at);
  }

  /** Merges the small tables of a slow stream. Not to be called beside `add`. */
  async compact(cache: StepCache, session: Session): Promise<void> {
    if (this.latest.length <= MOST_TABLES) return;
    const merged = await cache.scratch(session, (table) =>
      this.withLatest(false, (query) => session.run(`CREATE TABLE ${table} AS ${query}`)),
    );
    this.release();
    this.latest = [new Shared(merged)];
  }

  /** Gives `work` a query for the latest rows, which holds good while further batches pass. */
  async withLatest<T>(isNewestFirst: boolean, work: (query: string) => Promise<T>): Promise<T> {
    const held = this.latest.map((each) => each.share());
    const tables = [this.empty, ...held.map(({ table }) => table)];
    let surplus = tables.reduce((sum, { rows }) => sum + rows, 0) - LATEST_ROWS;
    const parts = tables.map(({ sql, rows }) => {
      const skipped = Math.min(rows, Math.max(0, surplus));
      surplus -= skipped;
      return `(FROM ${sql} OFFSET ${skipped})`;
    });
    const all = `(${parts.join(' UNION ALL ')})`;
    const reversed = `SELECT * EXCLUDE (${ROW_NUMBER}) FROM ${numbered(all)} ORDER BY ${ROW_NUMBER} DESC`;
    try {
      return await work(isNewestFirst ? reversed : `FROM ${all}`);
    } finally {
      for (const each of held) each.release();
    }
  }

  release(): void {
    for (const each of this.latest.splice(0)) each.release();
  }
}

/** A table that is dropped when the last of its users has released it. */
class Shared {
  readonly table: CachedTable;
  private users = 1;

  constructor(private readonly held: Held) {
    this.table = held.table;
  }

  share(): this {
    this.users++;
    return this;
  }

  release(): void {
    if (--this.users === 0) this.held.release();
  }
}
