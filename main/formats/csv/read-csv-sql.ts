import { literal } from '../../../operators/core/sql';
import { fileSql } from '../source';
import type { Layout } from './layout';

export const LONGEST_ROW_BYTES = 32_000_000;

/** A call of DuckDB's reader that guesses nothing. */
export function readCsvSql(
  files: string[],
  layout: Layout,
  columns: [string, string][],
  ...more: string[]
): string {
  const options = [
    `[${files.map(fileSql).join(', ')}]`,
    `columns = {${columns.map(([name, type]) => `${literal(name)}: ${literal(type)}`).join(', ')}}`,
    `delim = ${literal(layout.separator)}`,
    `quote = ${literal(layout.quote)}`,
    `escape = ${literal(layout.escape)}`,
    `skip = ${layout.skip}`,
    `allow_quoted_nulls = ${layout.quotesAll}`,
    `auto_detect = false, header = false, hive_partitioning = false, compression = 'none'`,
    ...more,
  ];
  return `read_csv(${options.join(', ')})`;
}
