import { escapeRegExp } from '../../../operators/core/patterns';
import { evidenceIn, firstFitting } from '../typing/column-typing';
import { isBlank, parseRows, type Dialect } from './dialect';

// CSV has no types, so the text 1.50 would come back as the number 1.5. Export puts such a column
// in quotes that nothing else calls for, and import takes those as a sign of text. Many programs
// quote their dates, so text that looks like dates has its column's name in quotes as well.

const MARK = '\uE000';

/** What a column of these cells would be read as, if not as text. */
export function passesFor(cells: (string | undefined)[]): 'values' | 'dates' | undefined {
  const kind = firstFitting(evidenceIn(cells))?.kind;
  return kind && (/^(date|time)/.test(kind) ? 'dates' : 'values');
}

/** The columns that quotes mark as text. Nothing for a file that quotes by habit, whose quotes say nothing. */
export function quotedAsText(
  head: string,
  dialect: Dialect,
  headerRow: number,
  rows: number,
): number[] | undefined {
  if (dialect.quote !== '"' || !head.includes('"')) return [];
  const separator = escapeRegExp(dialect.separator);
  const needless = new RegExp(
    `(?<=^|${separator})"([^"\\r\\n${separator}]+)"(?=$|${separator})`,
    'gm',
  );
  const [header = [], ...body] = parseRows(
    head.replace(needless, `${MARK}$1`),
    dialect,
    rows,
  ).rows.slice(headerRow);
  const isQuoted = (cell = ''): boolean => cell.startsWith(MARK);
  // A name that is empty, or needs its quotes, does not show that the program can do without them.
  const isBare = (name: string): boolean =>
    !isQuoted(name) && new RegExp(`^[^"\\r\\n${separator}]+$`).test(name);
  if (header.some(isQuoted) && !header.some(isBare)) return undefined;
  const data = body.filter((row) => !isBlank(row));
  const signs: number[] = [];
  for (const [column, name] of header.entries()) {
    const cells = data.flatMap((row) => row[column] || []);
    const areQuoted = cells.length > 0 && cells.every(isQuoted);
    if (!areQuoted && !isQuoted(name)) continue;
    const kind = areQuoted && passesFor(cells.map((cell) => cell.slice(1)));
    // Some programs quote whatever has a space.
    const isForSpaces = [name, ...cells].every((cell) => cell.includes(' '));
    if (kind !== (isQuoted(name) ? 'dates' : 'values') || (isQuoted(name) && isForSpaces))
      return undefined;
    signs.push(column);
  }
  return signs;
}
