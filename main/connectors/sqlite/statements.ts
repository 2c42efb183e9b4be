import initSqlJs, { type SqlJsStatic, type Statement } from 'sql.js';
import type { SqliteValue } from './messages';

/** These would work on files that exist only in this thread's memory. */
export const REFUSED = /^(ATTACH|VACUUM\s+(\w+\s+)?INTO|PRAGMA\s+journal_mode\s*=)/i;

export const REFUSAL =
  'Sluice works on one SQLite file at a time, and does not support this statement.';

/** Without sql.js's legacy functions, which would replace SQLite's own `log` and `sqrt`. */
export function loadSqlite(): Promise<SqlJsStatic> {
  return initSqlJs({ useOldExtensionFunctions: false });
}

export function rowsOf(statement: Statement): SqliteValue[][] {
  const exactly = statement.get.bind(statement) as (
    values: null,
    options: { useBigInt: true },
  ) => SqliteValue[];
  const rows = [];
  while (statement.step()) rows.push(exactly(null, { useBigInt: true }));
  return rows;
}
