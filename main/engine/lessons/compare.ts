import { sameName } from '../../../operators/core/columns';
import { counted, formatCount, listed, quoted } from '../../../operators/core/wording';
import { MASK } from '../../contract/mask';
import type { Cell } from '../../contract/results';

/** A result as a check sees it. `rows` may be only the first of `count`. */
export interface Rows {
  columns: string[];
  rows: Cell[][];
  count: number;
}

export interface Wanted {
  /** Absent, columns go by their places. */
  columns?: string[];
  rows?: Cell[][];
  /** With `rows`, those are only the first. */
  count?: number;
  atLeast?: number;
  ordered?: boolean;
}

/** Sums of floating-point numbers differ in their last digits with the order of adding. */
const DIGITS = 10;

/** Decimals and long integers arrive as text. Whole numbers stay exact. */
function plain(cell: Cell): Cell {
  if (typeof cell === 'string' && /^-?\d+\.\d+$/.test(cell))
    return /\.0+$/.test(cell) ? cell.replace(/\..*/, '') : plain(Number(cell));
  if (typeof cell === 'number')
    return String(Number.isInteger(cell) ? cell : Number(cell.toPrecision(DIGITS)));
  if (cell === null || typeof cell !== 'object') return cell;
  if (Array.isArray(cell)) return cell.map(plain);
  return Object.fromEntries(
    Object.entries(cell)
      .toSorted(([left], [right]) => (left < right ? -1 : 1))
      .map(([key, value]) => [key, plain(value)]),
  );
}

const keyOf = (cell: Cell | undefined): string => JSON.stringify(plain(cell ?? null));

type Show = (cell?: Cell) => string;

function inWords(cell: Cell = null): string {
  if (cell === null) return 'missing';
  if (typeof cell === 'string') return quoted(cell);
  return typeof cell === 'object' ? quoted(JSON.stringify(cell)) : String(cell);
}

/** The rows of `some` that are left when each row of `others` has cancelled one. */
function without(some: Cell[][], others: Cell[][]): Cell[][] {
  const spare = new Map<string, number>();
  for (const key of others.map(keyOf)) spare.set(key, (spare.get(key) ?? 0) + 1);
  return some.filter((row) => {
    const left = spare.get(keyOf(row)) ?? 0;
    spare.set(keyOf(row), left - 1);
    return left <= 0;
  });
}

/** Names the value that differs, if one of the extra rows is plainly meant as the missing one. */
function nearMiss(
  missing: Cell[],
  extra: Cell[][],
  columns: string[],
  shown: Show,
): string | undefined {
  const same = (row: Cell[], at: number): boolean => keyOf(row[at]) === keyOf(missing[at]);
  const near = extra.length === 1 ? extra[0] : extra.find((row) => same(row, 0));
  const at = missing.findIndex((_, each) => near && !same(near, each));
  if (!near || (at === 0 && missing.length > 1)) return undefined;
  const where = at > 0 ? ` for ${shown(missing[0])}` : '';
  return `${quoted(columns[at] ?? '')}${where} is ${shown(near[at])}, and should be ${shown(missing[at])}.`;
}

/** The places of the wanted columns: by name if all the names are there, and otherwise in order. */
function placesOf(columns: string[], wanted: Wanted): number[] | undefined {
  const named = wanted.columns?.map((name) => columns.findIndex((each) => sameName(each, name)));
  if (named && !named.includes(-1) && new Set(named).size === named.length) return named;
  const width = wanted.columns?.length ?? wanted.rows?.[0]?.length ?? columns.length;
  return width === columns.length ? columns.map((_, at) => at) : undefined;
}

/** What is wrong with a result, in words that begin with `subject`. Nothing, if it is right. */
export function differenceOf(
  subject: string,
  found: Rows,
  wanted: Wanted,
  isMasked = false,
): string | undefined {
  const shown: Show = isMasked ? () => MASK : inWords;
  const shownRow = (row: Cell[]): string => `(${row.map((cell) => shown(cell)).join(', ')})`;
  const count = wanted.count ?? wanted.rows?.length;
  const size = `${subject} has ${found.count === 0 ? 'no rows' : counted(found.count, 'row')}`;
  if (wanted.atLeast !== undefined && found.count < wanted.atLeast)
    return `${size}, and should have at least ${formatCount(wanted.atLeast)}.`;
  const wrongSize =
    count !== undefined && found.count !== count
      ? `${size}, and should have ${formatCount(count)}.`
      : undefined;
  if (found.count === 0) return wrongSize;

  const places = placesOf(found.columns, wanted);
  if (!places) {
    const needed = wanted.columns ? listed(wanted.columns.map(quoted)) : wanted.rows?.[0]?.length;
    const has = `${counted(found.columns.length, 'column')} (${listed(found.columns)})`;
    return `${subject} has ${has}, and should have ${needed}.`;
  }
  if (!wanted.rows || (wrongSize && found.count > found.rows.length)) return wrongSize;

  const isPartial = wanted.count !== undefined;
  const all = found.rows.map((row) => places.map((at) => row[at] ?? null));
  const [missing] = without(wanted.rows, all);
  const extra = without(all, wanted.rows);
  if (wrongSize) {
    if (missing) return `${wrongSize} It lacks ${shownRow(missing)}.`;
    if (isPartial || !extra[0]) return wrongSize;
    return `${wrongSize} ${shownRow(extra[0])} is one too many.`;
  }
  if (missing) {
    const names = places.map((at) => found.columns[at] ?? '');
    return (
      nearMiss(missing, extra, names, shown) ?? `${subject} lacks the row ${shownRow(missing)}.`
    );
  }
  const at = wanted.rows.findIndex((row, each) => keyOf(row) !== keyOf(all[each]));
  if (!wanted.ordered || at < 0) return undefined;
  return `The rows are right, but their order is not: row ${at + 1} should be ${shownRow(wanted.rows[at] ?? [])}.`;
}

/** Letter case, spaces, quotes, a full stop and the marks between thousands do not count. */
export function isSameAnswer(typed: string, wanted: string): boolean {
  const bare = (text: string): string =>
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/^[\s'"`“‘]+|[\s'"`”’.]+$/g, '')
      .replace(/(?<=\d)[,\s](?=\d{3}\b)/g, '')
      .replace(/\s+/g, ' ');
  return keyOf(bare(typed)) === keyOf(bare(wanted));
}
