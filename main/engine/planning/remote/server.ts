import {
  dottedName,
  type Connection,
  type RemoteName,
} from '../../../../operators/core/connection';
import {
  isCancelled,
  locating,
  problemOf,
  SluiceError,
  type ProblemDetails,
} from '../../../../operators/core/problem';
import type { TableDescription } from '../../../connectors/link';
import type { RemoteResult, RemoteSession } from '../../../connectors/remote-session';
import { RAISED, type Dialect } from '../../../languages/server-sql/dialect';
import { MESSAGE_VARIABLE } from '../../../languages/server-sql/dialects/mariadb';
import { declaredType } from '../../../languages/server-sql/dialects/spark';
import { CONNECTIONS } from '../../connections/connections';
import type { Opener } from '../../resources';
import type { SiteJob } from './sites';

const REMEMBERED_MS = 30_000;
const RAISED_MESSAGE = new RegExp(`${RAISED.start}(.*?)::(.*?)${RAISED.end}`, 's');

/** What servers have said of their tables, so that a check after each edit need not ask again. */
const DESCRIPTIONS: Opener<Map<string, { at: number; table?: TableDescription }>> = async () =>
  new Map();

/** One job's session on a server, opened when it is first needed. */
export class Server {
  private opening: Promise<RemoteSession> | undefined;
  private readonly cleanUps: string[] = [];

  constructor(
    private readonly job: SiteJob,
    readonly connection: Connection,
    private readonly dialect: Dialect,
    /** The Nest's setting, which is at fault if the server cannot be reached. */
    private readonly place: ProblemDetails,
  ) {}

  session(): Promise<RemoteSession> {
    this.opening ??= this.open().catch(locating(this.place));
    return this.opening;
  }

  async describe(table: RemoteName): Promise<TableDescription | undefined> {
    const known = await this.job.resources.open(DESCRIPTIONS);
    const key = JSON.stringify([this.connection, dottedName(table), table.schema]);
    const last = known.get(key);
    if (this.job.isOnlyPlanning && last && Date.now() - last.at < REMEMBERED_MS) return last.table;
    const found = await this.ask(table);
    known.set(key, { at: Date.now(), table: found });
    return found;
  }

  private async ask(table: RemoteName): Promise<TableDescription | undefined> {
    const remote = await this.session();
    if (remote.kind !== 'hive') {
      return remote.describe(table).catch((error: unknown) => {
        if (problemOf(error).code === 'missing-table') return undefined;
        throw error;
      });
    }
    // Spark's declarations tell arrays and objects from text, and spare a slow second query.
    const declared = await remote.link.declarations((sql) => remote.rows(sql), table);
    const columns = declared.map((column) => ({ ...column, type: declaredType(column.declared) }));
    return columns.length ? { ...table, columns, primaryKey: [] } : undefined;
  }

  /** Call after changing a table. */
  async forget(): Promise<void> {
    (await this.job.resources.open(DESCRIPTIONS)).clear();
  }

  /** Runs a statement that computes. It fails wherever the server has not done exactly as told. */
  async compute<T>(sql: string, consume: (result: RemoteResult) => Promise<T>): Promise<T> {
    if (this.job.isOnlyPlanning)
      throw new SluiceError('not-run', 'Only a run or a preview gives a server work.');
    const remote = await this.session();
    const result = await remote.stream(sql, [], consume).catch(async (error: unknown) => {
      throw await this.explain(remote, error);
    });
    // MariaDB only warns when it cuts a value short or gives up on a regular expression.
    const [warning] = remote.kind === 'mysql' ? await remote.rows('SHOW WARNINGS LIMIT 1') : [];
    if (warning) throw new SluiceError('query-failed', `MariaDB says: ${warning[2]}`);
    return result;
  }

  run(sql: string): Promise<void> {
    return this.compute(sql, async () => undefined);
  }

  /** The first value of a query, if it has a row. */
  firstRow(sql: string): Promise<(string | null)[] | undefined> {
    return this.compute(sql, async ({ batches }) => {
      let first;
      for await (const [row] of batches) first ??= row;
      return first;
    });
  }

  /** Has a statement run when the job ends, however it ends. */
  atEnd(sql: string): void {
    this.cleanUps.push(sql);
  }

  /** Temporary tables go with the session. */
  async close(): Promise<void> {
    const remote = await this.opening;
    for (const sql of this.cleanUps) await remote?.unstoppable.run(sql).catch(() => undefined);
    await remote?.close();
  }

  private async open(): Promise<RemoteSession> {
    const { resources, session } = this.job;
    const { title, settings } = this.dialect;
    const remote = await (await resources.open(CONNECTIONS)).open(this.connection, session.signal);
    try {
      if (!remote.link.product.startsWith(title))
        throw new SluiceError(
          'not-on-server',
          `A Nest can run on ${title}, but this server is ${remote.link.product}.`,
          {
            hint: 'Read Database brings its tables to this computer.',
          },
        );
      for (const setting of settings) await remote.run(setting);
      return remote;
    } catch (error) {
      await remote.close();
      throw error;
    }
  }

  /** Finds the sentence of an error that the query raised itself. */
  private async explain(remote: RemoteSession, error: unknown): Promise<unknown> {
    const { code, message } = problemOf(error);
    if (isCancelled(error) || code !== 'query-failed') return error;
    const [[kept] = []] =
      remote.kind === 'mysql' ? await remote.rows(`SELECT ${MESSAGE_VARIABLE}`) : [];
    const said = kept ?? (remote.kind === 'sqlite' ? message.replaceAll("''", "'") : message);
    const [, operator, sentence] = RAISED_MESSAGE.exec(said) ?? [];
    if (sentence === undefined)
      return new SluiceError(code, `${this.dialect.title} says: ${message}`, {}, error);
    return new SluiceError(code, sentence, operator ? { operator } : {}, error);
  }
}
