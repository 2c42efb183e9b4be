import type { Bridge, Host } from './values';

type Fields = Record<string, unknown>;

/**
 * Defines `db` and the shell's functions inside the sandbox, and gives the function that shows a
 * statement's value. This function's source runs there, so it can use nothing from outside itself.
 */
export function installShell(
  host: Host,
  bridge: Bridge,
  methods: { collection: string[]; database: string[] },
): (value: unknown) => void {
  const globals = globalThis as unknown as Fields;
  const labels = new WeakMap<object, string>();

  /** Only the sandbox runs JavaScript, so a `$where` becomes the ids of the documents that pass it. */
  function resolveWhere(database: string, find: unknown, given: unknown): unknown {
    if (!(given as Fields | undefined)?.$where) return given;
    const { $where, ...filter } = given as Fields;
    // A method, such as `$where() {}`, is no expression until it has the word `function`.
    const source = String($where)
      .trim()
      .replace(/^\$where/, 'function');
    const evaluate = (globals.Function as (...parts: string[]) => () => unknown)(
      'obj',
      /^(?!function\b|\()[^]*\breturn\b/.test(source) ? source : `return ${source}`,
    );
    const ids: unknown[] = [];
    for (const doc of new Cursor(database, { find, filter }) as Iterable<Fields>) {
      const value: unknown = Reflect.apply(evaluate, doc, [doc]);
      if (typeof value === 'function' ? Reflect.apply(value, doc, [doc]) : value) ids.push(doc._id);
    }
    // Unlike `$in`, this neither chooses an index nor gives an upsert its `_id`.
    return { ...filter, $nor: [...((filter.$nor ?? []) as unknown[]), { _id: { $nin: ids } }] };
  }

  class Cursor {
    private id: number | undefined;
    private batch: unknown[] = [];
    private at = 0;
    private isDone = false;
    private readonly changes: ((doc: unknown) => unknown)[] = [];

    constructor(
      private readonly database: string,
      private readonly command: Fields,
    ) {}

    open(): number {
      const { database, command } = this;
      const { find, filter } = command;
      return (this.id ??= bridge.ask<number>(
        'open',
        database,
        find === undefined ? command : { ...command, filter: resolveWhere(database, find, filter) },
      ));
    }

    set(option: string, value: unknown): this {
      if (this.id !== undefined)
        throw new Error(`${option}() cannot follow aggregate(), or a read from the cursor.`);
      this.command[option] = value;
      return this;
    }

    hasNext(): boolean {
      if (this.at === this.batch.length && !this.isDone) {
        [this.batch, this.isDone] = bridge.ask<[unknown[], boolean]>('more', this.open());
        this.at = 0;
      }
      return this.at < this.batch.length;
    }

    next(): unknown {
      return this.hasNext()
        ? this.changes.reduce((doc, change) => change(doc), this.batch[this.at++])
        : null;
    }

    tryNext(): unknown {
      return this.next();
    }

    isExhausted(): boolean {
      return !this.hasNext();
    }

    *[Symbol.iterator](): Iterator<unknown> {
      while (this.hasNext()) yield this.next();
    }

    toArray(): unknown[] {
      return [...this];
    }

    toJSON(): unknown[] {
      return this.toArray();
    }

    forEach(visit: (doc: unknown) => unknown): void {
      while (this.hasNext()) if (visit(this.next()) === false) return;
    }

    map(change: (doc: unknown) => unknown): this {
      this.changes.push(change);
      return this;
    }

    itcount(): number {
      return this.toArray().length;
    }

    size(): number {
      const { find, filter, skip, limit } = this.command;
      return find === undefined
        ? this.itcount()
        : bridge.ask(
            'call',
            this.database,
            find,
            'count',
            resolveWhere(this.database, find, filter),
            {
              skip: skip ?? 0,
              limit: limit ?? 0,
            },
          );
    }

    count(): number {
      return this.size();
    }

    explain(verbosity: unknown = 'queryPlanner'): unknown {
      return bridge.ask('call', this.database, 1, 'runCommand', {
        explain: this.command,
        verbosity: verbosity === true ? 'allPlansExecution' : verbosity,
      });
    }

    /** Documents that JavaScript has not touched go to the output without entering the sandbox. */
    show(): void {
      if (this.changes.length > 0 || this.batch.length > 0 || this.isDone)
        host('show', bridge.describe([this.toArray()]));
      else bridge.ask('showCursor', this.open());
      this.isDone = true;
    }
  }
  const cursorMethods = Cursor.prototype as unknown as Fields;
  for (const option of ['sort', 'skip', 'limit', 'hint', 'projection', 'collation', 'min', 'max']) {
    cursorMethods[option] = function (this: Cursor, value: unknown) {
      return this.set(option, value);
    };
  }
  for (const name of [
    'pretty',
    'batchSize',
    'maxTimeMS',
    'comment',
    'allowDiskUse',
    'noCursorTimeout',
    'readPref',
    'close',
  ]) {
    cursorMethods[name] = function (this: Cursor) {
      return this;
    };
  }

  /** Any name that is not a method is a collection. Calling one means that a method was meant. */
  function namespace(label: string, own: Fields, child: (name: string) => unknown): object {
    const children = new Map<string, unknown>();
    const members: Fields = Object.assign(Object.create(null) as Fields, own, {
      toString: () => label,
      toJSON: () => label,
    });
    const proxy = new Proxy(() => undefined, {
      get(_, name) {
        if (typeof name === 'symbol') return name === Symbol.toPrimitive ? () => label : undefined;
        return members[name] ?? children.get(name) ?? children.set(name, child(name)).get(name);
      },
      apply: () => bridge.ask('unknownMethod', label),
    });
    labels.set(proxy, label);
    return proxy;
  }

  const help = (): unknown => globals.help;
  const remote = (names: string[], database: string, on: string | 1): Fields =>
    Object.fromEntries(
      names.map((method) => [
        method,
        (...args: unknown[]) => {
          if (args.length > 0 && /^(count|findOne|update|replace|delete|remove)/.test(method))
            args[0] = resolveWhere(database, on, args[0]);
          return bridge.ask('call', database, on, method, ...args);
        },
      ]),
    );

  function collection(database: string, name: string): object {
    const find = (filter?: unknown, projection?: unknown, options?: Fields): Cursor =>
      new Cursor(database, {
        find: name,
        filter: filter ?? {},
        projection: projection ?? {},
        ...options,
      });
    const pipelineCursor = (...args: unknown[]): Cursor => {
      const [pipeline, options] = Array.isArray(args[0]) ? args : [args];
      return new Cursor(database, {
        aggregate: name,
        pipeline,
        cursor: {},
        ...(options as Fields),
      });
    };
    const aggregate = (...args: unknown[]): unknown => {
      if (Array.isArray(args[0]) && (args[1] as Fields | undefined)?.explain)
        return pipelineCursor(args[0]).explain();
      const cursor = pipelineCursor(...args);
      cursor.open();
      return cursor;
    };
    const explain = (verbosity?: unknown): Fields => ({
      aggregate: (...args: unknown[]) => pipelineCursor(...args).explain(verbosity),
      find: (filter?: unknown, projection?: unknown) => {
        const cursor = find(filter, projection);
        const finish = (): unknown => cursor.explain(verbosity);
        return Object.assign(cursor, {
          finish,
          toJSON: finish,
          show: () => host('show', bridge.describe([finish()])),
        });
      },
    });
    return namespace(
      `${database}.${name}`,
      { ...remote(methods.collection, database, name), find, aggregate, explain, help },
      (more) => collection(database, `${name}.${more}`),
    );
  }

  function openDatabase(name: string): object {
    const getCollection = (each: string): object => collection(name, each);
    return namespace(
      name,
      { ...remote(methods.database, name, 1), getCollection, getSiblingDB: openDatabase, help },
      getCollection,
    );
  }

  const shown = (value: unknown): unknown =>
    labels.get(value as object) ?? (value === undefined ? 'undefined' : value);
  const print = (...values: unknown[]): void =>
    void host('print', bridge.describe(values.map(shown)));
  const text = (value: unknown): string =>
    (JSON.parse(host('text', bridge.describe([value]))) as { value: string }).value;
  Object.assign(globals, {
    db: openDatabase(bridge.ask('use')),
    print,
    printjson: print,
    printjsononeline: print,
    tojson: text,
    it: 'no cursor',
    help: `use NAME, show dbs, show collections\ndb: ${methods.database.join(', ')}\ndb.COLLECTION: find, aggregate, ${methods.collection.join(', ')}`,
    console: { log: print, info: print, warn: print, error: print },
    sleep: (milliseconds: number) => void bridge.ask('sleep', milliseconds),
    EJSON: {
      stringify: (value: unknown, _?: unknown, space?: number) =>
        bridge.ask('toJson', value, space ?? 0),
      parse: (json: string) => bridge.ask('fromJson', json),
    },
    use(name: string): string {
      globals.db = openDatabase(bridge.ask('use', name));
      return `switched to db ${name}`;
    },
    show: (what: string) => bridge.ask('list', String(globals.db as string), what),
  });
  for (const name of ['require', 'load', 'fetch', 'connect', 'Mongo'])
    globals[name] = function () {
      return bridge.ask('outside', name);
    };

  return (value) => {
    if (value instanceof Cursor) value.show();
    else if (value !== undefined) host('show', bridge.describe([shown(value)]));
  };
}
