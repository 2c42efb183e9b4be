export interface Column {
  name: string;
  /** The DuckDB type, such as `BIGINT` or `VARCHAR[]`. */
  type: string;
}

export type TypeFamily = 'number' | 'text' | 'boolean' | 'date' | 'time' | 'nested' | 'other';

const FAMILIES: [RegExp, TypeFamily][] = [
  [/\]$|^(STRUCT|MAP|UNION|JSON|VARIANT)/, 'nested'],
  [/^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|BIGNUM|FLOAT|DOUBLE|DECIMAL)/, 'number'],
  [/^(VARCHAR|ENUM|UUID)/, 'text'],
  [/^BOOLEAN/, 'boolean'],
  [/^(DATE|TIMESTAMP)/, 'date'],
  [/^(TIME|INTERVAL)/, 'time'],
];

export function familyOf(type: string): TypeFamily {
  return FAMILIES.find(([pattern]) => pattern.test(type))?.[1] ?? 'other';
}

export const isInteger = (type = ''): boolean =>
  /^U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)$/.test(type);

export const FAMILY_WORDS: Record<TypeFamily, string> = {
  number: 'numbers',
  text: 'text',
  boolean: 'true or false',
  date: 'dates',
  time: 'times',
  nested: 'nested values',
  other: 'other values',
};

/** DuckDB ignores the case of ASCII letters in names, and of no others. */
export function foldName(name: string): string {
  return name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export function sameName(left: string, right: string): boolean {
  return left.length === right.length && foldName(left) === foldName(right);
}

export function findColumn(columns: readonly Column[], name: string): Column | undefined {
  return columns.find((column) => sameName(column.name, name));
}

export function namesOf(columns: readonly Column[]): string[] {
  return columns.map((column) => column.name);
}

export function without(columns: readonly Column[], removed: readonly Column[]): Column[] {
  const names = new Set(namesOf(removed));
  return columns.filter((column) => !names.has(column.name));
}

/** `name`, or `name_2`, `name_3` and so on when it is taken. */
export function freeName(
  name: string,
  taken: Iterable<string>,
  separator = '_',
  fold = foldName,
): string {
  const used = new Set(Array.from(taken, fold));
  let candidate = name;
  for (let count = 2; used.has(fold(candidate)); count++) {
    candidate = `${name}${separator}${count}`;
  }
  return candidate;
}

/** The columns with any repeated name made distinct, as `name` and `name_2`. */
export function distinctlyNamed(columns: readonly Column[]): Column[] {
  const named: Column[] = [];
  for (const { name, type } of columns) named.push({ name: freeName(name, namesOf(named)), type });
  return named;
}
