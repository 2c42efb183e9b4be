import { foldName, freeName } from '../../../operators/core/columns';
import { notice, SluiceError, type Problem } from '../../../operators/core/problem';
import type { ReadOptions } from '../../../operators/core/services';
import { counted, formatCount, quoted } from '../../../operators/core/wording';
import { unguarded } from './formula-guard';
import { quotedAsText } from './quoted-text';
import { evidenceIn, firstFitting } from '../typing/column-typing';
import {
  detectDialect,
  filledCells,
  isBlank,
  NO_SEPARATOR,
  parseRows,
  quotesEveryCell,
  SEPARATOR_LINE,
  usualWidth,
  type Dialect,
  type Row,
} from './dialect';

/** Where the table lies in a file, as told from its beginning. */
export interface Layout extends Dialect {
  /** How many rows come before the data: titles, blank rows and the header. */
  skip: number;
  names: string[];
  /** A space follows each separator, as when a file is typed by hand. */
  padded: boolean;
  /** Every cell is in quotes, so `""` is how a missing value is written, not empty text. */
  quotesAll: boolean;
  hasHeader: boolean;
  /** Quotes stand only where they say something, so a row with `""` is no blank one. */
  quotesSparingly: boolean;
  /** Columns whose numbers or dates are marked as text by their quotes. */
  quotedAsText: number[];
  /** The first rows of data. */
  sample: Row[];
  hasBlankRows: boolean;
  notices: Problem[];
}

export const MOST_COLUMNS = 10_000;
const LONGEST_PREAMBLE = 30;
const SAMPLE_ROWS = 500;

const readingBelow = (rows: Row[], column: number): ReturnType<typeof firstFitting> =>
  firstFitting(evidenceIn(rows.slice(0, 50).map((row) => row[column])));

/** Years or dates that rise across a row, as in `country,2019,2020`, name columns. */
function namesPeriods(row: Row): boolean {
  const periods = row.filter((cell) => /^((19|20)\d\d(-\d\d-\d\d)?)$/.test(cell.trim()));
  return periods.length >= 2 && periods.every((cell, at) => cell > (periods[at - 1] ?? ''));
}

/** True or false where the types of the cells below show it; undefined where all is text. */
export function looksLikeHeader(row: Row, below: Row[]): boolean | undefined {
  const body = below.filter((each) => !isBlank(each));
  const verdicts = row.flatMap((cell, column) => {
    const [text] = evidenceIn([cell]);
    if (text === undefined) return [];
    // A leading zero makes a code of a number, but not a name.
    const isWord = !firstFitting([text]) && !/^[-+]?[\d.,]+$/.test(text);
    return readingBelow(body, column) || (body.length === 0 && !isWord) ? [isWord] : [];
  });
  if (verdicts.includes(true)) return true;
  if (verdicts.length === 0) return undefined;
  return namesPeriods(row) && !body.slice(0, 3).some(namesPeriods);
}

const holdsValue = (row: Row): boolean => evidenceIn(row).some((text) => firstFitting([text]));

/** In a list of words and their labels, the first row's label comes again beside another word. */
function recursBelow(row: Row, below: Row[]): boolean {
  return below.some(
    (other) => other[0] !== row[0] && row.some((cell, at) => cell !== '' && cell === other[at]),
  );
}

/** The row where the table begins, after any title. */
export function findStart(rows: Row[]): number {
  const comments = rows.findIndex(([cell = '']) => !cell.startsWith('# '));
  const [next = [], ...rest] = comments > 0 ? rows.slice(comments) : [];
  if (looksLikeHeader(next, rest) && !holdsValue(next)) return comments;

  const first = rows.findIndex((row) => !isBlank(row));
  const width = usualWidth(rows.filter((row) => !isBlank(row)));
  const isFull = (row: Row): boolean =>
    row.length >= width && filledCells(row) >= Math.min(2, width);
  const isHeader = (at: number): boolean | undefined =>
    looksLikeHeader(rows[at] ?? [], rows.slice(at + 1));

  // Notes and names of groups may be spread over several cells, but only the header fills them all.
  const complete = rows
    .slice(0, first + LONGEST_PREAMBLE)
    .findIndex((row) => filledCells(row) >= width);
  const notes = rows.slice(first, Math.max(first, complete));
  const isTitled = filledCells(rows[first] ?? []) === 1 && !!rows[first]?.[0];
  const isGrouping = width > 2 && filledCells(rows[first] ?? []) * 2 <= width;
  if ((isTitled || isGrouping) && !notes.some(holdsValue) && notes.length > 0) {
    const areSparse = isTitled && notes.every((row) => filledCells(row) <= 1);
    if (isHeader(complete) ?? (areSparse && !holdsValue(rows[complete] ?? []))) return complete;
  }

  for (let at = first + 1; at < Math.min(rows.length, first + LONGEST_PREAMBLE); at++) {
    const row = rows[at] ?? [];
    // A header may leave its first cell empty, above the row labels.
    const isCorner = row.length === width && filledCells(row) === width - 1 && !row[0];
    if (!isFull(row) && !isCorner) continue;
    const above = rows.slice(first, at).filter((each) => !isBlank(each));
    const afterGap = isBlank(rows[at - 1] ?? []);
    const onlyTitles =
      width > 1 && above.every((each) => filledCells(each) === 1 && (each[0] || width > 2));
    const header = isHeader(at);
    if (onlyTitles && (header === true || (header === undefined && !holdsValue(row)))) return at;
    if (onlyTitles && afterGap && above.every((each) => each.length < width)) return at;
    const isProse = above.every((each) => each.length !== width || filledCells(each) * 2 < width);
    if (header === true && (isProse || (afterGap && above.length <= 5))) return at;
    if (header === undefined && afterGap && isProse) return at;
    if (above.filter(isFull).length > 5) break;
  }
  return first;
}

export function columnNames(header: Row, notices: Problem[]): string[] {
  const taken = new Set<string>();
  return header.map((cell, index) => {
    const wanted = cell.trim() || `column${index + 1}`;
    const name = taken.has(foldName(wanted)) ? freeName(wanted, [...taken, ...header]) : wanted;
    if (name !== wanted) {
      notices.push(
        notice('renamed-column', `A second column ${quoted(wanted)} is named ${quoted(name)}.`),
      );
    }
    taken.add(foldName(name));
    return name;
  });
}

/** A separator at the end of every line makes no column. */
function withoutTrailingBlanks(header: Row, data: Row[]): Row {
  const isUnused = (column: number): boolean =>
    !header[column]?.trim() && data.every((row) => !row[column]);
  let width = header.length;
  while (width > 1 && isUnused(width - 1)) width--;
  return header.slice(0, width);
}

/** `price`, `4,50`, `3,20` is one column under its name, not a title above two columns. */
function isOneColumn(rows: Row[], separator: string): boolean {
  const [first = [], second = [], ...rest] = rows;
  if (separator !== ',' || first.length !== 1 || isBlank(first) || isBlank(second)) return false;
  const body = [second, ...rest].filter((row) => !isBlank(row));
  if (firstFitting(evidenceIn(body.map((row) => row.join(','))))) return true;
  const isProse = body.every((row) => row.slice(1).every((cell) => cell.startsWith(' ')));
  return isProse && looksLikeHeader(second, rest) !== true;
}

export function skippedRows(rows: Row[], separator: string): Problem {
  const title = rows.find((row) => !isBlank(row));
  const beginning = title ? `, beginning ${quoted(title.filter(Boolean).join(separator))}` : '';
  return notice(
    'skipped-rows',
    `Skipped ${counted(rows.length, 'row')} above the table${beginning}.`,
  );
}

export const NO_HEADER = notice(
  'no-header',
  'The first row looks like data, so the columns are numbered.',
  {
    fixes: [{ kind: 'set', label: 'It holds the names', setting: ['header'], value: 'yes' }],
  },
);

const ASSUMED_HEADER = notice(
  'assumed-header',
  'Every cell is text, so the first row is taken for the names of the columns.',
  { fixes: [{ kind: 'set', label: 'It is data', setting: ['header'], value: 'no' }] },
);

function detectHeader(first: Row, below: Row[], separator: string, notices: Problem[]): boolean {
  const shown = looksLikeHeader(first, below);
  // Word lists come with tabs or as one column, and often without a header.
  const mayBeList = shown === undefined && (separator === '\t' || separator === NO_SEPARATOR);
  const hasHeader = shown ?? !(mayBeList && recursBelow(first, below));
  if (!hasHeader) notices.push(NO_HEADER);
  else if (mayBeList && !below.some((row) => /\d/.test(row.join('')))) notices.push(ASSUMED_HEADER);
  return hasHeader;
}

/** `head` is the file's beginning. Unless it is the whole file, its last row may be cut short. */
export function detectLayout(head: string, isWhole: boolean, options: ReadOptions): Layout {
  const dialect = detectDialect(head, options);
  const rows = parseRows(head, dialect, (options.skipRows ?? 0) + SAMPLE_ROWS).rows;
  if (!isWhole && rows.length > 1) rows.pop();
  if (
    options.separator === undefined &&
    options.skipRows === undefined &&
    isOneColumn(rows, dialect.separator)
  ) {
    return detectLayout(head, isWhole, { ...options, separator: NO_SEPARATOR });
  }
  const named = SEPARATOR_LINE.test(head) ? 1 : 0;
  const after = options.skipRows ?? named;
  const rest = rows.slice(after);
  if (rest.every(isBlank)) throw new SluiceError('empty-file', 'it holds no rows.');
  const start =
    after +
    (options.skipRows === undefined ? findStart(rest) : rest.findIndex((row) => !isBlank(row)));
  const first = rows[start] ?? [];
  if (first.length > MOST_COLUMNS) {
    throw new SluiceError('too-wide', `it has more than ${formatCount(MOST_COLUMNS)} columns.`);
  }

  const notices: Problem[] = [];
  if (start > named && options.skipRows === undefined)
    notices.push(skippedRows(rows.slice(0, start).fill([], 0, named), dialect.separator));
  const hasHeader =
    options.header ?? detectHeader(first, rows.slice(start + 1), dialect.separator, notices);
  const skip = start + Number(hasHeader);
  const data = rows.slice(skip);
  const header = withoutTrailingBlanks(hasHeader ? first : first.map(() => ''), data);
  const marked = hasHeader ? quotedAsText(head, dialect, start, rows.length) : undefined;
  return {
    ...dialect,
    skip,
    hasHeader,
    quotedAsText: marked ?? [],
    quotesSparingly: marked !== undefined,
    quotesAll: quotesEveryCell(head, dialect, start),
    names: columnNames(options.keepApostrophes ? header : header.map(unguarded), notices),
    padded: first.length > 1 && first.slice(1).every((cell) => cell.startsWith(' ')),
    sample: data.filter(
      (row) => row.length >= header.length && isBlank(row.slice(header.length)) && !isBlank(row),
    ),
    hasBlankRows: data.slice(0, data.findLastIndex((row) => !isBlank(row)) + 1).some(isBlank),
    notices,
  };
}
