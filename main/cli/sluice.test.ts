import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { COMMAND, commandIn } from '../../testing/command';
import { ROOT, temporaryFolder, writeInto } from '../../testing/folders';
import { chain } from '../../testing/processes';

let folder = '';
let sluice = commandIn('');
beforeEach(() => {
  folder = temporaryFolder();
  sluice = commandIn(folder);
});

const sample = (name: string) => path.join(ROOT, 'datasets', `${name}.process.json`);
const rowsOf = (text: string) => sluice(['sql', '--json', '-e', text]).json().rows;

describe('run', () => {
  test('the samples match hand-written SQL on their own data', () => {
    const data = (file: string) => `'${path.join(ROOT, 'datasets', file)}'`;
    expect(sluice(['run', sample('movies/top-rated'), '--json']).json().rows).toEqual(
      rowsOf(`SELECT title, avg(rating) AS mean, count(*) AS votes FROM ${data('movies/data/ratings.csv')} JOIN ${data('movies/data/movies.csv')} USING (movieId)
        WHERE genres LIKE '%Thriller%' GROUP BY movieId, title HAVING votes >= 100 ORDER BY mean DESC LIMIT 10`),
    );
    expect(sluice(['run', sample('trucks/risk'), '--json']).json().rows).toEqual(
      rowsOf(`SELECT driverid, count(*) AS events, miles, miles / events AS risk FROM ${data('trucks/data/geolocation.csv')}
        JOIN (SELECT driverid, list_sum(list_value(*COLUMNS('_miles'))) AS miles FROM ${data('trucks/data/trucks.csv')}) USING (driverid)
        WHERE event <> 'normal' GROUP BY driverid, miles ORDER BY risk DESC, driverid`),
    );
  });

  test('--set takes the user’s own file, relative to the current folder', () => {
    writeInto(folder, 'mine.csv', 'Text;Tweet_ID\nGood, good;1\nnot good;2\nso so;3\nsuch;4');
    expect(
      sluice(['run', sample('tweets/sentiment'), '--set', 'tweets=mine.csv', '--json']).json(),
    ).toEqual({
      columns: [
        { name: 'score', type: 'BIGINT' },
        { name: 'tweets', type: 'BIGINT' },
      ],
      rows: [
        [-2, 1],
        [0, 2],
        [6, 1],
      ],
    });
  });

  test('a folder with a process and its file can be moved', () => {
    writeInto(folder, 'a/prices.csv', 'item;price\npen;4,50');
    writeInto(
      folder,
      'a/p.process.json',
      JSON.stringify(chain(['import', { file: 'prices.csv' }])),
    );
    renameSync(path.join(folder, 'a'), path.join(folder, 'b'));
    expect(sluice(['run', 'b/p.process.json']).stdout).toBe(
      'item  price\n────  ─────\npen     4.5\n',
    );
  });

  test.each([
    [
      ['run', sample('trucks/risk'), '--set', 'trucks=gone.csv'],
      1,
      /Trucks \(trucks\): .*gone\.csv does not exist/,
    ],
    [
      ['run', sample('movies/top-rated'), '--set', 'min_votes=many'],
      1,
      /min_votes must be a number/,
    ],
    [['run', 'gone.process.json'], 1, /does not exist/],
    [['run', sample('trucks/risk'), '--set', 'lorries=x'], 2, /It has trucks and geolocation/],
    [['run'], 2, /missing required argument/],
    [['fly'], 2, /unknown command/],
  ])('%j exits with %i', (args, status, message) => {
    expect(sluice(args)).toMatchObject({
      status,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

describe('import', () => {
  test('refuses a name in use, and replaces or appends when told', () => {
    writeInto(folder, '%{a}.csv', 'code,n\n00420,1');
    writeInto(folder, 'b.csv', 'n,code\n2,1.50');
    expect(sluice(['import', '%{a}.csv', '--as', 't']).stderr).toBe(
      'Read 1 row: 1 kept, 0 rejected.\nStored 1 row in “t”.\n',
    );
    expect(sluice(['import', 'b.csv', '--as', 't'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Try --replace or --append.'),
    });
    sluice(['import', 'b.csv', '--as', 't', '--append']);
    expect(rowsOf('FROM t')).toEqual([
      ['00420', 1],
      ['1.50', 2],
    ]);
    sluice(['import', 'b.csv', '--as', 't', '--replace', '--type', 'n=text']);
    expect(rowsOf('FROM t')).toEqual([['2', 1.5]]);
  });

  test('a bad file leaves the old table', () => {
    rowsOf('CREATE TABLE t AS SELECT 1');
    writeInto(folder, 'bad.csv', 'a,b\n1,2\n3,4\n5');
    expect(sluice(['import', 'bad.csv', '--as', 't', '--replace'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--skip-rejects'),
    });
    expect(rowsOf('FROM t')).toEqual([[1]]);
  });
});

describe('sql', () => {
  test('takes a file or standard input, and shows where an error is', () => {
    writeInto(folder, 'q.sql', '\uFEFFSELECT 1;\r\nSELECT nope;');
    expect(sluice(['sql', 'q.sql'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/q\.sql, line 2, column 8: .*\n {2}SELECT nope;\n {9}\^{4}/s),
    });
    expect(sluice(['sql', '--json'], { input: 'SELECT 1; SELECT 2' }).json().rows).toEqual([[2]]);
  });

  test.each(['Europe/Berlin', 'America/Los_Angeles', 'Pacific/Auckland'])(
    'a date is the same in %s',
    (TZ) => {
      expect(
        sluice(['sql', '--json', '-e', `SELECT DATE '2023-07-01'`], { env: { TZ } }).json().rows,
      ).toEqual([['2023-07-01']]);
    },
  );

  test('data cannot control the terminal', () => {
    expect(sluice(['sql', '-e', `SELECT chr(27) || '[2J' AS a`]).stdout).toContain('\\x1b[2J');
  });
});

describe('the workspace', () => {
  test('is locked while in use, and whole after its holder is killed', async () => {
    const script = `CREATE TABLE t AS SELECT 1::BIGINT AS n; COPY t TO 'started.csv'; INSERT INTO t SELECT max(hash(range)) % 5 FROM range(1e13::BIGINT)`;
    const holder = spawn(
      process.execPath,
      [COMMAND, 'sql', '--workspace', 'workspace', '-e', script],
      { cwd: folder },
    );
    try {
      await expect
        .poll(() => existsSync(path.join(folder, 'started.csv')), { timeout: 20_000 })
        .toBe(true);
      expect(sluice(['sql', '-e', 'SELECT 1'])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('is open in another Sluice'),
      });
    } finally {
      holder.kill('SIGKILL');
      await once(holder, 'exit');
    }
    expect(rowsOf('FROM t')).toEqual([[1]]);
  });

  test('can be moved', () => {
    rowsOf('CREATE TABLE t AS SELECT 5');
    cpSync(path.join(folder, 'workspace'), path.join(folder, 'moved'), { recursive: true });
    expect(sluice(['sql', '--workspace', 'moved', '--json', '-e', 'FROM t']).json().rows).toEqual([
      [5],
    ]);
  });

  test('from a newer Sluice is left alone', () => {
    const manifest = '{"format": "sluice-workspace", "version": 99}';
    const file = writeInto(folder, 'workspace/workspace.json', manifest);
    expect(sluice(['sql', '-e', 'SELECT 1'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('newer Sluice'),
    });
    expect([
      readFileSync(file, 'utf8'),
      existsSync(path.join(folder, 'workspace/tables.duckdb')),
    ]).toEqual([manifest, false]);
  });
});
