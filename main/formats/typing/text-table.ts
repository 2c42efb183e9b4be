import { type Column } from '../../../operators/core/columns';
import { escapeRegExp } from '../../../operators/core/patterns';
import { notice, SluiceError, type Problem } from '../../../operators/core/problem';
import type { SqlSession } from '../../../operators/core/services';
import { aliased, literal } from '../../../operators/core/sql';
import { counted, quoted } from '../../../operators/core/wording';
import { KIND_WORDS, type ColumnTyping, type TypedColumn } from './column-typing';
import { castTo, fitsSql, MISSING_MARKS, type Plain, type Reading } from './reading';

// A text table holds cells as they were read, in VARCHAR columns named by `cell`.

export const cell = (index: number): string => `cell${index}`;

export const asColumn = ({ name, reading }: TypedColumn): Column => ({
  name,
  type: reading?.type ?? 'VARCHAR',
});

const MARKS = `(?:${MISSING_MARKS.map(escapeRegExp).join('|')})`;
const holds = (index: number, pattern: string): string =>
  `regexp_full_match(${cell(index)}, ${literal(pattern)})`;
const trimmed = (index: number): string => `trim(${cell(index)}, ' ')`;
const hasValue = (index: number): string => `NOT ${holds(index, ` *${MARKS}? *`)}`;

/** Lets a cell in the plain spelling, as most are, pass by the slow SQL of the general case. */
function plainly(
  { type }: Reading,
  plain: Plain | undefined,
  index: number,
  quick: (value: string) => string,
  general: string,
): string {
  if (!plain) return general;
  const value = (plain.convert ?? castTo(type))(cell(index));
  return `if(${holds(index, plain.pattern)}, ${quick(value)}, ${general})`;
}

function misfits(reading: Reading, plain: Plain | undefined, index: number): string {
  const general = `${hasValue(index)} AND NOT ${fitsSql(reading, trimmed(index))}`;
  return plainly(reading, plain, index, (value) => `${value} IS NULL`, general);
}

function converted(reading: Reading, plain: Plain | undefined, index: number): string {
  const general = `CASE WHEN ${hasValue(index)} THEN ${reading.convert(trimmed(index))} END`;
  return plainly(reading, plain, index, (value) => value, general);
}

async function valuesWhere(
  session: SqlSession,
  table: string,
  index: number,
  condition: string,
): Promise<string[]> {
  const rows = await session.rows<{ text: string }>(
    `SELECT ${trimmed(index)} AS text FROM ${table} WHERE ${condition} LIMIT 100`,
  );
  return rows.map((row) => row.text);
}

/** Tests a column's reading against every row, and tries the next one whenever a value refutes it. */
export async function verifyTyping(
  session: SqlSession,
  table: string,
  typing: ColumnTyping,
  index: number,
): Promise<void> {
  if (!typing.hasEvidence)
    typing.observe(await valuesWhere(session, table, index, hasValue(index)));
  const checked = new Set<Reading>();
  for (;;) {
    const reading = typing.contenders.find((each) => !checked.has(each));
    if (!reading) return;
    checked.add(reading);
    const condition = misfits(reading, typing.plainOf(reading), index);
    const refuting = await valuesWhere(session, table, index, condition);
    refuting.some((text) => typing.ruleOut(reading, text) || !typing.demanded);
  }
}

/** A type that the user insists on cannot fall back to text when its values read two ways. */
export function refuseUnsettled(
  typings: readonly ColumnTyping[],
  columns: readonly TypedColumn[],
): void {
  const unsettled = typings.find(
    ({ demanded }, index) => demanded && demanded !== 'text' && !columns[index]?.reading,
  );
  const ambiguity = unsettled?.explainText();
  if (ambiguity) throw SluiceError.from(ambiguity);
}

/** SQL for why a row does not fit the types that the user insists on; NULL when it does. */
export function rejectReason(columns: readonly TypedColumn[]): string | undefined {
  const cases = columns.flatMap(({ name, reading, plain, demanded }, index) => {
    if (!reading || !demanded) return [];
    const ending = literal(`” in ${quoted(name)} is not ${KIND_WORDS[reading.kind]}`);
    return [`WHEN ${misfits(reading, plain, index)} THEN '“' || ${cell(index)} || ${ending}`];
  });
  return cases.length ? `CASE ${cases.join(' ')} END` : undefined;
}

/** The select list that turns a verified text table into typed columns. */
export function convertedColumns(
  columns: readonly TypedColumn[],
  asText: (cell: string) => string,
): string[] {
  return columns.map(({ name, reading, plain }, index) =>
    aliased(reading ? converted(reading, plain, index) : asText(cell(index)), name),
  );
}

export function isBlankRow(width: number): string {
  const cells = Array.from({ length: width }, (_, index) => cell(index));
  // Most rows show at their first cell that they are not.
  return `if(regexp_matches(${cell(0)}, '[^ ]'), false, trim(concat(${cells.join(', ')}), ' ') = '')`;
}

/** Says where marks such as NA were read as missing values. */
export async function missingMarkNotices(
  session: SqlSession,
  table: string,
  columns: readonly TypedColumn[],
): Promise<Problem[]> {
  const notices: Problem[] = [];
  // One query for hundreds of columns would take DuckDB far longer to plan than these to run.
  for (const [index, { name, reading }] of columns.entries()) {
    if (!reading) continue;
    const marks = await session.rows<{ mark: string; count: number }>(`
      SELECT ${trimmed(index)} AS mark, count(*) AS count FROM ${table}
      WHERE ${holds(index, ` *${MARKS} *`)} GROUP BY 1 ORDER BY 1`);
    for (const { mark, count } of marks)
      notices.push(
        notice(
          'missing-marks',
          `${quoted(name)}: ${counted(count, 'cell')} with ${quoted(mark)} read as missing.`,
        ),
      );
  }
  return notices;
}
