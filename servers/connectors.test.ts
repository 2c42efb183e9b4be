// One suite for every SQL connector, each on its real server.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { fillTable } from '../main/connectors/fill-table';
import { RemoteSession } from '../main/connectors/remote-session';
import { SqliteLink } from '../main/connectors/sqlite/link';
import { Database } from '../main/stores/tables/database';
import { UNWATCHED } from '../main/stores/tables/session';
import { failure } from '../testing/engine';
import { ROOT, temporaryFolder } from '../testing/folders';
import { COUNTING, ENDLESS, TEXT, TYPE_CASES } from './connector-cases';
import { freshDatabase, sessionOn } from './support/servers';

process.env.TZ = 'UTC';
const folder = temporaryFolder();
let database: Database;
beforeAll(async () => {
  database = await Database.open(folder, path.join(folder, 'spill'), {});
  return () => database.close();
});

describe.each(['postgres', 'mariadb', 'sqlite', 'spark'] as const)('%s', (name) => {
  let open: () => Promise<RemoteSession>;
  let remote: RemoteSession;
  const stored = name === 'spark' ? 'USING PARQUET' : '';

  beforeAll(async () => {
    const server = name === 'sqlite' ? undefined : await freshDatabase(name);
    const openFile = () =>
      SqliteLink.open(path.join(folder, 'a.db'), path.join(ROOT, 'dist'), true);
    open = async () =>
      server ? sessionOn(server) : new RemoteSession(await openFile(), UNWATCHED.signal);
  });
  beforeEach(async () => void (remote = await open()));
  afterEach(() => remote.close());

  /** A query's rows, once they are in DuckDB. */
  const fetched = (query: string, look = 'FROM got') =>
    database.withSession(UNWATCHED, async (session) => {
      await session.run('DROP TABLE IF EXISTS got');
      const filled = await remote.stream(query, [], (rows) =>
        fillTable(session, 'got', rows, folder),
      );
      return { ...filled, made: await session.describe('got'), rows: await session.cells(look) };
    });

  test('every common type arrives exactly, and so does its missing value', async () => {
    const cases = TYPE_CASES[name]!;
    await remote.run(
      `CREATE TABLE typed (id int, ${cases.map(([type], at) => `c${at} ${type}`).join()}) ${stored}`,
    );
    await remote.run(
      `INSERT INTO typed VALUES (1, ${cases.map(([, sql]) => sql).join()}), (2, ${cases.map(() => 'NULL').join()})`,
    );
    const { made, rows, notices } = await fetched('SELECT * FROM typed ORDER BY id');
    expect(
      cases.map(([declared, sql], at) => [declared, sql, made[at + 1]!.type, rows[0]![at + 1]]),
    ).toEqual(cases);
    expect(rows[1]).toEqual([2, ...cases.map(() => null)]);
    expect(notices).toHaveLength({ postgres: 3, mariadb: 3, sqlite: 0, spark: 0 }[name]);
  });

  test('text stays text, as a bound value, as a literal and as a name', async () => {
    const { spelling } = remote;
    const odd = 'a "b".`c` ?';
    const [one, two] = [0, 1].map((at) => spelling.placeholder(at));
    expect(
      await remote.rows(`SELECT ${spelling.text(TEXT)}, ${one}, ${two}`, [TEXT, null]),
    ).toEqual([[TEXT, TEXT, null]]);
    const { columns, rows } = await fetched(
      `SELECT ${spelling.text(TEXT)} AS ${spelling.name(odd)}, 'Ann' AS ${spelling.name(odd)}`,
    );
    expect(columns.map((column) => column.name)).toEqual([odd, odd]);
    expect(rows).toEqual([[TEXT, 'Ann']]);
  });

  test('many rows arrive once each and in order, and no rows keep their columns', async () => {
    const look = 'SELECT count(*), count(*) FILTER (n <> rowid + 1) FROM got';
    expect((await fetched(COUNTING[name]!(150_000), look)).rows).toEqual([[150_000, 0]]);
    const none = await fetched(`SELECT * FROM (${COUNTING[name]!(1)}) t WHERE n < 0`);
    expect([none.made.map((column) => column.name), none.rows]).toEqual([['n'], []]);
  });

  test('lists and describes tables', async () => {
    const key = name === 'spark' ? '' : ', PRIMARY KEY (b, a)';
    await remote.run(`CREATE TABLE keyed (a bigint, b varchar(9), c decimal(8,2)${key}) ${stored}`);
    await remote.run('CREATE VIEW seen AS SELECT a FROM keyed');
    expect(await remote.tables()).toEqual(
      expect.arrayContaining([
        { name: 'keyed', isView: false },
        { name: 'seen', isView: true },
      ]),
    );
    const { columns, primaryKey } = await remote.describe({ name: 'keyed' });
    expect(columns.map(({ type }) => type)).toEqual([
      'BIGINT',
      'VARCHAR',
      name === 'sqlite' ? 'DOUBLE' : 'DECIMAL(8,2)',
    ]);
    expect(columns[2]).toMatchObject({
      declared: expect.stringMatching(/\(8,2\)$/),
      nullable: true,
    });
    expect(primaryKey).toEqual(key ? ['b', 'a'] : []);
    expect((await failure(remote.describe({ name: 'nope' }))).code).toBe('missing-table');
    expect(await remote.databases()).toContain(
      { postgres: 'postgres', mariadb: 'sluice', sqlite: 'main', spark: 'default' }[name],
    );
  });

  test('a wrong statement fails in the server’s words, and the session goes on', async () => {
    const { code, message } = await failure(remote.rows('SELECT * FROM absent_table'));
    expect([code, message]).toEqual(['query-failed', expect.stringContaining('absent_table')]);
    expect(message).not.toMatch(/Exception|\bat org\./);
    expect((await failure(remote.rows('SELECT 1; SELECT 2'))).code).toBe('query-failed');
    expect(await remote.rows('SELECT 1')).toEqual([['1']]);
  });

  test.skipIf(name === 'spark')('a transaction commits whole or not at all', async () => {
    await remote.run('CREATE TEMPORARY TABLE passing (n int)');
    await remote.run('CREATE TABLE once (n int PRIMARY KEY)');
    const add = (n: number) =>
      remote.run(`INSERT INTO once VALUES (${remote.spelling.placeholder(0)})`, [n]);
    expect(await remote.transaction(() => add(1))).toBe(1);
    const problem = await failure(remote.transaction(async () => [await add(2), await add(1)]));
    expect(problem.message).toMatch(/duplicate|unique/i);
    const other = await open();
    expect(await other.rows('SELECT n FROM once').finally(() => other.close())).toEqual([['1']]);
    expect(await remote.rows('SELECT count(*) FROM passing')).toEqual([['0']]);
  });

  test.each([0, 500])('a cancel after %i ms stops the server', async (delay) => {
    const stop = new AbortController();
    const running = failure(new RemoteSession(remote.link, stop.signal).rows(ENDLESS[name]!));
    await sleep(delay);
    stop.abort();
    expect((await running).code).toBe('cancelled');
    // Only a session whose statement has ended can answer, and Spark only with a free core.
    if (name === 'sqlite') remote = await open();
    expect(await remote.rows(`SELECT count(*) FROM (${COUNTING[name]!(5)}) t`)).toEqual([['5']]);
  });

  test.runIf(name === 'spark')('a job that starts just after its cancel ends too', async () => {
    for (const delay of [20, 50, 80, 120]) {
      const own = await open();
      // Other numbers each time, or Spark would have the query compiled already.
      const query = ENDLESS.spark!.replaceAll('id +', `id * ${delay} +`);
      const stopped = new RemoteSession(own.link, AbortSignal.timeout(delay));
      expect((await failure(stopped.rows(query))).code).toBe('cancelled');
      await own.close();
    }
    await sleep(1000);
    expect(await remote.rows(`SELECT count(*) FROM (${COUNTING.spark!(5)}) t`)).toEqual([['5']]);
  });

  test.runIf(name === 'spark')('many early cancels leave the metastore answering', async () => {
    await remote.run(`CREATE TABLE asked (n int) ${stored}`);
    for (let delay = 1; delay <= 40; delay++) {
      const own = await open();
      const hasty = new RemoteSession(own.link, AbortSignal.timeout(delay));
      await Promise.allSettled([hasty.rows('DESCRIBE asked')]);
      await own.close();
      expect((await remote.rows('DESCRIBE asked'))[0]?.[0]).toBe('n');
    }
  });

  test('leaving a result early stops it', async () => {
    const query = COUNTING[name]!(['spark', 'sqlite'].includes(name) ? 50_000 : 2e9);
    const first = await remote.stream(query, [], async ({ batches }) => {
      for await (const rows of batches) return rows[0];
    });
    expect(first).toEqual(['1']);
    expect(await remote.rows('SELECT 2')).toEqual([['2']]);
  });
});
