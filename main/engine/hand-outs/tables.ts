import { randomUUID } from 'node:crypto';
import { foldName } from '../../../operators/core/columns';
import { identifier, literal } from '../../../operators/core/sql';
import { CATALOG_SCHEMA } from '../../stores/catalog/write-log';
import { DATABASE } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';
import { copyRows, shapesIn, type Shape } from './rows';

/** A table, a view or a macro. */
export interface Definition {
  kind: 'TABLE' | 'VIEW' | 'MACRO' | 'MACRO TABLE';
  schema: string;
  name: string;
  /** With its schema, outside the main one. */
  fullName: string;
  /** The SQL in which it may name others, and the folder of an external table of HiveQL. */
  body: string;
}

/** The oldest first, so a table comes after those that it refers to. */
export function definitionsIn(session: Session): Promise<Definition[]> {
  return session.rows<Definition>(`
    SELECT kind, schema_name AS schema, name, string_agg(coalesce(body, ''), ' ') AS body,
      if(schema_name = 'main', name, schema_name || '.' || name) AS "fullName"
    FROM (
      SELECT database_name, schema_name, internal, 'TABLE' AS kind, table_name AS name, table_oid AS oid,
        array_to_string(regexp_extract_all(sql, 'REFERENCES [^(]*'), ' ') AS body FROM duckdb_tables()
      UNION ALL SELECT database_name, schema_name, internal, 'VIEW', view_name, view_oid,
        concat(sql, regexp_extract(comment, '"location":("[^"]*")', 1)) FROM duckdb_views()
      UNION ALL SELECT database_name, schema_name, internal, if(function_type = 'macro', 'MACRO', 'MACRO TABLE'),
        function_name, function_oid, macro_definition FROM duckdb_functions()
      UNION ALL SELECT database_name, schema_name, false, 'TABLE', table_name, NULL, sql FROM duckdb_triggers())
    WHERE database_name = ${literal(DATABASE)} AND NOT internal
    GROUP BY kind, schema_name, name ORDER BY min(oid)`);
}

export const isOurs = ({ schema }: Definition): boolean => schema === CATALOG_SCHEMA;

const qualified = ({ schema, name }: Definition | Shape): string =>
  `${identifier(schema)}.${identifier(name)}`;

/** DuckDB leaves them out of a copy. They come after the rows, which would set them off. */
async function copyTriggers(session: Session, copy: string, kept: Definition[]): Promise<void> {
  const triggers = await session.rows<{ schema: string; name: string; sql: string }>(`
    SELECT schema_name AS schema, table_name AS name, sql FROM duckdb_triggers()
    WHERE database_name = ${literal(DATABASE)} ORDER BY trigger_oid`);
  for (const { schema, name, sql } of triggers)
    if (kept.some((each) => each.schema === schema && each.name === name))
      await session.run(`USE ${copy}; ${sql}; USE ${DATABASE}`);
}

/** Tags flow through only the macros that are on this list. */
async function listMacros(session: Session, copy: string, kept: Definition[]): Promise<void> {
  const rows = kept
    .filter(({ kind }) => kind.startsWith('MACRO'))
    .map(({ name }) => `(${literal(foldName(name))})`);
  if (rows.length > 0)
    await session.run(
      `CREATE TABLE ${copy}.${CATALOG_SCHEMA}.macros AS FROM (VALUES ${rows.join(', ')}) AS _(name)`,
    );
}

/**
 * Writes a new database, since a file keeps deleted rows in its free blocks. It holds only what
 * `isKept`, and `rowsOf` may give a query to fill a table in place of its own rows.
 */
export async function copyTables(
  session: Session,
  file: string,
  isKept: (definition: Definition) => boolean,
  rowsOf: (table: Definition) => string | undefined,
): Promise<void> {
  const copy = `copy_${randomUUID().replaceAll('-', '')}`;
  await session.run(`ATTACH ${literal(file)} AS ${copy} (HIDDEN true); BEGIN`);
  try {
    await session.run(`COPY FROM DATABASE ${DATABASE} TO ${copy} (SCHEMA)`);
    const all = await definitionsIn(session);
    const kept = all.filter(isKept);
    for (const each of all.filter((other) => !isKept(other)).toReversed())
      await session.run(`DROP ${each.kind} ${copy}.${qualified(each)}`);
    const shapes = new Map((await shapesIn(session)).map((shape) => [qualified(shape), shape]));
    for (const table of kept.filter(({ kind }) => kind === 'TABLE')) {
      const [name, query] = [qualified(table), rowsOf(table)];
      await (query
        ? session.run(`INSERT INTO ${copy}.${name} ${query}`)
        : copyRows(session, shapes.get(name) as Shape, `${DATABASE}.${name}`, `${copy}.${name}`));
    }
    await copyTriggers(session, copy, kept);
    await listMacros(session, copy, kept);
    await session.run(`COMMIT; CHECKPOINT ${copy}`);
  } catch (error) {
    await session.unstoppable.run('ROLLBACK').catch(() => undefined);
    throw error;
  } finally {
    await session.unstoppable.run(`USE ${DATABASE}; DETACH ${copy}`);
  }
}
