// Store inside a Nest on a connection. The rows are first computed into a table of our own, and
// the target is touched only once the whole run has succeeded.
import { randomBytes } from 'node:crypto';
import { findColumn, sameName, type Column } from '../../../../operators/core/columns';
import { dottedName, remoteDataset, type RemoteName } from '../../../../operators/core/connection';
import { portKey } from '../../../../operators/core/ports';
import { located, notice, SluiceError, type Problem } from '../../../../operators/core/problem';
import { remoteTableSql } from '../../../../operators/core/remote-sql';
import type { Dataset, PreparedEffect } from '../../../../operators/core/services';
import { aliased, identifier, literal, select } from '../../../../operators/core/sql';
import { counted, quoted } from '../../../../operators/core/wording';
import { lengthLimitOf, type TableDescription } from '../../../connectors/link';
import { RemoteSession } from '../../../connectors/remote-session';
import { UNSUPPORTED, unsupported } from '../../../languages/server-sql/value';
import { UNWATCHED } from '../../../stores/tables/session';
import { alreadyExists, matchColumns, repeatedKey } from '../../../stores/tables/table-writer';
import type { PlannedWrite } from '../planner';
import type { Step } from '../step';
import type { Site } from './site';
import { createSql } from './upload';

type StoredColumn = TableDescription['columns'][number];

interface Plan {
  name: RemoteName;
  /** The table as it is now. */
  table?: TableDescription;
  /** The table is made anew. */
  isFresh: boolean;
  /** The rows, with the names and types of the table's columns. */
  rows: Step;
  notices: Problem[];
}

/** PostgreSQL cuts a longer name short without an error. */
const LONGEST_POSTGRES_NAME = 63;

/** DuckDB's SQL for a value in a stored column's type, which stops if the column would alter it. */
function unaltered({ name, type }: Column, stored: StoredColumn): string {
  const column = identifier(name);
  const cast = `TRY_CAST(${column} AS ${stored.type})`;
  const [, digits] =
    /^(?:timestamp|datetime)\((\d)\)/.exec(
      stored.declared.replace(/^(datetime|timestamp)$/, '$1(0)'),
    ) ?? [];
  const longest = stored.type === 'VARCHAR' ? lengthLimitOf(stored.declared) : undefined;
  const tests = [
    ...(longest === undefined ? [] : [`length(${cast}) > ${longest}`]),
    ...([type, 'VARCHAR'].includes(stored.type)
      ? []
      : [`TRY_CAST(${cast} AS ${type}) IS DISTINCT FROM ${column}`]),
    ...(stored.type === 'TIMESTAMP' && Number(digits) < 6
      ? [`microsecond(${cast}) % ${10 ** (6 - Number(digits))} <> 0`]
      : []),
  ];
  const words = `The column ${quoted(name)} is ${stored.declared} in the table, and cannot hold one of the values unchanged.`;
  return tests.length
    ? `CASE WHEN ${tests.join(' OR ')} THEN error(${literal(words)}) ELSE ${cast} END`
    : cast;
}

export class ServerWrite {
  readonly operator: string;
  readonly rows: Step;

  constructor(
    private readonly site: Site,
    private readonly planned: PlannedWrite,
  ) {
    this.operator = planned.operator;
    this.rows = planned.rows;
  }

  async check(): Promise<Problem[]> {
    return (await this.plan()).notices;
  }

  /** The operators whose work the write does on the server. */
  operators(): string[] {
    return this.site.partsOf(this.rows).own.map(({ operator }) => operator);
  }

  async prepare(): Promise<PreparedEffect & { target: Dataset; isFresh: boolean }> {
    const { server, dialect } = this.site;
    const { operator } = this;
    const plan = await this.plan();
    const { name, isFresh, rows } = plan;
    // Where a transaction cannot make a table, the staging table is a real one, and is renamed.
    const isReal = dialect.kind === 'hive' || (dialect.kind === 'mysql' && isFresh);
    const own = `sluice_${randomBytes(8).toString('hex')}`;
    const staging = isReal ? this.sibling(name, own) : dialect.name(own);
    await this.site.send(rows);
    if (isReal) server.atEnd(`DROP TABLE IF EXISTS ${staging}`);
    await server.run(createSql(dialect, staging, this.columnsOf(rows), isReal ? '' : 'TEMPORARY '));
    await server.run(`INSERT INTO ${staging} ${this.site.sqlFor(rows, ({ sql }) => sql)}`);
    const count = Number((await server.firstRow(`SELECT count(*) FROM ${staging}`))?.[0]);
    const keys = this.planned.write.keys
      .map((key) => dialect.name(findColumn(rows.columns, key)?.name ?? key))
      .join(', ');
    const repeated =
      keys &&
      (await server.firstRow(
        `SELECT ${keys} FROM ${staging} GROUP BY ${keys} HAVING count(*) > 1 LIMIT 1`,
      ));
    if (repeated) throw repeatedKey(repeated);
    return {
      target: remoteDataset(server.connection, name),
      isFresh,
      commit: async () => {
        const remote = await server.session();
        if (isFresh && isReal) await this.swap(remote, plan, staging);
        else if (dialect.kind === 'hive') await remote.run(this.insertSql(plan, staging));
        else await remote.transaction(() => this.apply(remote, plan, staging));
        await server.forget();
        const message = `Stored ${counted(count, 'row')} in ${quoted(dottedName(name))} on ${quoted(server.connection.name)}.`;
        return [...plan.notices, notice('stored', message, { operator })];
      },
    };
  }

  private async plan(): Promise<Plan> {
    const { operator, site } = this;
    try {
      return await site.worded(() => this.planUnworded());
    } catch (error) {
      throw located(error, { operator, setting: ['table'] });
    }
  }

  private async planUnworded(): Promise<Plan> {
    const { site, operator } = this;
    const { write, rows } = this.planned;
    const { kind } = site.dialect;
    const { name, table } = await site.find(write.table);
    const isFresh = !table || write.mode === 'replace';
    if (table && write.mode === 'create') throw alreadyExists(write.table);
    if (write.mode === 'upsert' && kind === 'hive') {
      throw new SluiceError(UNSUPPORTED, 'Spark cannot update the rows of a table.', {
        hint: 'Join the old rows with the new, and replace the table.',
        setting: ['mode'],
      });
    }
    if (
      isFresh &&
      site.writes
        .slice(0, site.writes.indexOf(this))
        .some((other) => sameName(other.planned.write.table, write.table))
    )
      throw new SluiceError(
        'rival-writes',
        `This would overwrite what another Store writes to ${quoted(write.table)}.`,
      );
    for (const each of isFresh ? [name, ...rows.columns] : []) {
      if (kind === 'postgresql' && Buffer.byteLength(each.name) > LONGEST_POSTGRES_NAME)
        throw unsupported(`the long name ${quoted(each.name)}`);
    }
    const existing = isFresh ? undefined : table.columns;
    const notices = existing
      ? matchColumns(write.table, rows.columns, existing).map((each) => ({ ...each, operator }))
      : [];
    const items = rows.columns.map((column) => {
      const stored = findColumn(existing ?? [], column.name) as StoredColumn | undefined;
      const { name: storedName, type } = stored ?? column;
      return {
        name: storedName,
        type,
        sql: stored ? unaltered(column, stored) : identifier(column.name),
      };
    });
    const query = select(
      items.map((item) => aliased(item.sql, item.name)),
      identifier(rows.port),
    );
    const conformed = await site.stepOver(
      rows,
      portKey(operator, '@stored'),
      query,
      items.map(({ sql: _, ...column }) => column),
    );
    createSql(site.dialect, '', this.columnsOf(conformed));
    return { name, table, isFresh, rows: conformed, notices };
  }

  private columnsOf({ columns }: Step): Column[] {
    return columns.map(({ name, type }) => ({ name: this.site.dialect.name(name), type }));
  }

  private sibling(table: RemoteName, name = table.name): string {
    return remoteTableSql(this.site.dialect.kind, { schema: table.schema, name });
  }

  private insertSql({ name, rows }: Plan, staging: string, where = ''): string {
    const names = this.columnsOf(rows)
      .map((column) => column.name)
      .join(', ');
    return `INSERT INTO ${this.sibling(name)} (${names}) SELECT ${names} FROM ${staging} AS s ${where}`;
  }

  private async apply(remote: RemoteSession, plan: Plan, staging: string): Promise<void> {
    const { dialect } = this.site;
    const { table, isFresh, rows } = plan;
    const target = this.sibling(plan.name);
    if (isFresh && table) await remote.run(`DROP TABLE ${target}`);
    if (isFresh) await remote.run(createSql(dialect, target, this.columnsOf(rows)));
    const keys = this.planned.write.keys.flatMap(
      (key) => (findColumn(table?.columns ?? [], key) as StoredColumn) ?? [],
    );
    if (isFresh || keys.length === 0) {
      await remote.run(this.insertSql(plan, staging));
      return;
    }
    const same = keys
      .map((key) =>
        dialect.same(
          `(${this.site.storedValue(this.operator, key).sql})`,
          `s.${dialect.name(key.name)}`,
          key.type,
        ),
      )
      .join(' AND ');
    const changes = this.columnsOf(rows)
      .map(({ name }) => `${dialect.kind === 'mysql' ? 't.' : ''}${name} = s.${name}`)
      .join(', ');
    await remote.run(
      dialect.kind === 'mysql'
        ? `UPDATE ${target} AS t JOIN ${staging} AS s ON ${same} SET ${changes}`
        : `UPDATE ${target} AS t SET ${changes} FROM ${staging} AS s WHERE ${same}`,
    );
    await remote.run(
      this.insertSql(
        plan,
        staging,
        `WHERE NOT EXISTS (SELECT 1 FROM ${target} AS t WHERE ${same})`,
      ),
    );
  }

  /** Puts the staging table in the target's place. Whatever fails, the old table is put back. */
  private async swap(remote: RemoteSession, { name, table }: Plan, staging: string): Promise<void> {
    const [target, old] = [
      this.sibling(name),
      this.sibling(name, `sluice_old_${randomBytes(8).toString('hex')}`),
    ];
    const done: [string, string][] = [];
    const rename = (from: string, to: string): Promise<unknown> =>
      remote.unstoppable.run(
        remote.kind === 'mysql'
          ? `RENAME TABLE ${from} TO ${to}`
          : `ALTER TABLE ${from} RENAME TO ${to}`,
      );
    try {
      for (const move of [...(table ? [[target, old]] : []), [staging, target]] as [
        string,
        string,
      ][]) {
        await rename(...move);
        done.unshift(move);
      }
      // With no time limit: if a slow drop were given up and yet went through, both tables would be lost.
      if (table) await new RemoteSession(remote.link, UNWATCHED.signal).run(`DROP TABLE ${old}`);
    } catch (error) {
      for (const [from, to] of done) await rename(to, from);
      throw error;
    }
  }
}
