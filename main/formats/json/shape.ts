import { foldName } from '../../../operators/core/columns';
import { escapeRegExp } from '../../../operators/core/patterns';
import { identifier } from '../../../operators/core/sql';
import { REAL_DATE } from '../typing/date-readings';
import { isExactDouble } from '../typing/number-readings';
import { decodeKey, STRING, type Parsed } from './json-parser';

/** An object with more fields than this is used as a map, and is kept as JSON. */
const WIDEST_STRUCT = 500;
const CLOCK = String.raw`[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?`;

/** The kinds of scalar, each with the spellings that are certain to be of that kind. */
const SPELLINGS = {
  boolean: 'true|false',
  integer: String.raw`-?(?:[1-9]\d{0,14}|0)`,
  long: String.raw`-?(?:[1-9]\d{15,17}|[1-8]\d{18})`,
  huge: String.raw`-?[1-9]\d{18,37}`,
  double: String.raw`-?(?:(?:[1-9]\d{0,7}|0)\.\d{1,7}|[1-9]\d{8,11}\.\d{1,3})`,
  // Certain only for the numbers that `firstInexact` has passed.
  computed: String.raw`-?(?:[1-9]\d{0,14}|0)\.\d{8,19}`,
  date: `"${REAL_DATE}"`,
  timestamp: `"${REAL_DATE}${CLOCK}"`,
  instant: String.raw`"${REAL_DATE}${CLOCK}(?:Z|[-+](?:0\d|1[0-4])(?::?[0-5]\d)?)"`,
  text: STRING,
};
type Kind = keyof typeof SPELLINGS | 'decimal' | 'vast';
const DATE_KINDS = (['date', 'timestamp', 'instant'] as const).map(
  (kind) => [kind, new RegExp(`^${SPELLINGS[kind]}$`)] as const,
);
const NUMBER_KINDS: Kind[] = ['integer', 'long', 'huge', 'double', 'computed', 'decimal'];

function kindOf(written: string): Kind {
  if (written.startsWith('"'))
    return DATE_KINDS.find(([, form]) => form.test(written))?.[0] ?? 'text';
  if (written === 'true' || written === 'false') return 'boolean';
  const digits = /^-?(\d+)$/.exec(written)?.[1]?.length;
  if (!digits && !isExactDouble(written)) return 'decimal';
  if (!digits) return /\.\d{8,19}$/.test(written) ? 'computed' : 'double';
  if (digits <= 15) return 'integer';
  if (digits > 39) return 'vast';
  const value = BigInt(written);
  if (BigInt.asIntN(64, value) === value) return 'long';
  return BigInt.asIntN(128, value) === value ? 'huge' : 'vast';
}

/** Where the first number with many decimals is that a double would alter, or else the text's end. */
export function firstInexact(text: string, from: number): number {
  const fraction = /\.\d{8,19}/g;
  for (fraction.lastIndex = from; fraction.test(text);) {
    const end = fraction.lastIndex;
    let start = text.lastIndexOf('.', end - 1);
    while (text.charCodeAt(start - 1) >= 48 && text.charCodeAt(start - 1) <= 57) start--;
    if (end - start > 16 && !isExactDouble(text.slice(start, end))) return start;
  }
  return text.length;
}

/** All that the values at one place in the records have been, and so the type that holds them. */
export class Shape {
  readonly fields = new Map<string, Shape>();
  items: Shape | undefined;
  /** The first string that is not an ISO date. */
  example: string | undefined;
  private readonly kinds = new Set<Kind>();
  private readonly keys = new Map<string, Shape>();
  private isObject = false;
  /** The most digits seen before and after the point, where a pattern would not have bounded them. */
  private wholeDigits = 15;
  private scale = 0;

  /** Takes in a value. Gives whether the shape, and with it its pattern, has changed. */
  widen(value: Parsed): boolean {
    if (typeof value === 'string') return value !== 'null' && this.widenScalar(value);
    let changed: boolean;
    if (Array.isArray(value)) {
      changed = !this.items;
      this.items ??= new Shape();
      for (const item of value) changed = this.items.widen(item) || changed;
      return changed;
    }
    changed = !this.isObject;
    this.isObject = true;
    for (const [key, field] of value) {
      let shape = this.keys.get(key);
      if (!shape) {
        const name = decodeKey(key);
        shape = this.fields.get(name) ?? new Shape();
        this.fields.set(name, shape);
        this.keys.set(key, shape);
        changed = true;
      }
      changed = shape.widen(field) || changed;
    }
    return changed;
  }

  get holdsOnlyObjects(): boolean {
    return this.isObject && !this.items && this.kinds.size === 0;
  }

  /** Whether numbers or booleans are among values that can only be held as text. */
  get losesKinds(): boolean {
    const hasValues =
      this.kinds.has('boolean') || NUMBER_KINDS.some((kind) => this.kinds.has(kind));
    return (
      this.type !== 'JSON' &&
      ((hasValues && this.type === 'VARCHAR') ||
        !!this.items?.losesKinds ||
        [...this.fields.values()].some((shape) => shape.losesKinds))
    );
  }

  /** Whether DuckDB can tell the fields apart: it ignores letter case, and needs a name. */
  get hasPlainNames(): boolean {
    const names = [...this.fields.keys()];
    return (
      names.every((name) => /^[^\0]+$/.test(name)) &&
      new Set(names.map(foldName)).size === names.length
    );
  }

  get type(): string {
    if (Number(this.isObject) + Number(!!this.items) + Math.sign(this.kinds.size) > 1)
      return 'JSON';
    if (this.items) return `${this.items.type}[]`;
    if (!this.isObject) return this.scalarType;
    if (this.fields.size === 0 || this.fields.size > WIDEST_STRUCT || !this.hasPlainNames)
      return 'JSON';
    return `STRUCT(${Array.from(this.fields, ([name, shape]) => `${identifier(name)} ${shape.type}`).join(', ')})`;
  }

  /** Whether some number in it must be read from its own digits, not by way of a double. */
  get needsDigits(): boolean {
    const hasFractions = this.kinds.has('double') || this.kinds.has('computed');
    return (
      (hasFractions && this.type !== 'DOUBLE') ||
      this.kinds.has('decimal') ||
      !!this.items?.needsDigits ||
      [...this.fields.values()].some((shape) => shape.needsDigits)
    );
  }

  get hasComputed(): boolean {
    const parts = [...this.fields.values(), ...(this.items ? [this.items] : [])];
    return this.kinds.has('computed') || parts.some((shape) => shape.hasComputed);
  }

  /** Matches only values that would not widen the shape. With `inOrder`, only the usual of those. */
  pattern(space: string, inOrder: boolean): string {
    const choices = [...this.kinds]
      .filter((kind) => !(this.kinds.has('text') && DATE_KINDS.some(([each]) => each === kind)))
      .flatMap((kind) => (kind === 'decimal' || kind === 'vast' ? [] : SPELLINGS[kind]));
    // Nothing but the last item may go without a comma, and each pattern is written only once.
    const sequence = (item: string, end: string): string =>
      `(?:${item}${space}(?:,${space}|(?=${end})))*${end}`;
    if (this.items)
      choices.push(`\\[${space}${sequence(this.items.pattern(space, inOrder), '\\]')}`);
    if (this.isObject && this.keys.size <= WIDEST_STRUCT) {
      const members = Array.from(
        this.keys,
        ([key, shape]) => `${escapeRegExp(key)}${space}:${space}${shape.pattern(space, inOrder)}`,
      );
      // Each field at most once, so that a repeated one is never passed over.
      const optional = members
        .map((member) => `(?:${member}${space}(?:,${space}|(?=\\})))?`)
        .join('');
      choices.push(`\\{${space}${inOrder ? members.join(', ?') : optional}\\}`);
    }
    return `(?:${[...choices, 'null'].join('|')})`;
  }

  private widenScalar(written: string): boolean {
    if (this.kinds.has('text') && written.startsWith('"')) return false;
    const kind = kindOf(written);
    if (kind === 'text') this.example = decodeKey(written);
    if (NUMBER_KINDS.includes(kind)) {
      const [, whole = '', fraction = '', exponent = 0] =
        /^-?(\d*)\.?(\d*)(?:[eE](.*))?/.exec(written) ?? [];
      const isFinite = whole !== '';
      this.wholeDigits = Math.max(
        this.wholeDigits,
        isFinite ? whole.length + Number(exponent) : Infinity,
        kind === 'long' ? 19 : kind === 'huge' ? 38 : 0,
      );
      this.scale = Math.max(
        this.scale,
        fraction.length - Number(exponent),
        kind === 'double' ? 7 : kind === 'computed' ? 19 : 0,
      );
    }
    return this.kinds.size < this.kinds.add(kind).size;
  }

  private get scalarType(): string {
    const only = (...allowed: Kind[]): boolean =>
      this.kinds.size > 0 && [...this.kinds].every((kind) => allowed.includes(kind));
    if (only('boolean')) return 'BOOLEAN';
    if (only('integer', 'long')) return 'BIGINT';
    if (only('integer', 'long', 'huge')) return 'HUGEINT';
    if (only('integer', 'double', 'computed')) return 'DOUBLE';
    if (only(...NUMBER_KINDS) && this.wholeDigits + this.scale <= 38)
      return `DECIMAL(38,${this.scale})`;
    if (only('date')) return 'DATE';
    if (only('date', 'timestamp')) return 'TIMESTAMP';
    return only('instant') ? 'TIMESTAMP WITH TIME ZONE' : 'VARCHAR';
  }
}
