import { setTimeout as sleep } from 'node:timers/promises';
import type { HiveDriver } from 'hive-driver';
import type { RemoteName } from '../../../operators/core/connection';
import { messageOf, SluiceError } from '../../../operators/core/problem';
import { remoteTableSql, SPELLINGS } from '../../../operators/core/remote-sql';
import { CANCEL_DIAL_S, dial } from '../connect';
import { connectionLost, unknownDatabase } from '../failures';
import {
  drain,
  firstValues,
  type Ask,
  type Bound,
  type DeclaredColumn,
  type Endpoint,
  type Link,
  type Piece,
  type RemoteTable,
} from '../link';
import { Channel } from './channel';
import { columnOf, rowsOf, type ThriftField } from './types';

type SessionHandle = Awaited<ReturnType<HiveDriver['openSession']>>['sessionHandle'];
type Started = Awaited<ReturnType<HiveDriver['executeStatement']>>;
type Handle = Started['operationHandle'];

const PROTOCOL_V10 = 9;
const [FINISHED, CANCELLED, CLOSED, ERROR, TIMED_OUT] = [2, 3, 4, 5, 8];
const [DBMS_NAME, DBMS_VERSION] = [17, 18];
const PAGE_ROWS = 10_000;
const POLL_MS = 5;
/**
 * A cancel ends only the jobs that Spark has by then, and another of its threads may be about to
 * submit one. Closing the statement cancels once more, and is the last chance to, so it waits.
 */
const LATE_JOB_MS = 5000;
/**
 * A cancel interrupts Spark's thread. While that is asking the metastore, it leaks one of the
 * metastore's few connections, and without them the whole server hangs. So a statement gets this
 * long to end, or at least to be planned.
 */
const PLANNING_MS = 1500;
const QUOTED_OR_PLACE = /'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|`[^`]*`|--.*|\/\*[^]*?\*\/|\?/g;

function literalOf(value: Bound): string {
  if (typeof value === 'string') return SPELLINGS.hive.text(value);
  if (value instanceof Uint8Array) return `unhex('${Buffer.from(value).toString('hex')}')`;
  if (typeof value === 'number' && !Number.isSafeInteger(value))
    return `CAST('${value}' AS DOUBLE)`;
  return `(${value})`;
}

/** HiveServer2 binds nothing, so values are written into the statement. */
function withValues(sql: string, values: Bound[]): string {
  let at = 0;
  return values.length === 0
    ? sql
    : sql.replace(QUOTED_OR_PLACE, (text) =>
        text === '?' ? literalOf(values[at++] ?? null) : text,
      );
}

/** The server's sentence, without the Java classes before it and the plan and the stack after it. */
function sentenceOf(error: unknown): string {
  return messageOf(error)
    .replace(/\n\s+at [^]*|;?\n(?:['!]?[A-Z]\w+ .*\n)?[+:]- [^]*|\n+== SQL[^]*/, '')
    .replace(/^(?:(?:Error running query|[\w.]+(?:Exception|Error)): |\[[A-Z_.]+\] |\s)+/, '')
    .trim();
}

export class HiveLink implements Link {
  readonly kind = 'hive';
  readonly inTransaction = false;
  product = 'HiveServer2';
  private running: Handle | undefined;
  private startedAt = 0;
  private isClosed = false;
  /** Settles when the last statement that was cancelled has been closed. */
  private lingering: Promise<void> | undefined;

  private constructor(
    private readonly channel: Channel,
    private readonly sessionHandle: SessionHandle,
    private readonly endpoint: Endpoint,
  ) {}

  static async open(this: void, endpoint: Endpoint, giveUp: AbortSignal): Promise<HiveLink> {
    const channel = await Channel.open(endpoint, giveUp);
    const { sessionHandle } = await channel.call((driver) =>
      driver.openSession({ client_protocol: PROTOCOL_V10, username: endpoint.user }),
    );
    const link = new HiveLink(channel, sessionHandle, endpoint);
    const info = async (infoType: number): Promise<string | undefined> =>
      (await channel.call((driver) => driver.getInfo({ sessionHandle, infoType }))).infoValue
        .stringValue;
    link.product = `${await info(DBMS_NAME)} ${await info(DBMS_VERSION)}`;
    if (endpoint.database && endpoint.database !== 'default') {
      try {
        await drain(link.execute(`USE ${SPELLINGS.hive.name(endpoint.database)}`, []));
      } catch (error) {
        throw error instanceof SluiceError ? error : unknownDatabase(endpoint, sentenceOf(error));
      }
    }
    return link;
  }

  get isOpen(): boolean {
    return this.channel.isOpen && !this.isClosed;
  }

  execute(sql: string, values: Bound[]): AsyncIterable<Piece> {
    const { sessionHandle } = this;
    const statement = withValues(sql, values);
    return this.operate((driver) =>
      driver.executeStatement({ sessionHandle, statement, runAsync: true }),
    );
  }

  async databases(ask: Ask): Promise<string[]> {
    return firstValues(await ask('SHOW DATABASES'));
  }

  async tables(ask: Ask): Promise<RemoteTable[]> {
    const [current] = firstValues(await ask('SELECT current_database()'));
    const { sessionHandle } = this;
    const tables: RemoteTable[] = [];
    for await (const piece of this.operate((driver) => driver.getTables({ sessionHandle }))) {
      for (const [, schema, name, type] of 'rows' in piece ? piece.rows : [])
        tables.push({
          ...(schema && schema !== current && { schema }),
          name: name ?? '',
          isView: type?.includes('VIEW') ?? false,
        });
    }
    const order = ({ schema = '', name }: RemoteTable): string => `${schema} ${name}`;
    return tables.toSorted((left, right) => (order(left) < order(right) ? -1 : 1));
  }

  async declarations(ask: Ask, table: RemoteName): Promise<DeclaredColumn[]> {
    const rows = await ask(`DESCRIBE ${remoteTableSql(this.kind, table)}`).catch(
      (error: unknown) => {
        if (/cannot be found|not found/i.test(messageOf(error))) return [];
        throw error;
      },
    );
    // Partition columns are listed a second time, under a heading.
    const end = rows.findIndex(([name, type]) => !name?.trim() || !type?.trim());
    return rows.slice(0, end < 0 ? undefined : end).map(([name, declared]) => ({
      name: name ?? '',
      declared: declared ?? '',
      nullable: true,
      keyPlace: 0,
    }));
  }

  async cancel(): Promise<void> {
    const operationHandle = this.running;
    if (operationHandle && performance.now() - this.startedAt >= PLANNING_MS)
      await this.aside((driver) => driver.cancelOperation({ operationHandle }));
  }

  explain(error: unknown): SluiceError {
    return error instanceof SluiceError
      ? error
      : new SluiceError('query-failed', sentenceOf(error), {}, error);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    // The server would close a cancelled statement along with the socket, too soon.
    if (this.lingering && !this.running) void this.lingering.then(() => this.channel.close());
    else this.channel.close();
  }

  /** On a second socket, since the first may be waiting for the server's long poll. */
  private aside(request: Parameters<Channel['call']>[0]): Promise<void> {
    const asking = async (endpoint: Endpoint, giveUp: AbortSignal): Promise<void> => {
      const other = await Channel.open(endpoint, giveUp);
      await other.call(request);
      other.close();
    };
    return dial(asking, this.endpoint, undefined, CANCEL_DIAL_S);
  }

  private async *operate(start: (driver: HiveDriver) => Promise<Started>): AsyncIterable<Piece> {
    const { channel } = this;
    if (this.isClosed) throw connectionLost(this.endpoint);
    const { operationHandle } = await channel.call(start);
    const closing = (driver: HiveDriver): ReturnType<HiveDriver['closeOperation']> =>
      driver.closeOperation({ operationHandle });
    this.running = operationHandle;
    this.startedAt = performance.now();
    let isCancelled = false;
    try {
      const { operationState, errorMessage } = await this.ending(operationHandle);
      isCancelled = operationState === CANCELLED;
      if (operationState !== FINISHED)
        throw new Error(errorMessage || 'The server stopped the statement.');
      if (!operationHandle.hasResultSet) return;
      const { schema } = await channel.call((driver) =>
        driver.getResultSetMetadata({ operationHandle }),
      );
      const columns = ((schema?.columns ?? []) as unknown as ThriftField[]).map(columnOf);
      const page = async (): Promise<ReturnType<typeof rowsOf>> => {
        const request = { operationHandle, orientation: 0, maxRows: PAGE_ROWS as never };
        const { results } = await channel.call((driver) => driver.fetchResults(request));
        return rowsOf(results?.columns ?? []);
      };
      let rows = await page();
      // Spark answers a command with an empty column of this name.
      if (rows.length === 0 && columns.length === 1 && columns[0]?.name === 'Result') return;
      yield { columns };
      // `hasMoreRows` is false even while rows remain.
      for (; rows.length > 0; rows = await page()) yield { rows };
    } finally {
      this.running = undefined;
      if (isCancelled)
        this.lingering = sleep(LATE_JOB_MS).then(() => this.aside(closing).catch(() => {}));
      else await channel.call(closing).catch(() => {});
    }
  }

  private async ending(operationHandle: Handle): ReturnType<HiveDriver['getOperationStatus']> {
    for (; ; await sleep(POLL_MS)) {
      const status = await this.channel.call((driver) =>
        driver.getOperationStatus({ operationHandle }),
      );
      if ([FINISHED, CANCELLED, CLOSED, ERROR, TIMED_OUT].includes(status.operationState ?? 0))
        return status;
    }
  }
}
