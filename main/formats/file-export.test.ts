import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { literal } from '../../operators/core/sql';
import { failure, useEngine } from '../../testing/engine';
import { chain, query } from '../../testing/processes';

const sluice = useEngine();
const FORMATS = ['csv', 'tsv.gz', 'json', 'jsonl', 'xlsx', 'parquet', 'avro'];

async function exported(sql: string, file: string, settings = {}) {
  await sluice.sql(`CREATE OR REPLACE TABLE t AS ${sql}`);
  await sluice.engine.call('table.export', {
    name: 't',
    settings: { file, ifExists: 'replace', ...settings },
  });
  return path.join(sluice.folder, file);
}

const imported = (file: string, settings = {}) =>
  sluice.run(chain(['import', { file, ...settings }]));
const filesIn = (folder: string) => readdirSync(path.join(sluice.folder, folder));

describe.each(FORMATS)('.%s', (extension) => {
  test('gives back the same values', async () => {
    const unit = fc.constantFrom(...Array.from('aé😀",;\t\n\r \'\\=+-@(<&\u0001'), '_x0041_', 'NA');
    const row = fc.record({
      id: fc.option(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })),
      text: fc.option(fc.string({ unit })),
      double: fc.option(fc.double({ noNaN: true, min: -1e30, max: 1e30 })),
      cents: fc.option(fc.bigInt({ min: -(10n ** 21n), max: 10n ** 21n })),
      day: fc.option(fc.integer({ min: -100_000, max: 100_000 })),
      micros: fc.option(fc.bigInt({ min: -(2n ** 52n), max: 2n ** 53n })),
      flag: fc.option(fc.boolean()),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
        const values = rows.map(
          (
            { id, text, double, cents, day, micros, flag },
            at,
          ) => `(${at}, ${literal(id)}::BIGINT, ${literal(text)}::VARCHAR,
          ${literal(double === null ? null : String(double))}::DOUBLE, ${literal(cents)}::DECIMAL(24,0) * 0.01, DATE '1970-01-01' + ${literal(day)}::INTEGER,
          make_timestamp(${literal(micros)}::BIGINT), ${literal(flag)}::BOOLEAN)`,
        );
        const columns = 'n, id, "a ""text"", too", double, price, day, time, flag';
        const file = await exported(
          `FROM (VALUES ${values.join()}) v(${columns})`,
          `t.${extension}`,
        );
        await sluice.engine.call('table.import', {
          name: 'back',
          mode: 'replace',
          settings: { file },
        });
        // Through text, so that a value is compared whatever type a format could give it.
        const asBefore = `CREATE OR REPLACE TEMP TABLE same AS FROM t LIMIT 0; INSERT INTO same BY NAME SELECT COLUMNS(*)::VARCHAR FROM back`;
        expect(await sluice.sql(`${asBefore}; FROM same`)).toEqual(await sluice.sql('FROM t'));
      }),
      { numRuns: 15 },
    );
  });

  test('keeps codes, sums, empty text and dates as they are', async () => {
    const sql = `FROM (VALUES ('00420', 5::HUGEINT, '', DATE '2023-07-01', 0.1::FLOAT, 1500000000000000001), ('=1+1', NULL, NULL, NULL, NULL, 2)) v(a, b, c, d, e, f)`;
    expect((await imported(await exported(sql, `t.${extension}`))).rows).toEqual([
      ['00420', 5, '', '2023-07-01', 0.1, '1500000000000000001'],
      ['=1+1', null, null, null, null, 2],
    ]);
  });

  test('keeps text that looks like numbers', async () => {
    const file = await exported(
      `FROM (VALUES (1, '1.50', 'true', 'x'), (2, NULL, 'FALSE', 'y, z'), (3, '12', '', '')) v(n, a, b, c)`,
      `t.${extension}`,
    );
    expect((await imported(file)).rows).toEqual([
      [1, '1.50', 'true', 'x'],
      [2, null, 'FALSE', 'y, z'],
      [3, '12', '', ''],
    ]);
  });

  test('keeps nested values, as JSON where the format has none', async () => {
    const sql = `SELECT 1 AS n, {'a b': [{'d': DATE '2023-07-01', 'x': 1.5::DOUBLE}, NULL], 's': 'q"'} AS v`;
    const [[, value] = []] = (await imported(await exported(sql, `t.${extension}`))).rows;
    expect(/sv|xlsx/.test(extension) ? JSON.parse(value) : value).toEqual({
      'a b': [{ d: '2023-07-01', x: 1.5 }, null],
      s: 'q"',
    });
  });

  test('keeps a row without values', async () => {
    const file = await exported(`FROM (VALUES ('a'), (NULL), (''), (NULL)) v(t)`, `t.${extension}`);
    expect(
      (await imported(file, extension.includes('sv') ? { blankRows: 'keep' } : {})).rows.flat(),
    ).toEqual(['a', null, '', null]);
  });
});

test.each(['parquet', 'avro'])(
  '.%s keeps types too, and is refused when cut short',
  async (extension) => {
    const sql = `SELECT 1 AS i, 4503599627370497 AS near, -4503599627370497 AS below, -12.50::DECIMAL(9,2) AS d, 'nan'::DOUBLE AS nan, '\\xAB'::BLOB AS b,
    TIME '09:30:01.5' AS t, TIMESTAMPTZ '2023-07-01 09:00:00+02' AS z, TIMESTAMP_NS '2023-07-01 09:00:00.123456789' AS ns, MAP {'k': [1.5]} AS m`;
    const file = await exported(sql, `t.${extension}`);
    const [{ types, rows }, before] = [
      await imported(file),
      await sluice.run(chain(query('FROM t'))),
    ];
    expect([types, rows]).toEqual([before.types, before.rows]);
    truncateSync(file, readFileSync(file).length - 9);
    expect((await failure(imported(file))).message).toMatch(
      /^t\.\w+ cannot be read: it is cut short/,
    );
  },
);

test('CSV carries NaN, infinity, rows without values, and text that looks like dates', async () => {
  const file = await exported(
    `FROM (VALUES ('25/04/2022', 'nan'::DOUBLE, '7'), (NULL, NULL, NULL), ('03/04/2022', 'inf', ''), ('', '-inf', '8'), (NULL, 0.1, NULL), (NULL, NULL, NULL)) v(d, x, t)`,
    't.csv',
  );
  expect(readFileSync(file, 'utf8')).toBe(
    '"d",x,t\n"25/04/2022",-NaN,"7"\n,"",\n"03/04/2022",inf,""\n"",-inf,"8"\n,0.1,\n,"",\n',
  );
  const [back, before] = [await imported(file), await sluice.run(chain(query('FROM t')))];
  expect([back.types, back.rows]).toEqual([before.types, before.rows]);
  expect(back.notices.join()).not.toContain('blank');
  for (const [values, rows] of [
    [`(1), (NULL), (2), (NULL)`, [1, null, 2, null]],
    [`('a'), (''), ('b')`, ['a', '', 'b']],
  ] as const)
    expect(
      (await imported(await exported(`FROM (VALUES ${values}) v(n)`, 't.csv'))).rows.flat(),
    ).toEqual(rows);
});

test.each([
  ['a spreadsheet', 'n,day\n1,2023-07-01 09:00:00\n,\n'],
  ['quoted text', '"n","day"\n1,"2023-07-01 09:00:00"\n"",""\n'],
  ['quoted dates', 'n,day\n1,"2023-07-01 09:00:00"\n,""\n'],
  ['quoted spaces', 'n,"the day"\n1,"2023-07-01 09:00:00"\n"",""\n'],
])('the habits of other programs mark neither text nor rows: %s', async (_, text) => {
  const { types, rows } = await imported(sluice.file('t.csv', text));
  expect([types, rows]).toEqual([['BIGINT', 'TIMESTAMP'], [[1, '2023-07-01 09:00:00']]]);
});

test('CSV marks a row without values in a column that will not come back as text', async () => {
  const file = await exported(`FROM (VALUES (NULL::INT, 1.5), (NULL, NULL)) v(n, x)`, 't.csv');
  expect((await imported(file)).rows).toEqual([
    [null, 1.5],
    [null, null],
  ]);
});

test('CSV guards what a spreadsheet would run, and nothing else', async () => {
  const sql = `SELECT unnest(['=1+1', '@SUM(A1)', '-5', '@ann hi!', '''=x']) AS "=h"`;
  expect(readFileSync(await exported(sql, 't.csv'), 'utf8')).toBe(
    "'=h\n'=1+1\n'@SUM(A1)\n-5\n@ann hi!\n''=x\n",
  );
  expect(readFileSync(await exported(sql, 't.csv', { formulas: 'bare' }), 'utf8')).toMatch(
    /^=h\n=1\+1\n/,
  );
});

test.each([
  ['FROM range(1048576)', 'An Excel sheet takes 1,048,575 rows'],
  [`SELECT repeat('x', 40000) AS t`, 'Cell A2 would have 40,000 characters'],
])('Excel refuses %s, and leaves no file', async (sql, message) => {
  sluice.file('out/t.xlsx', 'old');
  expect((await failure(exported(sql, 'out/t.xlsx'))).message).toContain(message);
  expect([filesIn('out'), readFileSync(path.join(sluice.folder, 'out/t.xlsx'), 'utf8')]).toEqual([
    ['t.xlsx'],
    'old',
  ]);
});

test('the operator writes on a run only, and replaces only when told', async () => {
  const process = chain(query('SELECT 1 AS n'), ['export', { file: 'out/n.csv' }]);
  sluice.file('out/other', '');
  await sluice.preview(process, 's1.out');
  expect(filesIn('out')).toEqual(['other']);
  await sluice.run(process);
  expect(await failure(sluice.run(process))).toMatchObject({
    code: 'file-exists',
    fixes: [{ value: 'replace' }],
  });
  const failing = chain(
    query('SELECT 2 AS n'),
    ['export', { file: 'out/m.csv' }],
    ['export', { file: 'out/n.csv' }],
  );
  await failure(sluice.run(failing));
  expect([filesIn('out'), readFileSync(path.join(sluice.folder, 'out/n.csv'), 'utf8')]).toEqual([
    ['n.csv', 'other'],
    'n\n1\n',
  ]);
});

test('a result with two columns of one name exports both', async () => {
  const { outcomes } = await sluice.script(`SELECT 'cat' AS name, 'Ann' AS name`);
  await sluice.engine.call('result.export', {
    id: outcomes[0]!.handle!.id,
    settings: { file: '%{a}.jsonl' },
  });
  expect(readFileSync(path.join(sluice.folder, '%{a}.jsonl'), 'utf8')).toBe(
    '{"name":"cat","name_2":"Ann"}\n',
  );
});
