import { quoted } from '../../../../operators/core/wording';
import {
  calendarDate,
  Duration,
  epochDay,
  hasDate,
  hasZone,
  NANOS_PER_DAY,
  type Moment,
} from '../../../stores/graph/temporal';
import { argumentError } from '../errors';
import { isNumber, type ValueMap } from '../values';
import { atInstant, atLocal, zoneOf } from './zones';

const DAYS_PER_MONTH = 30.436_875;
const DAY = BigInt(NANOS_PER_DAY);
/** Each unit in months, days and nanoseconds. */
const UNITS = new Map(
  Object.entries({
    years: [12, 0, 0],
    quarters: [3, 0, 0],
    months: [1, 0, 0],
    weeks: [0, 7, 0],
    days: [0, 1, 0],
    hours: [0, 0, 36e11],
    minutes: [0, 0, 6e10],
    seconds: [0, 0, 1e9],
    milliseconds: [0, 0, 1e6],
    microseconds: [0, 0, 1e3],
    nanoseconds: [0, 0, 1],
  }),
);

/** A fraction of a month becomes days, and one of a day becomes time. */
function cascaded(months: number, days: number, nanos: bigint): Duration {
  if (!Number.isFinite(months + days)) throw argumentError('This duration is not finite.');
  const allDays = days + (months % 1) * DAYS_PER_MONTH;
  return new Duration(
    Math.trunc(months) + 0,
    Math.trunc(allDays) + 0,
    nanos + BigInt(Math.round((allDays % 1) * 864e8)) * 1000n,
  );
}

export function durationOf(fields: ValueMap): Duration {
  let [months, days, nanos] = [0, 0, 0n];
  for (const [name, value] of fields) {
    const [inMonths, inDays = 0, inNanos = 0] = UNITS.get(name.toLowerCase()) ?? [];
    if (inMonths === undefined || !isNumber(value) || !Number.isFinite(Number(value)))
      throw argumentError(
        `A duration takes numbers of ${[...UNITS.keys()].join(', ')}; ${name} is not one.`,
      );
    months += Number(value) * inMonths;
    days += Number(value) * inDays;
    nanos +=
      typeof value === 'bigint' ? value * BigInt(inNanos) : BigInt(Math.round(value * inNanos));
  }
  return cascaded(months, days, nanos);
}

const AMOUNT = String.raw`([+-]?\d+(?:[.,]\d+)?)`;
const WITH_UNITS = new RegExp(
  `^[+-]?P(?=.)(?:${AMOUNT}Y)?(?:${AMOUNT}M)?(?:${AMOUNT}W)?(?:${AMOUNT}D)?(?:T(?:${AMOUNT}H)?(?:${AMOUNT}M)?(?:${AMOUNT}S)?)?$`,
  'i',
);
const AS_DATE = /^[+-]?P(\d{4})-?(\d\d)()-?(\d\d)T(\d\d):?(\d\d):?(\d\d(?:[.,]\d+)?)$/;

export function parseDuration(text: string): Duration {
  const parts = WITH_UNITS.exec(text) ?? AS_DATE.exec(text);
  if (!parts) throw argumentError(`${quoted(text)} is not a duration such as P1DT2H.`);
  const names = ['years', 'months', 'weeks', 'days', 'hours', 'minutes', 'seconds'];
  const amount = (digits: string): number | bigint =>
    /[.,]/.test(digits) ? Number(digits.replace(',', '.')) : BigInt(digits);
  return scaled(
    durationOf(new Map(names.map((name, at) => [name, amount(parts[at + 1] || '0')]))),
    text.startsWith('-') ? -1 : 1,
  );
}

export function summed(left: Duration, right: Duration): Duration {
  return new Duration(left.months + right.months, left.days + right.days, left.nanos + right.nanos);
}

export function scaled({ months, days, nanos }: Duration, times: number, over = 1): Duration {
  const {
    months: newMonths,
    days: newDays,
    nanos: spilt,
  } = cascaded((months * times) / over, (days * times) / over, 0n);
  const isExact = Number.isInteger(times) && Number.isInteger(over);
  return new Duration(
    newMonths,
    newDays,
    spilt +
      (isExact
        ? (nanos * BigInt(times)) / BigInt(over)
        : BigInt(Math.trunc((Number(nanos) * times) / over))),
  );
}

export function shifted(moment: Moment, { months, days, nanos }: Duration): Moment {
  const { kind } = moment;
  const { year, month, day } = calendarDate(moment.day);
  const moved =
    Math.min(epochDay(year, month + months, day), epochDay(year, month + months + 1, 0)) + days;
  if (kind === 'date') return atLocal(kind, moved + Number(nanos / DAY), 0, 0);
  return atInstant(
    kind,
    atLocal(kind, moved, moment.nano, zoneOf(moment), moment.offset).instant + nanos,
    zoneOf(moment),
  );
}

/** Each borrows the date or the zone that it lacks from the other. */
function completed(moment: Moment, other: Moment): Moment {
  const day = hasDate(moment.kind) ? moment.day : other.day;
  return atLocal(
    'datetime',
    day,
    moment.nano,
    zoneOf(hasZone(moment.kind) ? moment : other),
    hasZone(moment.kind) ? moment.offset : undefined,
  );
}

function wholeUnits(from: Moment, to: Moment, unit: 'months' | 'days'): number {
  const end = atInstant('datetime', to.instant, zoneOf(from));
  const endDay =
    end.day +
    (end.day > from.day && end.nano < from.nano
      ? -1
      : end.day < from.day && end.nano > from.nano
        ? 1
        : 0);
  if (unit === 'days') return endDay - from.day;
  const packed = (days: number): number => {
    const { year, month, day } = calendarDate(days);
    return (year * 12 + month) * 32 + day;
  };
  return Math.trunc((packed(endDay) - packed(from.day)) / 32) + 0;
}

export function between(
  start: Moment,
  finish: Moment,
  unit?: 'months' | 'days' | 'seconds',
): Duration {
  const [from, to] = [completed(start, finish), completed(finish, start)];
  const counts = (each: string): boolean =>
    (unit ?? each) === each && hasDate(start.kind) && hasDate(finish.kind);
  const months = counts('months') ? wholeUnits(from, to, 'months') : 0;
  const days = counts('days')
    ? wholeUnits(shifted(from, new Duration(months, 0, 0n)), to, 'days')
    : 0;
  const whole = new Duration(months, days, 0n);
  return (unit ?? 'seconds') === 'seconds'
    ? new Duration(months, days, to.instant - shifted(from, whole).instant)
    : whole;
}
