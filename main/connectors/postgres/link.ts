import os from 'node:os';
import pg from 'pg';
import type { RemoteName } from '../../../operators/core/connection';
import { messageOf, SluiceError } from '../../../operators/core/problem';
import { remoteTableSql } from '../../../operators/core/remote-sql';
import { CANCEL_DIAL_S, dial } from '../connect';
import * as failures from '../failures';
import { declaredColumns, firstValues, remoteTables } from '../link';
import type {
  Ask,
  Bound,
  DeclaredColumn,
  Endpoint,
  Link,
  Piece,
  RemoteRow,
  RemoteTable,
} from '../link';
import { RowFeed } from '../row-feed';
import { columnOf, converterOf } from './types';

/** The forms of values that `converterOf` expects, whatever the server's defaults are. */
const SETTINGS = `SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3;
  SELECT current_setting('server_version') AS version, pg_backend_pid() AS process`;

function refusal(endpoint: Endpoint, error: unknown): unknown {
  const [code, said] = [failures.codeOf(error), messageOf(error)];
  if (said.includes('does not support SSL')) return failures.tlsAbsent(endpoint);
  if (code === '28000' && /no encryption|SSL off/.test(said)) return failures.tlsRequired(endpoint);
  if (code === '28000') return failures.signInFailed({ ...endpoint, password: '' }, said);
  if (code === '28P01') return failures.signInFailed(endpoint, said);
  return code === '3D000' || code === '42501' ? failures.unknownDatabase(endpoint, said) : error;
}

async function openClient(endpoint: Endpoint, giveUp: AbortSignal): Promise<pg.Client> {
  const { host, port, user, database, password, tls } = endpoint;
  const client = new pg.Client({
    host,
    port,
    user: user || os.userInfo().username,
    database: database || 'postgres',
    // A function, or pg would send this host whatever PGPASSWORD holds.
    password: () => password || Promise.reject(failures.signInFailed(endpoint, 'none was given')),
    ssl: tls ? { ...tls, host } : false,
    application_name: 'Sluice',
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  client.on('error', () => undefined);
  giveUp.addEventListener('abort', () => client.connection.stream.destroy());
  await client.connect().catch((error: unknown) => {
    throw refusal(endpoint, error);
  });
  return client;
}

/** Takes the protocol's messages before pg parses them, so that values stay the server's text. */
function statementFor(
  sql: string,
  values: Bound[],
  feed: RowFeed,
  isUsual: () => boolean,
): pg.Query {
  let converters: [number, (text: string) => string][] = [];
  // The extended protocol runs exactly one statement.
  const query = new pg.Query({ text: sql, values, queryMode: 'extended' } as pg.QueryConfig);
  return Object.assign(query, {
    handleRowDescription({ fields }: { fields: pg.FieldDef[] }) {
      const columns = fields
        .map(columnOf)
        .map((column) =>
          isUsual() || !/^(DATE|TIMESTAMP|INTERVAL)/.test(column.type)
            ? column
            : { ...column, type: 'VARCHAR' },
        );
      converters = columns.flatMap((column, at) => {
        const convert = converterOf(column);
        return convert ? [[at, convert]] : [];
      });
      feed.add({ columns });
    },
    handleDataRow({ fields }: { fields: RemoteRow }) {
      for (const [at, convert] of converters) fields[at] &&= convert(fields[at]);
      feed.addRow(fields);
    },
    handleCommandComplete({ text }: { text: string }) {
      const count = / (\d+)$/.exec(text)?.[1];
      if (count) feed.add({ changed: Number(count) });
    },
    handleCopyInResponse(connection: pg.Connection & { sendCopyFail(reason: string): void }) {
      connection.sendCopyFail('Sluice has no input to give it');
      connection.sync();
    },
    handleError: (error: Error) => feed.end(error),
    handleReadyForQuery: () => feed.end(),
  });
}

export class PostgresLink implements Link {
  readonly kind = 'postgresql';
  isOpen = true;
  inTransaction = false;
  /** Settings that the user has changed so that DuckDB could misread dates, which then stay text. */
  private readonly oddStyles = new Set<string>();

  private constructor(
    readonly client: pg.Client,
    private readonly endpoint: Endpoint,
    readonly product: string,
    private readonly process: number,
  ) {
    for (const event of ['error', 'end'] as const)
      client.on(event as 'end', () => (this.isOpen = false));
    client.connection.on('parameterStatus', (status: Record<string, string>) => {
      const { parameterName: name = '', parameterValue: value = '' } = status;
      if (name.endsWith('Style') && !/^(ISO,|postgres$)/.test(value)) this.oddStyles.add(name);
      else this.oddStyles.delete(name);
    });
    client.connection.on('readyForQuery', ({ status }: { status: string }) => {
      this.inTransaction = status !== 'I';
    });
  }

  static async open(this: void, endpoint: Endpoint, giveUp: AbortSignal): Promise<PostgresLink> {
    const client = await openClient(endpoint, giveUp);
    const results = (await client.query(SETTINGS)) as unknown as pg.QueryResult[];
    const [{ version, process }] = results.flatMap(({ rows }): unknown[] => rows) as [
      { version: string; process: number },
    ];
    return new PostgresLink(client, endpoint, `PostgreSQL ${version.split(' ')[0]}`, process);
  }

  execute(sql: string, values: Bound[]): AsyncIterable<Piece> {
    const feed = new RowFeed(this.client.connection.stream);
    this.client.query(statementFor(sql, values, feed, () => this.oddStyles.size === 0));
    return feed.pieces;
  }

  async databases(ask: Ask): Promise<string[]> {
    return firstValues(
      await ask('SELECT datname FROM pg_database WHERE NOT datistemplate ORDER BY 1'),
    );
  }

  async tables(ask: Ask): Promise<RemoteTable[]> {
    return remoteTables(
      await ask(`
        SELECT CASE WHEN NOT pg_table_is_visible(c.oid) THEN n.nspname END, c.relname, (c.relkind IN ('v', 'm'))::int
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
          AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND has_schema_privilege(n.oid, 'USAGE')
        ORDER BY 1 NULLS FIRST, 2`),
    );
  }

  async declarations(ask: Ask, table: RemoteName): Promise<DeclaredColumn[]> {
    // A domain's name would hide the length or the places that it has.
    const query = `
      SELECT a.attname, (
        WITH RECURSIVE types(id, modifier, depth) AS (
          SELECT a.atttypid, a.atttypmod, 0 UNION ALL
          SELECT typbasetype, typtypmod, depth + 1 FROM types JOIN pg_type ON oid = id AND typtype = 'd')
        SELECT format_type(id, modifier) FROM types ORDER BY depth DESC LIMIT 1
      ), (NOT a.attnotnull)::int, array_position(k.conkey, a.attnum)
      FROM pg_attribute a LEFT JOIN pg_constraint k ON k.conrelid = a.attrelid AND k.contype = 'p'
      WHERE a.attrelid = to_regclass($1) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`;
    return declaredColumns(await ask(query, [remoteTableSql(this.kind, table)]));
  }

  async cancel(): Promise<void> {
    const cancelling = async (endpoint: Endpoint, giveUp: AbortSignal): Promise<void> => {
      const other = await openClient(endpoint, giveUp);
      await other.query('SELECT pg_cancel_backend($1)', [this.process]);
      await other.end();
    };
    await dial(cancelling, this.endpoint, undefined, CANCEL_DIAL_S);
  }

  explain(error: unknown): SluiceError {
    const isFatal = /^(57P0|08)/.test(failures.codeOf(error));
    if (!(error instanceof pg.DatabaseError) || isFatal) {
      return this.isOpen && !isFatal
        ? new SluiceError('query-failed', messageOf(error), {}, error)
        : failures.connectionLost(this.endpoint, error);
    }
    const start = Number(error.position) - 1;
    const details = {
      hint: [error.detail, error.hint].filter(Boolean).join('\n') || undefined,
      span: start >= 0 ? { start, end: start + 1 } : undefined,
    };
    return new SluiceError('query-failed', error.message, details, error);
  }

  async close(): Promise<void> {
    this.isOpen = false;
    const ending = this.client.end();
    this.client.connection.stream.destroy();
    await ending;
  }
}
