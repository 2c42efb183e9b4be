// Puts records into a server's table, by its bulk path if it has one.
import type { Column } from '../../../../operators/core/columns';
import { NUMBER } from '../../../../operators/core/parameters';
import { SluiceError } from '../../../../operators/core/problem';
import { formatCount, quoted } from '../../../../operators/core/wording';
import { lengthLimitOf, type Bound } from '../../../connectors/link';
import type { RemoteSession } from '../../../connectors/remote-session';
import type { TextRow } from '../../../formats/delimited/delimiters';
import { fitterFor, type Fitter, type TargetColumn } from './fitting';
import type { Records } from './records';
import { asTabText } from './spool';

/** SQLite binds at most 32,766 values, and MySQL's packets may be as small as 4 MB. */
const MOST_VALUES = 10_000;

/** Where each field goes. */
export interface Mapping {
  to: TargetColumn;
  /** Absent for a field of text. */
  from?: Column;
}

async function* fitted(
  batches: AsyncIterable<TextRow[]>,
  mappings: Mapping[],
  fitters: (Fitter | undefined)[],
): AsyncIterable<TextRow[]> {
  let before = 0;
  for await (const rows of batches) {
    for (const [at, fit] of fitters.entries()) {
      if (!fit) continue;
      for (const row of rows) {
        const text = row[at] ?? null;
        const fitting = text === null ? null : fit(text);
        if (fitting !== undefined) row[at] = fitting;
        else throw misfit(mappings[at] as Mapping, text ?? '', before + rows.indexOf(row) + 1);
      }
    }
    before += rows.length;
    yield rows;
  }
}

function misfit({ to }: Mapping, text: string, record: number): SluiceError {
  return new SluiceError(
    'would-alter',
    `The column ${quoted(to.name)} is ${to.declared}, and cannot hold ${quoted(text)} unchanged (record ${formatCount(record)}).`,
    {
      hint: 'Convert the value, or change the column’s type. Dates are written 2024-03-01, and part files have no header.',
    },
  );
}

/** SQL that makes a MySQL column's value from its text. */
function mysqlValue({ type, declared }: TargetColumn, text: string): string {
  if (type === 'BLOB') return `unhex(${text})`;
  return declared.startsWith('bit') ? `CAST(${text} AS UNSIGNED)` : text;
}

/** SQLite's own reading of a number's text can be off by a bit. */
function sqliteValue({ type }: TargetColumn, text: string): Bound {
  if (type === 'BLOB') return Buffer.from(text, 'hex');
  if (type !== 'DOUBLE') return text;
  if (/^-?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  return NUMBER.test(text) && /[.e]/i.test(text) ? Number(text) : text;
}

/** MySQL's LOAD DATA LOCAL skips a repeated key, and cuts a long text, with only a warning. */
async function refuseWarnings(remote: RemoteSession): Promise<void> {
  const [[, , message] = []] =
    remote.kind === 'mysql' ? await remote.rows('SHOW WARNINGS LIMIT 1') : [];
  if (message) throw new SluiceError('query-failed', message);
}

async function insert(
  remote: RemoteSession,
  into: string,
  columns: TargetColumn[],
  batches: AsyncIterable<TextRow[]>,
): Promise<number> {
  const isMysql = remote.kind === 'mysql';
  const tuple = `(${columns.map((column) => (isMysql ? mysqlValue(column, '?') : '?')).join(', ')})`;
  const step = Math.ceil(MOST_VALUES / columns.length);
  let count = 0;
  for await (const batch of batches) {
    for (let start = 0; start < batch.length; start += step) {
      const rows = batch.slice(start, start + step);
      const values = rows.flatMap((row): Bound[] =>
        isMysql
          ? row
          : row.map((text, at) =>
              text === null ? null : sqliteValue(columns[at] as TargetColumn, text),
            ),
      );
      await remote.run(`INSERT INTO ${into} VALUES ${rows.map(() => tuple).join(', ')}`, values);
      await refuseWarnings(remote);
      count += rows.length;
    }
  }
  return count;
}

/** Gives the number of rows. Call it inside a transaction. */
export async function load(
  remote: RemoteSession,
  table: string,
  mappings: Mapping[],
  records: Records,
): Promise<number> {
  const columns = mappings.map(({ to }) => to);
  const names = columns.map(({ name }) => remote.spelling.name(name));
  const wanted = mappings.map(({ from, to }) => from ?? to);
  const fitters: (Fitter | undefined)[] = [];
  for (const { from, to } of mappings) {
    const fitter = fitterFor(remote.kind, to, from?.type);
    // The server itself refuses any other text that is too long, so those rows need no parsing.
    const isPlain = from?.type === 'VARCHAR' && to.type === 'VARCHAR' && lengthLimitOf(to.declared);
    fitters.push(
      fitter && isPlain && (await records.endsInSpace?.(from)) === false ? undefined : fitter,
    );
  }
  const rows = (): AsyncIterable<TextRow[]> => fitted(records.rows(wanted), mappings, fitters);
  const chunks = (): AsyncIterable<Buffer> =>
    records.tabText && !fitters.some(Boolean) ? records.tabText(wanted) : asTabText(rows());
  const into = `${table} (${names.join(', ')})`;
  if (remote.kind === 'postgresql')
    return (await import('../../../connectors/bulk/postgres')).copyIn(remote, into, chunks());
  const [[allowsFiles] = []] =
    remote.kind === 'mysql' ? await remote.rows('SELECT @@local_infile') : [];
  if (allowsFiles !== '1') return insert(remote, into, columns, rows());

  const values = columns.map((column, at) => mysqlValue(column, `@field${at}`));
  const fields = names.map((name, at) => (values[at] === `@field${at}` ? name : `@field${at}`));
  const settings = names.flatMap((name, at) =>
    fields[at] === name ? [] : `${name} = ${values[at]}`,
  );
  const sql = `LOAD DATA LOCAL INFILE 'rows' INTO TABLE ${table} CHARACTER SET utf8mb4
    FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' (${fields.join(', ')})
    ${settings.length ? `SET ${settings.join(', ')}` : ''}`;
  const count = await (
    await import('../../../connectors/bulk/mysql')
  ).loadData(remote, sql, chunks());
  await refuseWarnings(remote);
  return count;
}
