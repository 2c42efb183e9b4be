import type { Owner } from '../../stores/graph/graph';
import { keyOfStored, listKey, type Scalar, type ValueKey } from '../../stores/graph/stored-value';
import { Duration, Moment, MOMENT_KINDS } from '../../stores/graph/temporal';
import { QueryError } from './errors';

/** A node or a relationship. Its labels and properties stay in the graph. */
export class Entity {
  constructor(
    readonly owner: Owner,
    readonly id: number,
  ) {}
}

interface PathParts {
  nodes: number[];
  relationships: number[];
}

/** Listed only when asked for, so that `length(p)` costs nothing on a long path. */
export class Path {
  private listed: PathParts | undefined;

  constructor(
    readonly length: number,
    private readonly list: () => PathParts,
  ) {}

  get nodes(): Entity[] {
    return (this.listed ??= this.list()).nodes.map((id) => new Entity('node', id));
  }

  get relationships(): Entity[] {
    return (this.listed ??= this.list()).relationships.map((id) => new Entity('relationship', id));
  }

  get entities(): Entity[] {
    const { relationships } = this;
    return this.nodes.flatMap((node, at) => [node, ...relationships.slice(at, at + 1)]);
  }
}

export type ValueMap = Map<string, Value>;
export type Value = null | Scalar | Value[] | ValueMap | Entity | Path;

/** In the order that ORDER BY gives to values of different types. */
export const TYPES = [
  'map',
  'node',
  'relationship',
  'list',
  'path',
  ...MOMENT_KINDS,
  'duration',
  'string',
  'boolean',
  'integer',
  'float',
  'null',
] as const;
export type TypeName = (typeof TYPES)[number];

export function typeOf(value: Value): TypeName {
  switch (typeof value) {
    case 'bigint':
      return 'integer';
    case 'number':
      return 'float';
    case 'string':
      return 'string';
    case 'boolean':
      return 'boolean';
  }
  if (value === null) return 'null';
  if (value instanceof Entity) return value.owner;
  if (Array.isArray(value)) return 'list';
  if (value instanceof Map) return 'map';
  return value instanceof Path ? 'path' : value.kind;
}

export function aType(type: string): string {
  return type === 'null' ? type : `${type === 'integer' ? 'an' : 'a'} ${type}`;
}

export function typeError(
  expected: string,
  found: Value,
  detail = 'InvalidArgumentType',
): QueryError {
  return new QueryError(
    'TypeError',
    detail,
    `Expected ${expected}, but found ${aType(typeOf(found))}.`,
  );
}

export function isNumber(value: Value | undefined): value is bigint | number {
  return typeof value === 'bigint' || typeof value === 'number';
}

export function isScalar(value: Value): value is Scalar {
  return typeof value !== 'object' || value instanceof Moment || value instanceof Duration;
}

export function checkedInteger(value: bigint): bigint {
  if (BigInt.asIntN(64, value) === value) return value;
  throw new QueryError(
    'ArithmeticError',
    'IntegerOverflow',
    'The result is too large for a 64-bit integer.',
  );
}

/** A `Map` key shared by values that DISTINCT and grouping treat as one. */
export function keyOf(value: Value): ValueKey {
  if (value === null) return '\0null';
  if (isScalar(value)) return keyOfStored(value);
  // No number has so small a bigint for its key, and one is far quicker to look up than text.
  if (value instanceof Entity) return BigInt(value.owner === 'node' ? value.id : ~value.id);
  if (Array.isArray(value)) return listKey(value.map(keyOf));
  if (value instanceof Path) return `${listKey(value.entities.map(keyOf))}path`;
  return `${listKey(sortedEntries(value).map(keyOf))}map`;
}

export function sortedEntries(map: ValueMap): [string, Value][] {
  return [...map].sort(([left], [right]) => (left < right ? -1 : 1));
}

/** As Java writes a double, which is what Neo4j's `toString` gives. */
function floatText(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  const size = Math.abs(value);
  if (size === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  const [digits = '', exponent] = value.toExponential().split('e');
  return `${digits.includes('.') ? digits : `${digits}.0`}E${Number(exponent)}`;
}

export function scalarText(value: Scalar): string {
  return typeof value === 'number' ? floatText(value) : value.toString();
}

/** A property's value as one would type it in a query. */
export function literalText(value: Scalar | Scalar[]): string {
  if (Array.isArray(value)) return `[${value.map(literalText).join(', ')}]`;
  if (typeof value === 'string') return JSON.stringify(value);
  return typeof value === 'object' ? `${value.kind}("${value.toString()}")` : scalarText(value);
}
