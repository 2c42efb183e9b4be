import {
  isNil,
  mapFields,
  Opaque,
  type Doc,
  type Maybe,
} from '../../../../operators/core/bson/value';
import {
  addMonths,
  formatDate,
  fromParts,
  instantAt,
  PARTS,
  readDate,
  wallClock,
} from './calendar';
import { convert } from './convert';
import { entryIn, MongoError, needInteger, needText, unsupported, wrongType } from './errors';

type DateOperator = [
  fields: string[],
  apply: (args: Doc, zone: string | undefined, name: string) => Maybe,
];

const PART_NAMES = ['year', 'month', 'day', 'hour', 'minute', 'second', 'millisecond'];
const UNIT_MONTHS = { year: 12, quarter: 3, month: 1 };
const UNIT_MS = {
  week: 604_800_000,
  day: 86_400_000,
  hour: 3_600_000,
  minute: 60_000,
  second: 1000,
  millisecond: 1,
};
const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const YEAR_2000 = Date.UTC(2000, 0, 1);

/** Numbers the days, weeks or other units from the first that starts in 2000, as MongoDB's bins do. */
interface Scale {
  numberOf(date: Date): number;
  startOf(number: number): Date;
}

function asDate(value: Maybe, name: string): Date {
  const date = value instanceof Opaque ? convert(value, 'date') : value;
  if (date instanceof Date) return date;
  throw wrongType(`The date of ${name}`, 'a Date', value);
}

function weekdayOf(startOfWeek: Maybe = 'sunday'): number {
  const name = needText(startOfWeek, 'startOfWeek').toLowerCase();
  const weekday = WEEKDAYS.findIndex((day) => name === day || name === day.slice(0, 3));
  if (weekday < 0) throw new MongoError(`unknown startOfWeek value: ${name}`, 9);
  return weekday;
}

function lengthOf(unit: string): number {
  const length = entryIn(UNIT_MS, unit);
  if (!length) throw new MongoError(`unknown time unit value: ${unit}`, 9);
  return length;
}

function scaleOf(args: Doc): Scale {
  const [unit, weekday] = [needText(args.unit, 'unit'), weekdayOf(args.startOfWeek)];
  const months = entryIn(UNIT_MONTHS, unit);
  if (months)
    return {
      numberOf: (date) =>
        Math.floor(((date.getUTCFullYear() - 2000) * 12 + date.getUTCMonth()) / months),
      startOf: (number) => fromParts([2000, number * months + 1]),
    };
  const length = lengthOf(unit);
  // The year 2000 began on a Saturday.
  const origin = YEAR_2000 + (unit === 'week' ? ((weekday + 1) % 7) * UNIT_MS.day : 0);
  return {
    numberOf: (date) => Math.floor((date.getTime() - origin) / length),
    startOf: (number) => new Date(origin + number * length),
  };
}

const shifting = (sign: number): DateOperator => [
  ['startDate', 'unit', 'amount', 'timezone'],
  (args, zone, name) => {
    const [start, unit, amount] = [
      asDate(args.startDate, name),
      needText(args.unit, 'unit'),
      sign * needInteger(args.amount, 'amount'),
    ];
    const months = entryIn(UNIT_MONTHS, unit);
    if (months) return instantAt(addMonths(wallClock(start, zone), months * amount), zone);
    const length = lengthOf(unit);
    const clock = length >= UNIT_MS.day ? zone : undefined;
    return instantAt(new Date(wallClock(start, clock).getTime() + length * amount), clock);
  },
];

export const takesBareDate = (name: string): boolean => Object.hasOwn(PARTS, name);

export const DATE_OPERATORS: Record<string, DateOperator> = {
  ...mapFields(PARTS, (part): DateOperator => [
    ['date', 'timezone'],
    ({ date }, zone, name) => {
      const value = part(wallClock(asDate(date, name), zone));
      return name === '$isoWeekYear' ? BigInt(value) : value;
    },
  ]),
  $dateToString: [
    ['date', 'format', 'timezone', 'onNull'],
    ({ date, format }, zone, name) =>
      formatDate(
        wallClock(asDate(date, name), zone),
        needText(
          format ?? `%Y-%m-%dT%H:%M:%S.%L${zone === undefined || zone === 'UTC' ? 'Z' : ''}`,
          'format',
        ),
      ),
  ],
  $dateFromString: [
    ['dateString', 'format', 'timezone', 'onNull', 'onError'],
    ({ dateString, format, onError }, zone) => {
      const text = needText(dateString, 'dateString');
      if (format === undefined && zone !== undefined)
        throw unsupported('$dateFromString with a timezone and no format');
      if (format === undefined)
        return convert(text, 'date', onError === undefined ? undefined : () => onError);
      const wall = readDate(text, needText(format, 'format'));
      if (!wall && onError === undefined)
        throw new MongoError(`Error parsing date string '${text}'`, 241);
      return wall ? instantAt(wall, zone) : onError;
    },
  ],
  $dateToParts: [
    ['date', 'timezone'],
    ({ date }, zone, name) => {
      const [wall, parts] = [wallClock(asDate(date, name), zone), Object.values(PARTS)];
      return Object.fromEntries(PART_NAMES.map((part, at) => [part, parts[at]?.(wall) ?? null]));
    },
  ],
  $dateFromParts: [
    [...PART_NAMES, 'timezone'],
    (args, zone) =>
      instantAt(
        fromParts(
          PART_NAMES.map((part, at) =>
            at > 0 && args[part] === undefined ? undefined : needInteger(args[part], part),
          ),
        ),
        zone,
      ),
  ],
  $dateAdd: shifting(1),
  $dateSubtract: shifting(-1),
  $dateDiff: [
    ['startDate', 'endDate', 'unit', 'startOfWeek'],
    (args, _, name) => {
      const scale = scaleOf(args);
      return BigInt(
        scale.numberOf(asDate(args.endDate, name)) - scale.numberOf(asDate(args.startDate, name)),
      );
    },
  ],
  $dateTrunc: [
    ['date', 'unit', 'binSize', 'startOfWeek'],
    (args, _, name) => {
      const [scale, size] = [scaleOf(args), needInteger(args.binSize ?? 1, 'binSize', 1)];
      return scale.startOf(Math.floor(scale.numberOf(asDate(args.date, name)) / size) * size);
    },
  ],
};

export function dateOperation(name: string, given: Record<string, Maybe>): Maybe {
  const { onNull = null, onError: _, ...rest } = given;
  if (Object.values(rest).some(isNil)) return isNil(rest.date ?? rest.dateString) ? onNull : null;
  const zone = rest.timezone === undefined ? undefined : needText(rest.timezone, 'timezone');
  return DATE_OPERATORS[name]?.[1](given as Doc, zone, name);
}
