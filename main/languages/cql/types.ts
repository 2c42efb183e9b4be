import { isInteger } from '../../../operators/core/columns';
import { quoted } from '../../../operators/core/wording';
import { Cursor, fail, refuse } from './tokens';

export interface CqlType {
  name: string;
  /** A collection's element, or its key and value. */
  of: CqlType[];
  sql: string;
}

/** Where several share a DuckDB type, the first is what an ordinary table's column is taken for. */
const SIMPLE: Record<string, string> = {
  text: 'VARCHAR',
  varchar: 'VARCHAR',
  ascii: 'VARCHAR',
  inet: 'VARCHAR',
  tinyint: 'TINYINT',
  smallint: 'SMALLINT',
  int: 'INTEGER',
  bigint: 'BIGINT',
  counter: 'BIGINT',
  varint: 'HUGEINT',
  float: 'FLOAT',
  double: 'DOUBLE',
  decimal: 'DECIMAL(38,9)',
  boolean: 'BOOLEAN',
  date: 'DATE',
  time: 'TIME',
  timestamp: 'TIMESTAMP',
  uuid: 'UUID',
  blob: 'BLOB',
};
const DEEPEST = 8;

function collection(name: string, of: CqlType[]): CqlType {
  const [first, second] = of.map(({ sql }) => sql);
  return { name, of, sql: name === 'map' ? `MAP(${first}, ${second})` : `${first}[]` };
}

export function parseType(cursor: Cursor, depth = 0): CqlType {
  const word = cursor.name();
  const { name } = word;
  if (Object.hasOwn(SIMPLE, name))
    return { name: name === 'varchar' ? 'text' : name, of: [], sql: SIMPLE[name] as string };
  if (!['list', 'set', 'map', 'frozen'].includes(name))
    refuse(
      word,
      `the type ${quoted(name)}`,
      `It has ${Object.keys(SIMPLE).join(', ')}, list, set and map.`,
    );
  if (depth === DEEPEST) fail(word, `Types may be nested ${DEEPEST} deep.`);
  const of = cursor.bracketed(() => parseType(cursor, depth + 1), '<', '>');
  if (of.length !== (name === 'map' ? 2 : 1))
    fail(cursor.since(word), 'Write list<type>, set<type> or map<type, type>.');
  return name === 'frozen' ? (of[0] as CqlType) : collection(name, of);
}

export function typeText({ name, of }: CqlType): string {
  return of.length ? `${name}<${of.map(typeText).join(', ')}>` : name;
}

/** A column's type: as CQL declared it, if that still holds, or else the nearest to DuckDB's. */
export function typeFor(sql: string, declared?: string): CqlType {
  const own = declared === undefined ? undefined : parseType(new Cursor(declared));
  if (own?.sql === sql) return own;
  if (sql.endsWith('[]')) return collection('list', [typeFor(sql.slice(0, -2))]);
  const name = sql.startsWith('DECIMAL')
    ? 'decimal'
    : Object.keys(SIMPLE).find((each) => SIMPLE[each] === sql);
  return { name: name ?? sql, of: [], sql };
}

export const isWhole = ({ sql }: CqlType): boolean => isInteger(sql);
