import { familyOf, type Column } from '../../operators/core/columns';
import { warning, type Problem } from '../../operators/core/problem';
import type { ReadFormat, SqlSession } from '../../operators/core/services';
import { quoted } from '../../operators/core/wording';

export const TOTAL_LABEL = String.raw`\s*(?:(?:grand )?totals?|sum|summe|gesamt|totaal|totale)\s*:?\s*`;
const TOTAL = new RegExp(`^${TOTAL_LABEL}$`, 'i');

/** A report's last row often adds up the others, and would then double every sum. */
export async function totalRowWarnings(
  session: SqlSession,
  columns: Column[],
  format: ReadFormat | undefined,
  table: string,
  rows: number,
): Promise<Problem[]> {
  const hasNumbers = columns.some(({ type }) => familyOf(type) === 'number');
  if (rows < 3 || !hasNumbers || (format !== 'csv' && format !== 'xlsx')) return [];
  const [last] = await session.rows<{ label: string | null }>(
    `SELECT CAST(#1 AS VARCHAR) AS label FROM ${table} WHERE rowid = ${rows - 1}`,
  );
  if (!last?.label || !TOTAL.test(last.label)) return [];
  return [
    warning('total-row', `The last row, ${quoted(last.label)}, looks like a total of the others.`, {
      hint: 'It is kept. Leave it out with a range or with Filter Rows before you add up a column.',
    }),
  ];
}
