import { ResultReturnType, type DuckDBDataChunk, type DuckDBResult } from '@duckdb/node-api';
import type { Column } from '../../../operators/core/columns';
import { cancelled } from '../../../operators/core/problem';
import { codeTokens } from '../../../operators/core/tokens';
import { counted } from '../../../operators/core/wording';
import { FEW_ROWS, type ResultHandle } from '../../contract/results';
import { SCRATCH } from '../../stores/tables/database';
import { UNWATCHED, type Session, type Watcher } from '../../stores/tables/session';
import { toJson, typeName } from '../../stores/tables/values';
import type { Resources } from '../resources';
import type { OpenResult, Provenance } from '../results/results';
import { refuseHiddenRows } from './empty-insert';
import type { Outcome } from './run-statements';

type Source = Pick<Provenance, 'reads' | 'trace'>;

/** Makes a result's table. It runs on a second connection, outside the user's own transaction. */
async function copyChunks(
  keeper: Session,
  table: string,
  columns: Column[],
  ...parts: (Iterable<DuckDBDataChunk> | AsyncIterable<DuckDBDataChunk>)[]
): Promise<void> {
  await keeper.run(
    `CREATE TABLE ${table} (${columns.map(({ type }, index) => `c${index} ${type}`).join(', ')})`,
  );
  const appender = await keeper.connection.createAppender(
    table.slice(SCRATCH.length + 1),
    'main',
    SCRATCH,
  );
  try {
    for (const part of parts)
      for await (const chunk of part) {
        if (keeper.signal.aborted) throw cancelled();
        appender.appendDataChunk(chunk);
      }
  } finally {
    appender.closeSync();
  }
}

async function keepRows(
  { workspace, results }: Resources,
  session: Session,
  result: DuckDBResult,
  statement: string,
  source: Source,
): Promise<ResultHandle> {
  const types = result.columnTypes().map(typeName);
  const columns = result.columnNames().map((name, index) => ({ name, type: types[index] ?? '' }));
  const first: DuckDBDataChunk[] = [];
  const make = (watcher: Watcher, ...rest: DuckDBResult[]): Promise<OpenResult> =>
    workspace.database.withSession(watcher, (keeper) =>
      results.make(keeper, (table) => copyChunks(keeper, table, columns, first, ...rest), {
        ...source,
        columns,
        statement,
      }),
    );
  let count = 0;
  for await (const chunk of result) {
    first.push(chunk);
    count += chunk.rowCount;
    if (count > FEW_ROWS) return results.open(await make(session, result));
  }
  const rows = first.flatMap((chunk) => chunk.convertRows(toJson));
  return results.openFew(columns, rows, () => make(UNWATCHED));
}

export function verbOf(statement: string): string {
  return codeTokens(statement.slice(0, 200))[0]?.text.toUpperCase() ?? '';
}

/** Runs one statement of DuckDB's SQL. `written` is what the user typed for it, in any language. */
export async function execute(
  resources: Resources,
  session: Session,
  sql: string,
  source: Source,
  written = sql,
): Promise<Outcome> {
  const { handle, changed } = await session.stream(sql, async (result) =>
    result.returnType === ResultReturnType.QUERY_RESULT
      ? { handle: await keepRows(resources, session, result, written, source) }
      : { changed: (await result.getRows())[0]?.[0] },
  );
  if (handle) return { summary: counted(handle.rows, 'row'), handle };
  if (typeof changed !== 'bigint') return { summary: `${verbOf(written)}: done` };
  await refuseHiddenRows(session, sql, Number(changed));
  return { summary: `${verbOf(written)}: ${counted(Number(changed), 'row')}` };
}
