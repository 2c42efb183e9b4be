/** A column or table name, safe to place in SQL whatever it holds. */
export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The text inside quotes of any kind, in which a quote is written twice. */
export function unquoted(written: string): string {
  const quote = written.charAt(0);
  return written.slice(1, -1).replaceAll(quote + quote, quote);
}

export type SqlValue = string | number | bigint | boolean | null;

/** A value, safe to place in SQL whatever it holds. */
export function literal(value: SqlValue): string {
  if (value === null) return 'NULL';
  if (typeof value !== 'string') return numberLiteral(String(value));
  // DuckDB's C interface ends a statement at a NUL character.
  const parts = value.split('\0').map((part) => `'${part.replaceAll("'", "''")}'`);
  return parts.length === 1 ? parts.join('') : `(${parts.join(' || chr(0) || ')})`;
}

/** Digits already known to be a number. The brackets keep `1-` and `-2` from making a comment. */
export function numberLiteral(digits: string): string {
  return digits.startsWith('-') ? `(${digits})` : digits;
}

/** A path for DuckDB, which would take some characters for a pattern of names. */
export const escapeGlob = (path: string): string => path.replace(/[[*?]/g, '[$&]');

export function identifiers(names: readonly string[]): string {
  return names.map(identifier).join(', ');
}

export function aliased(expression: string, name: string): string {
  return `${expression} AS ${identifier(name)}`;
}

export function select(items: readonly string[], from: string, ...clauses: string[]): string {
  const oneLine = items.join(', ');
  const list = oneLine.length <= 72 ? ` ${oneLine}` : `\n  ${items.join(',\n  ')}`;
  return [`SELECT${list}`, `FROM ${from}`, ...clauses.filter(Boolean)].join('\n');
}

/** The hidden column that `numbered` adds. */
export const ROW_NUMBER = identifier('__sluice_row');

/**
 * A relation with each row's position beside it. Projections, filters and limits keep DuckDB's row
 * order; joins and window functions do not, so steps that use them sort by this afterwards.
 */
export function numbered(from: string): string {
  return `(SELECT *, row_number() OVER () AS ${ROW_NUMBER} FROM ${from})`;
}
