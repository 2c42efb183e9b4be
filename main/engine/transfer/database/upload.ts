import { randomBytes } from 'node:crypto';
import type { Column } from '../../../../operators/core/columns';
import { dottedName, type RemoteName } from '../../../../operators/core/connection';
import {
  isCancelled,
  problemOf,
  SluiceError,
  warning,
  type Problem,
} from '../../../../operators/core/problem';
import type { DatabaseWrite } from '../../../../operators/core/transfer-services';
import { counted, formatCount, quoted } from '../../../../operators/core/wording';
import type { TableDescription } from '../../../connectors/link';
import type { RemoteSession } from '../../../connectors/remote-session';
import { declaredFor } from './column-types';
import { load, type Mapping } from './load';
import type { Records } from './records';
import { columnNamed, findRemoteTable, missingTable, remoteNameOf } from './remote-names';
import type { Transfer } from './transfer';

interface Written {
  table: RemoteName;
  summary: string;
  notices: Problem[];
}

interface WriteChoices {
  /** Only these columns. For text, they are also the order of its fields. */
  columns?: string[];
  /** Whether any mode makes a table that is not there. */
  mayCreate: boolean;
}

const passingName = (): string => `sluice_${randomBytes(8).toString('hex')}`;

function mappingsOf(
  table: TableDescription,
  { columns: own }: Records,
  chosen?: string[],
): Mapping[] {
  const names = chosen ?? (own ?? table.columns).map(({ name }) => name);
  return names.map((name) => ({
    to: columnNamed(table.columns, name, 'The table'),
    from: own && columnNamed(own, name, 'The source'),
  }));
}

/** One transaction on a server. Nothing that is written shows until it commits. */
export class Upload {
  private readonly remote: RemoteSession;
  /** MySQL cannot undo a CREATE, so its new tables get their names only after the commit. */
  private readonly unnamed = new Map<string, string>();

  private constructor(private readonly transfer: Transfer) {
    this.remote = transfer.remote;
  }

  static async begin(transfer: Transfer): Promise<Upload> {
    const { remote } = transfer;
    if (remote.kind === 'hive')
      throw new SluiceError(
        'unsupported',
        'Hive and Spark cannot undo a failed write, so a transfer does not write to them.',
        {
          hint: 'Put a Store inside a Nest on that connection.',
        },
      );
    if (remote.kind === 'mysql')
      await remote.run(
        `SET sql_mode = concat(@@sql_mode, ',STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO')`,
      );
    await remote.run('BEGIN');
    return new Upload(transfer);
  }

  async write(write: DatabaseWrite, records: Records, choices: WriteChoices): Promise<Written> {
    const { remote } = this;
    const found = await findRemoteTable(remote, write);
    const name = found ?? remoteNameOf(write);
    const title = quoted(dottedName(name));
    if (found && write.mode === 'create')
      throw new SluiceError('table-exists', `The database already has a table ${title}.`, {
        fixes: [
          { kind: 'set', label: 'Replace its rows', setting: ['mode'], value: 'replace' },
          { kind: 'set', label: 'Append to it', setting: ['mode'], value: 'append' },
        ],
      });
    const own = records.columns;
    if (!found && !(own && (choices.mayCreate || write.mode === 'create')))
      throw await missingTable(remote, write);
    try {
      const table =
        found ??
        (await this.create(
          name,
          choices.columns?.map((each) => columnNamed(own ?? [], each, 'The source')) ?? own ?? [],
        ));
      await this.refuseIrreversible(table);
      const mappings = mappingsOf(table, records, choices.columns);
      if (write.mode === 'replace') await remote.run(`DELETE FROM ${remote.tableSql(table)}`);
      const merged = /^(update|upsert)$/.test(write.mode)
        ? await this.merge(table, mappings, records, write)
        : undefined;
      const rows = merged?.rows ?? (await load(remote, remote.tableSql(table), mappings, records));
      if (remote.kind === 'postgresql') await remote.run('SET CONSTRAINTS ALL IMMEDIATE');
      const summary = `Exported ${counted(rows, 'record')} to ${title}${merged ? `: ${merged.detail}` : ''}.`;
      return { table: name, summary, notices: merged?.notices ?? [] };
    } catch (error) {
      if (isCancelled(error)) throw error;
      const problem = problemOf(error);
      throw SluiceError.from(
        {
          ...problem,
          span: undefined,
          message: `Nothing was written to ${title}. ${problem.message}`,
        },
        error,
      );
    }
  }

  async commit(): Promise<void> {
    const { remote } = this;
    await remote.finish('COMMIT');
    const renames = [...this.unnamed].map(([passing, name]) => `${passing} TO ${name}`);
    if (renames.length) await remote.finish(`RENAME TABLE ${renames.join(', ')}`);
    this.unnamed.clear();
  }

  /** Undoes whatever has not been committed. Closing the session does the same for all but new tables. */
  async discard(): Promise<void> {
    if (this.unnamed.size === 0) return;
    const remote = this.remote.unstoppable;
    await remote
      .run('ROLLBACK')
      .then(() => remote.run(`DROP TABLE IF EXISTS ${[...this.unnamed.keys()].join(', ')}`))
      .catch(() => undefined);
  }

  private async create(name: RemoteName, columns: Column[]): Promise<TableDescription> {
    const { remote } = this;
    const items = columns.map(
      (column) => `${remote.spelling.name(column.name)} ${declaredFor(remote.kind, column)}`,
    );
    if (remote.kind !== 'mysql') {
      await remote.run(`CREATE TABLE ${remote.tableSql(name)} (${items.join(', ')})`);
      return remote.describe(name);
    }
    const passing = { ...name, name: passingName() };
    this.unnamed.set(remote.tableSql(passing), remote.tableSql(name));
    // On a session of its own, since it would commit this one's transaction.
    const other = await this.transfer.connect();
    await other
      .run(
        `CREATE TABLE ${remote.tableSql(passing)} (${items.join(', ')}) ENGINE InnoDB CHARACTER SET utf8mb4`,
      )
      .finally(() => other.close());
    return remote.describe(passing);
  }

  private async refuseIrreversible({ schema, name }: RemoteName): Promise<void> {
    if (this.remote.kind !== 'mysql') return;
    const [[engine] = []] = await this.remote.rows(
      `SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
      WHERE table_schema = coalesce(?, DATABASE()) AND table_name = ? AND transactions <> 'YES'`,
      [schema ?? null, name],
    );
    if (engine)
      throw new SluiceError(
        'unsupported',
        `It is stored by ${engine}, which cannot undo a write that fails halfway.`,
        {
          hint: 'Change that with ALTER TABLE … ENGINE = InnoDB.',
        },
      );
  }

  /** Loads the records into a temporary table, and updates from that. */
  private async merge(
    table: TableDescription,
    mappings: Mapping[],
    records: Records,
    write: DatabaseWrite,
  ): Promise<{ rows: number; detail: string; notices: Problem[] }> {
    const { remote } = this;
    const columns = mappings.map(({ to }) => to);
    const spelled = (column: Column): string => remote.spelling.name(column.name);
    const keys = write.keys.map((key) => spelled(columnNamed(columns, key, 'What is exported')));
    const [names, target, staged] = [columns.map(spelled), remote.tableSql(table), passingName()];
    const stage = (index = ''): Promise<unknown> =>
      remote.run(
        `CREATE TEMPORARY TABLE ${staged} ${index} AS SELECT ${names.join(', ')} FROM ${target} LIMIT 0`,
      );
    // MariaDB has no hash join by default, and cannot index every type.
    await (remote.kind === 'mysql'
      ? stage(`(KEY (${keys.join(', ')}))`).catch(() => stage())
      : stage());
    const rows = await load(remote, staged, mappings, records);
    if (remote.kind === 'postgresql') await remote.run(`ANALYZE ${staged}`);
    const [repeated] = await remote.rows(`SELECT ${keys.join(', ')} FROM ${staged}
      WHERE ${keys.map((key) => `${key} IS NOT NULL`).join(' AND ')} GROUP BY ${keys.join(', ')} HAVING count(*) > 1 LIMIT 1`);
    if (repeated)
      throw new SluiceError(
        'repeated-key',
        `More than one record has the key ${quoted(repeated.join(', '))}.`,
      );

    const same = keys.map((key) => `kept.${key} = ${staged}.${key}`).join(' AND ');
    const unmatched = `FROM ${staged} LEFT JOIN ${target} kept ON ${same} WHERE kept.${keys[0]} IS NULL`;
    const missing = Number((await remote.rows(`SELECT count(*) ${unmatched}`))[0]?.[0]);
    const owner = remote.kind === 'mysql' ? 'kept.' : '';
    const settings = names
      .filter((name) => !keys.includes(name))
      .map((name) => `${owner}${name} = ${staged}.${name}`)
      .join(', ');
    if (settings)
      await remote.run(
        owner
          ? `UPDATE ${target} kept JOIN ${staged} ON ${same} SET ${settings}`
          : `UPDATE ${target} AS kept SET ${settings} FROM ${staged} WHERE ${same}`,
      );
    const inserts = write.mode === 'upsert';
    if (inserts && missing > 0) {
      // Or PostgreSQL would refuse a key that it usually makes itself.
      const overriding = remote.kind === 'postgresql' ? 'OVERRIDING SYSTEM VALUE' : '';
      await remote.run(`INSERT INTO ${target} (${names.join(', ')}) ${overriding}
        SELECT ${names.map((name) => `${staged}.${name}`).join(', ')} ${unmatched}`);
    }
    const skipped = warning(
      'unmatched',
      `${counted(missing, 'record')} matched no row, and updating adds none.`,
    );
    return {
      rows,
      detail: `${formatCount(rows - missing)} updated, ${formatCount(missing)} ${inserts ? 'inserted' : 'left out'}`,
      notices: missing > 0 && !inserts ? [skipped] : [],
    };
  }
}
