import Papa from 'papaparse';
import { familyOf, namesOf, type Column } from '../../../operators/core/columns';
import { notice } from '../../../operators/core/problem';
import { aliased, identifier, identifiers, literal } from '../../../operators/core/sql';
import { counted } from '../../../operators/core/wording';
import { cellTextSql, compressionOf, copySql, countWhere, isNested } from '../export-values';
import { NOT_A_NUMBER } from '../typing/number-readings';
import type { Writer, Writing } from '../writer';
import { checkSeparator } from './dialect';
import { guarded, guardedSql, needsGuardSql } from './formula-guard';
import { passesFor } from './quoted-text';

const ROWS_LOOKED_AT = 400;
const TYPED = /^(number|date|time|boolean)$/;

/** The columns of text that an import would take for numbers or dates, going by their first rows. */
async function lookalikes({ session, from, columns }: Writing): Promise<Map<string, string>> {
  const texts = columns.filter(({ type }) => familyOf(type) === 'text');
  if (texts.length === 0) return new Map();
  const cells = `[${texts.map(cellTextSql).join(', ')}]`;
  const rows = await session.rows<{ cells: (string | null)[] }>(
    `SELECT ${cells} AS cells FROM ${from} LIMIT ${ROWS_LOOKED_AT}`,
  );
  return new Map(
    texts.flatMap(({ name }, at) => {
      const kind = passesFor(rows.map((row) => row.cells[at] ?? undefined));
      return kind ? [[name, kind] as const] : [];
    }),
  );
}

/** The first column that an import will not take for text, as it does one without values. */
async function markerColumn(writing: Writing): Promise<Column | undefined> {
  for (const column of writing.columns.filter(({ type }) => TYPED.test(familyOf(type))))
    if (await countWhere(writing, `${identifier(column.name)} IS NOT NULL`)) return column;
  return undefined;
}

/** Missing values are written as nothing, and empty text as `""`. */
export const writeCsv: Writer = async (writing) => {
  const { session, from, columns, file, options } = writing;
  const { separator = ',', bareFormulas = false } = options;
  checkSeparator(separator);
  const texts = columns.filter(({ type }) => familyOf(type) === 'text' || type === 'BLOB');
  const tests = texts.map((column) => needsGuardSql(cellTextSql(column)));
  const formulas =
    bareFormulas || tests.length === 0
      ? 0
      : await countWhere(writing, `list_bool_or([${tests.join(', ')}])`);
  const written = (name: string): string => (bareFormulas ? name : guarded(name));
  const isEmpty = columns.map(({ name }) => `${identifier(name)} IS NULL`).join(' AND ');
  const empties = await countWhere(writing, 'COLUMNS(*) IS NULL');
  // In a column that is not text, `""` is missing too, and tells the row from a blank one.
  const marker = empties ? await markerColumn(writing) : undefined;
  const items: string[] = [];
  for (const column of columns) {
    const [name, text] = [identifier(column.name), cellTextSql(column)];
    let sql = isNested(column.type) ? text : name;
    if (formulas && texts.includes(column)) sql = guardedSql(text);
    if (/^(DOUBLE|FLOAT)$/.test(column.type) && (await countWhere(writing, `isnan(${name})`)))
      sql = `if(isnan(${name}), '${NOT_A_NUMBER}', ${text})`;
    if (column === marker) sql = `if(${isEmpty}, '', CAST(${sql} AS VARCHAR))`;
    items.push(aliased(sql, written(column.name)));
  }
  const kinds = await lookalikes(writing);
  const ambiguous = [...kinds.keys()].map(written);
  const header = Papa.unparse([namesOf(columns).map(written)], {
    delimiter: separator,
    quotes: columns.map(({ name }) => kinds.get(name) === 'dates'),
  });
  // DuckDB's own header would have those quotes too, and look like a habit of quoting.
  const quoting = [
    `force_quote (${identifiers(ambiguous)})`,
    'header false',
    `prefix ${literal(`${header}\n`)}`,
    `suffix e'\\n'`,
  ];
  const query = `SELECT ${items.join(', ')} FROM ${from}`;
  await session.run(
    copySql(
      query,
      file,
      'format csv',
      ...(ambiguous.length ? quoting : ['header true']),
      `delimiter ${literal(separator)}`,
      compressionOf(writing),
    ),
  );

  const blanks = marker ? 0 : empties;
  const blank = notice(
    'blank-rows',
    `${counted(blanks, 'row')} without any value will look blank.`,
    {
      hint: 'To read them back, have the import keep blank rows.',
    },
  );
  const guard = notice(
    'formulas',
    `Put an apostrophe before text that a spreadsheet would run as a formula, in ${counted(formulas, 'row')}.`,
    {
      hint: 'Sluice drops it again on import.',
      fixes: [{ kind: 'set', label: 'Write it as it is', setting: ['formulas'], value: 'bare' }],
    },
  );
  return [...(blanks ? [blank] : []), ...(formulas ? [guard] : [])];
};
