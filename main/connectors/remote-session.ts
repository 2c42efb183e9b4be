import { setTimeout as sleep } from 'node:timers/promises';
import { dottedName, type RemoteName, type SqlKind } from '../../operators/core/connection';
import { cancelled, problemOf, SluiceError } from '../../operators/core/problem';
import { remoteTableSql, SPELLINGS, type Spelling } from '../../operators/core/remote-sql';
import { quoted } from '../../operators/core/wording';
import { drain } from './link';
import type {
  Ask,
  Bound,
  Link,
  Piece,
  RemoteColumn,
  RemoteRow,
  RemoteTable,
  TableDescription,
} from './link';

/** A server that has not stopped a statement after this long loses its connection. */
const CANCEL_TIMEOUT_MS = 8000;
const CANCEL_REPEAT_MS = 400;

export interface RemoteResult {
  /** Absent when the statement is not a query. Names may repeat. */
  columns?: RemoteColumn[];
  batches: AsyncIterable<RemoteRow[]>;
  /** How many rows a write changed, where the server says. */
  changed?: number;
}

/** A connection to a SQL server whose statements stop, on the server, when its job is cancelled. */
export class RemoteSession {
  readonly kind: SqlKind;
  readonly spelling: Spelling;
  private readonly ask: Ask = (sql, values) => this.rows(sql, values);

  constructor(
    readonly link: Link,
    readonly signal: AbortSignal,
  ) {
    this.kind = link.kind;
    this.spelling = SPELLINGS[link.kind];
  }

  /** The same connection, for cleaning up after a cancel. It gives the server a few seconds. */
  get unstoppable(): RemoteSession {
    return new RemoteSession(this.link, AbortSignal.timeout(CANCEL_TIMEOUT_MS));
  }

  /**
   * For a statement that must not be stopped halfway, such as COMMIT. It takes as long as it needs, but
   * a cancel leaves it only a few seconds, and then its outcome is not known.
   */
  async finish(sql: string): Promise<void> {
    let impatience: NodeJS.Timeout | undefined;
    const wait = (): void =>
      void (impatience = setTimeout(() => void this.close(), CANCEL_TIMEOUT_MS));
    if (this.signal.aborted) wait();
    this.signal.addEventListener('abort', wait);
    try {
      await new RemoteSession(this.link, new AbortController().signal).run(sql);
    } finally {
      this.signal.removeEventListener('abort', wait);
      clearTimeout(impatience);
    }
  }

  /** Runs one statement, and hands over its rows as they come. Leaving early stops the server. */
  stream<T>(
    sql: string,
    values: Bound[],
    consume: (result: RemoteResult) => Promise<T>,
  ): Promise<T> {
    return this.watched(async (stop) => {
      const pieces = this.link.execute(sql, values)[Symbol.asyncIterator]();
      let isOver = false;
      const next = async (): Promise<Piece | undefined> => {
        isOver = true;
        const { done, value } = await pieces.next().catch((error: unknown) => {
          throw this.link.explain(error);
        });
        isOver = done === true;
        return value as Piece | undefined;
      };
      const { signal } = this;
      async function* batches(): AsyncIterable<RemoteRow[]> {
        for (let piece = await next(); piece; piece = await next()) {
          if (signal.aborted) throw cancelled();
          if ('rows' in piece) yield piece.rows;
          if ('columns' in piece)
            throw new SluiceError('several-results', 'The statement gave more than one result.', {
              hint: 'Sluice shows one result for each statement.',
            });
        }
      }
      try {
        const first = await next();
        // A write is done only once the server has said all that it has to say.
        if (!first || !('columns' in first)) while (await next());
        return await consume({ ...first, batches: batches() });
      } finally {
        if (!isOver) stop();
        while (await next().catch(() => undefined));
      }
    });
  }

  /** Gives the number of rows changed, where the server says. */
  run(sql: string, values: Bound[] = []): Promise<number | undefined> {
    return this.stream(sql, values, async ({ batches, changed }) => {
      await drain(batches);
      return changed;
    });
  }

  /** The whole result. For small results only. */
  rows(sql: string, values: Bound[] = []): Promise<RemoteRow[]> {
    return this.stream(sql, values, async ({ batches }) => {
      const all = [];
      for await (const batch of batches) all.push(batch);
      return all.flat();
    });
  }

  /** Commits all of `work` or none. Hive has no transactions, and MySQL commits at any CREATE or DROP. */
  async transaction<T>(work: () => Promise<T>): Promise<T> {
    if (this.kind === 'hive')
      throw new SluiceError('unsupported', 'Hive and Spark have no transactions.');
    await this.run('BEGIN');
    try {
      const result = await work();
      await this.run('COMMIT');
      return result;
    } catch (error) {
      await this.unstoppable.run('ROLLBACK').catch(() => this.close());
      throw error;
    }
  }

  databases(): Promise<string[]> {
    return this.link.databases(this.ask);
  }

  tables(): Promise<RemoteTable[]> {
    return this.watched(() => this.link.tables(this.ask));
  }

  async describe(table: RemoteName): Promise<TableDescription> {
    const declared = await this.link.declarations(this.ask, table);
    if (declared.length === 0)
      throw new SluiceError('missing-table', `There is no table ${quoted(dottedName(table))}.`);
    const names = declared.map(({ name }) => this.spelling.name(name)).join(', ');
    const typed = await this.columnsOf(`SELECT ${names} FROM ${this.tableSql(table)} LIMIT 0`);
    return {
      ...table,
      columns: declared.map((column, at) => ({ type: 'VARCHAR', ...typed[at], ...column })),
      primaryKey: declared
        .filter(({ keyPlace }) => keyPlace > 0)
        .toSorted((left, right) => left.keyPlace - right.keyPlace)
        .map(({ name }) => name),
    };
  }

  /** The columns of a query, which is run: give it a `LIMIT 0`. */
  columnsOf(query: string, values: Bound[] = []): Promise<RemoteColumn[]> {
    return this.stream(query, values, async ({ columns = [], batches }) => {
      await drain(batches);
      return columns;
    });
  }

  tableSql(table: RemoteName): string {
    return remoteTableSql(this.kind, table);
  }

  close(): Promise<void> {
    return this.link.close();
  }

  /**
   * Does work on the driver itself, such as a bulk copy, with this session's cancelling and wording
   * of errors. `stop` cancels on the server without cancelling the job.
   */
  async watched<T>(work: (stop: () => void) => Promise<T>): Promise<T> {
    if (this.signal.aborted) throw cancelled();
    const ended = new AbortController();
    let stopping: Promise<void> | undefined;
    const stop = (): void => void (stopping ??= this.interrupt(ended.signal));
    this.signal.addEventListener('abort', stop);
    try {
      return await work(stop);
    } catch (error) {
      if (this.signal.aborted) throw cancelled();
      throw error instanceof SluiceError ? error : this.link.explain(error);
    } finally {
      ended.abort();
      this.signal.removeEventListener('abort', stop);
      // Or a late cancel would hit the next statement.
      await stopping;
    }
  }

  /** A server forgets a cancel that arrives before the statement has started, so it is repeated. */
  private async interrupt(ended: AbortSignal): Promise<void> {
    const impatience = setTimeout(() => void this.link.close(), CANCEL_TIMEOUT_MS);
    while (!ended.aborted && this.link.isOpen) {
      await this.link.cancel().catch((error: unknown) => {
        // A server that does not even answer a cancel is not worth the rest of the wait.
        if (problemOf(error).code === 'no-answer' && this.kind !== 'hive') return this.link.close();
        return undefined;
      });
      await sleep(CANCEL_REPEAT_MS, undefined, { signal: ended }).catch(() => undefined);
    }
    clearTimeout(impatience);
  }
}
