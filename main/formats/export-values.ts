import type { Column } from '../../operators/core/columns';
import { aliased, identifier, literal } from '../../operators/core/sql';
import { withScalars } from './type-tree';
import type { Writing } from './writer';

const WIDE_INTEGER = /^(U?HUGEINT|BIGNUM)$/;

export const isNested = (type: string): boolean =>
  /\]$|^(STRUCT|MAP|UNION|TUPLE)\(|^VARIANT$/.test(type);

/** The value with each 32-bit float as the double of the same digits: 0.1, not 0.10000000149. */
export function withShortFloats({ name, type }: Column): string {
  const as = (other: string): string =>
    withScalars(type, (scalar) => (scalar === 'FLOAT' ? other : scalar));
  const value = identifier(name);
  return as('DOUBLE') === type
    ? value
    : `CAST(CAST(${value} AS ${as('VARCHAR')}) AS ${as('DOUBLE')})`;
}

/** A value as the text of a cell. A nested one is written as JSON. */
export function cellTextSql(column: Column): string {
  return `CAST(${isNested(column.type) ? `to_json(${withShortFloats(column)})` : identifier(column.name)} AS VARCHAR)`;
}

export function countWhere({ session, from }: Writing, condition: string): Promise<number> {
  return session.count(`${from} WHERE ${condition}`);
}

/**
 * The rows without integers of more than 64 bits, such as every sum has. Parquet and Avro have no
 * such type, so each such column gets the narrowest that holds its values.
 */
export async function withoutWideIntegers(writing: Writing): Promise<Writing> {
  const columns: Column[] = [];
  for (const { name, type } of writing.columns) {
    const as = (other: string): string =>
      withScalars(type, (scalar) => (WIDE_INTEGER.test(scalar) ? other : scalar));
    const value = identifier(name);
    let fitting = as('VARCHAR');
    for (const candidate of fitting === type ? [] : [as('BIGINT'), as('DECIMAL(38,0)')]) {
      const changes = `CAST(TRY_CAST(${value} AS ${candidate}) AS VARCHAR) IS DISTINCT FROM CAST(${value} AS VARCHAR)`;
      if ((await countWhere(writing, changes)) > 0) continue;
      fitting = candidate;
      break;
    }
    columns.push({ name, type: fitting });
  }
  const items = columns.map(({ name, type }, at) =>
    type === writing.columns[at]?.type
      ? identifier(name)
      : aliased(`CAST(${identifier(name)} AS ${type})`, name),
  );
  return { ...writing, columns, from: `(SELECT ${items.join(', ')} FROM ${writing.from})` };
}

export function copySql(query: string, file: string, ...options: string[]): string {
  return `COPY (${query}) TO ${literal(file)} (${[...options, 'use_tmp_file false'].join(', ')})`;
}

export const compressionOf = ({ isCompressed }: Writing): string =>
  `compression '${isCompressed ? 'gzip' : 'uncompressed'}'`;
