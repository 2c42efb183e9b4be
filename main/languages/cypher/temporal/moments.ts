import { quoted } from '../../../../operators/core/wording';
import {
  epochDay,
  hasDate,
  hasTime,
  hasZone,
  Moment,
  offsetText,
  type MomentKind,
} from '../../../stores/graph/temporal';
import { argumentError } from '../errors';
import type { Value, ValueMap } from '../values';
import { dateFields, firstMonday, timeFields, weekday } from './fields';
import { atInstant, atLocal, parseZone, zoneOf } from './zones';

const DATE_FORMS = [
  ['year', 'month', 'day'],
  ['year', 'week', 'dayofweek'],
  ['year', 'quarter', 'dayofquarter'],
  ['year', 'ordinalday'],
];
const TIME_UNITS = {
  day: 864e11,
  hour: 36e11,
  minute: 6e10,
  second: 1e9,
  millisecond: 1e6,
  microsecond: 1e3,
  nanosecond: 1,
};

/** A map's fields by their names in lower case. Any that is never taken is a mistake. */
class Fields {
  readonly left: ValueMap;

  constructor(map: ValueMap) {
    this.left = new Map(Array.from(map, ([name, value]) => [name.toLowerCase(), value]));
  }

  take(name: string): Value | undefined {
    const value = this.left.get(name);
    this.left.delete(name);
    return value;
  }

  integer(name: string, least: number, most: number, otherwise?: number): number {
    const value = this.take(name);
    if (value === undefined && otherwise !== undefined) return Math.min(otherwise, most);
    if (typeof value === 'bigint' && value >= least && value <= most) return Number(value);
    throw argumentError(`${name} must be an integer from ${least} to ${most}.`);
  }

  moment(name: string, has: (kind: MomentKind) => boolean): Moment | undefined {
    const value = this.take(name);
    if (value === undefined || (value instanceof Moment && has(value.kind))) return value;
    throw argumentError(`The value given as ${name} has no ${name}.`);
  }
}

function dayFrom(fields: Fields, base: Moment | undefined): number {
  const old = base && dateFields(base.day);
  const form = DATE_FORMS.find((names) =>
    names.slice(1).some((name) => fields.left.has(name)),
  )?.[1];
  const year = fields.integer(
    'year',
    -999_999_999,
    999_999_999,
    form === 'week' ? old?.weekYear : old?.year,
  );
  const within = (name: string, month: number, months: number, otherwise = 1): number => {
    const before = epochDay(year, month, 0);
    return before + fields.integer(name, 1, epochDay(year, month + months, 0) - before, otherwise);
  };
  if (form === 'ordinalday') return within(form, 1, 12);
  if (form === 'quarter')
    return within(
      'dayofquarter',
      fields.integer(form, 1, 4, old?.quarter) * 3 - 2,
      3,
      old?.dayOfQuarter,
    );
  if (form !== 'week')
    return within(
      'day',
      fields.integer('month', 1, 12, old?.month ?? (form ? undefined : 1)),
      1,
      old?.day,
    );
  const week = fields.integer(form, 1, (firstMonday(year + 1) - firstMonday(year)) / 7, old?.week);
  return (
    firstMonday(year) + (week - 1) * 7 + fields.integer('dayofweek', 1, 7, old?.dayOfWeek ?? 1) - 1
  );
}

/** After truncating to the millisecond, a given `nanosecond` adds to what was kept. */
function nanoFrom(fields: Fields, base: Moment | undefined, adds: boolean): number {
  const old = timeFields(base?.nano ?? 0);
  const replaces =
    !adds && ['millisecond', 'microsecond', 'nanosecond'].some((name) => fields.left.has(name));
  const fraction =
    (replaces ? 0 : old.nanosecond) +
    fields.integer('millisecond', 0, 999, 0) * 1e6 +
    fields.integer('microsecond', 0, 999_999, 0) * 1e3 +
    fields.integer('nanosecond', 0, 999_999_999, 0);
  if (fraction >= 1e9) throw argumentError('The fractions add up to more than a second.');
  return (
    ((fields.integer('hour', 0, 23, old.hour) * 60 + fields.integer('minute', 0, 59, old.minute)) *
      60 +
      fields.integer('second', 0, 59, old.second)) *
      1e9 +
    fraction
  );
}

export function momentOf(kind: MomentKind, map: ValueMap, now: bigint, adds = false): Moment {
  const fields = new Fields(map);
  const named = hasZone(kind) || map.size === 1 ? fields.take('timezone') : undefined;
  if (named !== undefined && typeof named !== 'string')
    throw argumentError('timezone must be a string.');
  const zone = named === undefined ? undefined : parseZone(named);
  if (zone !== undefined && fields.left.size === 0) return atInstant(kind, now, zone);
  const epoch = ['epochseconds', 'epochmillis'].find(
    (name) => kind === 'datetime' && fields.left.has(name),
  );
  const whole = epoch
    ? atInstant(
        kind,
        BigInt(fields.integer(epoch, -8e15, 8e15)) *
          (epoch === 'epochmillis' ? 1_000_000n : 1_000_000_000n),
        0,
      )
    : fields.moment('datetime', (each) => hasDate(each) && hasTime(each));
  const day = hasDate(kind) ? dayFrom(fields, fields.moment('date', hasDate) ?? whole) : 0;
  const time = hasTime(kind) ? (fields.moment('time', hasTime) ?? whole) : undefined;
  const nano = hasTime(kind) ? nanoFrom(fields, time, adds) : 0;
  if (fields.left.size > 0)
    throw argumentError(`A ${kind} cannot take ${[...fields.left.keys()].join(' or ')} here.`);
  if (!time || !hasZone(time.kind)) return atLocal(kind, day, nano, zone ?? 0);
  const kept = atLocal(kind, day, nano, kind === 'time' ? time.offset : zoneOf(time), time.offset);
  return zone === undefined
    ? kept
    : atInstant(kind, kept.instant, kind === 'time' ? atLocal(kind, 0, 0, zone).offset : zone);
}

export function converted(kind: MomentKind, moment: Moment): Moment {
  return momentOf(
    kind,
    new Map([
      [
        !hasTime(kind) || moment.kind === 'date' ? 'date' : hasDate(kind) ? 'datetime' : 'time',
        moment,
      ],
    ]),
    0n,
  );
}

const DATE_TEXT = String.raw`(?<year>\d{4}|[+-]\d{4,9})(?:-?(?<month>\d\d)(?:-?(?<day>\d\d))?|-(?<month1>\d\d?)-(?<day1>\d\d?)|-?W(?<week>\d\d)(?:-?(?<dayofweek>\d))?|-?Q(?<quarter>\d)(?:-?(?<dayofquarter>\d\d))?|-?(?<ordinalday>\d{3}))?`;
const TIME_TEXT = String.raw`(?<hour>\d\d)(?::?(?<minute>\d\d)(?::?(?<second>\d\d)(?:[.,](?<nanosecond>\d{1,9}))?)?)?`;
const ZONE_TEXT = String.raw`(?<offset>Z|[+-][\d:]+)?(?:\[(?<region>[^\]]+)\])?`;
const TEXTS: Record<MomentKind, [RegExp, string]> = {
  date: [new RegExp(`^${DATE_TEXT}$`), '2023-07-01'],
  localtime: [new RegExp(`^T?${TIME_TEXT}$`), '09:30:00'],
  time: [new RegExp(`^T?${TIME_TEXT}${ZONE_TEXT}$`), '09:30:00+01:00'],
  localdatetime: [new RegExp(`^${DATE_TEXT}(?:[T ]${TIME_TEXT})?$`), '2023-07-01T09:30:00'],
  datetime: [new RegExp(`^${DATE_TEXT}(?:[T ]${TIME_TEXT}${ZONE_TEXT})?$`), '2023-07-01T09:30:00Z'],
};

export function parseMoment(kind: MomentKind, text: string): Moment {
  const [pattern, example] = TEXTS[kind];
  const groups = pattern.exec(text.trim())?.groups;
  if (!groups) throw argumentError(`${quoted(text)} is not a ${kind} written like ${example}.`);
  const { offset, region, ...digits } = groups;
  const fields: ValueMap = new Map();
  for (const [name, value] of Object.entries(digits))
    if (value)
      fields.set(
        name.replace('1', ''),
        BigInt(name === 'nanosecond' ? value.padEnd(9, '0') : value),
      );
  if (offset ?? region) fields.set('timezone', offset ?? region ?? null);
  const moment = momentOf(kind, fields, 0n);
  return offset && region ? atInstant(kind, moment.instant, parseZone(region)) : moment;
}

export function truncated(kind: MomentKind, unit: string, moment: Moment, map: ValueMap): Moment {
  const { year, month, quarter, weekYear } = dateFields(moment.day);
  const years = (span: number): number => epochDay(Math.floor(year / span) * span, 1, 1);
  const day = new Map(
    Object.entries({
      millennium: years(1000),
      century: years(100),
      decade: years(10),
      year: years(1),
      weekyear: firstMonday(weekYear),
      quarter: epochDay(year, quarter * 3 - 2, 1),
      month: epochDay(year, month, 1),
      week: moment.day - weekday(moment.day) + 1,
    }),
  ).get(unit);
  const span = day === undefined ? new Map(Object.entries(TIME_UNITS)).get(unit) : TIME_UNITS.day;
  if (!span || (hasDate(kind) ? !hasDate(moment.kind) : day !== undefined))
    throw argumentError(`A ${moment.kind} cannot be truncated to a ${kind} by ${unit}.`);
  const local = new Moment('localdatetime', day ?? moment.day, moment.nano - (moment.nano % span));
  const zone = hasZone(kind)
    ? [
        ['timezone', (kind === 'datetime' && moment.zone) || offsetText(moment.offset)] as [
          string,
          Value,
        ],
      ]
    : [];
  return momentOf(kind, new Map<string, Value>([['datetime', local], ...zone, ...map]), 0n, true);
}
