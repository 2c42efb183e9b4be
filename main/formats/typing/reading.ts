import type { ColumnType } from '../../../operators/core/services';
import { literal } from '../../../operators/core/sql';

/** A usual spelling, quick to recognise and to convert. Text that has it fits its reading. */
export interface Plain {
  pattern: string;
  /** More spellings, which are exact only if they are a double's own shortest. */
  ifShortest?: string;
  /** Absent where a cast will do, which DuckDB's CSV reader can make by itself. */
  convert?(text: string): string;
}

/** One way in which text spells values of a type, such as numbers with a decimal comma. */
export interface Reading {
  kind: ColumnType | 'time';
  /** The DuckDB type that the values get. */
  type: string;
  /** What the trimmed text must match in full. Means the same to JavaScript and to RE2. */
  pattern: string;
  /** SQL from matching text to the value, or to NULL when there is none, as for 31 February. */
  convert(text: string): string;
  /** SQL that holds when the conversion lost nothing. */
  isExact?(text: string): string;
  /** Which side it takes where the same text could mean two things. */
  convention?: Convention;
  /** A column commonly keeps to one of these. */
  plain?: Plain[];
  /** Used only when the user insists on the type, because it drops something, such as zeros. */
  onlyWhenAsked?: boolean;
}

export type Convention = '.' | ',' | 'day-first' | 'month-first';

/** What other programs write for "no value". In a text column these stay text: NA is Namibia. */
export const MISSING_MARKS = ['NA', 'N/A', 'n/a', '#N/A', 'NULL', 'null', 'NaN', 'nan', '\\N'];

const compiled = new WeakMap<Reading | Plain, RegExp>();

export function matches(spelling: Reading | Plain, text: string): boolean {
  const expression = compiled.get(spelling) ?? new RegExp(`^(?:${spelling.pattern})$`);
  compiled.set(spelling, expression);
  return expression.test(text);
}

export function castTo(type: string): (text: string) => string {
  return (text) => `TRY_CAST(${text} AS ${type})`;
}

/** SQL that holds when the trimmed text is a value under this reading. */
export function fitsSql(reading: Reading, text: string): string {
  const tests = [
    `regexp_full_match(${text}, ${literal(reading.pattern)})`,
    `${reading.convert(text)} IS NOT NULL`,
    reading.isExact?.(text),
  ];
  return `(${tests.filter(Boolean).join(' AND ')})`;
}

/** Lets a word match in any letter case, without flags. */
export function anyCase(word: string): string {
  return word.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}
