import { identifier, literal } from '../../../operators/core/sql';
import { DATABASE } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';

/** What it takes to copy a table's rows. */
export interface Shape {
  schema: string;
  name: string;
  /** All but the generated ones. */
  columns: string[];
  /** The foreign keys that refer to its own rows. */
  keys: { own: string[]; referred: string[] }[];
}

export function shapesIn(session: Session): Promise<Shape[]> {
  return session.rows<Shape>(`
    SELECT schema_name AS schema, table_name AS name, columns, coalesce(keys, []) AS keys
    FROM (
      SELECT schema_name, table_name, list(column_name ORDER BY column_index) AS columns FROM duckdb_columns()
      WHERE database_name = ${literal(DATABASE)} AND NOT is_generated GROUP BY ALL
    ) LEFT JOIN (
      SELECT schema_name, table_name, list({own: constraint_column_names, referred: referenced_column_names}) AS keys
      FROM duckdb_constraints()
      WHERE database_name = ${literal(DATABASE)} AND lower(referenced_table) = lower(table_name) GROUP BY ALL
    ) USING (schema_name, table_name)`);
}

/**
 * DuckDB checks a foreign key against the rows of earlier statements only. So a row always lies
 * after those that it refers to, and a new statement must start where it refers into the present one.
 */
async function statementStarts(
  session: Session,
  { keys }: Shape,
  source: string,
): Promise<number[]> {
  if (keys.length === 0) return [0];
  const joins = keys.map(({ own, referred }) => {
    const matches = own.map(
      (name, at) =>
        `child.cells.${identifier(name)} = parent.cells.${identifier(referred[at] ?? '')}`,
    );
    return `SELECT child.place, parent.place AS needed FROM numbered AS child JOIN numbered AS parent ON ${matches.join(' AND ')}`;
  });
  const links = await session.cells(`
    WITH numbered AS (SELECT row_number() OVER () - 1 AS place, struct_pack(*COLUMNS(*)) AS cells FROM ${source})
    SELECT place, max(needed) FROM (${joins.join(' UNION ALL ')}) GROUP BY place ORDER BY place`);
  const starts = [0];
  for (const [place, needed] of links)
    if (Number(needed) >= (starts.at(-1) ?? 0)) starts.push(Number(place));
  return starts;
}

/** Copies a table's rows, in their order, into an empty table of the same definition. */
export async function copyRows(
  session: Session,
  table: Shape,
  source: string,
  target: string,
): Promise<void> {
  const columns = table.columns.map(identifier).join(', ');
  const starts = await statementStarts(session, table, source);
  for (const [at, start] of starts.entries()) {
    const end = starts[at + 1];
    const part = `${end === undefined ? '' : `LIMIT ${end - start}`} ${start > 0 ? `OFFSET ${start}` : ''}`;
    await session.run(
      `INSERT INTO ${target} (${columns}) SELECT ${columns} FROM ${source} ${part}`,
    );
  }
}
