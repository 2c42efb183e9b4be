import { KeyMap } from '../../../stores/graph/key-map';
import type { ValueKey } from '../../../stores/graph/stored-value';
import { order } from '../compare';
import { QueryError } from '../errors';
import { AGGREGATES, type Accumulator, type AggregateDefinition } from '../functions/aggregates';
import type { StepOf } from '../plan/steps';
import { Entity, keyOf, type Value } from '../values';
import type { Context, Emit, Evaluate, Row } from './context';

/** Gives all the rows that follow from one row. */
export type Run = (row: Row, emit: Emit) => boolean;
/** A step that needs to see all its rows together. */
type Gatherer = (input: Run) => Run;

/** One value that stands for several. */
function together(parts: Evaluate[]): Evaluate {
  const [only] = parts;
  return only && parts.length === 1 ? only : (row) => parts.map((part) => part(row));
}

function withoutRepeats(inner: Accumulator): Accumulator {
  const seenIn: Set<ValueKey>[] = [];
  return {
    add: (group, value, setting) => {
      const seen = (seenIn[group] ??= new Set());
      if (seen.size < seen.add(keyOf(value)).size) inner.add(group, value, setting);
    },
    result: (group) => inner.result(group),
  };
}

/** A group goes on as its first row, with the aggregates written into it. */
function aggregate({ keys, calls }: StepOf<'Aggregate'>, { compile }: Context): Gatherer {
  const valueAt = together(keys.map(compile));
  const args = calls.map((call) => call.args.map(compile));
  return (input) => (start, emit) => {
    const totals = calls.map(({ name, distinct }) => {
      const total = (AGGREGATES.get(name) as AggregateDefinition).start();
      return distinct ? withoutRepeats(total) : total;
    });
    const firstRows = keys.length === 0 ? [start.slice()] : [];
    const [byNode, byKey] = [new KeyMap<number>(), new KeyMap<number>()];
    const groupOf = (row: Row): number => {
      const value = valueAt(row);
      const isNode = value instanceof Entity && value.owner === 'node';
      const groups = isNode ? byNode : byKey;
      const key = isNode ? value.id : keyOf(value);
      let group = groups.get(key);
      if (group === undefined) groups.set(key, (group = firstRows.push(row.slice()) - 1));
      return group;
    };
    input(start, (row) => {
      const group = keys.length === 0 ? 0 : groupOf(row);
      for (let at = 0; at < args.length; at++) {
        const parts = args[at] as Evaluate[];
        const value = parts[0] ? parts[0](row) : true;
        if (value !== null) totals[at]?.add(group, value, parts[1]?.(row));
      }
      return true;
    });
    return firstRows.every((row, group) => {
      for (const [at, total] of totals.entries())
        row[calls[at]?.slot as number] = total.result(group);
      return emit(row);
    });
  };
}

/** With a LIMIT, the rows are cut back to it now and then, and later ones must beat the last. */
function sort({ keys, first }: StepOf<'Sort'>, { compile, tick }: Context): Gatherer {
  const parts = keys.map(({ expression }) => compile(expression));
  const counts = first?.map(compile);
  const byKeys = (left: Value[], right: Value[]): number => {
    tick();
    for (let at = 0; at < keys.length; at++) {
      const sign = order(left[at] as Value, right[at] as Value);
      if (sign !== 0) return keys[at]?.descending ? -sign : sign;
    }
    return 0;
  };
  return (input) => (start, emit) => {
    const wanted = counts?.reduce((sum, count) => sum + Number(count(start)), 0) ?? Infinity;
    const rows: { row: Row; values: Value[] }[] = [];
    let last: Value[] | undefined;
    const cut = (): void => {
      rows.sort((left, right) => byKeys(left.values, right.values)).splice(wanted);
      last = rows.at(-1)?.values;
    };
    input(start, (row) => {
      const values = parts.map((part) => part(row));
      if (last && byKeys(values, last) >= 0) return true;
      if (rows.push({ values, row: row.slice() }) > 2 * wanted) cut();
      return true;
    });
    cut();
    return rows.every(({ row }) => emit(row));
  };
}

function slice({ kind, count }: StepOf<'Skip' | 'Limit'>, { compile }: Context): Gatherer {
  const evaluate = compile(count);
  return (input) => (start, emit) => {
    const value = evaluate(start);
    if (typeof value !== 'bigint' || value < 0n)
      throw new QueryError(
        'SyntaxError',
        typeof value === 'bigint' ? 'NegativeIntegerArgument' : 'InvalidArgumentType',
        'SKIP and LIMIT take an integer that is not negative.',
        count,
      );
    let left = Number(value);
    if (kind === 'Skip') return input(start, (row) => left-- > 0 || emit(row));
    let more = true;
    input(start, (row) => left > 0 && (more = emit(row)) && --left > 0);
    return more;
  };
}

export function gatherer(
  step: StepOf<'Aggregate' | 'Sort' | 'Skip' | 'Limit' | 'Distinct' | 'Eager'>,
  context: Context,
): Gatherer {
  switch (step.kind) {
    case 'Aggregate':
      return aggregate(step, context);
    case 'Sort':
      return sort(step, context);
    case 'Skip':
    case 'Limit':
      return slice(step, context);
    case 'Distinct': {
      const valueAt = together(step.slots.map((slot) => (row) => row[slot] as Value));
      return (input) => (start, emit) => {
        const seen = new Set<ValueKey>();
        return input(start, (row) => seen.size === seen.add(keyOf(valueAt(row))).size || emit(row));
      };
    }
    case 'Eager':
      return (input) => (start, emit) => {
        const rows: Row[] = [];
        input(start, (row) => rows.push(row.slice()) > 0);
        return rows.every((row) => emit(row));
      };
  }
}
