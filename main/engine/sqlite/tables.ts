// Rows between SQLite, whose values each have a type, and DuckDB, whose columns do.
import { familyOf, isInteger, type Column } from '../../../operators/core/columns';
import { SluiceError } from '../../../operators/core/problem';
import { identifier } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import type { SqliteValue } from '../../connectors/sqlite/messages';
import { SCRATCH } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';

export async function fillTable(
  session: Session,
  table: string,
  columns: Column[],
  rows: SqliteValue[][],
): Promise<void> {
  await session.run(
    `CREATE TABLE ${table} (${columns.map(({ name, type }) => `${identifier(name)} ${type}`).join(', ')})`,
  );
  const appender = await session.connection.createAppender(
    table.slice(SCRATCH.length + 1),
    'main',
    SCRATCH,
  );
  for (const row of rows) {
    for (const [at, { type }] of columns.entries()) {
      const value = row[at] ?? null;
      if (value === null) appender.appendNull();
      else if (type === 'BIGINT') appender.appendBigInt(value as bigint);
      else if (type === 'DOUBLE') appender.appendDouble(Number(value));
      else if (type === 'BLOB')
        appender.appendBlob(value instanceof Uint8Array ? value : Buffer.from(String(value)));
      else appender.appendVarchar(String(value));
    }
    appender.endRow();
  }
  appender.closeSync();
}

/** Decimals become text, since SQLite would turn them into doubles. */
export function sqliteType({ type }: Column): 'INTEGER' | 'REAL' | 'BLOB' | 'TEXT' {
  if (type === 'BOOLEAN' || isInteger(type)) return 'INTEGER';
  return type === 'FLOAT' || type === 'DOUBLE' ? 'REAL' : type === 'BLOB' ? 'BLOB' : 'TEXT';
}

export async function rowsForSqlite(
  session: Session,
  from: string,
  columns: Column[],
): Promise<SqliteValue[][]> {
  const items = columns.map((column) => {
    const name = identifier(column.name);
    if (familyOf(column.type) === 'nested') return `CAST(to_json(${name}) AS VARCHAR)`;
    return {
      INTEGER: `CAST(${name} AS BIGINT)`,
      REAL: `CAST(CAST(${name} AS VARCHAR) AS DOUBLE)`,
      BLOB: name,
      TEXT: `CAST(${name} AS VARCHAR)`,
    }[sqliteType(column)];
  });
  const rows = (await session.stream(`SELECT ${items.join(', ')} FROM ${from}`, (result) =>
    result.getRowsJS(),
  )) as SqliteValue[][];
  const unfit = (value: SqliteValue): boolean =>
    Number.isNaN(value) || (typeof value === 'string' && value.includes('\0'));
  const at = rows.find((row) => row.some(unfit))?.findIndex(unfit);
  if (at !== undefined)
    throw new SluiceError(
      'would-alter',
      `${quoted(columns[at]?.name ?? '')} holds NaN or a NUL character, which SQLite would not keep.`,
    );
  return rows;
}
