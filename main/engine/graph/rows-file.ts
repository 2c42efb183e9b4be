import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Column } from '../../../operators/core/columns';
import type { Problem } from '../../../operators/core/problem';
import type { Dataset, SqlSession } from '../../../operators/core/services';
import { aliased, literal } from '../../../operators/core/sql';
import type { Picture } from '../../contract/graph';
import { FEW_ROWS, type Cell } from '../../contract/results';
import { fileSql } from '../../formats/source';

/** A result's rows, on their way from a store's thread to DuckDB. */
export interface RowsFile {
  file: string;
  columns: Column[];
  /** No row has more bytes. DuckDB sizes its buffers by this. */
  longest: number;
  /** The file's lines, if they are so few that it is written only when a table is needed. */
  unwritten?: string[];
}

/** What a store's thread says of one statement. */
export interface Answer {
  summary: string;
  rows?: RowsFile;
  /** The same rows as a table of them would give them, if they are few and plain. */
  cells?: Cell[][];
  picture?: Picture;
  notices?: Problem[];
  reads: Dataset[];
  /** There are changes, which wait for `commit` or `rollBack`. */
  wrote: boolean;
}

/** A float spells any decimal of this many digits. */
export const FLOAT_DIGITS = 15;
const SMALLEST_BUFFER = 1 << 20;
const ROWS_PER_WRITE = 10_000;

/** `jsonOf` gives a cell as JSON text. */
export function writeRows<Item>(
  folder: string,
  columns: Column[],
  rows: Item[][],
  jsonOf: (item: Item, type: string) => string,
): RowsFile {
  const file = path.join(folder, `${randomUUID()}.ndjson`);
  const line = (row: Item[]): string =>
    `{${columns.map(({ type }, at) => `"c${at}":${jsonOf(row[at] as Item, type)}`).join()}}\n`;
  let longest = SMALLEST_BUFFER;
  for (let at = 0; ; at += ROWS_PER_WRITE) {
    const lines = rows.slice(at, at + ROWS_PER_WRITE).map(line);
    for (const { length } of lines) longest = Math.max(longest, length * 3);
    if (rows.length <= FEW_ROWS) return { file, columns, longest, unwritten: lines };
    if (lines.length === 0) return { file, columns, longest };
    appendFileSync(file, lines.join(''));
  }
}

export async function discardRows(rows: RowsFile | undefined): Promise<void> {
  if (rows) await rm(rows.file, { force: true });
}

export async function fillTable(session: SqlSession, table: string, rows: RowsFile): Promise<void> {
  const types = rows.columns.map(({ type }, at) => `c${at}: ${literal(type)}`).join(', ');
  const names = rows.columns
    .map(({ name }, at) => aliased(`c${at}`, name || `column${at}`))
    .join(', ');
  if (rows.unwritten) await writeFile(rows.file, rows.unwritten.join(''));
  await session
    .run(
      `CREATE TABLE ${table} AS SELECT ${names} FROM read_json(${fileSql(rows.file)}, format = 'newline_delimited', columns = {${types}}, maximum_object_size = ${rows.longest})`,
    )
    .finally(() => discardRows(rows));
}
