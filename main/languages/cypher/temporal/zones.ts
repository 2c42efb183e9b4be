import { quoted } from '../../../../operators/core/wording';
import {
  Moment,
  NANOS_PER_DAY,
  NANOS_PER_SECOND,
  type MomentKind,
  hasDate,
  hasTime,
  hasZone,
} from '../../../stores/graph/temporal';
import { argumentError } from '../errors';

/** Seconds east of Greenwich, or a region's name. */
type Zone = number | string;

const DAY = BigInt(NANOS_PER_DAY);
const formats = new Map<string, Intl.DateTimeFormat>();

export function parseZone(text: string): Zone {
  const [, sign, hours, minutes = 0, seconds = 0] =
    /^([+-])(\d\d)(?::?(\d\d))?(?::?(\d\d))?$/.exec(text) ?? [];
  if (!sign) return text === 'Z' ? 0 : text.replaceAll(' ', '_');
  if (Number(hours) > 18 || Number(minutes) > 59)
    throw argumentError(`${text} is not a time zone’s offset.`);
  return (
    (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) || 0
  );
}

function offsetAt(zone: Zone, epochSeconds: number): number {
  if (typeof zone === 'number') return zone;
  try {
    const format =
      formats.get(zone) ??
      new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
    formats.set(zone, format);
    return parseZone(
      format
        .format(epochSeconds * 1000)
        .split('GMT')[1]
        ?.replace('−', '-') || 'Z',
    ) as number;
  } catch {
    throw argumentError(`${quoted(zone)} is not a time zone that is known for this date.`);
  }
}

export const zoneOf = (moment: Moment): Zone => moment.zone || moment.offset;

/** From a clock's reading. A time that occurs twice takes `preferred` or the first; one that is skipped moves on. */
export function atLocal(
  kind: MomentKind,
  day: number,
  nano: number,
  zone: Zone,
  preferred?: number,
): Moment {
  if (!hasZone(kind)) return new Moment(kind, hasDate(kind) ? day : 0, hasTime(kind) ? nano : 0);
  if (kind === 'time') return new Moment(kind, 0, nano, offsetAt(zone, Date.now() / 1000));
  if (typeof zone === 'number') return new Moment(kind, day, nano, zone);
  const local = day * 86_400 + Math.floor(nano / NANOS_PER_SECOND);
  const before = offsetAt(zone, local - 86_400);
  const offset =
    [preferred ?? before, before, offsetAt(zone, local + 86_400)].find(
      (each) => offsetAt(zone, local - each) === each,
    ) ?? before;
  return atInstant(kind, new Moment(kind, day, nano, offset).instant, zone);
}

export function atInstant(kind: MomentKind, instant: bigint, zone: Zone): Moment {
  const offset = offsetAt(zone, Math.floor(Number(instant / 1_000_000n) / 1000));
  const local = instant + BigInt(offset * NANOS_PER_SECOND);
  const nano = ((local % DAY) + DAY) % DAY;
  const day = Number((local - nano) / DAY);
  return kind === 'datetime'
    ? new Moment(kind, day, Number(nano), offset, typeof zone === 'string' ? zone : '')
    : atLocal(kind, day, Number(nano), offset);
}
