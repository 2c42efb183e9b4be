import { quoted } from '../../../../operators/core/wording';
import { Duration, Moment } from '../../../stores/graph/temporal';
import type { BinaryOperator } from '../ast';
import { compare, equals } from '../compare';
import { argumentError, QueryError } from '../errors';
import { scaled, shifted, summed } from '../temporal/durations';
import {
  aType,
  checkedInteger,
  isNumber,
  isScalar,
  scalarText,
  typeOf,
  type Value,
} from '../values';
import { listOf } from './context';

type Operation = (left: Value, right: Value) => Value;

function arithmetic(
  verb: string,
  onIntegers: ((left: bigint, right: bigint) => bigint) | undefined,
  onFloats: (left: number, right: number) => number,
  onOthers?: (left: Value, right: Value) => Value | undefined,
): Operation {
  return (left, right) => {
    if (onIntegers && typeof left === 'bigint' && typeof right === 'bigint')
      return checkedInteger(onIntegers(left, right));
    if (isNumber(left) && isNumber(right)) return onFloats(Number(left), Number(right));
    if (left === null || right === null) return null;
    const result = onOthers?.(left, right);
    if (result !== undefined) return result;
    throw new QueryError(
      'TypeError',
      'InvalidArgumentType',
      `Cannot ${verb} ${aType(typeOf(left))} and ${aType(typeOf(right))}.`,
    );
  };
}

function divisor(value: bigint): bigint {
  if (value !== 0n) return value;
  throw new QueryError(
    'ArithmeticError',
    'DivisionByZero',
    'An integer cannot be divided by zero.',
  );
}

function joined(left: Value, right: Value): Value | undefined {
  if (Array.isArray(left) || Array.isArray(right)) return ([] as Value[]).concat(left, right);
  if (
    left !== null &&
    right !== null &&
    isScalar(left) &&
    isScalar(right) &&
    (typeof left === 'string' || typeof right === 'string')
  )
    return scalarText(left) + scalarText(right);
  if (left instanceof Duration && right instanceof Moment) return shifted(right, left);
  if (!(right instanceof Duration)) return undefined;
  return left instanceof Moment
    ? shifted(left, right)
    : left instanceof Duration
      ? summed(left, right)
      : undefined;
}

function ordering(test: (sign: number) => boolean): Operation {
  return (left, right) => {
    const sign = compare(left, right);
    return sign === null ? null : test(sign);
  };
}

function onTexts(test: (left: string, right: string) => boolean): Operation {
  return (left, right) =>
    typeof left === 'string' && typeof right === 'string' ? test(left, right) : null;
}

let lastPattern = { source: '', expression: /^$/ };

/** Matches the whole text. Java's leading flags, such as `(?i)`, are understood. */
function matches(text: string, source: string): boolean {
  if (lastPattern.source !== source) {
    const [lead = '', flags = ''] = /^\(\?([imsu]+)\)/.exec(source) ?? [];
    // Strict syntax refuses what Java reads otherwise, but also the escaped punctuation that Java allows.
    const body = source
      .slice(lead.length)
      .replace(/\\([^\da-z])/giu, (_, mark: string) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
    try {
      lastPattern = {
        source,
        expression: new RegExp(`(?<![^])(?:${body})(?![^])`, `${flags.replace('u', '')}u`),
      };
    } catch {
      throw argumentError(`${quoted(source)} is not a regular expression that Sluice can read.`);
    }
  }
  return lastPattern.expression.test(text);
}

export const OPERATIONS: Record<Exclude<BinaryOperator, 'AND' | 'OR' | 'XOR'>, Operation> = {
  '=': equals,
  '<>': (left, right) => {
    const same = equals(left, right);
    return same === null ? null : !same;
  },
  '<': ordering((sign) => sign < 0),
  '>': ordering((sign) => sign > 0),
  '<=': ordering((sign) => sign <= 0),
  '>=': ordering((sign) => sign >= 0),
  '+': arithmetic(
    'add',
    (a, b) => a + b,
    (a, b) => a + b,
    joined,
  ),
  '||': (left, right) =>
    typeof left === 'string' && typeof right === 'string'
      ? left + right
      : left === null || right === null
        ? null
        : [...listOf(left), ...listOf(right)],
  '-': arithmetic(
    'subtract',
    (a, b) => a - b,
    (a, b) => a - b,
    (a, b) =>
      b instanceof Duration && (a instanceof Moment || a instanceof Duration)
        ? joined(a, scaled(b, -1))
        : undefined,
  ),
  '*': arithmetic(
    'multiply',
    (a, b) => a * b,
    (a, b) => a * b,
    (a, b) =>
      a instanceof Duration && isNumber(b)
        ? scaled(a, Number(b))
        : b instanceof Duration && isNumber(a)
          ? scaled(b, Number(a))
          : undefined,
  ),
  '/': arithmetic(
    'divide',
    (a, b) => a / divisor(b),
    (a, b) => a / b,
    (a, b) => (a instanceof Duration && isNumber(b) ? scaled(a, 1, Number(b)) : undefined),
  ),
  '%': arithmetic(
    'take the remainder of',
    (a, b) => a % divisor(b),
    (a, b) => a % b,
  ),
  '^': arithmetic('raise', undefined, (a, b) => a ** b),
  IN: (item, list) => {
    let result: false | null = false;
    if (list === null) return null;
    for (const each of listOf(list)) {
      const same = equals(item, each);
      if (same) return true;
      if (same === null) result = null;
    }
    return result;
  },
  'STARTS WITH': onTexts((left, right) => left.startsWith(right)),
  'ENDS WITH': onTexts((left, right) => left.endsWith(right)),
  CONTAINS: onTexts((left, right) => left.includes(right)),
  '=~': onTexts(matches),
};
