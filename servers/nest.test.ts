import { readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../scripts/free-port';
import { operator, processOf, query, type Link } from '../testing/processes';
import { commandIn } from '../testing/command';
import { temporaryFolder, writeInto } from '../testing/folders';
import { freshDatabase, jdbcUrl } from './support/servers';
import { failure } from '../testing/engine';
import { bothAnswers, nested, SERVERS, useServer, type On } from './nest/support';
import { TABLES, TYPED } from './nest/tables';

const retrieve = (table: string): Link => ['retrieve', { table }];
const store = (table: string, mode = 'create', keys: string[] = []): Link => [
  'store',
  { table, mode, keys },
];
const generate = (expression: string): Link => [
  'generate-columns',
  { columns: [{ name: 'made', expression }] },
];
const from = (...inputs: string[]) => ({ inputs });
const BY_ID: Link = ['sort', { keys: [{ column: 'id' }] }];

/** A table whose own rules for text and numbers are not DuckDB's. */
const NATIVE: Record<On, string> = {
  spark: 'CREATE TABLE people (id INT, name STRING COLLATE UTF8_LCASE, age SMALLINT) USING parquet',
  postgres: `CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
    CREATE TABLE people (id int PRIMARY KEY, name varchar(9) COLLATE loose, age smallint)`,
  mariadb:
    'CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(9) CHARACTER SET latin1, age TINYINT UNSIGNED)',
  sqlite: 'CREATE TABLE people (id INT PRIMARY KEY, name TEXT COLLATE NOCASE, age INT)',
};
/** Tells whether the server is still at work on a query of a Nest. */
const BUSY: Partial<Record<On, string>> = {
  postgres:
    "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'WITH%sluice%'",
  mariadb: "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'WITH%sluice%'",
};

/** The same for Spark, by its log: whether a task that starts from now on runs for a whole second. */
async function sparkWatcher(ask: (sql: string) => Promise<any[][]>) {
  const log = new URL('server.log', (await ask('SET spark.sql.warehouse.dir'))[0]![1]);
  const start = readFileSync(log, 'utf8').length;
  const unfinished = () => {
    const text = readFileSync(log, 'utf8').slice(start);
    const tasks = (words: string) =>
      Array.from(
        text.matchAll(new RegExp(`Executor: .*(?:${words}) task .*TID (\\d+)`, 'g')),
        (match) => match[1],
      );
    return tasks('Running').filter((id) => !tasks('Finished|killed').includes(id));
  };
  return async () => {
    const before = unfinished();
    await sleep(1000);
    return unfinished().some((id) => before.includes(id));
  };
}

describe.each(SERVERS)('on %s', (on) => {
  const { sluice, ask } = useServer(on);
  const tables = async () =>
    (await sluice.engine.call('connection.tables', { connection: 'server' }))
      .filter(({ schema }) => !schema)
      .map(({ name }) => name);
  const rowsOf = (table: string) => sluice.rows(nested([retrieve(table), BY_ID]));
  beforeAll(async () => {
    await sluice.sql(TABLES);
    await ask(
      `${NATIVE[on]}; INSERT INTO people VALUES (2, 'ann', 3), (1, 'Ann', 5), (4, 'Änn', 7), (3, 'Bo', NULL), (5, 'ann ', 1)`,
    );
  });

  test('a table of the server follows Sluice’s rules, and is read anew each time', async () => {
    const process = nested([
      retrieve('people'),
      generate('age - 4'),
      ['aggregate', { groupBy: ['name'], summaries: [{ function: 'sum', column: 'made' }] }],
    ]);
    expect(await sluice.rows(process)).toEqual([
      ['Ann', 1],
      ['Bo', null],
      ['ann', -1],
      ['ann ', -3],
      ['Änn', 3],
    ]);
    await ask("INSERT INTO people VALUES (6, 'Ann', 14)");
    const { rows, report } = await sluice.run(process);
    expect(rows[0]).toEqual(['Ann', 11]);
    expect(Object.values(report.steps).map(({ state }) => state)).toEqual(['done', 'done', 'done']);
  });

  test.skipIf(on === 'spark')('rows come in the order of the primary key', async () => {
    expect(await sluice.rows(nested([retrieve('people'), ['limit', { rows: 2 }]]))).toEqual([
      [1, 'Ann', 5],
      [2, 'ann', 3],
    ]);
  });

  test('the server’s own types arrive exactly, and can be stored again', async () => {
    const [declared, values, expected] = TYPED[on];
    await ask(`CREATE TABLE typed ${declared}; INSERT INTO typed SELECT ${values}`);
    const { types, rows } = await sluice.run(nested([retrieve('typed'), store('typed_again')]));
    expect(types.map((type, at) => [type, rows[0]![at]])).toEqual(expected);
    // An unsigned BIGINT is stored as a decimal, whose values are shown as text.
    const shown = (all: any[][]) =>
      all[0]!.map((cell) => (typeof cell === 'number' ? String(cell) : cell));
    expect(shown(await sluice.rows(nested([retrieve('typed_again')])))).toEqual(shown(rows));
    await ask('DROP TABLE typed; DROP TABLE typed_again');
  });

  test('a missing table, and a function with no exact form, are shown where they were typed', async () => {
    expect(await sluice.errors(nested([retrieve('t')]))).toMatchObject([
      { code: 'missing-table', operator: 's0', setting: ['table'] },
    ]);
    expect(
      await sluice.errors(nested([retrieve('people'), generate("'é' || reverse(name)")])),
    ).toMatchObject([
      {
        operator: 's1',
        setting: ['columns', 0, 'expression'],
        span: { start: 7, end: 20 },
        message: expect.stringContaining('the function reverse'),
      },
    ]);
  });

  test('Store creates, appends and replaces, and a preview writes nothing', async () => {
    const storing = (mode: string) => nested([store('kept', mode)], from('plain'));
    const written = () =>
      on === 'sqlite' && statSync(path.join(sluice.folder, 'server.db')).mtimeMs;
    const recorded = async () => (await sluice.sql('SELECT count(*) FROM _sluice.writes'))[0]![0];
    const [before, recordedBefore] = [written(), await recorded()];
    expect((await sluice.preview(storing('create'), 'nest.out1')).rows).toBe(10);
    expect(written()).toBe(before);
    expect(await tables()).not.toContain('kept');
    expect((await sluice.run(storing('create'))).notices).toEqual([
      'Stored 10 rows in “kept” on “server”.',
    ]);
    const texts = (rows: any[][]) =>
      rows.map((row) => row.map((cell) => (typeof cell === 'boolean' ? +cell : cell)));
    expect(texts(await rowsOf('kept'))).toEqual(texts(await sluice.sql('FROM plain ORDER BY id')));
    expect(await sluice.errors(storing('create'))).toMatchObject([
      { code: 'table-exists', operator: 's0' },
    ]);
    await sluice.run(storing('append'));
    expect(await ask('SELECT count(*) FROM kept')).toEqual([[20]]);
    await sluice.run(
      nested([retrieve('kept'), query('SELECT max(id) AS id FROM in1'), store('kept', 'replace')]),
    );
    expect(await rowsOf('kept')).toEqual([[10]]);
    expect(await tables()).toEqual(['kept', 'people']);
    expect(await recorded()).toBe(recordedBefore + 3);
  });

  test('a run that fails changes no table, names the value, and leaves nothing behind', async () => {
    const before = [await tables(), await rowsOf('people')];
    const converting: Link = ['convert-type', { columns: ['x'], to: 'integer' }];
    const failing =
      on === 'spark' || on === 'postgres'
        ? converting
        : generate("CASE WHEN x = 2.5 THEN error('The value “2.5” isn''t whole') END");
    expect(
      await failure(
        sluice.run(
          nested([['limit', { rows: 1 }], failing, store('people', 'replace')], from('plain')),
        ),
      ),
    ).toMatchObject({
      operator: 's1',
      message: expect.stringMatching(
        /^The value “2.5” (isn't whole|in “x” does not fit the type whole number exactly\.)$/,
      ),
    });
    expect(
      await failure(
        sluice.run(
          nested(
            [query('SELECT id + 100 AS id, x AS age FROM in1'), store('people', 'append')],
            from('plain'),
          ),
        ),
      ),
    ).toMatchObject({
      operator: 's1',
      message: expect.stringContaining('cannot hold one of the values unchanged'),
    });
    const overflow = await failure(sluice.run(nested([generate('n * n * n > 0')], from('plain'))));
    expect(overflow).toMatchObject({ code: 'query-failed', operator: 's0' });
    expect([await tables(), await rowsOf('people')]).toEqual(before);
  });

  test.skipIf(on === 'sqlite')(
    'Store drops no spaces that run past a varchar’s length',
    async () => {
      await ask('CREATE TABLE codes (code varchar(2))');
      const storing = (code: string) =>
        sluice.run(
          nested(
            [query(`SELECT '${code}' AS code FROM in1 LIMIT 1`), store('codes', 'append')],
            from('plain'),
          ),
        );
      expect((await failure(storing('ab '))).message).toContain(
        'cannot hold one of the values unchanged',
      );
      await storing('a ');
      expect(await ask('SELECT code FROM codes')).toEqual([['a ']]);
      await ask('DROP TABLE codes');
    },
  );

  const upsert = (rows: string) =>
    nested([['create-table', { rows }], store('people', 'upsert', ['name'])]);

  test.runIf(on === 'spark')('an input past 32 MB is refused', async () => {
    await sluice.sql(`CREATE TABLE heavy AS SELECT repeat('x', 1000) AS x FROM range(33000)`);
    expect(
      (await failure(sluice.run(nested([['limit', { rows: 1 }]], from('heavy'))))).message,
    ).toContain('at most 32 MB');
  });

  test.runIf(on === 'spark')('Store refuses to update by key', async () => {
    expect(await sluice.errors(upsert('id,name\n1,a'))).toMatchObject([
      { code: 'not-on-server', setting: ['mode'] },
    ]);
  });

  test.skipIf(on === 'spark')('Store updates by key', async () => {
    expect(await failure(sluice.run(upsert('id,name\n8,a\n9,a')))).toMatchObject({
      code: 'repeated-key',
    });
    await sluice.run(upsert('id,name,age\n2,ann,40\n9,ANN,41'));
    expect(await ask('SELECT id, age FROM people WHERE age > 20 ORDER BY id')).toEqual([
      [2, 40],
      [9, 41],
    ]);
  });

  test('Show SQL gives a query that the server runs by itself', async () => {
    const process = nested([retrieve('people'), query('SELECT min(id) // 2 AS half FROM in1')]);
    const text = await sluice.engine.call('process.sql', { path: 'a.process.json', process });
    expect(text).toMatch(/^-- On "server"/);
    expect(await ask(text)).toEqual([[0]]);
  });

  test('many rows go up in order, and a preview says how many it left out', async () => {
    await sluice.sql(
      "CREATE TABLE many AS SELECT (i * 7919) % 60000 AS id, 'row ' || i AS label FROM range(60000) AS r(i)",
    );
    const { here, there } = await bothAnswers(
      sluice,
      [['filter-rows', { match: 'expression', expression: 'id % 1000 = 1' }]],
      from('many'),
    );
    expect(there).toEqual(here);
    await sluice.sql('CREATE TABLE few AS FROM range(400)');
    const preview = await sluice.preview(
      nested([query('SELECT a.range FROM in1 AS a, in1 AS b')], from('few')),
      'nest.out1',
    );
    expect(preview).toMatchObject({ rows: 100_000, rowsInAll: 160_000 });
  });

  test('cancel stops the server’s job', async () => {
    await sluice.sql('CREATE TABLE wide AS FROM range(2000)');
    const endless = query(
      'SELECT count(*) FROM in1 AS a, in1 AS b, in1 AS c, in1 AS d WHERE (a.range + b.range + c.range + d.range) % 7 = 3',
    );
    const isBusy =
      on === 'spark'
        ? await sparkWatcher(ask)
        : async () => on !== 'sqlite' && String(await ask(BUSY[on]!)) !== '0';
    // Spark's tasks heed a cancel when they read, and not within a loop over rows that they hold.
    if (on === 'spark') await ask('CREATE VIEW endless AS SELECT id FROM range(1000000000000000)');
    const process =
      on === 'spark'
        ? nested([retrieve('endless'), query('SELECT max(id % 7) FROM in1')])
        : nested([endless], from('wide'));
    const stop = new AbortController();
    const running = failure(sluice.report(process, {}, { signal: stop.signal }));
    await (on === 'sqlite' ? sleep(1000) : vi.waitUntil(isBusy, { timeout: 60_000 }));
    stop.abort();
    expect(await running).toMatchObject({ code: 'cancelled' });
    await expect.poll(isBusy, { timeout: 20_000 }).toBe(false);
    expect(await rowsOf('people')).not.toEqual([]);
  });
});

test('the command line runs a Nest', async () => {
  const { address, password } = await freshDatabase('postgres');
  const url = `${jdbcUrl({ address, programs: '' })}?user=sluice`;
  const folder = temporaryFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const run = (...args: string[]) =>
    commandIn(folder)(args, {
      env: { SLUICE_PASSWORD: `${url}&password=${encodeURIComponent(password!)}` },
    });
  expect(run('connection', 'add', 'server', url)).toMatchObject({ status: 0 });
  const process = nested([['create-table', { rows: 'n\n7' }], generate('n / 2'), store('halves')]);
  const { json, stderr } = run(
    'run',
    writeInto(folder, 'a.process.json', JSON.stringify(process)),
    '--json',
  );
  expect(stderr).toContain('Stored 1 row in “halves” on “server”.');
  expect(json().rows).toEqual([[7, 3.5]]);
});

describe('two servers in one process', () => {
  const { sluice } = useServer('postgres');

  test('rows pass from one to the other, and a parameter may choose the connection', async () => {
    sluice.file('other.db', '');
    await sluice.engine.call('connection.save', {
      connection: { name: 'other', kind: 'sqlite', database: 'other.db' },
    });
    const [first, second] = [
      nested([['create-table', { rows: 'id\n3\n1' }], BY_ID]),
      nested([generate('id * 2')], from('x')),
    ].map(({ operators }) => operators.at(-1)!);
    second!.inner!.operators[0]!.id = 'twice';
    second!.inner!.wires = [
      { from: '@input.in1', to: 'twice.in' },
      { from: 'twice.out', to: '@output.out1' },
    ];
    const process = processOf(
      [first!, operator('next', 'nest', { connection: '%{where}' }, { inner: second!.inner })],
      ['nest.out1 > next.in1', 'next.out1 > @output.out1'],
      { parameters: [{ name: 'where', type: 'text', value: 'other' }] },
    );
    expect(await sluice.rows(process)).toEqual([
      [1, 2],
      [3, 6],
    ]);
    const text = await sluice.engine.call('process.sql', { path: 'a.process.json', process });
    expect(text.match(/(?<=^-- On ).*?\)/gm)).toEqual([
      '"server" (PostgreSQL)',
      '"other" (SQLite)',
    ]);
  });

  test('a connection that is missing or dead is the Nest’s problem', async () => {
    const at = { operator: 'nest', setting: ['connection'] };
    expect(await sluice.errors(nested([retrieve('x')], { connection: 'gone' }))).toMatchObject([
      { ...at, code: 'missing-connection' },
    ]);
    await sluice.engine.call('connection.save', {
      connection: { name: 'dead', kind: 'postgresql', host: '127.0.0.1', port: await freePort() },
    });
    expect(
      await failure(sluice.run(nested([retrieve('x')], { connection: 'dead' }))),
    ).toMatchObject({ ...at, code: 'unreachable' });
  });
});
