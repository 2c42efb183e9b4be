import { once } from 'node:events';
import net from 'node:net';
import os from 'node:os';
import mysql, { type FieldPacket, type QueryError, type ResultSetHeader } from 'mysql2';
import type { RemoteName } from '../../../operators/core/connection';
import { messageOf, SluiceError } from '../../../operators/core/problem';
import { CANCEL_DIAL_S, dial } from '../connect';
import * as failures from '../failures';
import {
  declaredColumns,
  firstValues,
  remoteTables,
  type Ask,
  type Bound,
  type DeclaredColumn,
  type Endpoint,
  type Link,
  type Piece,
  type RemoteTable,
} from '../link';
import { RowFeed } from '../row-feed';
import { columnOf, textOf } from './types';

const IN_TRANSACTION = 1;
/** Queries are prepared, since the text protocol rounds a FLOAT to six digits. */
const QUERY = /^(\s|\(|--.*|#.*|\/\*[^]*?\*\/)*(SELECT|WITH|TABLE|VALUES)\b/i;

function refusal(endpoint: Endpoint, error: unknown): unknown {
  const [code, said] = [failures.codeOf(error), messageOf(error)];
  if (code === 'HANDSHAKE_NO_SSL_SUPPORT') return failures.tlsAbsent(endpoint);
  if (said.includes('insecure transport')) return failures.tlsRequired(endpoint);
  if (code.startsWith('ER_ACCESS_DENIED')) return failures.signInFailed(endpoint, said);
  return /BAD_DB|DBACCESS/.test(code) ? failures.unknownDatabase(endpoint, said) : error;
}

async function openClient(
  endpoint: Endpoint,
  giveUp: AbortSignal,
): Promise<[mysql.Connection, net.Socket]> {
  const { host, port, user, database, password, tls } = endpoint;
  const socket = net.connect({
    host,
    port,
    noDelay: true,
    keepAlive: true,
    keepAliveInitialDelay: 10_000,
  });
  giveUp.addEventListener('abort', () => socket.destroy());
  // mysql2 tells Node no host for an IP address, and the certificate would be checked for localhost.
  Object.assign(socket, { _host: host });
  const client = mysql.createConnection({
    stream: socket,
    host,
    port,
    user: user || os.userInfo().username,
    database,
    password,
    ssl: tls && { ...tls, verifyIdentity: tls.rejectUnauthorized },
    charset: 'utf8mb4',
    connectTimeout: 0,
    maxPreparedStatements: 50,
    rowsAsArray: true,
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
  });
  client.on('error', () => undefined);
  await once(client, 'connect').catch((error: unknown) => {
    throw refusal(endpoint, error);
  });
  return [client, socket];
}

const bindable = (value: Bound): Bound =>
  value instanceof Uint8Array ? Buffer.from(value) : typeof value === 'bigint' ? `${value}` : value;

export class MysqlLink implements Link {
  readonly kind = 'mysql';
  isOpen = true;
  /** mysql2 tells the connection of a broken socket, and not the statement that waits on it. */
  private running: RowFeed | undefined;

  private constructor(
    readonly client: mysql.Connection,
    private readonly socket: net.Socket,
    private readonly endpoint: Endpoint,
    readonly product: string,
  ) {
    client.on('error', (error: QueryError) => error.fatal && this.lose(error));
  }

  static async open(this: void, endpoint: Endpoint, giveUp: AbortSignal): Promise<MysqlLink> {
    const [client, socket] = await openClient(endpoint, giveUp);
    // A limit that the server sets for everyone would cut each result short without a word.
    await client.promise().query('SET sql_select_limit = 18446744073709551615');
    const [rows] = await client.promise().query('SELECT version()');
    const version = String(rows as unknown);
    const product = `${version.includes('MariaDB') ? 'MariaDB' : 'MySQL'} ${version.split('-')[0]}`;
    return new MysqlLink(client, socket, endpoint, product);
  }

  get inTransaction(): boolean {
    const { serverStatus } = this.client as mysql.Connection & { serverStatus: number };
    return (serverStatus & IN_TRANSACTION) !== 0;
  }

  execute(sql: string, values: Bound[]): AsyncIterable<Piece> {
    if (!this.isOpen) throw failures.connectionLost(this.endpoint);
    const feed = (this.running = new RowFeed(this.client));
    const statement =
      values.length > 0 || QUERY.test(sql)
        ? this.client.execute(sql, values.map(bindable) as string[])
        : this.client.query(sql);
    let types: string[] = [];
    let failure: Error | undefined;
    statement.on('fields', (fields: FieldPacket[] | undefined) => {
      const columns = fields?.map(columnOf);
      if (!columns) return;
      types = columns.map(({ type }) => type);
      feed.add({ columns });
    });
    statement.on('result', (result: unknown) => {
      if (!Array.isArray(result))
        return feed.add({ changed: Number((result as ResultSetHeader).affectedRows) });
      feed.addRow(types.map((type, at) => textOf(result[at] as string | null, type)));
    });
    statement.on('error', (error: QueryError) => {
      failure = error;
      if (error.fatal) this.lose(error);
    });
    statement.on('end', () => {
      if (this.running !== feed) return;
      this.running = undefined;
      feed.end(failure);
    });
    return feed.pieces;
  }

  async databases(ask: Ask): Promise<string[]> {
    return firstValues(await ask('SHOW DATABASES'));
  }

  async tables(ask: Ask): Promise<RemoteTable[]> {
    return remoteTables(
      await ask(`
        SELECT IF(DATABASE() IS NULL, table_schema, NULL), table_name, table_type = 'VIEW'
        FROM information_schema.tables
        WHERE table_schema = DATABASE()
          OR DATABASE() IS NULL AND table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')
        ORDER BY 1, 2`),
    );
  }

  async declarations(ask: Ask, { schema, name }: RemoteName): Promise<DeclaredColumn[]> {
    const here = 'table_schema = coalesce(?, DATABASE()) AND table_name = ?';
    const query = `
      SELECT column_name, column_type, is_nullable = 'YES', (
        SELECT seq_in_index FROM information_schema.statistics s
        WHERE ${here} AND index_name = 'PRIMARY' AND s.column_name = c.column_name)
      FROM information_schema.columns c WHERE ${here} ORDER BY ordinal_position`;
    return declaredColumns(await ask(query, [schema ?? null, name, schema ?? null, name]));
  }

  async cancel(): Promise<void> {
    const cancelling = async (endpoint: Endpoint, giveUp: AbortSignal): Promise<void> => {
      const [other] = await openClient(endpoint, giveUp);
      await other.promise().query(`KILL QUERY ${this.client.threadId}`);
      await other.promise().end();
    };
    await dial(cancelling, this.endpoint, undefined, CANCEL_DIAL_S);
  }

  explain(error: unknown): SluiceError {
    return this.isOpen && !/SHUTDOWN|CONNECTION_KILLED/.test(failures.codeOf(error))
      ? new SluiceError('query-failed', messageOf(error), {}, error)
      : failures.connectionLost(this.endpoint, error);
  }

  async close(): Promise<void> {
    if (this.isOpen && !this.running) this.client.end(() => undefined);
    this.lose(new Error('The connection was closed.'));
  }

  private lose(error: Error): void {
    const { running } = this;
    [this.isOpen, this.running] = [false, undefined];
    running?.end(error);
    this.socket.destroy();
  }
}
