import { AsyncLocalStorage } from 'node:async_hooks';
import { foldName } from '../../../operators/core/columns';
import type { ColumnLineage } from '../../../operators/core/lineage';
import { problemOf, SluiceError } from '../../../operators/core/problem';
import type { Dataset } from '../../../operators/core/services';
import { literal } from '../../../operators/core/sql';
import { DATABASE } from '../tables/database';
import type { Session } from '../tables/session';
import { statementToKeep, withoutSecret } from './secrets';

/** The schema in which Sluice keeps its own records, beside the user's tables. */
export const CATALOG_SCHEMA = '_sluice';
export const WRITES = `${DATABASE}.${CATALOG_SCHEMA}.writes`;
const MACROS = `${DATABASE}.${CATALOG_SCHEMA}.macros`;

export interface WriteRecord {
  /** What made the write: a process file's path, `console` or `import`. */
  origin: string;
  /** `process`, or the language of the statement. */
  language: string;
  statement: string;
  reads: Dataset[];
  target: Dataset;
  /** The write made its target anew, and left nothing of what that name held before. */
  isFresh?: boolean;
  /** The columns that it wrote. Absent where only `reads` is known. */
  columns?: ColumnLineage[];
  /** A `rename` has the old name as its one read. A `rename-column` has the old as its column's source. */
  action?: 'drop' | 'rename' | 'rename-column';
  /** A later batch of a stream, whose first is on record and stands for all. */
  isRepeat?: boolean;
}

export interface Trigger {
  table: string;
  /** INSERT, UPDATE or DELETE. */
  event: string;
  sql: string;
}

function columnsJson(columns: ColumnLineage[]): string {
  return JSON.stringify(columns, (key, value: unknown) =>
    key === 'dataset' ? withoutSecret(value as Dataset) : value,
  );
}

/** The run and the file on whose behalf a console's statements are being run. */
export const occasion = new AsyncLocalStorage<{ run?: string; origin?: string }>();

/** Another store has committed by the time the record fails, and a second try would write twice. */
function unrecorded(cause: unknown): SluiceError {
  return new SluiceError(
    'unrecorded',
    `The change was saved, but the catalog could not record it. ${problemOf(cause).message}`,
    { hint: 'Do not repeat it.' },
    cause,
  );
}

function datasetSql(dataset: Dataset): string {
  const { kind, name } = withoutSecret(dataset);
  return `{'kind': ${literal(kind)}, 'name': ${literal(name)}}`;
}

/**
 * The one write path. A write and its record commit in the same transaction, and the versions that
 * the step cache depends on move with them.
 */
export class WriteLog {
  private readonly versions = new Map<string, number>();
  private epoch = 0;
  /** Rises with each statement that may have made or dropped tables which no record names. */
  unnamedChanges = 0;
  private announcing: NodeJS.Timeout | undefined;
  private readonly listeners = new Set<() => void>();

  /** Most workspaces have none, and need not ask with each write. */
  private mayHaveTriggers = true;
  /** Adds what the triggers wrote. The engine sets it, since it takes reading their SQL. */
  traceTriggers?: (
    session: Session,
    triggers: Trigger[],
    records: WriteRecord[],
  ) => Promise<WriteRecord[]>;

  /** `macros` has the folded name of every macro ever made. DuckDB takes 20 ms to list them. */
  private constructor(readonly macros: Set<string>) {}

  static async open(session: Session): Promise<WriteLog> {
    const macros = await session.rows<{ name: string }>(`
      CREATE SCHEMA IF NOT EXISTS ${DATABASE}.${CATALOG_SCHEMA};
      CREATE SEQUENCE IF NOT EXISTS ${DATABASE}.${CATALOG_SCHEMA}.write_ids;
      CREATE TABLE IF NOT EXISTS ${WRITES} (
        id BIGINT, written_at TIMESTAMPTZ, origin VARCHAR, language VARCHAR, statement VARCHAR,
        reads STRUCT(kind VARCHAR, name VARCHAR)[], target STRUCT(kind VARCHAR, name VARCHAR),
        fresh BOOLEAN, run VARCHAR, action VARCHAR, columns VARCHAR
      );
      CREATE TABLE IF NOT EXISTS ${MACROS} (name VARCHAR);
      FROM ${MACROS}`);
    return new WriteLog(new Set(macros.map(({ name }) => name)));
  }

  async noteMacro(session: Session, name: string): Promise<void> {
    if (this.macros.has(foldName(name))) return;
    await session.run(`INSERT INTO ${MACROS} VALUES (${literal(foldName(name))})`);
    this.macros.add(foldName(name));
  }

  /** Runs `work` and records it: both take effect, or neither. The work may add to `records`. */
  async commit<T>(session: Session, records: WriteRecord[], work: () => Promise<T>): Promise<T> {
    await session.run('BEGIN');
    let result: T;
    let all: WriteRecord[];
    try {
      result = await work();
      all = await this.record(session, records);
    } catch (error) {
      await session.unstoppable.run('ROLLBACK');
      throw error;
    }
    try {
      await session.unstoppable.run('COMMIT');
    } catch (error) {
      throw records.length > 0 && records.every(({ target }) => target.kind !== 'table')
        ? unrecorded(error)
        : error;
    } finally {
      this.moveVersions(all);
    }
    return result;
  }

  private moveVersions(records: WriteRecord[]): void {
    if (records.length === 0) this.unnamedChanges++;
    // A rename changes what both names hold.
    for (const target of records.flatMap((each) => [
      each.target,
      ...(each.action === 'rename' ? each.reads : []),
    ])) {
      const key = this.keyOf(target);
      this.versions.set(key, (this.versions.get(key) ?? 0) + 1);
    }
    if (records.length > 0 && records.every(({ isRepeat }) => isRepeat)) this.announceSoon();
    else this.announce();
  }

  /** Call it after a statement that may have made a trigger. */
  forgetTriggers(): void {
    this.mayHaveTriggers = true;
  }

  private async withTriggers(session: Session, records: WriteRecord[]): Promise<WriteRecord[]> {
    if (!this.mayHaveTriggers || !records.some(({ target }) => target.kind === 'table'))
      return records;
    // Cleared first, since a trigger may be made meanwhile.
    this.mayHaveTriggers = false;
    const triggers = await session.unstoppable.rows<Trigger>(`
      SELECT if(schema_name = 'main', '', schema_name || '.') || table_name AS "table", event_manipulation AS event, sql
      FROM duckdb_triggers() WHERE database_name = ${literal(DATABASE)}`);
    this.mayHaveTriggers ||= triggers.length > 0;
    return (
      (triggers.length > 0 && (await this.traceTriggers?.(session, triggers, records))) || records
    );
  }

  /**
   * Records writes, and those of their triggers, inside a transaction that the user opened. Call
   * `invalidateAll` when it ends.
   */
  async record(session: Session, given: WriteRecord[]): Promise<WriteRecord[]> {
    const records = await this.withTriggers(session, given);
    const { run = null, origin: caller } = occasion.getStore() ?? {};
    for (const {
      language,
      statement,
      reads,
      target,
      isFresh = false,
      action = null,
      columns,
      ...record
    } of records.filter(({ isRepeat }) => !isRepeat)) {
      const origin = (record.origin === 'console' && caller) || record.origin;
      await session.run(`INSERT INTO ${WRITES} VALUES (
        nextval('${DATABASE}.${CATALOG_SCHEMA}.write_ids'), now(), ${literal(origin)}, ${literal(language)},
        ${literal(statementToKeep(statement))}, [${reads.map(datasetSql).join(', ')}], ${datasetSql(target)}, ${isFresh},
        ${literal(run)}, ${literal(action)}, ${literal(columns ? columnsJson(columns) : null)})`);
    }
    return records;
  }

  /** For a statement that might have changed anything. */
  invalidateAll(isRecorded = false): void {
    if (!isRecorded) this.unnamedChanges++;
    this.epoch++;
    this.announce();
  }

  /** Differs after every write that could have changed the dataset. */
  versionOf(dataset: Dataset): string {
    return `${this.epoch}.${this.versions.get(this.keyOf(dataset)) ?? 0}`;
  }

  /** The writes to a dataset in order, from the last that made it anew. None, if none did. */
  sinceMade(session: Session, { kind, name }: Dataset): Promise<WriteRecord[]> {
    return session.rows<WriteRecord>(`
      SELECT origin, language, statement, reads, target FROM ${WRITES}
      WHERE target.kind = ${literal(kind)} AND lower(target.name) = lower(${literal(name)})
      QUALIFY id >= max(id) FILTER (fresh) OVER () ORDER BY id`);
  }

  /** The names of the columns in the latest write to a dataset, if its record has them. */
  async latestColumns(session: Session, { kind, name }: Dataset): Promise<string[] | undefined> {
    const [latest] = await session.rows<{ columns: string | null }>(`
      SELECT columns FROM ${WRITES} WHERE target.kind = ${literal(kind)} AND target.name = ${literal(name)}
      ORDER BY id DESC LIMIT 1`);
    return latest?.columns
      ? (JSON.parse(latest.columns) as ColumnLineage[]).map((each) => each.name)
      : undefined;
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** For changes that come many times a second: those of one second are announced together. */
  announceSoon(): void {
    if (this.announcing) return;
    this.announcing = setTimeout(() => {
      this.announcing = undefined;
      this.announce();
    }, 1000).unref();
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }

  private keyOf({ kind, name }: Dataset): string {
    return `${kind}:${foldName(name)}`;
  }
}
