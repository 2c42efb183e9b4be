// Servers round numbers and cut times to fit a column, mostly without a word. These refuse instead.
import { familyOf, isInteger } from '../../../../operators/core/columns';
import type { SqlKind } from '../../../../operators/core/connection';
import { NUMBER } from '../../../../operators/core/parameters';
import { lengthLimitOf, type TableDescription } from '../../../connectors/link';

export type TargetColumn = TableDescription['columns'][number];

/** Gives the text that the server is to get, or nothing if the value would change. */
export type Fitter = (text: string) => string | undefined;

const INTEGER = /^[-+]?\d+$/;
const HEX = /^([\da-f]{2})*$/i;
const INTERVAL_FIELDS = ['year', 'mon', 'day', 'hour', 'min', 'sec'];
const MOMENT =
  /^(\d{4,}-\d\d?-\d\d?(?: \(BC\))?)(?:[ T](\d\d?:\d\d(?::\d\d)?)(?:\.(\d*?)0*)?)? ?(Z|[-+]\d\d(?::?\d\d){0,2})?$/;
const asBit = (text: string): string =>
  /^true$/i.test(text) ? '1' : /^false$/i.test(text) ? '0' : text;

const digitsOf = (text: string): string => text.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');

function placesOf(text: string): number {
  const [, fraction = '', exponent = 0] = /(?:\.(\d*?)0*)?(?:e([-+]?\d+))?\s*$/i.exec(text) ?? [];
  return fraction.length - Number(exponent);
}

/** Whether the nearest float has the digits that were written. It always has `safe` of them. */
function isHeld(text: string, safe: number, narrow: (value: number) => number): boolean {
  if (text.length <= safe || !NUMBER.test(text)) return true;
  const [digits, held] = [digitsOf(text), narrow(Number(text))];
  return [String(held), held.toPrecision(Math.min(100, digits.length || 1))].some(
    (each) => digitsOf(each) === digits,
  );
}

function numberFitter(
  kind: SqlKind,
  { type, declared }: TargetColumn,
  source?: string,
): Fitter | undefined {
  if (kind === 'sqlite')
    return (text) => {
      const isKept =
        INTEGER.test(text) &&
        !/REAL|FLOA|DOUB/i.test(declared) &&
        BigInt.asIntN(64, BigInt(text)) === BigInt(text);
      return isKept || isHeld(text, 15, Number) ? asBit(text) : undefined;
    };
  if (isInteger(type) || type === 'BOOLEAN') {
    if (isInteger(source)) return undefined;
    return (text) =>
      INTEGER.test(text) ? text : /^\s*([-+]?\d+)(\.0*)?\s*$/.exec(asBit(text))?.[1];
  }
  const scale = /,\s*(\d+)\)/.exec(declared)?.[1];
  if (scale !== undefined) {
    const most = Number(scale);
    if (isInteger(source) || Number(/^DECIMAL.*,(\d+)/.exec(source ?? '')?.[1]) <= most)
      return undefined;
    const plain = new RegExp(`^-?\\d+(\\.\\d{0,${most}})?$`);
    return (text) => (plain.test(text) || placesOf(text) <= most ? text : undefined);
  }
  if (type.startsWith('DECIMAL') || source === type || source === 'FLOAT') return undefined;
  const [safe, narrow] = type === 'FLOAT' ? [6, Math.fround] : [15, Number];
  return (text) => (isHeld(text, safe, narrow) ? text : undefined);
}

function momentFitter(
  kind: SqlKind,
  { type, declared }: TargetColumn,
  source?: string,
): Fitter | undefined {
  const places = Number(/\((\d)\)/.exec(declared)?.[1] ?? (kind === 'mysql' ? 0 : 6));
  if (source === 'DATE' || (source === type && places === 6)) return undefined;
  if (familyOf(type) === 'time')
    return (text) => ((/\.(\d*[1-9])/.exec(text)?.[1]?.length ?? 0) <= places ? text : undefined);
  const plain =
    type === 'DATE'
      ? /^(\d{4}-\d\d-\d\d|-?infinity)$/
      : /^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|-?infinity)$/;
  return (text) => {
    if (plain.test(text)) return text;
    // A server would guess which of 03/04/2022 is the month.
    const [, date, time = '', fraction = '', zone] = MOMENT.exec(text.trim()) ?? [];
    if (!date || fraction.length > places) return undefined;
    if (type === 'DATE') return /[1-9]/.test(time + fraction) ? undefined : date;
    if (!zone || type.endsWith('ZONE')) return text;
    // MySQL would read the time of a TIMESTAMP in its own zone.
    const isDroppable =
      !/[1-9]/.test(zone) && !(kind === 'mysql' && declared.startsWith('timestamp'));
    return isDroppable ? text.trim().slice(0, -zone.length) : undefined;
  };
}

/** A list in JSON as PostgreSQL writes an array. Numbers keep their digits. */
function postgresArray(text: string): string {
  if (!text.startsWith('[') || /^\[-?\d+:/.test(text)) return text;
  return text.replace(/"(?:[^"\\]|\\.)*"|[[\]]/g, (token) => {
    if (token.length === 1) return token === '[' ? '{' : '}';
    return `"${(JSON.parse(token) as string).replace(/["\\]/g, '\\$&')}"`;
  });
}

/** MySQL takes a number that is none of an ENUM's or SET's members for a place among them. */
function memberFitter(declared: string): Fitter {
  return (text) => (NUMBER.test(text.trim()) && !declared.includes(`'${text}'`) ? undefined : text);
}

const isWithin = (most: number, text: string): boolean =>
  text.length <= most || Array.from(text).length <= most;

/** PostgreSQL drops whatever is finer than an interval's last field. */
function intervalFitter(declared: string): Fitter {
  const last = INTERVAL_FIELDS.findLastIndex((field) => declared.includes(field));
  const places = Number(/\((\d)\)/.exec(declared)?.[1] ?? 6);
  const units = INTERVAL_FIELDS.slice(0, last < 0 ? undefined : last + 1);
  const part = (unit: string): string => (units.includes(unit) ? '\\d+' : '0+');
  const fraction = `(\\.\\d{0,${units.includes('sec') ? places : 0}}0*)?`;
  const clock = `${part('hour')}:${part('min')}:${part('sec')}${fraction}`;
  const kept = new RegExp(`^( ?[-+]?(${clock}|\\d+ (${units.join('|')})[a-z]*)(?!\\S))+$`, 'i');
  return (text) => (kept.test(text) || INTEGER.test(text) ? text : undefined);
}

/** An array of decimals, times or short texts, each of which PostgreSQL would round or cut. */
function arrayFitter(declared: string): Fitter {
  const longest = lengthLimitOf(declared);
  if (longest !== undefined)
    return (text) => {
      const array = postgresArray(text);
      const items = array.match(/"(?:[^"\\]|\\.)*"/gs) ?? [];
      return items.every((item) => isWithin(longest, item.slice(1, -1).replace(/\\(.)/gs, '$1')))
        ? array
        : undefined;
    };
  const limits = /^numeric\(\d+,(\d+)\)|^time\w*\((\d)\)/.exec(declared);
  if (!limits) return postgresArray;
  const most = Number(limits[1] ?? limits[2]);
  return (text) =>
    text.match(/\.\d+(e[-+]?\d+)?|e-\d+/gi)?.some((each) => placesOf(each) > most)
      ? undefined
      : postgresArray(text);
}

/** `source` is the values' own type, if they have one. Nothing, if they can all go as they are. */
export function fitterFor(
  kind: SqlKind,
  column: TargetColumn,
  source?: string,
): Fitter | undefined {
  const { type, declared } = column;
  if (type === 'BLOB')
    return (text) => {
      // Sqoop writes a space between bytes.
      const hex =
        source && source !== 'BLOB' ? Buffer.from(text).toString('hex') : text.replaceAll(' ', '');
      if (!HEX.test(hex)) return undefined;
      return kind === 'postgresql' ? `\\x${hex}` : hex;
    };
  if (source === 'BLOB') return () => undefined;
  if (declared.endsWith('[]')) return arrayFitter(declared);
  if (kind === 'postgresql' && declared === 'money')
    return (text) => (NUMBER.test(text) && placesOf(text) > 2 ? undefined : text);
  if (kind === 'postgresql' && /^interval./.test(declared)) return intervalFitter(declared);
  const longest = kind === 'postgresql' ? lengthLimitOf(declared) : undefined;
  if (longest !== undefined) return (text) => (isWithin(longest, text) ? text : undefined);
  if (kind === 'mysql' && /^(enum|set)\(/.test(declared)) return memberFitter(declared);
  // MySQL would choose a century for 20.
  if (kind === 'mysql' && declared.startsWith('year'))
    return (text) => (/^\d{4}$/.test(text) ? text : text === '0' ? '0000' : undefined);
  if (/^(DATE|TIME)/.test(type)) return momentFitter(kind, column, source);
  if (familyOf(type) === 'number' || (type === 'BOOLEAN' && kind === 'mysql')) {
    const fit = numberFitter(kind, column, source);
    return source === 'VARCHAR'
      ? (text) => (/^0\d/.test(text) ? undefined : fit ? fit(text) : text)
      : fit;
  }
  return kind === 'sqlite' ? (text) => (text.includes('\0') ? undefined : text) : undefined;
}
