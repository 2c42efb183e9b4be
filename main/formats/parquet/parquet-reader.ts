import { isCancelled, problemOf, SluiceError } from '../../../operators/core/problem';
import type { ReadOptions, SqlSession } from '../../../operators/core/services';
import { quoted } from '../../../operators/core/wording';
import { FIRST_ROWS, type Inspect, type Reader } from '../reader';
import { receipt } from '../rejects';
import { fileSql, type Source } from '../source';
import { fillRetyped, retypedColumns } from '../typing/retype';

const parquetSql = (file: string): string =>
  `FROM read_parquet(${fileSql(file)}, hive_partitioning = false)`;

function damaged(error: unknown): never {
  if (isCancelled(error)) throw error;
  const { code, message } = problemOf(error);
  if (code !== 'query-failed') throw error;
  const what = /magic bytes|too small/.test(message)
    ? 'it is cut short: the end of a Parquet file is missing.'
    : `its Parquet data is damaged or of a kind that is not supported (${message}).`;
  throw new SluiceError('damaged-file', what, {}, error);
}

/** A double would round decimals of more digits than DuckDB's own decimals have. */
async function refuseWideDecimals(session: SqlSession, file: string): Promise<void> {
  const [wide] = await session.rows<{ name: string }>(
    `SELECT name FROM parquet_schema(${fileSql(file)}) WHERE precision > 38 LIMIT 1`,
  );
  if (wide)
    throw new SluiceError(
      'unsupported',
      `its column ${quoted(wide.name)} has decimals of more than 38 digits.`,
    );
}

export async function openParquet(
  source: Source,
  options: ReadOptions,
  inspect: Inspect,
): Promise<Reader> {
  const { columns, rows } = await inspect((session) =>
    source.withPlainFile(session.signal, async (file) => {
      await refuseWideDecimals(session, file);
      const query = parquetSql(file);
      return {
        columns: await session.describe(query),
        rows: await session.count(`(${query})`),
      };
    }),
  ).catch(damaged);
  const isAsStored = source.allowsShortcut() && !options.types?.length;
  return {
    columns: retypedColumns(columns, options),
    notices: [],
    detected: { format: 'parquet' },
    shortcut: isAsStored
      ? { query: parquetSql(source.file), prove: async () => [receipt(rows, 0)] }
      : undefined,
    read: (session, targets, firstRowsOnly) =>
      source
        .withPlainFile(session.signal, (file) => {
          const query = parquetSql(file) + (firstRowsOnly ? ` LIMIT ${FIRST_ROWS}` : '');
          return fillRetyped(session, { query, columns }, options, targets);
        })
        .catch(damaged),
  };
}
