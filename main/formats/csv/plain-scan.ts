import { isUtf8 } from 'node:buffer';
import { open } from 'node:fs/promises';
import { escapeRegExp } from '../../../operators/core/patterns';
import { TOTAL_LABEL } from '../total-row';
import type { TypedColumn } from '../typing/column-typing';
import { isExactDouble } from '../typing/number-readings';
import type { Layout } from './layout';

// DuckDB's typed CSV reader is fast but lenient: it rounds 2.75 and drops the zeros of 00420. A
// file is "plain" when every row matches a pattern under which that reader is exact. Checking this
// with a compiled regular expression costs a fraction of reading text and casting it in SQL.

const CHUNK_BYTES = 1 << 22;
const ROWS_PER_MATCH = 64;
const LONG_ROWS_IN_A_RUN = 4096;
const LAST_ROW_BYTES = 1 << 14;
const WIDEST_PLAIN = 1000;
const SHORT_INTEGER = String.raw`-?(?:[1-9]\d{0,7}|0)`;

export interface PlainPatterns {
  preamble: RegExp;
  row: RegExp;
  /** As many rows as `ROWS_PER_MATCH`, since each call of a pattern costs as much as a row. */
  rows: RegExp;
  /** A row with doubles of many digits, which it captures to be tested one by one. */
  longRow: RegExp;
  /** A last row that may add up the others, which only the general way warns of. */
  total: RegExp;
  newline: string;
}

/** Trying the short way on a file that is sure to fail it would cost a whole reading. */
function beginsPlain(
  { reading, plain, isDecided }: TypedColumn,
  { sample }: Layout,
  index: number,
): boolean {
  if (!plain) return !reading && (isDecided || sample.every((row) => !row[index]));
  const spelling = new RegExp(`^(?:${plain.pattern}|${plain.ifShortest ?? ''}|)$`);
  return sample.every((row) => spelling.test(row[index] ?? ''));
}

export function plainPatterns(
  layout: Layout,
  columns: readonly TypedColumn[],
): PlainPatterns | undefined {
  const hasOddColumn = columns.some((column, index) => !beginsPlain(column, layout, index));
  const isOdd = layout.padded || layout.escape !== '"' || /^[\w .:/+-]$/.test(layout.separator);
  if (hasOddColumn || isOdd || columns.length > WIDEST_PLAIN) return undefined;
  const separator = escapeRegExp(layout.separator);
  const { newline, sample, quotesAll } = layout;
  const nothing = quotesAll ? '""|' : '';
  // A blank row begins with no value; most files can skip that test, because their rows never do.
  const startsTyped = columns[0]?.reading && sample.every((row) => row[0]);
  const notBlank = startsTyped ? '' : `(?![ "${separator}]*[\\r\\n])`;
  // Text that may be a guarded formula is left to the general way.
  const unguarded = "(?!'['=+@-])";
  const text = `(?:${unguarded}[^"\\r\\n${separator}]*|"${unguarded}[^"]*(?:""[^"]*)*")`;

  const rowOf = (isLong: boolean): string => {
    const cells = columns.map(({ reading, plain, isDecided }, index) => {
      if (!plain) return isDecided ? text : `(?:${nothing})`;
      const long = isLong && plain.ifShortest ? `|(${plain.ifShortest})` : '';
      const value = `${plain.pattern}${long}`;
      // Outside quotes, a decimal comma that is also the separator ends the cell.
      const bare = reading?.convention === layout.separator ? SHORT_INTEGER : value;
      return `(?:${bare}|"(?:${value})"${index === 0 && startsTyped ? '' : `|${nothing}`})`;
    });
    return notBlank + cells.join(separator) + newline;
  };
  return {
    preamble: new RegExp(`(?:(?:"[^"]*"|[^"\\r\\n])*${newline}){${layout.skip}}`, 'y'),
    row: new RegExp(rowOf(false), 'y'),
    rows: new RegExp(`(?:${rowOf(false)}){${ROWS_PER_MATCH}}`, 'y'),
    longRow: new RegExp(rowOf(true), 'y'),
    total: new RegExp(`${newline}"?${TOTAL_LABEL}"?${separator}.*\\s*$`, 'i'),
    newline,
  };
}

function areExact(found: RegExpExecArray): boolean {
  for (let group = 1; group < found.length; group++) {
    const number = found[group];
    if (number !== undefined && !isExactDouble(number)) return false;
  }
  return true;
}

/** How many whole rows match from `start` on, and where they end. */
function matchRows(
  { row, rows, longRow }: PlainPatterns,
  text: string,
  start: number,
): { count: number; end: number } {
  let [count, end] = [0, start];
  for (;;) {
    for (rows.lastIndex = end; rows.test(text); end = rows.lastIndex) count += ROWS_PER_MATCH;
    for (row.lastIndex = end; row.test(text); end = row.lastIndex) count++;
    longRow.lastIndex = end;
    for (let run = 0; run < LONG_ROWS_IN_A_RUN; run++) {
      const found = longRow.exec(text);
      if (!found || !areExact(found)) return { count, end };
      [count, end] = [count + 1, longRow.lastIndex];
    }
  }
}

/** The number of rows in a plain file. Otherwise, the text from the first row that is not plain. */
export async function countPlainRows(
  file: string,
  patterns: PlainPatterns,
  signal: AbortSignal,
): Promise<number | string> {
  const { preamble, total, newline } = patterns;
  const handle = await open(file);
  try {
    const { size } = await handle.stat();
    const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
    let rows = 0;
    // Each chunk is read from the start of a row, which is cheaper than joining it to the last.
    for (let position = 0; !signal.aborted;) {
      const { bytesRead } = await handle.read(buffer, 0, buffer.length, position);
      const isLast = position + bytesRead >= size;
      // Latin-1 maps bytes to characters one to one, and every character that matters here is ASCII.
      const text = buffer.toString('latin1', 0, bytesRead) + (isLast ? newline : '');
      preamble.lastIndex = text.startsWith('\xEF\xBB\xBF') ? 3 : 0;
      if (position === 0 && !preamble.test(text)) break;
      const { count, end } = matchRows(patterns, text, position === 0 ? preamble.lastIndex : 0);
      if (!isUtf8(buffer.subarray(0, Math.min(end, bytesRead)))) break;
      rows += count;
      if (isLast && text.slice(end).replaceAll(newline, '') === '')
        return total.test(text.slice(-LAST_ROW_BYTES)) ? '' : rows;
      if (isLast || end === 0) return buffer.toString('utf8', end, bytesRead);
      position += end;
    }
    return '';
  } finally {
    await handle.close();
  }
}
