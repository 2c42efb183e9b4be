import { dottedName } from '../../../../operators/core/connection';
import type { Selection } from '../../../../operators/core/transfer-services';
import { quoted } from '../../../../operators/core/wording';
import type { RemoteColumn, TableDescription } from '../../../connectors/link';
import type { RemoteSession } from '../../../connectors/remote-session';
import { columnNamed, findRemoteTable, missingTable } from './remote-names';

/** SQLite's results have no types but those of their values. */
const SQLITE_SAMPLE = 100;

/** Or a backslash in a value that was put into SQL could end its string. */
export async function takeStandardStrings(remote: RemoteSession): Promise<void> {
  if (remote.kind === 'mysql')
    await remote.run(`SET sql_mode = concat(@@sql_mode, ',NO_BACKSLASH_ESCAPES')`);
}

/** Whatever its SQL says, a read changes nothing, and sees one moment. */
export async function beginReading(remote: RemoteSession, selection: Selection): Promise<void> {
  if (remote.kind === 'postgresql') {
    await remote.run('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    await remote.run(`SET LOCAL bytea_output = hex`);
  }
  if (selection.hasStandardStrings) await takeStandardStrings(remote);
  if (remote.kind === 'mysql') await remote.run('START TRANSACTION READ ONLY');
}

/** A table or a query on a server, with the columns that a transfer needs of it. */
export class SourceRows {
  /** Those that were asked for, then any that only steer the transfer. */
  readonly columns: RemoteColumn[];
  readonly shown: RemoteColumn[];

  private constructor(
    private readonly remote: RemoteSession,
    readonly selection: Selection,
    shown: RemoteColumn[],
    readonly table?: TableDescription,
  ) {
    [this.shown, this.columns] = [shown, [...shown]];
  }

  static async study(remote: RemoteSession, selection: Selection): Promise<SourceRows> {
    if ('query' in selection) {
      const limit = `LIMIT ${remote.kind === 'sqlite' ? SQLITE_SAMPLE : 0}`;
      // MySQL refuses a subquery in which a name repeats.
      const columns = await remote.columnsOf(
        remote.kind === 'mysql'
          ? `(${selection.query}\n) ${limit}`
          : `SELECT * FROM (${selection.query}\n) selected ${limit}`,
      );
      return new SourceRows(remote, selection, columns);
    }
    const table = await findRemoteTable(remote, selection);
    if (!table) throw await missingTable(remote, selection);
    const shown = selection.columns?.map((name) =>
      columnNamed(table.columns, name, quoted(table.name)),
    );
    return new SourceRows(remote, selection, shown ?? table.columns, table);
  }

  get title(): string {
    return this.table ? quoted(dottedName(this.table)) : 'The query';
  }

  /** Where a column lies in the rows. One of the table that was not asked for is added. */
  placeOf(name: string): number {
    const column = columnNamed<RemoteColumn>(this.table?.columns ?? this.columns, name, this.title);
    if (!this.columns.includes(column)) this.columns.push(column);
    return this.columns.indexOf(column);
  }

  columnAt(place: number): RemoteColumn {
    return this.columns[place] as RemoteColumn;
  }

  nameAt(place: number): string {
    return this.remote.spelling.name(this.columnAt(place).name);
  }

  /** The query for the rows that also meet `conditions`. `items` replaces its columns. */
  sql(conditions: string[], items?: string): string {
    const { selection, remote, table } = this;
    if ('query' in selection && conditions.length === 0) return selection.query;
    const tests = [
      ...('where' in selection && selection.where ? [selection.where] : []),
      ...conditions,
    ];
    // MySQL's text for a FLOAT has only six digits, unless it is made a double.
    const own = this.columns.map(({ type }, at) =>
      type === 'FLOAT' && remote.kind === 'mysql' ? `${this.nameAt(at)} + 0e0` : this.nameAt(at),
    );
    const from =
      'query' in selection
        ? `(${selection.query}\n) selected`
        : remote.tableSql(table as TableDescription);
    const where = tests.map((test) => `(${test}${/--|#/.test(test) ? '\n' : ''})`).join(' AND ');
    return `SELECT ${items ?? (table ? own.join(', ') : '*')} FROM ${from}${where && ` WHERE ${where}`}`;
  }
}
