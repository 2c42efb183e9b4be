import { randomUUID } from 'node:crypto';
import type { Span } from '../../../operators/core/problem';
import { literal, unquoted } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import { fail, refuse, type Cursor, type Token } from './tokens';
import { isWhole, typeText, type CqlType } from './types';

/** A value as it was written. What it means depends on the column that it is for. */
interface Term extends Span {
  kind: Token['kind'] | 'list' | 'braces' | 'now';
  text: string;
  /** A collection's entries: one term each, or a key and a value. */
  entries: Term[][];
}

const DEEPEST = 16;
const MOMENT =
  /^(\d{4}-\d\d?-\d\d?)(?:[ T](\d\d?:\d\d(?::\d\d(?:\.\d{1,3})?)?))? ?(?:Z|([-+])(\d\d):?(\d\d)?)?$/;

function call(cursor: Cursor): Pick<Term, 'kind' | 'text'> {
  const { name, ...place } = cursor.name();
  const isClock = /^(totimestamp|todate|dateof)$/.test(name) && cursor.take('( NOW ( ) )');
  if (isClock || (/^current_?(timestamp|date)$/.test(name) && cursor.take('( )')))
    return { kind: 'now', text: /^to.*date$|^current_?date$/.test(name) ? 'date' : 'timestamp' };
  if (name === 'uuid' && cursor.take('( )')) return { kind: 'uuid', text: randomUUID() };
  return refuse(
    place,
    `the function ${name} here`,
    'It has uuid(), toTimestamp(now()) and toDate(now()).',
  );
}

export function parseTerm(cursor: Cursor, depth = 0): Term {
  const first = cursor.peek();
  if (depth > DEEPEST) fail(first, `Values may be nested ${DEEPEST} deep.`);
  const done = (parts: Pick<Term, 'kind'> & Partial<Term>): Term => ({
    text: '',
    entries: [],
    ...parts,
    ...cursor.since(first),
  });
  const entry = (): Term[] => cursor.several(() => parseTerm(cursor, depth + 1), ':');
  if (cursor.sees('[')) return done({ kind: 'list', entries: cursor.bracketed(entry, '[', ']') });
  if (cursor.sees('{')) return done({ kind: 'braces', entries: cursor.bracketed(entry, '{', '}') });
  if (first.kind === 'word' && cursor.peek(1).text === '(') return done(call(cursor));
  if (first.kind === 'name') fail(first, 'Double quotes make a name. Put text in single quotes.');
  const sign = cursor.peek(1).kind === 'number' && cursor.take('-') ? '-' : '';
  if (['symbol', 'blank'].includes(cursor.peek().kind)) cursor.unexpected('a value');
  const { kind, text } = cursor.next();
  if (kind !== 'string') return done({ kind, text: sign + text.toLowerCase() });
  return done({
    kind,
    text: text.startsWith('$') ? text.slice(2, -2) : unquoted(text),
  });
}

export const isNull = ({ kind, text }: Term): boolean => kind === 'word' && text === 'null';

/** In UTC, which is also what a time without a zone is taken for. */
function timestamp({ kind, text }: Term): string | undefined {
  if (kind === 'number') return /^-?\d+$/.test(text) ? `epoch_ms(${text})` : undefined;
  const [, day, time = '0:00', sign = '+', hours = '0', minutes = '0'] = MOMENT.exec(text) ?? [];
  const local = `${day} ${time}${time.length <= 5 ? ':00' : ''}`;
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  return day && `TIMESTAMP ${literal(local)} - to_minutes(${offset})`;
}

/** SQL for the value, if the term is of the right kind and nothing of it would be rounded away. */
function simpleSql(term: Term, type: CqlType): string | undefined {
  const { kind, text } = term;
  const where = (wanted: Term['kind'], pattern = /^/): string | undefined =>
    kind === wanted && pattern.test(text) ? literal(text) : undefined;
  if (kind === 'now')
    return text === type.name ? `date_trunc('millisecond', timezone('UTC', now()))` : undefined;
  if (isWhole(type)) return where('number', /^-?\d+$/);
  if (type.sql === 'VARCHAR') return where('string');
  switch (type.name) {
    case 'float':
    case 'double':
      return where('number') ?? where('word', /^(nan|infinity)$/);
    case 'decimal':
      return where('number', new RegExp(`^-?\\d+(\\.\\d{0,${/(\d+)\)/.exec(type.sql)?.[1]}}0*)?$`));
    case 'boolean':
      return where('word', /^(true|false)$/);
    case 'date':
      return where('string', /^\d{4}-\d\d?-\d\d?$/);
    case 'time':
      return where('string', /^\d\d?:\d\d:\d\d(\.\d{1,6}0*)?$/);
    case 'timestamp':
      return timestamp(term);
    case 'uuid':
      return where('uuid');
    case 'blob':
      return kind === 'blob' ? `unhex('${text.slice(2)}')` : undefined;
    default:
      return undefined;
  }
}

/** A collection as Cassandra keeps it: sets and maps are sorted. */
export function tidied(sql: string, { name }: CqlType): string {
  if (name === 'map') return `map_from_entries(list_sort(map_entries(${sql})))`;
  return name === 'set' ? `list_sort(list_distinct(${sql}))` : sql;
}

function collectionSql({ kind, entries }: Term, type: CqlType): string | undefined {
  const fits = entries.every((entry) => entry.length === type.of.length);
  if (!fits || kind !== (type.name === 'list' ? 'list' : 'braces')) return undefined;
  const items = entries.map((entry) =>
    entry
      .map((part, at) =>
        isNull(part)
          ? fail(part, 'A collection cannot hold null.')
          : valueSql(part, type.of[at] as CqlType),
      )
      .join(': '),
  );
  const sql = type.name === 'map' ? `MAP {${items.join(', ')}}` : `[${items.join(', ')}]`;
  return tidied(`CAST(${sql} AS ${type.sql})`, type);
}

export function valueSql(term: Term, type: CqlType): string {
  const sql = isNull(term) ? 'NULL' : (type.of.length ? collectionSql : simpleSql)(term, type);
  if (sql) return `CAST(${sql} AS ${type.sql})`;
  const hints: Record<string, string> = {
    text: 'Put text in single quotes.',
    uuid: 'Write it without quotes.',
    decimal: `It is kept as ${type.sql}, and is not rounded.`,
    timestamp: `Write it as '2023-07-01 09:00:00+0200'.`,
  };
  const shown = term.text ? quoted(term.text) : 'This';
  return fail(
    term,
    `${shown} is not a value of the type ${typeText(type)}.`,
    hints[type.name],
    'wrong-type',
  );
}
