import { randomUUID } from 'node:crypto';
import type { SqlSession } from '../../operators/core/services';

export const temporaryName = (): string => `temp.main.part_${randomUUID().replaceAll('-', '')}`;

/** The start of a statement that makes a table, under a name from `temporaryName` or any other. */
export const createTable = (table: string): string =>
  `CREATE OR REPLACE ${table.startsWith('temp.') ? 'TEMP ' : ''}TABLE ${table}`;

/** Gives `work` a name for a temporary table. If it fails, the table goes with its session. */
export async function withTemporaryTable<T>(
  session: SqlSession,
  work: (table: string) => Promise<T>,
): Promise<T> {
  const table = temporaryName();
  const result = await work(table);
  await session.run(`DROP TABLE IF EXISTS ${table}`);
  return result;
}
