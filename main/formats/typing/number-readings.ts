import { literal } from '../../../operators/core/sql';
import { castTo, type Plain, type Reading } from './reading';

// No leading zeros, which mark a code, and no long number after a plus, which marks a telephone.
const whole = (most: number): string =>
  String.raw`(?:-?(?:0|[1-9]\d{0,${most - 1}})|\+(?:0|[1-9]\d{0,5}))`;
const SPACES = ' \u00A0\u202F';
const GROUP_MARKS = { '.': `,'’${SPACES}`, ',': `.'’${SPACES}` };
// A bare 12E3 is more often a code than a number.
const EXPONENT = String.raw`[eE][-+]\d{1,3}`;
const EXACT_SCALES = [2, 4, 6, 9, 12, 18, 24];
type Mark = keyof typeof GROUP_MARKS;

function grouped(mark: Mark): string {
  const threes = Array.from(GROUP_MARKS[mark], (each) => String.raw`(?:[${each}]\d{3}){1,5}`);
  // A plus before spaced groups is a telephone number again.
  return String.raw`-?[1-9]\d{0,2}(?:${threes.join('|')})`;
}

/** SQL for the same number with a point and no grouping. */
function normalized(mark: Mark, text: string): string {
  const digits = `regexp_replace(replace(${text}, '−', '-'), ${literal(`[${GROUP_MARKS[mark]}]`)}, '', 'g')`;
  return mark === ',' ? `replace(${digits}, ',', '.')` : digits;
}

/** Lets a pattern's numbers also begin with the typographer's minus, which `normalized` replaces. */
const eitherMinus = (pattern: string): string => pattern.replaceAll('-?', '[-−]?');

/** Within its range, a double keeps any 15 digits, and more only when they are its own shortest spelling. */
function survivesAsDouble(number: string): string {
  const digits = (text: string): string =>
    `trim(regexp_replace(${text}, '[eE].*|[^0-9]', '', 'g'), '0')`;
  const value = `TRY_CAST(${number} AS DOUBLE)`;
  return `(((strlen(${number}) <= 15 OR strlen(${digits(number)}) <= 15) AND abs(${value}) BETWEEN 1e-300 AND 1e300)
    OR ${digits(`CAST(${value} AS VARCHAR)`)} = ${digits(number)})`;
}

const significant = (number: string): string =>
  number.replace(/[eE].*|\D/g, '').replace(/^0+|0+$/g, '');

/** The same test, for a number that is at hand. */
export function isExactDouble(number: string): boolean {
  const shortest = String(Number(number));
  return shortest === number || significant(shortest) === significant(number);
}

function plainDouble(mark: Mark): Plain {
  const point = `[${mark}]`;
  // Each choice has at most 15 digits.
  const pattern = String.raw`-?(?:(?:[1-9]\d{0,7}|0)(?:${point}\d{1,7})?|[1-9]\d{8,11}(?:${point}\d{1,3})?|(?:[1-9]\d?|0)${point}\d{8,13})`;
  return mark === ','
    ? { pattern, convert: (text) => `TRY_CAST(replace(${text}, ',', '.') AS DOUBLE)` }
    : { pattern, ifShortest: String.raw`-?(?:[1-9]\d{0,14}|0)(?:\.\d{1,24})?(?:[eE][-+]\d{1,3})?` };
}

function doubles(mark: Mark, wholePart: string, prepare: (text: string) => string): Reading {
  const fraction = String.raw`[${mark}]\d+`;
  return {
    kind: 'number',
    type: 'DOUBLE',
    pattern: String.raw`${wholePart}(?:${EXPONENT})?|(?:${wholePart}|-?[1-9]\d{15}|-?)${fraction}(?:[eE][-+]?\d{1,3})?`,
    convert: (text) => `TRY_CAST(${prepare(text)} AS DOUBLE)`,
    isExact: (text) => survivesAsDouble(prepare(text)),
    plain: [plainDouble(mark)],
    convention: mark,
  };
}

/** Plain NaN is many programs' mark for a missing value. They all read this one as not a number too. */
export const NOT_A_NUMBER = '-NaN';
const NON_FINITE = `-?inf|${NOT_A_NUMBER}|-nan`;

function withNonFinite(reading: Reading): Reading {
  return {
    ...reading,
    pattern: `${reading.pattern}|${NON_FINITE}`,
    isExact: (text) =>
      `(regexp_full_match(${text}, '${NON_FINITE}') OR ${reading.isExact?.(text)})`,
  };
}

function decimalReadings(mark: Mark): Reading[] {
  const prepare = (text: string): string => normalized(mark, text);
  const exact = EXACT_SCALES.map((scale): Reading => ({
    kind: 'number',
    type: `DECIMAL(38,${scale})`,
    pattern: String.raw`(?:${whole(38 - scale)}|${grouped(mark)})(?:[${mark}]\d{1,${scale}})?`,
    convert: (text) => `TRY_CAST(${prepare(text)} AS DECIMAL(38,${scale}))`,
    convention: mark,
  }));
  return [doubles(mark, `(?:${whole(15)}|${grouped(mark)})`, prepare), ...exact].map((reading) => ({
    ...reading,
    pattern: eitherMinus(reading.pattern),
  }));
}

function groupedIntegers(mark: Mark): Reading {
  return {
    kind: 'integer',
    type: 'BIGINT',
    pattern: eitherMinus(`${whole(18)}|${grouped(mark)}`),
    convert: (text) => `TRY_CAST(${normalized(mark, text)} AS BIGINT)`,
    convention: mark,
  };
}

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
/** IP addresses and telephone numbers, which can pass for digits grouped by thousands. */
export const GROUPED_CODE = new RegExp(
  String.raw`^(?:${OCTET}(?:\.${OCTET}){3}|\d{3} \d{3} \d{3})$`,
);

/** From the narrowest to the widest: a column gets the first that fits all of its values. */
export const NUMBER_READINGS: Reading[] = [
  {
    kind: 'integer',
    type: 'BIGINT',
    pattern: whole(19),
    convert: castTo('BIGINT'),
    // Counting digits would double the cost of the scan, and the reader refuses one too many.
    plain: [{ pattern: String.raw`[1-9]\d*|0|-[1-9]\d*` }],
  },
  { kind: 'integer', type: 'HUGEINT', pattern: whole(38), convert: castTo('HUGEINT') },
  groupedIntegers('.'),
  groupedIntegers(','),
  doubles('.', whole(15), (text) => text),
  ...decimalReadings('.'),
  ...decimalReadings(','),
  withNonFinite(doubles('.', whole(15), (text) => text)),
  {
    kind: 'integer',
    type: 'BIGINT',
    pattern: String.raw`[-+]?\d+(?:\.0*)?`,
    convert: castTo('BIGINT'),
    onlyWhenAsked: true,
  },
  {
    kind: 'number',
    type: 'DOUBLE',
    pattern: String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`,
    convert: castTo('DOUBLE'),
    convention: '.',
    onlyWhenAsked: true,
  },
];
