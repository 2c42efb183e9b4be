import { literal } from '../../../operators/core/sql';
import { anyCase, castTo, type Convention, type Plain, type Reading } from './reading';

const MONTH_NAMES =
  'january february march april may june july august september october november december';
const YEAR = String.raw`[12]\d{3}|9999`;
export const MONTH = '(?:0?[1-9]|1[0-2])';
export const DAY = String.raw`(?:0?[1-9]|[12]\d|3[01])`;
export const NAMED_MONTH = `(?:${MONTH_NAMES.split(' ')
  .map((name) => `${anyCase(name.slice(0, 3))}(?:${anyCase(name.slice(3))})?`)
  .join('|')}|${anyCase('sept')})`;
// At most microseconds, which is what a timestamp holds.
const CLOCK = String.raw`(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,6}0*)?)?`;
const HALF_DAY_CLOCK = String.raw`(?:0?[1-9]|1[0-2]):[0-5]\d(?::[0-5]\d)? ?[AaPp][Mm]`;
const ISO_DATE = String.raw`\d{4}-\d\d-\d\d`;

/** Only the days that exist, in a `strptime` format of %Y, %m and %d. `zero` leads a single digit. */
function realDays(format: string, century: string, zero: string): string {
  const year = String.raw`${century}\d\d`;
  const days = [
    { Y: year, m: `${zero}[1-9]|1[0-2]`, d: String.raw`${zero}[1-9]|1\d|2[0-8]` },
    { Y: year, m: `${zero}[13-9]|1[0-2]`, d: '29|30' },
    { Y: year, m: `${zero}[13578]|1[02]`, d: '31' },
    { Y: `${century}(?:0[48]|[2468][048]|[13579][26])|2000`, m: `${zero}2`, d: '29' },
  ];
  const marked = format.replaceAll('.', '[.]');
  const choices = days.map((parts) =>
    marked.replace(/%(.)/g, (_, part: keyof typeof parts) => `(?:${parts[part]})`),
  );
  return `(?:${choices.join('|')})`;
}

export const REAL_DATE = realDays('%Y-%m-%d', String.raw`[1-9]\d`, '0');

interface Spelling {
  pattern: string;
  /** `strptime` formats, for the text once its date's punctuation has become spaces. */
  formats: string[];
  /** The marks between its parts, if these are all numbers. */
  marks?: string;
}

const UNAMBIGUOUS: Spelling[] = [
  { pattern: `(?:${YEAR})[-/.]${MONTH}[-/.]${DAY}`, formats: ['%Y %m %d'], marks: '/.-' },
  { pattern: `${DAY}[- /]${NAMED_MONTH},?[- /](?:${YEAR})`, formats: ['%d %b %Y', '%d %B %Y'] },
  { pattern: `${NAMED_MONTH}[.]? ${DAY},? (?:${YEAR})`, formats: ['%b %d %Y', '%B %d %Y'] },
];
const DAY_FIRST: Spelling = {
  pattern: `${DAY}[-/.]${MONTH}[-/.](?:${YEAR})`,
  formats: ['%d %m %Y'],
  marks: '/.-',
};
const MONTH_FIRST: Spelling = {
  pattern: `${MONTH}[-/.]${DAY}[-/.](?:${YEAR})`,
  formats: ['%m %d %Y'],
  marks: '/.-',
};
// Dates with dots put the day first, unless the values themselves show otherwise.
const DOTTED: Spelling = { ...DAY_FIRST, pattern: `${DAY}[.]${MONTH}[.](?:${YEAR})`, marks: '.' };

const TIME_PART = String.raw`,?[ T](\d{1,2}:.*)$`;

function dateSql(text: string, spellings: Spelling[]): string {
  const usual = String.raw`regexp_replace(${text}, '(?i)sept\b', 'Sep')`;
  const words = `regexp_replace(regexp_replace(${usual}, ${literal(TIME_PART)}, ''), '[-/., ]+', ' ', 'g')`;
  const formats = spellings.flatMap((spelling) => spelling.formats).map(literal);
  return `CAST(try_strptime(${words}, [${formats.join(', ')}]) AS DATE)`;
}

function timeSql(text: string): string {
  const time = `replace(regexp_extract(${text}, ${literal(TIME_PART)}, 1), ' ', '')`;
  return `CASE WHEN ${time} = '' THEN TIME '00:00'
    WHEN ${time} ILIKE '%m' THEN CAST(try_strptime(upper(${time}), ['%I:%M%p', '%I:%M:%S%p']) AS TIME)
    ELSE TRY_CAST(${time} AS TIME) END`;
}

/** What follows a date: a pattern, and the endings of its formats. */
type Clock = [pattern: string, endings: string[]];

const PLAIN_CLOCKS: Clock[] = [
  [String.raw`(?: (?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)?`, [' %H:%M', ' %H:%M:%S', '']],
  [String.raw`(?: ${MONTH}:[0-5]\d(?::[0-5]\d)? [AP]M)?`, [' %I:%M:%S %p', ' %I:%M %p', '']],
];

function plainDates(spellings: Spelling[], type: string, clocks: Clock[]): Plain[] {
  const dates = spellings.flatMap(({ formats: [format = ''], marks = '' }) =>
    Array.from(marks, (mark) => format.replaceAll(' ', mark)),
  );
  return dates.flatMap((date) =>
    clocks.map(([clock, endings]): Plain => {
      const formats = endings.map((ending) => literal(date + ending)).join(', ');
      return {
        pattern: realDays(date, String.raw`[12]\d`, '0?') + clock,
        convert: (text) => `CAST(try_strptime(${text}, [${formats}]) AS ${type})`,
      };
    }),
  );
}

function spelled(spellings: Spelling[], convention?: Convention): Reading[] {
  const date = `(?:${spellings.map(({ pattern }) => pattern).join('|')})`;
  return [
    {
      kind: 'date',
      type: 'DATE',
      pattern: date,
      convert: (text) => dateSql(text, spellings),
      plain: plainDates(spellings, 'DATE', [['', ['']]]),
      convention,
    },
    {
      kind: 'timestamp',
      type: 'TIMESTAMP',
      pattern: `${date}(?:,?[ T](?:${HALF_DAY_CLOCK}|${CLOCK}))?`,
      convert: (text) => `(${dateSql(text, spellings)} + ${timeSql(text)})`,
      plain: plainDates(spellings, 'TIMESTAMP', PLAIN_CLOCKS),
      convention,
    },
  ];
}

function iso(kind: Reading['kind'], type: string, pattern: string): Reading {
  return {
    kind,
    type,
    pattern,
    plain: [{ pattern: pattern.replace(ISO_DATE, REAL_DATE) }],
    convert: castTo(type),
  };
}

export const DATE_READINGS: Reading[] = [
  iso('date', 'DATE', ISO_DATE),
  iso('timestamp', 'TIMESTAMP', `${ISO_DATE}(?:[ T]${CLOCK})?`),
  {
    kind: 'timestamp',
    type: 'TIMESTAMP WITH TIME ZONE',
    pattern: String.raw`${ISO_DATE}[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6}0*)?)?(?:Z| UTC| ?[-+]\d\d(?::?\d\d)?)`,
    convert: (text) => {
      const withSeconds = `regexp_replace(${text}, '^(.{16})([^:])', '\\1:00\\2')`;
      return `TRY_CAST(regexp_replace(${withSeconds}, ' ([-+])', '\\1') AS TIMESTAMPTZ)`;
    },
  },
  // With seconds only: a bare 3:16 may as well be a score or a verse.
  iso('time', 'TIME', String.raw`(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?`),
  ...spelled([...UNAMBIGUOUS, DOTTED]),
  ...spelled([...UNAMBIGUOUS, DAY_FIRST], 'day-first'),
  ...spelled([...UNAMBIGUOUS, MONTH_FIRST], 'month-first'),
];

/** Looks like a date, but only a guess could say which century, or which part is the year. */
export const TWO_DIGIT_YEAR = new RegExp(
  String.raw`^\d\d?([-/.])(?:\d\d?|${NAMED_MONTH})\1\d\d(?: |$)`,
);
