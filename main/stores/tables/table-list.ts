import { sameName, type Column } from '../../../operators/core/columns';
import { SluiceError, type Fix } from '../../../operators/core/problem';
import { similarNames } from '../../../operators/core/similar-names';
import { identifier } from '../../../operators/core/sql';
import { listed, quoted } from '../../../operators/core/wording';
import { CATALOG_SCHEMA } from '../catalog/write-log';
import { DATABASE } from './database';
import type { Session } from './session';

export interface StoredTable {
  /** `table`, or `schema.table` outside the main schema. */
  name: string;
  /** The name in full, quoted for SQL. */
  sql: string;
  isView: boolean;
}

const OURS = `database_name = '${DATABASE}' AND schema_name <> '${CATALOG_SCHEMA}' AND NOT internal`;

function stored(schema: string, table: string, isView: boolean): StoredTable {
  return {
    name: sameName(schema, 'main') ? table : `${schema}.${table}`,
    sql: `${DATABASE}.${identifier(schema)}.${identifier(table)}`,
    isView,
  };
}

export async function listTables(session: Session): Promise<StoredTable[]> {
  const rows = await session.rows<{ schema: string; name: string; view: boolean }>(`
    SELECT schema_name AS schema, table_name AS name, false AS view FROM duckdb_tables() WHERE ${OURS}
    UNION ALL
    SELECT schema_name, view_name, true FROM duckdb_views() WHERE ${OURS}
    ORDER BY 1, 2`);
  return rows.map(({ schema, name, view }) => stored(schema, name, view));
}

export async function findTable(session: Session, name: string): Promise<StoredTable | undefined> {
  return (await listTables(session)).find((table) => sameName(table.name, name));
}

export async function requireTable(session: Session, name: string): Promise<StoredTable> {
  const found = await findTable(session, name);
  if (found) return found;
  const names = (await listTables(session)).map((table) => table.name);
  throw new SluiceError('missing-table', `The workspace has no table ${quoted(name)}.`, {
    hint: names.length ? `It has ${listed(names)}.` : 'It has no tables yet: import or store one.',
    fixes: similarNames(name, names).map((value): Fix => ({
      kind: 'set',
      label: `Use ${quoted(value)}`,
      setting: ['table'],
      value,
    })),
  });
}

/** Where a new table goes: into the schema that its name starts with, if there is one. */
export async function placeFor(session: Session, name: string): Promise<StoredTable> {
  const schemas = await session.rows<{ schema_name: string }>(
    `SELECT schema_name FROM duckdb_schemas() WHERE ${OURS}`,
  );
  const prefix = name.slice(0, Math.max(0, name.indexOf('.')));
  return schemas.some((row) => sameName(row.schema_name, prefix))
    ? stored(prefix, name.slice(prefix.length + 1), false)
    : stored('main', name, false);
}

export async function tablesWithColumns(
  session: Session,
): Promise<(StoredTable & { columns: Column[] })[]> {
  const columns = await session.rows<{ schema: string; name: string; columns: Column[] }>(`
    SELECT schema_name AS schema, table_name AS name,
      list({'name': column_name, 'type': data_type} ORDER BY column_index) AS columns
    FROM duckdb_columns() WHERE ${OURS} GROUP BY ALL`);
  const bySql = new Map(
    columns.map((row) => [stored(row.schema, row.name, false).sql, row.columns]),
  );
  const tables = await listTables(session);
  return tables.map((table) => ({ ...table, columns: bySql.get(table.sql) ?? [] }));
}

/** Every table with its columns, and its row count where that is free to ask for. */
export async function describeTables(
  session: Session,
): Promise<(StoredTable & { columns: Column[]; rows?: number })[]> {
  const described = [];
  for (const table of await tablesWithColumns(session)) {
    const rows = table.isView ? undefined : await session.count(table.sql);
    described.push({ ...table, rows });
  }
  return described;
}
