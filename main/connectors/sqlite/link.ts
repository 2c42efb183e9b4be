import { once } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { RemoteName } from '../../../operators/core/connection';
import { messageOf, SluiceError } from '../../../operators/core/problem';
import {
  declaredColumns,
  remoteTables,
  type Ask,
  type Bound,
  type DeclaredColumn,
  type Link,
  type Piece,
  type RemoteTable,
} from '../link';
import type { SessionReply, SessionRequest, SqliteValue } from './messages';
import { SqliteFile, stampOf } from './sqlite-file';
import { columnsFor, likelyType } from './types';

const BATCH_ROWS = 5000;

function textOf(value: SqliteValue, type: string | undefined): string | null {
  if (value === null) return null;
  if (type !== 'BLOB') return String(value);
  return Buffer.from(value instanceof Uint8Array ? value : String(value)).toString('hex');
}

/** A SQLite file as if it were a server. Each commit saves the file whole, so batch writes in one. */
export class SqliteLink implements Link {
  readonly kind = 'sqlite';
  readonly product = 'SQLite';
  private readonly worker: Worker;
  private readonly closing = new AbortController();
  private isLoaded = false;
  inTransaction = false;

  private constructor(
    private file: SqliteFile,
    private readonly mayCreate: boolean,
    bundle: string,
  ) {
    this.worker = new Worker(path.join(bundle, 'sqlite-session.worker.cjs'));
    this.worker.on('error', () => void this.close());
  }

  /** With `mayCreate`, a file that is not there is made by the first write. */
  static async open(location: string, bundle: string, mayCreate = false): Promise<SqliteLink> {
    return new SqliteLink(await SqliteFile.read(location, mayCreate), mayCreate, bundle);
  }

  get isOpen(): boolean {
    return !this.closing.signal.aborted;
  }

  async *execute(sql: string, values: Bound[]): AsyncIterable<Piece> {
    const bound = values.map((value) => (typeof value === 'boolean' ? Number(value) : value));
    const { names, rows, changes } = await this.send({ sql, values: bound });
    if (names.length === 0) return yield { changed: changes };
    const columns = columnsFor(names, rows);
    yield { columns };
    for (let from = 0; from < rows.length; from += BATCH_ROWS) {
      const batch = rows.slice(from, from + BATCH_ROWS);
      yield { rows: batch.map((row) => row.map((value, at) => textOf(value, columns[at]?.type))) };
    }
  }

  async databases(): Promise<string[]> {
    return ['main'];
  }

  async tables(ask: Ask): Promise<RemoteTable[]> {
    return remoteTables(
      await ask(`SELECT NULL, name, type = 'view' FROM sqlite_schema
        WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY name`),
    );
  }

  async declarations(ask: Ask, { name }: RemoteName): Promise<DeclaredColumn[]> {
    const query =
      'SELECT name, type, NOT "notnull", pk FROM pragma_table_xinfo(?) WHERE hidden <> 1';
    return declaredColumns(await ask(query, [name])).map((column) => ({
      ...column,
      type: likelyType(column.declared),
    }));
  }

  /** The thread can only be stopped whole, which ends the session and undoes its transaction. */
  async cancel(): Promise<void> {
    if (this.isRunning) await this.close();
  }

  explain(error: unknown): SluiceError {
    if (error instanceof SluiceError) return error;
    const name = path.basename(this.file.file);
    return this.isOpen
      ? new SluiceError('query-failed', messageOf(error), {}, error)
      : new SluiceError('connection-lost', `The session on ${name} has ended.`, {}, error);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.worker.terminate();
  }

  private get isRunning(): boolean {
    return this.worker.listenerCount('message') > 0;
  }

  private async send(request: SessionRequest): Promise<SessionReply> {
    if (!this.inTransaction && stampOf(this.file.file) !== this.file.stamp) {
      this.file = await SqliteFile.read(this.file.file, this.mayCreate);
      this.isLoaded = false;
    }
    this.worker.postMessage(this.isLoaded ? request : { ...request, bytes: this.file.bytes });
    const [reply] = (await once(this.worker, 'message', this.closing)) as [SessionReply];
    this.inTransaction = reply.inTransaction;
    // If the save is refused, the next statement starts from the file again.
    this.isLoaded = !reply.bytes;
    if (reply.bytes) {
      this.file.save(reply.bytes);
      this.file = await SqliteFile.read(this.file.file);
      this.isLoaded = true;
    }
    if (reply.failure) throw new Error(reply.failure);
    return reply;
  }
}
