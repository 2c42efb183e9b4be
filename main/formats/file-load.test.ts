import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { failure, useEngine } from '../../testing/engine';
import { chain, query } from '../../testing/processes';

const sluice = useEngine();

describe('plain lines', () => {
  test('are kept as they are, blank ones too', async () => {
    const { rows } = await sluice.read('\uFEFFa,"b\r\n\r\n  é\\\rlast\0', {}, 'dump.sql');
    expect(rows.flat()).toEqual(['a,"b', '', '  é\\', 'last\0']);
  });

  test.each([3e6, 20e6])('may have %i characters', async (length) => {
    const file = sluice.file('dump.sql', `\uFEFF${'x'.repeat(length)}\n\n${'y'.repeat(length)}`);
    const { rows, notices } = await sluice.run(
      chain(['import', { file }], query('SELECT length(line) FROM in1')),
    );
    expect([rows.flat(), notices]).toEqual([
      [length, 0, length],
      ['Read 3 rows: 3 kept, 0 rejected.'],
    ]);
  });
});

describe('gzip', () => {
  test.each([
    ['a.csv.gz', 'n;t\n1;x'],
    ['a.JSONL.gz', '{"n":1,"t":"x"}'],
    ['unnamed', '[{"n":1,"t":"x"}]'],
  ])('%s is unpacked', async (name, text) => {
    expect((await sluice.read(gzipSync(text), {}, name)).rows).toEqual([[1, 'x']]);
  });

  test('that is cut short is refused', async () => {
    const whole = gzipSync(`n\n${Array.from({ length: 200_000 }, (_, n) => n).join('\n')}`);
    expect((await failure(sluice.read(whole.subarray(0, -100), {}, 'a.csv.gz'))).message).toMatch(
      /^a.csv.gz cannot be read: its gzip data is cut short/,
    );
  });
});

describe('several files', () => {
  test('are matched by column name, in natural order, and typed together', async () => {
    sluice.file('in [a]/10.csv', 'code,day,n\n00420,25/04/2022,1');
    sluice.file('in [a]/2.csv', 'N;Day;code;extra\n2,5;03/04/2022;1,50;x');
    sluice.file('more.json', '[{"n": 3}]');
    const settings = {
      file: 'in [a]/*.csv',
      moreFiles: [{ file: 'more.json' }],
      fileColumn: 'from',
    };
    const { names, rows, notices } = await sluice.run(chain(['import', settings]));
    expect([names, ...rows]).toEqual([
      ['N', 'Day', 'code', 'extra', 'from'],
      [2.5, '2022-04-03', '1,50', 'x', 'in [a]/2.csv'],
      [1, '2022-04-25', '00420', null, 'in [a]/10.csv'],
      [3, null, null, null, 'more.json'],
    ]);
    expect(notices).toContain('in [a]/10.csv has no “extra”.');
  });

  test('with numbers in their own conventions make one column', async () => {
    sluice.file('a.csv', 'id;n\n1;2,5');
    sluice.file('b.csv', 'id,n\n2,1.125');
    sluice.file('c.csv', 'id,n\n3,7');
    expect((await sluice.rows(chain(['import', { file: '?.csv' }]))).map(([, n]) => n)).toEqual([
      2.5, 1.125, 7,
    ]);
  });

  test('that are alike keep their order and their names, whatever ends their lines', async () => {
    sluice.file('in [b]/1.csv', '\uFEFFday;n;t\r\n25.04.2022;1,5;a\r\n');
    sluice.file('in [b]/2.csv', 'day;n;t\n26.04.2022;2,5;"b\nc"\n27.04.2022;;d');
    sluice.file("in [b]/10's.csv", 'day;n;t\r28.04.2022;3,5;e\r');
    const process = chain(['import', { file: 'in [b]/*.csv', fileColumn: 'from' }]);
    const { rows, notices } = await sluice.run(process);
    expect(rows).toEqual([
      ['2022-04-25', 1.5, 'a', '1.csv'],
      ['2022-04-26', 2.5, 'b\nc', '2.csv'],
      ['2022-04-27', null, 'd', '2.csv'],
      ['2022-04-28', 3.5, 'e', "10's.csv"],
    ]);
    expect(notices).toEqual(['Read 3 files.', 'Read 4 rows: 4 kept, 0 rejected.']);
  });

  test('that only begin alike are typed over all their rows', async () => {
    sluice.file('a.csv', 'n,m\n1,1\n');
    sluice.file('b.csv', `n,m\n${'2,2\n'.repeat(40_000)}007,2.5\n`);
    const rows = await sluice.rows(chain(['import', { file: '?.csv' }]));
    expect([rows.length, rows[0], rows.at(-1)]).toEqual([40_002, ['1', 1], ['007', 2.5]]);
  });

  test('name the file at fault, and notice a new one', async () => {
    const process = chain(['import', { file: '*.csv' }]);
    expect((await failure(sluice.run(process))).message).toMatch(/^No file matches/);
    sluice.file('a.csv', 'a,b\n1,2');
    expect(await sluice.rows(process)).toEqual([[1, 2]]);
    sluice.file('b.csv', 'a,b\n1,2\n3,4\n5');
    expect((await failure(sluice.run(process))).message).toMatch(
      /^b.csv cannot be read: at line 4/,
    );
    const skipping = chain(['import', { file: '*.csv', onReject: 'skip' }]);
    expect((await sluice.table(await sluice.preview(skipping, 's0.rejects'))).rows[0]![0]).toBe(
      'b.csv, line 4',
    );
  });
});

test.each([
  ['03/04/22', '%d/%m/%y', '2022-04-03'],
  ['20230701', '%Y%m%d', '2023-07-01'],
  ['1 Jul 2023 at 9.30', '%d %b %Y at %H.%M', '2023-07-01 09:30:00'],
])('%s is read with the date format %s', async (cell, dateFormat, value) => {
  expect((await sluice.read(`n,day\n202311,${cell}`, { dateFormat })).rows).toEqual([
    [202_311, value],
  ]);
});

test.each(['csv', 'json', 'jsonl', 'xlsx', 'parquet', 'avro', 'sql'])(
  'an empty .%s is refused',
  async (extension) => {
    expect((await failure(sluice.read('', {}, `a.${extension}`))).message).toBe(
      `a.${extension} cannot be read: it holds no rows.`,
    );
  },
);

describe('a preview', () => {
  const preview = (file: string) => sluice.engine.call('import.preview', { settings: { file } });

  test('shows what was detected, and lists bad rows without stopping', async () => {
    const { detected, rows, rejects } = await preview(
      sluice.file('a.csv', 'Title\n\nday;n\n25/04/2022;4,5\n26/04/2022;1\n1;2;3'),
    );
    expect(detected).toMatchObject({
      separator: ';',
      skipRows: 2,
      decimalMark: 'comma',
      dateOrder: 'day-first',
    });
    expect([rows?.rows, rejects?.rows]).toEqual([2, 1]);
  });

  test.each([
    ['a.csv', `Title\n\nn,t\n${'1,"a\nb"\n'.repeat(600_000)}`, [1, 'a\nb']],
    ['a.json', `[${'{"n":1},'.repeat(600_000)}{"n":1}]`, [1]],
    ['a.jsonl', '{"n":1}\n'.repeat(600_000), [1]],
    ['a.log', 'a line\r\n'.repeat(600_000), ['a line']],
  ])('of a large %s reads its beginning', async (name, text, row) => {
    const { rows, isPartial } = await preview(sluice.file(name, text));
    const table = await sluice.table(rows!);
    expect([isPartial, table.rows.length <= 500, table.rows[0], table.rows.at(-1)]).toEqual([
      true,
      true,
      row,
      row,
    ]);
  });
});
