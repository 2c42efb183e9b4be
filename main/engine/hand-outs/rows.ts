import { identifier, literal } from '../../../operators/core/sql';
import { DATABASE } from '../../stores/tables/database';
import type { Session } from '../../stores/tables/session';

interface TableName {
  schema: string;
  name: string;
}

const isAbout = ({ schema, name }: TableName): string =>
  `database_name = ${literal(DATABASE)} AND schema_name = ${literal(schema)} AND table_name = ${literal(name)}`;

/**
 * DuckDB checks a foreign key against the rows of earlier statements only. So a row always lies
 * after those that it refers to, and a new statement must start where it refers into the present one.
 */
async function statementStarts(
  session: Session,
  table: TableName,
  source: string,
): Promise<number[]> {
  const keys = await session.rows<{ own: string[]; referred: string[] }>(`
    SELECT constraint_column_names AS own, referenced_column_names AS referred FROM duckdb_constraints()
    WHERE ${isAbout(table)} AND lower(referenced_table) = lower(table_name)`);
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
  table: TableName,
  source: string,
  target: string,
): Promise<void> {
  const stored = await session.rows<{ name: string }>(`
    SELECT column_name AS name FROM duckdb_columns()
    WHERE ${isAbout(table)} AND NOT is_generated ORDER BY column_index`);
  const columns = stored.map(({ name }) => identifier(name)).join(', ');
  const starts = await statementStarts(session, table, source);
  for (const [at, start] of starts.entries()) {
    const end = starts[at + 1];
    const part = `${end === undefined ? '' : `LIMIT ${end - start}`} ${start > 0 ? `OFFSET ${start}` : ''}`;
    await session.run(
      `INSERT INTO ${target} (${columns}) SELECT ${columns} FROM ${source} ${part}`,
    );
  }
}
