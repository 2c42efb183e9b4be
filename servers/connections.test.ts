// Connections through the engine: signing in, TLS, trust, and servers that fail.
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../scripts/free-port';
import { HOST, PASSWORD } from '../scripts/servers/launch';
import { startMariadb } from '../scripts/servers/mariadb';
import { startPostgres } from '../scripts/servers/postgres';
import { catalogOf } from '../testing/catalog';
import { commandIn } from '../testing/command';
import { failure, useEngine } from '../testing/engine';
import { chain } from '../testing/processes';
import { COUNTING, ENDLESS } from './connector-cases';
import { connectTo, freshDatabase, jdbcUrl, sessionOn, sharedServer } from './support/servers';

const sluice = useEngine();
const tables = (connection = 'db') => sluice.engine.call('connection.tables', { connection });
const run = (text: string, job = {}, id = 'one') =>
  sluice.engine.call(
    'connection.run',
    { connection: 'db', console: id, text, remember: true },
    job,
  );
const rows = async (text: string) => sluice.lastRows(await run(text));

/** The files under a folder that hold a text. */
const holding = (folder: string, text: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const file = path.join(folder, name);
    return statSync(file).isFile() && readFileSync(file).includes(text);
  });

describe.each([
  ['postgres', startPostgres],
  ['mariadb', startMariadb],
] as const)('%s', (name, start) => {
  test('a console’s query carries the tags of the server’s tables, and so does its export', async () => {
    const server = await freshDatabase(name);
    await connectTo(sluice, 'db', server);
    await sluice.sql(`CREATE TABLE a AS SELECT 'ann@example.com' AS email`);
    await catalogOf(sluice).tag('a.email');
    await sluice.run(
      chain(
        ['retrieve', { table: 'a' }],
        ['write-database', { connection: 'db', table: 'people' }],
      ),
    );
    await rows(
      'CREATE TABLE plain (people int); CREATE TEMPORARY TABLE copy AS SELECT * FROM people',
    );
    const resultOf = async (text: string) => (await run(text)).outcomes[0]!.handle!.id;
    const tagsOf = async (text: string) =>
      sluice.engine.call('tag.ofResult', { id: await resultOf(text) });
    const schema = name === 'postgres' ? 'public' : server.address.database;
    for (const from of [
      'people',
      `${schema}.people p`,
      'plain RIGHT JOIN (SELECT * FROM people) p ON true',
      'copy',
    ])
      expect([from, await tagsOf(`SELECT upper(email) FROM ${from}`)]).toEqual([from, [['PII']]]);
    expect(await tagsOf('SELECT people FROM plain')).toEqual([[]]);
    await sluice.engine.call('result.export', {
      id: await resultOf('SELECT * FROM people'),
      settings: { file: 'out.csv' },
    });
    expect(await sluice.engine.call('tag.audit', { limit: 1 })).toMatchObject([
      { action: 'Exported', subject: 'a.email', destination: 'out.csv' },
    ]);
  });

  test('an error repeats no password of its statement', async () => {
    await connectTo(sluice, 'db', await freshDatabase(name));
    const text =
      name === 'postgres'
        ? `CREATE USER PASSWORD 's3cret'`
        : `CREATE USER a b IDENTIFIED BY 's3cret'`;
    expect((await run(text)).problem!.message).toMatch(/^(?![^]*s3cret).*syntax/);
  });

  test('signs in with the right password only', async () => {
    const server = await freshDatabase(name);
    await connectTo(sluice, 'db', { address: server.address });
    expect((await failure(tables())).code).toBe('password-needed');
    await connectTo(sluice, 'wrong', { ...server, password: 'n0t-it' });
    expect((await failure(tables('wrong'))).code).toBe('sign-in-failed');
    await connectTo(sluice, 'right', server);
    expect(await tables('right')).toEqual([]);
    await connectTo(sluice, 'lost', { address: { ...server.address, database: 'absent' } });
    expect((await failure(tables('lost'))).code).toBe('unknown-database');
    await connectTo(sluice, 'secure', { ...server, address: { ...server.address, tls: 'verify' } });
    expect((await failure(tables('secure'))).code).toBe('tls-absent');
  });

  test('a self-signed certificate is refused until it is given as the authority', async () => {
    const server = await start({ tls: true });
    onTestFinished(server.stop);
    const attempt = async (connection: string, more: object) => {
      await connectTo(sluice, connection, { ...server, address: { ...server.address, ...more } });
      return tables(connection).then(
        () => 'connected',
        ({ problem }) => problem.code,
      );
    };
    // MariaDB does not say that it wants TLS: it only denies access.
    const [byDefault, off] =
      name === 'postgres'
        ? ['tls-unverified', 'tls-required']
        : ['sign-in-failed', 'sign-in-failed'];
    expect(await attempt('default', {})).toBe(byDefault);
    expect(await attempt('off', { tls: 'off' })).toBe(off);
    expect(await attempt('verified', { tls: 'verify' })).toBe('tls-unverified');
    expect(await attempt('known', { caFile: server.certificate })).toBe('connected');
    expect(await attempt('misnamed', { caFile: server.certificate, host: 'localhost' })).toBe(
      'tls-unverified',
    );
    expect(await attempt('unverified', { tls: 'unverified' })).toBe('connected');
  });

  test('a console keeps its session, and only committed writes are recorded', async () => {
    const server = await freshDatabase(name);
    await connectTo(sluice, 'db', server);
    await rows(
      `CREATE TABLE a (s text); CREATE TEMPORARY TABLE mine (n int); INSERT INTO a VALUES ('x;y'); -- ;`,
    );
    expect(await rows('SELECT count(*) FROM mine')).toEqual([[0]]);
    expect((await run('SELECT * FROM mine', {}, 'two')).problem?.code).toBe('query-failed');
    expect((await run('BEGIN; DELETE FROM a')).problem?.code).toBe('open-transaction');
    const failed = await run('BEGIN; DELETE FROM a; SELECT nope');
    expect(failed.problem?.hint).toContain('rolled back');
    await rows('BEGIN; DELETE FROM a; ROLLBACK');
    expect(await rows('CREATE TABLE b AS SELECT s FROM a; SELECT * FROM b')).toEqual([['x;y']]);
    const last = `split_part(target.name, '/', -1), [split_part(r.name, '/', -1) FOR r IN reads]`;
    expect(await sluice.sql(`SELECT ${last} FROM _sluice.writes ORDER BY id`)).toEqual([
      ['a', []],
      ['a', []],
      ['b', ['a']],
    ]);
  });

  test('no password reaches the workspace', async () => {
    await connectTo(sluice, 'db', await freshDatabase(name));
    const creation = `CREATE USER ann ${name === 'postgres' ? 'PASSWORD' : 'IDENTIFIED BY'} 'anns-s3cret'`;
    await rows(`CREATE TABLE t (n int); ${creation}; DROP USER ann`);
    const [{ text }] = (await sluice.engine.call('sql.history', {})) as any;
    expect((await run(text.split(';')[1])).problem?.code).toBe('masked-password');
    await sluice.reopen();
    expect([PASSWORD, 'anns-s3cret'].flatMap((secret) => holding(sluice.folder, secret))).toEqual(
      [],
    );
    expect(holding(sluice.folder, 'CREATE USER')).toHaveLength(1);
  });

  test('a server killed in the middle of a query is an error, never fewer rows', async () => {
    const server = await start();
    onTestFinished(server.stop);
    await connectTo(sluice, 'db', server);
    await run('SELECT 1', {}, 'idle');
    const running = [run(COUNTING[name]!(2e9)), run(ENDLESS[name]!, {}, 'two')];
    await sleep(700);
    await server.stop();
    for (const { outcomes, problem } of await Promise.all(running))
      expect([outcomes, problem?.code]).toEqual([[], 'connection-lost']);
    expect((await run('SELECT 1', {}, 'idle')).problem?.code).toBe('session-ended');
    expect((await run('SELECT 1')).problem?.code).toBe('unreachable');
    expect(readdirSync(path.join(sluice.folder, '.sluice', 'temporary'))).toEqual([]);
  });

  test('the command line adds, tests, queries and removes a connection', async () => {
    const server = await freshDatabase(name);
    const command = commandIn(path.dirname(sluice.file('cli/password', `${PASSWORD}\n`)));
    const url = `${jdbcUrl(server)}?user=sluice&password=${encodeURIComponent(PASSWORD)}`;
    expect(command(['connection', 'add', 'shop', url]).stderr).toContain('password was not saved');
    const query = (env: object, ...more: string[]) =>
      command(['sql', '--connection', 'shop', '--json', '-e', 'SELECT 6 * 7', ...more], { env });
    command(['trust', '--revoke']);
    expect(query({ SLUICE_PASSWORD: PASSWORD }).stderr).toContain('sluice trust');
    command(['trust']);
    expect(query({})).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('SLUICE_PASSWORD'),
    });
    expect(query({ SLUICE_PASSWORD: url }).json().rows).toEqual([[42]]);
    expect(query({ SLUICE_PASSWORD: url.replace(HOST, 'localhost') }).stderr).toContain(
      'wants a password',
    );
    expect(query({}, '--password-file', 'password').json().rows).toEqual([[42]]);
    const outcomes = (SLUICE_PASSWORD: string) =>
      command(['connection', 'test', 'shop', '--json'], { env: { SLUICE_PASSWORD } })
        .json()
        .rows.map((row: string[]) => row[1]);
    expect(outcomes(PASSWORD)).toEqual(['ok', 'ok', 'ok', 'ok']);
    expect(outcomes('n0t-it')).toEqual(['ok', 'failed', 'not tried', 'not tried']);
    expect(holding(path.join(sluice.folder, 'cli'), 'Pa55')).toEqual(['password']);
    command(['connection', 'remove', 'SHOP']);
    expect(command(['connection', 'list', '--json']).json().rows).toEqual([]);
  });
});

test.each([{ host: 'localhost' }, { tls: 'off' }, { user: 'other' }])(
  'a definition edited in the workspace to %o finds no password',
  async (change) => {
    await connectTo(sluice, 'db', await freshDatabase('postgres'));
    expect(await tables()).toEqual([]);
    const saved = JSON.parse(readFileSync(path.join(sluice.folder, 'connections.json'), 'utf8'));
    Object.assign(saved.connections[0], change);
    sluice.file('connections.json', JSON.stringify(saved));
    expect((await failure(tables())).code).toBe('password-needed');
  },
);

test('PostgreSQL’s dates stay text while the session writes them in another style', async () => {
  await connectTo(sluice, 'db', await sharedServer('postgres'));
  const styled = (style: string) => rows(`SET DateStyle = '${style}'; SELECT date '2023-02-01'`);
  expect([await styled('SQL, DMY'), await styled('ISO')]).toEqual([
    [['01/02/2023']],
    [['2023-02-01']],
  ]);
  expect((await run('CREATE TEMP TABLE t (n int); COPY t FROM STDIN')).problem?.message).toContain(
    'no input',
  );
  expect(await rows('SELECT 1')).toEqual([[1]]);
});

test('a cancel ends the job that Spark is running', async () => {
  const server = await sharedServer('spark');
  await connectTo(sluice, 'db', server);
  expect(await rows("SELECT 'a;\\'' -- ;")).toEqual([["a;'"]]);
  expect((await run(ENDLESS.spark!, { signal: AbortSignal.timeout(1500) })).problem?.code).toBe(
    'cancelled',
  );
  // That job had both of the server's cores.
  const other = await sessionOn(server);
  onTestFinished(() => other.close());
  expect(await other.rows('SELECT sum(id) FROM range(0, 10, 1, 2)')).toEqual([['45']]);
}, 300_000);

describe.each(['postgresql', 'mysql', 'hive'] as const)('%s', (kind) => {
  /** A port that takes connections and does only this with them. */
  async function portThat(greet: (socket: Socket) => void) {
    const server = createServer((socket) => greet(socket.on('error', () => undefined).resume()));
    await once(server.listen(0, HOST), 'listening');
    onTestFinished(() => void server.close());
    return (server.address() as AddressInfo).port;
  }

  test('a dead port, and one that hangs up, are named', async () => {
    await connectTo(sluice, 'db', { address: { kind, host: HOST, port: await freePort() } });
    expect((await failure(tables())).message).toMatch(/^Nothing listens at 127.0.0.1:\d+/);
    const port = await portThat((socket) => socket.end());
    const { passed, problem } = await sluice.engine.call('connection.test', {
      address: { kind, host: HOST, port },
    });
    expect([passed.map(({ step }) => step), problem?.code]).toEqual([['reach'], 'hung-up']);
  });

  test('an untrusted workspace makes no contact', async () => {
    let contacts = 0;
    const address = { kind, host: HOST, port: await portThat(() => contacts++) };
    await connectTo(sluice, 'db', { address });
    await sluice.engine.call('workspace.trust', { trusted: false });
    const problems = [
      await failure(tables()),
      (await run('SELECT 1')).problem,
      (await sluice.engine.call('connection.test', { address })).problem,
    ];
    expect([problems.map((problem) => problem?.code), contacts]).toEqual([
      ['untrusted', 'untrusted', 'untrusted'],
      0,
    ]);
  });
});

test('a server that never answers is given up', async () => {
  const silent = createServer((socket) => socket.on('error', () => undefined).resume());
  await once(silent.listen(0, HOST), 'listening');
  const { port } = silent.address() as AddressInfo;
  const kinds = ['postgresql', 'mysql', 'hive'] as const;
  for (const kind of kinds) await connectTo(sluice, kind, { address: { kind, host: HOST, port } });
  const problems = await Promise.all(kinds.map((kind) => failure(tables(kind))));
  expect(problems.map(({ code }) => code)).toEqual(kinds.map(() => 'no-answer'));
  // It closes only once every socket has been dropped.
  await once(silent.close(), 'close');
});
