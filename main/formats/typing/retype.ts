import { namesOf, type Column } from '../../../operators/core/columns';
import type { Problem } from '../../../operators/core/problem';
import type { ColumnType, ReadOptions, SqlSession } from '../../../operators/core/services';
import { identifier } from '../../../operators/core/sql';
import type { Targets } from '../reader';
import { rejectedRows, type Reject } from '../rejects';
import { createTable, withTemporaryTable } from '../temporary-tables';
import { ColumnTyping, settle } from './column-typing';
import { TWO_DIGIT_YEAR } from './date-readings';
import { demandedTypes } from './demands';
import {
  cell,
  convertedColumns,
  missingMarkNotices,
  refuseUnsettled,
  rejectReason,
  verifyTyping,
} from './text-table';

const USUAL_TYPES: Record<ColumnType, string> = {
  text: 'VARCHAR',
  integer: 'BIGINT',
  number: 'DOUBLE',
  boolean: 'BOOLEAN',
  date: 'DATE',
  timestamp: 'TIMESTAMP',
};

/** The columns that `fillRetyped` is likely to give. */
export function retypedColumns(columns: Column[], options: ReadOptions): Column[] {
  const demanded = demandedTypes(namesOf(columns), options);
  return columns.map(({ name, type }, at) => ({
    name,
    type: demanded[at] ? USUAL_TYPES[demanded[at]] : type,
  }));
}

/** Whether texts are dates, or would be once their order or century is settled. */
export function lookLikeDates(texts: string[], options: ReadOptions): boolean {
  const typing = new ColumnTyping('', options);
  typing.observe(texts);
  const kind = typing.contenders[0]?.kind;
  return kind === 'date' || kind === 'timestamp' || TWO_DIGIT_YEAR.test(texts[0] ?? '');
}

/** Rows that have types already, of which some columns are to be typed from their text after all. */
export interface Retyping {
  query: string;
  columns: Column[];
  /** Columns of text to find a type for, besides those whose type the user insists on. */
  open?: readonly string[];
  /** Columns whose text has decimal points, whatever the user said of the decimal mark. */
  pointed?: readonly string[];
}

/** Fills the targets from a query, by the rules that give delimited text its types. */
export async function fillRetyped(
  session: SqlSession,
  { query, columns, open = [], pointed = [] }: Retyping,
  options: ReadOptions,
  targets: Targets,
): Promise<Problem[]> {
  const demanded = demandedTypes(namesOf(columns), options);
  const isRetyped = columns.map(({ name }, at) => !!demanded[at] || open.includes(name));
  if (!isRetyped.includes(true)) {
    await session.run(`${createTable(targets.rows)} AS ${query}`);
    return [];
  }
  const typings = columns.map(({ name, type }, at) => {
    const hasPoints = type !== 'VARCHAR' || pointed.includes(name);
    const own: ReadOptions = hasPoints ? { ...options, decimalMark: '.' } : options;
    return new ColumnTyping(name, own, isRetyped[at] ? demanded[at] : 'text');
  });
  const cells = columns.map(({ name, type }, at) => {
    const value = identifier(name);
    if (!isRetyped[at]) return `${value} AS ${cell(at)}`;
    return `CAST(${/\]$|^(STRUCT|MAP)/.test(type) ? `to_json(${value})` : value} AS VARCHAR) AS ${cell(at)}`;
  });

  return withTemporaryTable(session, async (texts) => {
    await session.run(`CREATE TEMP TABLE ${texts} AS SELECT ${cells.join(', ')} FROM (${query})`);
    for (const [at, typing] of typings.entries())
      if (isRetyped[at]) await verifyTyping(session, texts, typing, at);
    const settled = settle(typings, () => undefined);
    refuseUnsettled(typings, settled.columns);
    const reason = rejectReason(settled.columns) ?? 'NULL';
    const row = columns.map((_, at) => `coalesce(CAST(${cell(at)} AS VARCHAR), '')`).join(', ');
    await session.run(`
      INSERT INTO ${targets.rejects}
      SELECT 'row ' || rowid + 1, ${reason} AS reason, concat_ws(', ', ${row})
      FROM ${texts} WHERE reason IS NOT NULL`);
    const [first] = await session.rows<Reject>(`FROM ${targets.rejects} LIMIT 1`);
    if (first && !options.skipRejects)
      throw rejectedRows(first, await session.count(targets.rejects));
    await session.run(`
      ${createTable(targets.rows)} AS
      SELECT ${convertedColumns(settled.columns, (text) => text).join(', ')}
      FROM ${texts} WHERE ${reason} IS NULL`);
    return [...settled.notices, ...(await missingMarkNotices(session, texts, settled.columns))];
  });
}
