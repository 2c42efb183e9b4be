import { findColumn, namesOf, type Column } from '../../../operators/core/columns';
import { OTHER_MODES } from '../../../operators/core/fixes';
import { notice, SluiceError, type Problem } from '../../../operators/core/problem';
import type { TableWrite } from '../../../operators/core/services';
import { identifier, identifiers } from '../../../operators/core/sql';
import { listed, quoted } from '../../../operators/core/wording';
import type { Session } from './session';
import { findTable, placeFor, type StoredTable } from './table-list';

/** Rows to write, in a table that can be read more than once. */
export interface Rows {
  from: string;
  columns: Column[];
}

export interface WritePlan {
  write: TableWrite;
  target: StoredTable;
  /** The columns of the table that the rows are added to. Absent when it is made anew. */
  existing?: Column[];
  notices: Problem[];
}

export function alreadyExists(name: string): SluiceError {
  return new SluiceError('table-exists', `The table ${quoted(name)} already exists.`, {
    hint: 'Replace it, append to it, or choose another name.',
    fixes: OTHER_MODES,
  });
}

export function repeatedKey(values: readonly unknown[]): SluiceError {
  return new SluiceError(
    'repeated-key',
    `More than one incoming row has the key ${JSON.stringify(values).slice(1, -1)}.`,
    { hint: 'Keep one row for each key.' },
  );
}

/** Refuses columns that a table lacks, and gives notice of those that the rows lack. */
export function matchColumns(
  table: string,
  columns: readonly Column[],
  existing: readonly Column[],
): Problem[] {
  const name = quoted(table);
  const extra = namesOf(columns).filter((each) => !findColumn(existing, each));
  if (extra.length) {
    throw new SluiceError(
      'extra-column',
      `The table ${name} has no column ${listed(extra.map(quoted))}.`,
      {
        hint: `Its columns are ${listed(namesOf(existing))}.`,
      },
    );
  }
  const absent = namesOf(existing).filter((each) => !findColumn(columns, each));
  return absent.length
    ? [notice('absent-columns', `The rows added to ${name} have no ${listed(absent.map(quoted))}.`)]
    : [];
}

/** Checks a write against the table as it is now. `mayRefresh` says if `create` may overwrite it. */
export async function planWrite(
  session: Session,
  write: TableWrite,
  columns: readonly Column[],
  mayRefresh: (table: string) => Promise<boolean>,
): Promise<WritePlan> {
  const target = await findTable(session, write.table);
  if (!target) return { write, target: await placeFor(session, write.table), notices: [] };
  const name = quoted(target.name);
  if (target.isView) throw new SluiceError('is-a-view', `${name} is a view, and cannot hold rows.`);
  if (write.mode === 'create' && !(await mayRefresh(target.name))) throw alreadyExists(target.name);
  if (write.mode === 'create' || write.mode === 'replace') return { write, target, notices: [] };

  const existing = await session.describe(`FROM ${target.sql}`);
  return { write, target, existing, notices: matchColumns(target.name, columns, existing) };
}

/** DuckDB would round 2.75 into an integer column, or drop the zeros of 00420, without a word. */
async function refuseAlteredValues(
  session: Session,
  rows: Rows,
  existing: Column[],
): Promise<void> {
  for (const { name, type } of rows.columns) {
    const storedType = findColumn(existing, name)?.type;
    if (storedType === type) continue;
    const column = identifier(name);
    const [altered] = await session.rows<{ value: string }>(`
      SELECT CAST(${column} AS VARCHAR) AS value FROM ${rows.from}
      WHERE TRY_CAST(TRY_CAST(${column} AS ${storedType}) AS ${type}) IS DISTINCT FROM ${column} LIMIT 1`);
    if (altered) {
      throw new SluiceError(
        'would-alter',
        `The column ${quoted(name)} is ${storedType} in the table, and cannot hold ${quoted(altered.value)} unchanged.`,
        { hint: 'Convert the value, change the column’s type, or replace the table.' },
      );
    }
  }
}

async function refuseRepeatedKeys(session: Session, write: TableWrite, rows: Rows): Promise<void> {
  const keys = identifiers(write.keys);
  const [repeated] = await session.cells(
    `SELECT ${keys} FROM ${rows.from} GROUP BY ALL HAVING count(*) > 1 LIMIT 1`,
  );
  if (repeated) throw repeatedKey(repeated);
}

async function upsert(session: Session, { write, target }: WritePlan, rows: Rows): Promise<void> {
  const same = write.keys
    .map(identifier)
    .map((key) => `kept.${key} IS NOT DISTINCT FROM incoming.${key}`);
  await session.run(`
    MERGE INTO ${target.sql} AS kept USING ${rows.from} AS incoming ON ${same.join(' AND ')}
    WHEN MATCHED THEN UPDATE BY NAME
    WHEN NOT MATCHED THEN INSERT BY NAME`);
}

/** Carries out a plan. Call it inside `WriteLog.commit`. */
export async function applyWrite(session: Session, plan: WritePlan, rows: Rows): Promise<void> {
  const { write, target, existing } = plan;
  const isKeyed = write.mode === 'upsert';
  if (isKeyed) await refuseRepeatedKeys(session, write, rows);
  if (existing) await refuseAlteredValues(session, rows, existing);
  else {
    const parts = rows.columns.map(({ name, type }) => `${identifier(name)} ${type}`);
    if (isKeyed) parts.push(`PRIMARY KEY (${identifiers(write.keys)})`);
    await session.run(`CREATE OR REPLACE TABLE ${target.sql} (${parts.join(', ')})`);
  }
  // After an insert of no rows, DuckDB 2.0.0 hides a large one in the same transaction from scans.
  if ((await session.count(`(FROM ${rows.from} LIMIT 1)`)) === 0) return;
  if (isKeyed && existing) await upsert(session, plan, rows);
  else await session.run(`INSERT INTO ${target.sql} BY NAME FROM ${rows.from}`);
}
