/** The guest's one way out: a request's name and its arguments, as wire text in and out. */
export type Host = (request: string, args: string) => string;

export interface Bridge {
  ask<Reply>(request: string, ...args: unknown[]): Reply;
  /** For showing a value: what cannot be stored is described instead of refused. */
  describe(value: unknown): string;
}

/**
 * Defines the BSON types inside the sandbox. This function's source runs there, so it can use
 * nothing from outside itself.
 */
export function installValues(host: Host, constructors: string[]): Bridge {
  const globals = globalThis as unknown as Record<string, unknown>;
  /** JavaScript takes a whole double for an integer. These remember it for as long as it is not changed. */
  const doubles = new WeakMap<object, Map<string, number>>();

  const bsonValue = Object.create(Object.prototype, {}) as object;
  interface Tagged {
    wire: string;
    toString(): string;
  }
  const body = (value: Tagged): string => value.wire.slice(2);
  Object.assign(bsonValue, {
    toString(this: Tagged): string {
      if (/^~[olmf]/.test(this.wire)) return body(this);
      return (JSON.parse(host('text', JSON.stringify([this.wire]))) as { value: string }).value;
    },
    toJSON(this: Tagged): unknown {
      return /^~[lf]/.test(this.wire) ? Number(body(this)) : this.toString();
    },
    valueOf(this: Tagged): unknown {
      if (this.wire[1] === 'l' && !Number.isSafeInteger(Number(body(this))))
        throw new RangeError(
          `JavaScript would round Long('${body(this)}'). Use its toBigInt() or toString().`,
        );
      return /^~[lmf]/.test(this.wire) ? Number(body(this)) : body(this);
    },
    equals(this: Tagged, other: Tagged | string): boolean {
      return this.toString() === String(other);
    },
  });
  const numeric = {
    toNumber(this: Tagged): number {
      return Number(body(this));
    },
    toBigInt(this: Tagged): bigint {
      return BigInt(body(this));
    },
  };
  const prototypes: Record<string, object> = {};
  for (const letter of 'olmfbrt<>')
    prototypes[letter] = Object.assign(
      Object.create(bsonValue) as object,
      'lmf'.includes(letter) && numeric,
    );
  Object.assign(prototypes.o as object, {
    toHexString(this: Tagged): string {
      return body(this);
    },
    getTimestamp(this: Tagged): Date {
      return new Date(Number.parseInt(body(this).slice(0, 8), 16) * 1000);
    },
  });
  Object.defineProperty(prototypes.o, 'str', {
    get(this: Tagged): string {
      return body(this);
    },
  });

  function tagged(wire: string): unknown {
    if (wire[1] === '~') return wire.slice(1);
    if (wire[1] === 'd') return new Date(Number(wire.slice(2)));
    const value = Object.create(prototypes[wire[1] as string] as object) as Tagged;
    value.wire = wire;
    return value;
  }

  function revive(holder: Record<string, unknown>): void {
    for (const key in holder) {
      const value = holder[key];
      if (typeof value === 'object' && value !== null) revive(value as typeof holder);
      else if (typeof value !== 'string' || value[0] !== '~') continue;
      else if (value[1] !== 'f') holder[key] = tagged(value);
      else {
        holder[key] = Number(value.slice(2));
        doubles.set(
          holder,
          (doubles.get(holder) ?? new Map<string, number>()).set(key, Number(value.slice(2))),
        );
      }
    }
  }

  function write(root: unknown, isLenient: boolean): string {
    function refuse(what: string): string {
      if (isLenient) return `[${what}]`;
      throw new TypeError(`${what} cannot be stored or sent in a query.`);
    }
    return JSON.stringify(root, function (this: Record<string, unknown>, key, plain: unknown) {
      const value = this[key];
      if (typeof value === 'string') return value[0] === '~' ? `~${value}` : value;
      if (typeof value === 'number')
        return value - value !== 0 || Object.is(value, -0) || doubles.get(this)?.get(key) === value
          ? `~f${Object.is(value, -0) ? '-0' : value}`
          : value;
      if (typeof value === 'bigint')
        return BigInt.asIntN(64, value) === value
          ? `~l${value}`
          : refuse('An integer beyond 64 bits');
      if (typeof value === 'function')
        return key === '$where' || key === 'body' ? '' : refuse('Function');
      if (typeof value !== 'object' || value === null) return value ?? null;
      const kind: unknown = Object.getPrototypeOf(value);
      if (kind === Object.prototype || kind === Array.prototype) return plain;
      if (value instanceof Date)
        return Number.isNaN(value.getTime()) ? refuse('Invalid Date') : `~d${value.getTime()}`;
      if (value instanceof RegExp)
        return `~r${value.flags.replace(/[^imsu]/g, '')}/${value.source}`;
      if (value instanceof Map) return Object.fromEntries(value) as unknown;
      if (value instanceof Set) return [...value];
      if (value instanceof Error) return String(value);
      return Object.prototype.isPrototypeOf.call(bsonValue, value) ? (value as Tagged).wire : plain;
    });
  }

  function ask<Reply>(request: string, ...args: unknown[]): Reply {
    const text = host(request, write(args, false));
    const reply = JSON.parse(text) as { value: Reply; error?: object };
    if (text.includes('"~')) revive(reply);
    if (reply.error) throw Object.assign(new Error(), reply.error);
    return reply.value;
  }

  const letters: Record<string, string> = {
    ObjectId: 'o',
    Long: 'l',
    NumberLong: 'l',
    Decimal128: 'm',
    NumberDecimal: 'm',
    Double: 'f',
    Timestamp: 't',
  };
  for (const name of constructors.filter((each) => each !== 'Date' && !each.includes('.'))) {
    const make = function (...args: unknown[]): unknown {
      const value = ask<unknown>('construct', name, ...args);
      // `new` would discard a bare number.
      if (name === 'Double' || (new.target && typeof value === 'number'))
        return name === 'Double' ? tagged(`~f${value as number}`) : Object(value);
      return value;
    };
    make.prototype = prototypes[letters[name] ?? 'b'];
    globals[name] = Object.assign(make, { fromString: make, createFromHexString: make });
  }
  globals.Binary = {
    createFromBase64: (...args: unknown[]) => ask('construct', 'Binary.createFromBase64', ...args),
  };
  return { ask, describe: (value) => write(value, true) };
}
