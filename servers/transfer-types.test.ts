import { describe, expect, test } from 'vitest';
import { failure, useEngine } from '../testing/engine';
import { chain } from '../testing/processes';
import { connectTo } from './support/servers';
import { useDatabase } from './support/transfers';

const sluice = useEngine();
const TEXT = `'a,"b"\n\r\tnull é😀 \\\\N \b'`;

/** A column's type, two values in the server's SQL, and what the workspace then holds of the first. */
type Case = [declared: string, first: string, second: string, type: string, held: unknown];

const COMMON: Case[] = [
  ['smallint', '-32768', '32767', 'SMALLINT', -32_768],
  ['bigint', '9007199254740993', '-9223372036854775808', 'BIGINT', '9007199254740993'],
  [
    'decimal(38,10)',
    '1234567890123456789012345678.0123456789',
    '-0.5',
    'DECIMAL(38,10)',
    '1234567890123456789012345678.0123456789',
  ],
  ['double precision', '0.30000000000000004', '1e-300', 'DOUBLE', 0.300_000_000_000_000_04],
  ['date', `'2023-07-01'`, `'0001-01-01'`, 'DATE', '2023-07-01'],
  ['time(6)', `'23:59:59.999999'`, `'00:00:00'`, 'TIME', '23:59:59.999999'],
  ['varchar(9)', `'00420'`, `'null'`, 'VARCHAR', '00420'],
  ['json', `'{"a": [1, "x\\\\ny"]}'`, `'[]'`, 'JSON', expect.stringContaining('"a"')],
];
const CASES: Record<'postgres' | 'mariadb', Case[]> = {
  postgres: [
    ...COMMON,
    ['text', `E${TEXT}`, `''`, 'VARCHAR', 'a,"b"\n\r\tnull é😀 \\N \b'],
    ['boolean', 'true', 'false', 'BOOLEAN', true],
    ['real', '1.2345678', '0.1', 'FLOAT', 1.234_567_8],
    ['float8', `'NaN'`, `'-Infinity'`, 'DOUBLE', 'NaN'],
    ['numeric', '1.50', '100000000000000000000.25', 'DECIMAL(38,2)', '1.50'],
    ['bytea', `'\\x00ff0a5c'`, `''`, 'BLOB', '\\x00\\xFF\\x0A\\'],
    [
      'timestamp',
      `'2023-03-26 02:30:00.000001'`,
      `'0044-03-15 01:00 BC'`,
      'TIMESTAMP',
      '2023-03-26 02:30:00.000001',
    ],
    [
      'timestamptz',
      `'2023-07-01 09:00:00.5+05:30'`,
      `'1900-01-01 00:00+00'`,
      'TIMESTAMP WITH TIME ZONE',
      expect.stringMatching(/:00\.5/),
    ],
    ['date', `'0044-03-15 BC'`, `'9999-12-31'`, 'DATE', '0044-03-15 (BC)'],
    ['interval', `'1 year -2 days 03:04:05.6'`, `'0'`, 'INTERVAL', '1 year -2 days 03:04:05.6'],
    [
      'uuid',
      `'123e4567-e89b-12d3-a456-426614174000'`,
      'NULL',
      'UUID',
      '123e4567-e89b-12d3-a456-426614174000',
    ],
  ],
  mariadb: [
    ...COMMON,
    ['text', TEXT.replace('é', '\\0é'), `''`, 'VARCHAR', 'a,"b"\n\r\tnull \0é😀 \\N \b'],
    ['longtext', `repeat('é,', 900000)`, `repeat('y', 300)`, 'VARCHAR', 'é,'.repeat(900_000)],
    ['boolean', 'true', '7', 'TINYINT', 1],
    ['bigint unsigned', '18446744073709551615', '0', 'UBIGINT', '18446744073709551615'],
    ['float', '1.2345678', '0.1', 'FLOAT', 1.234_567_8],
    ['blob', `X'00ff0a5c'`, `''`, 'BLOB', '\\x00\\xFF\\x0A\\'],
    [
      'datetime(6)',
      `'2023-03-26 02:30:00.000001'`,
      `'9999-12-31'`,
      'TIMESTAMP',
      '2023-03-26 02:30:00.000001',
    ],
    ['timestamp null', `'2023-07-01 09:00:00'`, `'1971-01-01'`, 'TIMESTAMP', '2023-07-01 09:00:00'],
    ['year', '2024', '1901', 'SMALLINT', 2024],
    [`enum('a','b,c')`, `'b,c'`, `'a'`, 'VARCHAR', 'b,c'],
    ['date', `'0000-00-00'`, `'2020-01-01'`, 'VARCHAR', '0000-00-00'],
    ['time', `'-838:59:59'`, `'01:00:00'`, 'VARCHAR', '-838:59:59'],
  ],
};
/** One of these takes a whole table off the bulk path. */
const SLOW: Record<string, Case[]> = {
  postgres: [
    ['bigint[]', `'{9007199254740993,NULL}'`, `'{}'`, 'BIGINT[]', ['9007199254740993', null]],
    ['text[]', `ARRAY[E'a"]\\\\\\n', 'NULL', '']`, `'{b}'`, 'VARCHAR[]', ['a"]\\\n', 'NULL', '']],
  ],
  mariadb: [
    ['bit(1)', '1', '0', 'BOOLEAN', true],
    ['bit(12)', '2565', '0', 'UBIGINT', 2565],
  ],
};

describe.each(['postgres', 'mariadb'] as const)('%s', (name) => {
  describe.each(['bulk', 'row by row'])('read %s', (way) => {
    const db = useDatabase(sluice, name);
    const cases = way === 'bulk' ? CASES[name] : [...CASES[name], ...SLOW[name]!];
    const rowsIn = (table: string) => db.remote.rows(`SELECT * FROM ${table} ORDER BY id`);

    test('each type arrives as itself', async () => {
      await db.run(
        `CREATE TABLE kinds (id int PRIMARY KEY, ${cases.map(([declared], at) => `c${at} ${declared}`).join()})`,
        `INSERT INTO kinds VALUES (1, ${cases.map((each) => each[1]).join()}), (2, ${cases.map((each) => each[2]).join()})`,
        'INSERT INTO kinds (id) VALUES (3)',
        name === 'postgres' ? 'CREATE TABLE back (LIKE kinds)' : 'CREATE TABLE back LIKE kinds',
      );
      await connectTo(sluice, 'db', db.server);
      const { types, rows } = await sluice.run(
        chain(['read-database', { connection: 'db', table: 'kinds' }]),
      );
      expect(types.slice(1)).toEqual(cases.map((each) => each[3]));
      expect([rows[0]!.slice(1), rows[2]!.slice(1)]).toEqual([
        cases.map((each) => each[4]),
        cases.map(() => null),
      ]);
      const asQuery = {
        connection: 'db',
        source: 'query',
        query: 'SELECT * FROM kinds ORDER BY id',
      };
      expect(await sluice.rows(chain(['read-database', asQuery]))).toEqual(rows);
    });

    test.each([
      '--as-textfile',
      '--mysql-delimiters',
      '--as-avrodatafile',
      '--as-parquetfile',
      '--hive-import',
    ])('and goes back unchanged, by way of %s', async (format) => {
      await db.run('DELETE FROM back');
      await db.sqoop.run(`import @ --table kinds ${format}`);
      const source = format === '--hive-import' ? '--hcatalog-table' : '--export-dir';
      await db.sqoop.run(
        `export @ --table back ${source} kinds ${format.includes('mysql') ? format : ''}`,
      );
      expect(await rowsIn('back')).toEqual(await rowsIn('kinds'));
    });

    test('and into a table that Write Database makes', async () => {
      await connectTo(sluice, 'db', db.server);
      const read = (table: string): [string, object] => [
        'read-database',
        { connection: 'db', table },
      ];
      const rows = await sluice.rows(
        chain(read('kinds'), ['write-database', { connection: 'db', table: 'New "one"' }]),
      );
      expect(await sluice.rows(chain(read('New "one"')))).toEqual(
        rows.map((row) =>
          row.map((cell) =>
            name === 'mariadb' && typeof cell === 'boolean' ? Number(cell) : cell,
          ),
        ),
      );
    });
  });

  describe('a value that the server would change is refused', () => {
    const db = useDatabase(sluice, name);
    const moment = name === 'postgres' ? 'timestamp(0)' : 'datetime';
    test.each([
      ['int', '2.75', '2.0'],
      ['decimal(5,1)', '2.75', '2.70'],
      ['decimal(5,1)', '1e-2', '25e-1'],
      ['float(24)', '16777217', '0.1'],
      ['double precision', '9007199254740993', '9007199254740992'],
      ['varchar(2)', 'abc', 'ab'],
      ['varchar(2)', 'ab ', '😀 '],
      ['smallint', '40000', '-1'],
      ['date', '2023-07-01 09:00:00', '2023-07-01 00:00:00'],
      ['date', '03/04/2022', '2022-04-03'],
      [moment, '2023-07-01 09:00:00.6', '2023-07-01 09:00:00.0'],
      [moment, '2023-07-01 09:00:00+02', '2023-07-01T09:00:00Z'],
      ...(name === 'postgres'
        ? [
            ['varchar(2)[]', '"{""ab ""}"', '"{""a "",b}"'],
            ['interval day', '1 day 02:00:00', '1 year 2 mons 3 days'],
            ['interval hour to minute', '02:30:15', '1 day -02:30:00'],
            ['interval(1)', '00:00:01.25', '00:00:01.20'],
            ['money', '1.239', '1.230'],
            ['numeric(4,1)[]', '"{1,1.25}"', '"{1,1.20}"'],
            ['time(0)[]', '{09:00:00.6}', '{09:00:00}'],
          ]
        : [
            [`enum('1','2','5')`, '3', '5'],
            [`set('a','b')`, '3', '"a,b"'],
            ['year', '20', '2020'],
          ]),
    ])('%s takes not %s but %s', async (declared, unfit, fit) => {
      await db.run('DROP TABLE IF EXISTS t', `CREATE TABLE t (v ${declared})`);
      sluice.file('files/bad', `${fit}\n${unfit}\n`);
      sluice.file('files/good', `${fit}\n`);
      expect((await db.sqoop.fails('export @ --table t --export-dir bad')).message).toMatch(
        /^Nothing was written to “t”/,
      );
      await db.sqoop.run('export @ --table t --export-dir good');
      expect(await db.lines('SELECT count(v) FROM t')).toEqual(['1']);
    });

    test('nor do spaces past a varchar’s length go from a table', async () => {
      await db.run('DROP TABLE IF EXISTS t', 'CREATE TABLE t (v varchar(2))');
      const write = async (text: string) => {
        await sluice.sql(`CREATE OR REPLACE TABLE texts AS SELECT '${text}' AS v`);
        return db.sqoop.run('export @ --table t --hcatalog-table texts');
      };
      for (const text of ['ab ', 'abc'])
        expect((await failure(write(text))).message).toMatch(/^Nothing was written to “t”/);
      await write('a ');
      expect(await db.lines('SELECT v FROM t')).toEqual(['a ']);
    });

    test.runIf(name === 'postgres')('nor what a domain would round or cut', async () => {
      await db.run(
        'CREATE DOMAIN price AS numeric(5,1)',
        'CREATE DOMAIN cost AS price',
        'CREATE DOMAIN code AS varchar(2)',
        'CREATE TABLE d (v cost, c code)',
      );
      for (const [row, declared] of [
        ['2.75,a', 'numeric(5,1)'],
        ['2.5,ab ', 'character varying(2)'],
      ] as const) {
        sluice.file('files/bad', `${row}\n`);
        expect((await db.sqoop.fails('export @ --table d --export-dir bad')).message).toContain(
          declared,
        );
      }
    });
  });
});
