import { z } from 'zod';
import { sameName, type Column } from '../../../operators/core/columns';
import { similarNames } from '../../../operators/core/similar-names';
import { aliased, identifier, literal } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import { CATALOG_SCHEMA } from '../../stores/catalog/write-log';
import { DATABASE } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';
import type { Query } from './scope';
import { DEFAULT_DATABASE } from './script';
import type { Syntax } from './syntax';
import { fromSqlType, sqlType } from './types';

const texts = z.record(z.string(), z.string());
const specSchema = z.object({
  hive: z.literal(1),
  format: z.string().default('TEXTFILE'),
  serde: z.string().optional(),
  /** The serde's settings, under Hive's own keys, such as `field.delim`. */
  serdeProperties: texts.default({}),
  properties: texts.default({}),
  partitions: z.array(z.string()).default([]),
  comment: z.string().optional(),
  columnComments: texts.default({}),
  /** The folder of the files area that an external table reads. */
  location: z.string().optional(),
  buckets: z.string().optional(),
  /** A view's query, as the user wrote it. */
  query: z.string().optional(),
});

/** What HiveQL knows of a table beyond its columns. It is kept as the table's comment in DuckDB. */
export type TableSpec = z.output<typeof specSchema>;

export function newSpec(parts: Partial<TableSpec> = {}): TableSpec {
  return specSchema.parse({ hive: 1, ...parts });
}

export interface TableName {
  database: string;
  table: string;
  isTemporary?: boolean;
}

export interface HiveTable extends TableName {
  isView: boolean;
  columns: Column[];
  /** Absent for a table that HiveQL did not make. */
  spec?: TableSpec;
  /** The comment of such a table. */
  comment?: string;
}

export const schemaOf = (database: string): string =>
  sameName(database, DEFAULT_DATABASE) ? 'main' : database;

export function sqlName({ database, table, isTemporary }: TableName): string {
  // Without the database's own name, so that a stored view does not depend on it.
  return `${isTemporary ? 'temp' : identifier(schemaOf(database))}.${identifier(table)}`;
}

/** Its name everywhere else in Sluice. */
export function datasetName({ database, table }: TableName): string {
  return schemaOf(database) === 'main' ? table : `${database}.${table}`;
}

export function commentSql(name: TableName, isView: boolean, spec: TableSpec): string {
  return `COMMENT ON ${isView ? 'VIEW' : 'TABLE'} ${sqlName(name)} IS ${literal(JSON.stringify(spec))}`;
}

/** A table as a query sees it: every column in a type that Hive has. */
export function inHiveTypes(from: string, columns: readonly Column[]): Query {
  const fields = columns.map(({ name, type }) => ({ name, type: fromSqlType(type) }));
  const plain = (type: string): string => type.replace(/[" ]/g, '');
  const items = columns.map(({ name, type }, at) => {
    const wanted = sqlType(fields[at]?.type ?? fromSqlType(type));
    if (plain(type) === plain(wanted)) return identifier(name);
    return aliased(
      type.endsWith('TIME ZONE') && wanted === 'TIMESTAMP'
        ? `timezone('UTC', ${identifier(name)})`
        : `CAST(${identifier(name)} AS ${wanted})`,
      name,
    );
  });
  const isSame = items.every((item, at) => item === identifier(columns[at]?.name ?? ''));
  return { columns: fields, sql: isSame ? from : `(SELECT ${items.join(', ')} FROM ${from})` };
}

/** The databases and tables as they are before a statement. */
export class HiveCatalog {
  /** The tables that have been asked for. */
  readonly used = new Set<HiveTable>();

  private constructor(
    readonly current: string,
    readonly databases: string[],
    readonly tables: HiveTable[],
  ) {}

  /** Columns are fetched only for tables whose names occur in `text`. */
  static async read(session: Session, current: string, text: string): Promise<HiveCatalog> {
    const ours = `database_name IN ('${DATABASE}', 'temp') AND schema_name <> '${CATALOG_SCHEMA}'`;
    const rows = await session.rows<{
      schema: string;
      name: string | null;
      temporary: boolean;
      view: boolean;
      comment: string | null;
    }>(`
      SELECT schema_name AS schema, table_name AS name, temporary, false AS view, comment FROM duckdb_tables() WHERE ${ours}
      UNION ALL SELECT schema_name, view_name, temporary, true, comment FROM duckdb_views() WHERE ${ours} AND NOT internal
      UNION ALL SELECT schema_name, NULL, false, false, NULL FROM duckdb_schemas() WHERE ${ours} AND database_name <> 'temp'`);
    const databaseOf = (schema: string): string => (schema === 'main' ? DEFAULT_DATABASE : schema);
    const tables: HiveTable[] = [];
    const mentioned = text.toLowerCase().replaceAll('``', '`');
    for (const { schema, name, temporary, view, comment } of rows) {
      if (name === null) continue;
      const place = {
        database: temporary ? current : databaseOf(schema),
        table: name,
        isTemporary: temporary,
      };
      // A view that no longer binds has no columns, but can still be dropped.
      const columns = mentioned.includes(name.toLowerCase())
        ? await session.describe(`FROM ${sqlName(place)}`).catch(() => [])
        : [];
      const spec = comment?.startsWith('{"hive":')
        ? specSchema.parse(JSON.parse(comment))
        : undefined;
      tables.push({
        ...place,
        isView: view,
        columns,
        spec,
        comment: spec ? undefined : (comment ?? undefined),
      });
    }
    const databases = rows
      .filter(({ name }) => name === null)
      .map(({ schema }) => databaseOf(schema));
    return new HiveCatalog(
      current,
      databases.toSorted(),
      tables.toSorted((a, b) => Number(b.isTemporary) - Number(a.isTemporary)),
    );
  }

  database(node: Syntax, wanted = node.name): string {
    return (
      this.databases.find((name) => sameName(name, wanted)) ??
      node.fail(`There is no database ${quoted(wanted)}.`, undefined, 'not-found')
    );
  }

  nameFor(node: Syntax): TableName {
    const [table = '', database = this.current, extra] = node.names.toReversed();
    return extra ? node.refuse() : { database: this.database(node, database), table };
  }

  find(node: Syntax): HiveTable | undefined {
    const { database, table } = this.nameFor(node);
    return this.tables.find(
      (each) => sameName(each.database, database) && sameName(each.table, table),
    );
  }

  require(node: Syntax): HiveTable {
    const found = this.find(node);
    if (found) return found;
    const similar = similarNames(node.name, this.tables.map(datasetName));
    return node.fail(
      `There is no table ${quoted(node.name)}.`,
      similar.length ? `Did you mean ${similar.join(' or ')}?` : undefined,
      'not-found',
    );
  }

  source(node: Syntax): Query {
    const table = this.require(node);
    if (table.columns.length === 0)
      node.fail(`${quoted(node.name)} cannot be read: what it is built on has changed or gone.`);
    this.used.add(table);
    return inHiveTypes(sqlName(table), table.columns);
  }
}
