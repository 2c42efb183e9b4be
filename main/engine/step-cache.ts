import { randomUUID } from 'node:crypto';
import type { Column } from '../../operators/core/columns';
import { type Problem } from '../../operators/core/problem';
import { untilCancelled } from '../../operators/core/waiting';
import { SCRATCH, type Database } from '../stores/tables/database';
import { UNWATCHED, type Session } from '../stores/tables/session';

export interface CachedTable {
  sql: string;
  columns: Column[];
  rows: number;
}

/** A table that stays until it is released. */
export interface Held {
  table: CachedTable;
  release: () => void;
}

/** The tables that one piece of work made, by port. */
export interface CacheEntry {
  tables: Map<string, CachedTable>;
  notices: Problem[];
}

/** Creates tables under the names that it is given, and returns its notices. */
export type Fill = (tableFor: (port: string) => string) => Promise<Problem[] | void>;

/** Keeps an entry from being dropped until it is released. */
export interface Lease {
  entry: CacheEntry;
  wasCached: boolean;
  release: () => void;
  /** A second lease on the same entry. */
  renew(): Lease;
}

interface Slot {
  ready: Promise<CacheEntry>;
  entry?: CacheEntry;
  bytes: number;
  leases: number;
  reusable: boolean;
}

const DEFAULT_CAPACITY = 2 * 1024 ** 3;
/** DuckDB gives even a tiny table whole blocks. */
const BYTES_PER_COLUMN = 16 * 1024;

/** An estimate from the first rows: eight bytes a value, and the length of text besides. */
async function weigh(session: Session, { sql, columns, rows }: CachedTable): Promise<number> {
  let rowBytes = 8 * columns.length;
  if (rows > 10_000) {
    const [sample] = await session.cells(
      `SELECT avg(strlen(CAST(head AS VARCHAR))) FROM (FROM ${sql} LIMIT 200) AS head`,
    );
    rowBytes = Math.max(rowBytes, Number(sample?.[0]) / 2 || 0);
  }
  return rows * rowBytes + columns.length * BYTES_PER_COLUMN;
}

/** Materialised steps and open results, by what they depend on. The least recently used go first. */
export class StepCache {
  // A Map keeps insertion order, so re-inserting on use makes it the order of use.
  private readonly slots = new Map<string, Slot>();
  private tablesMade = 0;
  private readonly toDrop: string[] = [];
  private dropping: Promise<void> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly capacity = DEFAULT_CAPACITY,
  ) {}

  peek(key: string): CacheEntry | undefined {
    return this.slots.get(key)?.entry;
  }

  /** The entry under `key`, made by `fill` if need be. One that is not reusable goes on release. */
  async lease(session: Session, key: string, reusable: boolean, fill: Fill): Promise<Lease> {
    for (;;) {
      const found = this.slots.get(key);
      const slot = found ?? this.start(session, key, reusable, fill);
      this.slots.delete(key);
      this.slots.set(key, slot);
      slot.leases++;
      try {
        const entry = await (found ? untilCancelled(slot.ready, session.signal) : slot.ready);
        return this.leaseOf(key, slot, entry, found !== undefined);
      } catch (error) {
        slot.leases--;
        // Another job's failure, such as its cancellation, is not this one's: make it afresh.
        if (!found || session.signal.aborted) throw error;
      }
    }
  }

  /** A table that `create` makes under the name that it is given. It goes when it is released. */
  async scratch(session: Session, create: (table: string) => Promise<void>): Promise<Held> {
    const { entry, release } = await this.lease(session, randomUUID(), false, (tableFor) =>
      create(tableFor('')),
    );
    return { table: entry.tables.get('') as CachedTable, release };
  }

  /** Resolves once everything that was evicted has been dropped. */
  settled(): Promise<void> {
    return this.dropping;
  }

  private leaseOf(key: string, slot: Slot, entry: CacheEntry, wasCached: boolean): Lease {
    let released = false;
    return {
      entry,
      wasCached,
      release: () => {
        if (!released && --slot.leases === 0 && !slot.reusable) this.evict(key, slot);
        released = true;
      },
      renew: () => {
        slot.leases++;
        return this.leaseOf(key, slot, entry, true);
      },
    };
  }

  private start(session: Session, key: string, reusable: boolean, fill: Fill): Slot {
    this.makeRoom();
    const names = new Map<string, string>();
    const tableFor = (port: string): string => {
      const name = names.get(port) ?? `${SCRATCH}.step_${++this.tablesMade}`;
      names.set(port, name);
      return name;
    };
    const make = async (): Promise<CacheEntry> => {
      const notices = (await fill(tableFor)) ?? [];
      const tables = new Map<string, CachedTable>();
      for (const [port, sql] of names) {
        const table = { sql, columns: await session.describe(sql), rows: await session.count(sql) };
        slot.bytes += await weigh(session, table);
        tables.set(port, table);
      }
      return (slot.entry = { tables, notices });
    };
    const ready = make().catch((error: unknown) => {
      this.slots.delete(key);
      this.drop([...names.values()]);
      throw error;
    });
    const slot: Slot = { ready, bytes: 0, leases: 0, reusable };
    return slot;
  }

  /** Runs before new work, not after it, so that the latest run stays even if it alone is too big. */
  private makeRoom(): void {
    let total = [...this.slots.values()].reduce((sum, slot) => sum + slot.bytes, 0);
    for (const [key, slot] of this.slots) {
      if (total <= this.capacity) return;
      if (slot.leases > 0) continue;
      total -= slot.bytes;
      this.evict(key, slot);
    }
  }

  private evict(key: string, slot: Slot): void {
    this.slots.delete(key);
    this.drop([...(slot.entry?.tables.values() ?? [])].map((table) => table.sql));
  }

  private drop(tables: string[]): void {
    const isAwaited = this.toDrop.length > 0;
    this.toDrop.push(...tables);
    // A connection costs more than a drop, and a stream's batch gives up many tables at once.
    if (isAwaited || tables.length === 0) return;
    this.dropping = this.dropping
      .then(() => {
        const drops = this.toDrop.splice(0).map((table) => `DROP TABLE IF EXISTS ${table}`);
        return this.database.withSession(UNWATCHED, (session) => session.run(drops.join(';')));
      })
      // A table that stays only wastes memory until Sluice quits.
      .catch(() => undefined);
  }
}
