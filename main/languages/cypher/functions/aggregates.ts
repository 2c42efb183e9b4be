import { Duration } from '../../../stores/graph/temporal';
import { order } from '../compare';
import { argumentError } from '../errors';
import { OPERATIONS } from '../execute/operators';
import { isNumber, typeError, type Value } from '../values';
import type { Signature } from './catalogue';

/** Serves all groups, by number, so that a group costs no objects of its own. Never sees a null. */
export interface Accumulator {
  add(group: number, value: Value, setting?: Value): void;
  result(group: number): Value;
}

export type AggregateDefinition = Signature & { start: () => Accumulator };

function folding(
  step: (total: Value, value: Value) => Value,
  finish: (total: Value, count: number) => Value = (total) => total,
): AggregateDefinition {
  return {
    takes: [[]],
    start: () => {
      const totals: Value[] = [];
      const counts: number[] = [];
      return {
        add: (group, value) => {
          totals[group] = step(totals[group] ?? null, value);
          counts[group] = (counts[group] ?? 0) + 1;
        },
        result: (group) => finish(totals[group] ?? null, counts[group] ?? 0),
      };
    },
  };
}

function adding(total: Value, value: Value): Value {
  if (!isNumber(value) && !(value instanceof Duration))
    throw typeError('numbers or durations', value);
  return total === null ? value : OPERATIONS['+'](total, value);
}

function collecting(
  finish: (values: Value[], setting: Value) => Value,
  takes: Signature['takes'] = [[]],
): AggregateDefinition {
  return {
    takes,
    start: () => {
      const lists: Value[][] = [];
      const settings: Value[] = [];
      return {
        add: (group, value, setting = null) => {
          (lists[group] ??= []).push(value);
          if (setting !== null) settings[group] ??= setting;
        },
        result: (group) => finish(lists[group] ?? [], settings[group] ?? null),
      };
    },
  };
}

function numbers(values: Value[]): number[] {
  return values.map((value) => {
    if (!isNumber(value)) throw typeError('numbers', value);
    return Number(value);
  });
}

function deviation(lostDegrees: number): AggregateDefinition {
  return collecting((values) => {
    const all = numbers(values);
    const mean = all.reduce((sum, each) => sum + each, 0) / all.length;
    return all.length < 2
      ? 0
      : Math.sqrt(
          all.reduce((sum, each) => sum + (each - mean) ** 2, 0) / (all.length - lostDegrees),
        );
  });
}

function percentile(pick: (sorted: Value[], share: number) => Value): AggregateDefinition {
  return collecting(
    (values, share) => {
      if (values.length === 0) return null;
      if (!isNumber(share) || !(share >= 0 && share <= 1))
        throw argumentError('A percentile must be from 0.0 to 1.0.', 'NumberOutOfRange');
      return pick(values.sort(order), Number(share));
    },
    [[], []],
  );
}

const counting = (): Accumulator => {
  const counts: number[] = [];
  return {
    add: (group) => {
      counts[group] = (counts[group] ?? 0) + 1;
    },
    result: (group) => BigInt(counts[group] ?? 0),
  };
};

export const AGGREGATES = new Map<string, AggregateDefinition>(
  Object.entries({
    'count(*)': { takes: [], gives: 'integer', start: counting },
    count: { takes: [[]], gives: 'integer', start: counting },
    collect: { ...collecting((values) => values), gives: 'list' },
    sum: folding(adding, (total) => total ?? 0n),
    avg: folding(
      (total, value) => adding(total, isNumber(value) ? Number(value) : value),
      OPERATIONS['/'],
    ),
    min: folding((least, value) => (least === null || order(value, least) < 0 ? value : least)),
    max: folding((most, value) => (most === null || order(value, most) > 0 ? value : most)),
    stdev: deviation(1),
    stdevp: deviation(0),
    percentiledisc: percentile(
      (sorted, share) => sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? null,
    ),
    percentilecont: percentile((sorted, share) => {
      const place = share * (sorted.length - 1);
      const [low = 0, high = low] = numbers(sorted.slice(Math.floor(place), Math.ceil(place) + 1));
      return low + (high - low) * (place % 1);
    }),
  } satisfies Record<string, AggregateDefinition>),
);
