import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { failure, useEngine } from '../../../testing/engine';
import { chain } from '../../../testing/processes';

const sluice = useEngine();
const late = (usual: string, last: string) => `n\n${`${usual}\n`.repeat(40_000)}${last}\n`;

describe('types hold for every row', () => {
  test.each([
    ['00420\n"07001"\n90210', 'VARCHAR', ['00420', '07001', '90210']],
    ['1500000000000000001\n-5', 'BIGINT', ['1500000000000000001', -5]],
    ['9999999999999999999\n1', 'HUGEINT', ['9999999999999999999', 1]],
    ['9007199254740993\n0.5', 'DECIMAL(38,2)', ['9007199254740993.00', '0.50']],
    ['0.30000000000000004\n1e-05\n.5', 'DOUBLE', [0.30000000000000004, 0.00001, 0.5]],
    ['+4915112345678\n+15551234567', 'VARCHAR', ['+4915112345678', '+15551234567']],
    ['12E3\n0x10\n1_000', 'VARCHAR', ['12E3', '0x10', '1_000']],
    ['"1,250.75"\n 3 ', 'DOUBLE', [1250.75, 3]],
    ['"1,250,000"\n12', 'BIGINT', [1_250_000, 12]],
    ['1 250\n12', 'BIGINT', [1250, 12]],
    ['1.250\n2.500', 'DOUBLE', [1.25, 2.5]],
    ['4,50\n3,20', 'DOUBLE', [4.5, 3.2]],
    ['7\nNA\n9', 'BIGINT', [7, null, 9]],
    ['TRUE\nfalse', 'BOOLEAN', [true, false]],
    ['03/04/2022\n25/04/2022', 'DATE', ['2022-04-03', '2022-04-25']],
    ['3/4/2022\n4/25/2022', 'DATE', ['2022-03-04', '2022-04-25']],
    ['03.04.2022\n05.06.2022', 'DATE', ['2022-04-03', '2022-06-05']],
    [
      '3 Apr 2022\n"April 25, 2022"\n2022/4/1\n01-MAY-2022',
      'DATE',
      ['2022-04-03', '2022-04-25', '2022-04-01', '2022-05-01'],
    ],
    ['"Sept. 3, 2022"\n4 September 2022', 'DATE', ['2022-09-03', '2022-09-04']],
    ['std::map\nstd::set', 'VARCHAR', ['std::map', 'std::set']],
    ['2022-02-28\n2022-02-31', 'VARCHAR', ['2022-02-28', '2022-02-31']],
    [
      '2022-04-03T09:00:00\n2022-04-04',
      'TIMESTAMP',
      ['2022-04-03 09:00:00', '2022-04-04 00:00:00'],
    ],
    [
      '4/25/2022 1:05 PM\n4/26/2022 00:10:09',
      'TIMESTAMP',
      ['2022-04-25 13:05:00', '2022-04-26 00:10:09'],
    ],
    ['Smith, Ann\nDoe, Jo', 'VARCHAR', ['Smith, Ann', 'Doe, Jo']],
  ])('%j is %s', async (cells, type, values) => {
    const { names, types, rows } = await sluice.read(`value\n${cells}\n`);
    expect({ names, types, values: rows.flat() }).toEqual({
      names: ['value'],
      types: [type],
      values,
    });
  });

  test.each([
    ['1', '2.75', 'DOUBLE', 2.75],
    ['1', '007', 'VARCHAR', '007'],
    ['3.1', '3.1.4', 'VARCHAR', '3.1.4'],
    ['1', '99999999999999999999', 'HUGEINT', '99999999999999999999'],
    ['0.5', '1234567890123.45678', 'DECIMAL(38,6)', '1234567890123.456780'],
    ['0.30000000000000004', '0.30000000000000005', 'DECIMAL(38,18)', '0.300000000000000050'],
    ['03/04/2022', '04/25/2022', 'DATE', '2022-04-25'],
    ['2022-04-03', '2022-04-03 09:30:00', 'TIMESTAMP', '2022-04-03 09:30:00'],
  ])('many %s and then %s make %s', async (usual, last, type, value) => {
    const { types, rows } = await sluice.read(late(usual, last));
    expect([types[0], rows.length, rows.at(-1)]).toEqual([type, 40_001, [value]]);
  });

  test('a column that starts empty is typed by its later values', async () => {
    const { types, rows } = await sluice.read(`a,b\n${'1,\n'.repeat(40_000)}2,5\n`);
    expect([types, rows.at(-1)]).toEqual([
      ['BIGINT', 'BIGINT'],
      [2, 5],
    ]);
  });

  test('NA in text is text', async () => {
    expect(
      (await sluice.read('id,country\n1,NA\n2,DE\n3,')).rows.map(([, country]) => country),
    ).toEqual(['NA', 'DE', null]);
  });

  test('what no row settles stays text, with both readings on offer', async () => {
    const { rows, report } = await sluice.read('day\n03/04/2022');
    expect(rows).toEqual([['03/04/2022']]);
    expect(report.notices[0]).toMatchObject({
      code: 'ambiguous-column',
      fixes: [{ value: 'day-first' }, { value: 'month-first' }],
    });
    expect((await sluice.read('day\n03/04/2022', { dateOrder: 'month-first' })).rows).toEqual([
      ['2022-03-04'],
    ]);
    expect((await sluice.read('a;b\nx;1.250')).rows).toEqual([['x', '1.250']]);
    expect((await sluice.read('a,b\nx,"1,250"')).rows).toEqual([['x', '1,250']]);
  });

  test('one column can settle another', async () => {
    expect((await sluice.read('a;b\n0,5;1.250')).rows).toEqual([[0.5, 1250]]);
  });
});

describe('a file as people save it', () => {
  const clean = {
    names: ['id', 'city', 'price'],
    rows: [
      [1, 'Köln', 4.5],
      [2, 'Oslo', 1250.75],
    ],
  };

  test.each([
    ['a byte-order mark', '\uFEFFid,city,price\n1,Köln,4.5\n2,Oslo,1250.75'],
    ['bare CR', 'id,city,price\r1,Köln,4.5\r2,Oslo,1250.75\r'],
    ['mixed line ends', 'id,city,price\r\n1,Köln,4.5\n2,Oslo,1250.75\r'],
    ['LF and then CRLF', 'id,city,price\n1,Köln,4.5\r\n2,Oslo,1250.75\r\n'],
    ['semicolons and decimal commas', 'id;city;price\n1;Köln;4,50\n2;Oslo;1.250,75\n'],
    ['a sep= line', 'sep=|\nid|city|price\n1|Köln|4.5\n2|Oslo|1250.75\n'],
    ['a title', 'Prices, autumn\n\nid,city,price\n1,Köln,4.5\n2,Oslo,1250.75\n'],
    ['a padded title', 'Prices,,\r\n,,\r\nid,city,price\r\n1,Köln,4.5\r\n2,Oslo,1250.75\r\n,,\r\n'],
    [
      'several lines of notes',
      'Report\nBy:,Sales\nYear:,2026\n\nid,city,price\n1,Köln,4.5\n2,Oslo,1250.75\n',
    ],
    ['blank rows', '\n\nid,city,price\n\n1,Köln,4.5\n  \n,,\n2,Oslo,1250.75\n\n\n'],
    ['spaces after commas', 'id, city, price\n1, Köln, 4.5\n2, "Oslo", 1250.75\n'],
    ['separators at the ends', 'id,city,price,\n1,Köln,4.5,\n2,Oslo,1250.75,\n'],
    ['all but the header quoted', 'id,city,price\n"1","Köln","4.5"\n"2","Oslo","1250.75"\n'],
    ['everything quoted', '"id","city","price"\n"1","Köln","4.5"\n"2","Oslo","1250.75"\n'],
    [
      'UTF-16',
      Buffer.from('\uFEFFid\tcity\tprice\r\n1\tKöln\t4.5\r\n2\tOslo\t1250.75\r\n', 'utf16le'),
    ],
  ])('%s', async (_, content) => {
    expect(await sluice.read(content)).toMatchObject(clean);
  });

  test('says what it skipped', async () => {
    const { notices } = await sluice.read('Prices\n\nid,city\n1,a\n\n2,b');
    expect(notices).toEqual([
      'Skipped 2 rows above the table, beginning “Prices”.',
      'Skipped blank rows.',
      'Read 2 rows: 2 kept, 0 rejected.',
    ]);
  });

  test.each([
    ['abandon\t-2\nable\t1\n', ['column1', 'column2'], 2],
    ['country,2019,2020\nDE,100,200\n', ['country', '2019', '2020'], 1],
    [',a\nx,1\n', ['column1', 'a'], 1],
    ['a,A,a\n1,2,3\n', ['a', 'A_2', 'a_3'], 1],
    ['a,b\n', ['a', 'b'], 0],
    ['a,b\nx,\n,y\nx,y\n', ['a', 'b'], 3],
  ])('finds the header of %j', async (content, names, count) => {
    const table = await sluice.read(content);
    expect([table.names, table.rows.length]).toEqual([names, count]);
  });

  test.each([
    [
      '1::1193::5\n2::661::3\n',
      [
        [1, 1193, 5],
        [2, 661, 3],
      ],
    ],
    [
      '1::Rope, The: Part 2::Crime|Drama\n2::Up::Comedy\n',
      [
        [1, 'Rope, The: Part 2', 'Crime|Drama'],
        [2, 'Up', 'Comedy'],
      ],
    ],
  ])('two colons separate %j', async (content, rows) => {
    expect((await sluice.read(content, {}, 'ratings.dat')).rows).toEqual(rows);
  });

  test('a name is not a pattern', async () => {
    sluice.file('sales 1.csv', 'n\n1');
    expect((await sluice.read('n\n2', {}, 'sales [1].csv')).rows).toEqual([[2]]);
  });

  test('whatever a CSV writer writes comes back', async () => {
    const text = fc
      .string({
        unit: fc.constantFrom('a', 'é', '"', ',', ';', '\t', '\n', '\r\n', ' ', '😀', "'", '\\'),
      })
      .map((each) => `x${each}`);
    const row = fc.tuple(
      fc.integer(),
      text,
      fc.option(fc.double({ noNaN: true, min: -1e9, max: 1e9 }).map((each) => each + 0.1)),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.array(row, { minLength: 1 }),
        fc.constantFrom(',', ';', '\t'),
        fc.constantFrom('\n', '\r\n', '\r'),
        async (rows, delimiter, newline) => {
          const content = Papa.unparse([['id', 'text', 'amount'], ...rows], { delimiter, newline });
          expect((await sluice.read(content, { decimalMark: 'point' })).rows).toEqual(rows);
        },
      ),
      { numRuns: 100 },
    );
  });
});

describe('what cannot be read', () => {
  test.each([
    [
      'a,b\n1,2\n3,4,5\n6,7\n',
      'input.csv cannot be read: at line 3, it has more than 2 cells: “3,4,5”.',
    ],
    ['a,b\n1,2\n3,4\n5', 'at line 4, it has fewer than 2 cells'],
    ['a,b\n1,2\n3,"cut', 'at line 3, a quoted value is not closed properly'],
    ['\n \n', 'input.csv cannot be read: it holds no rows.'],
    ['GIF89a\0\0', 'it is not delimited text'],
    [Buffer.from('id,city\n1,Köln', 'latin1'), 'at line 2, it is not UTF-8 text'],
  ])('%j', async (content, message) => {
    expect(await failure(sluice.read(content))).toMatchObject({
      operator: 's0',
      message: expect.stringContaining(message),
    });
  });

  test('a named encoding is read', async () => {
    expect(
      (
        await sluice.read(Buffer.from('id,x\n1,\x80 K\xF6ln', 'latin1'), {
          encoding: 'windows-1252',
        })
      ).rows,
    ).toEqual([[1, '€ Köln']]);
  });

  test('rejects are listed when the user chooses to skip them', async () => {
    const settings = {
      file: sluice.file('n.csv', late('3.1', '3.1.4')),
      types: [{ column: 'n', type: 'number' }],
    };
    expect((await failure(sluice.run(chain(['import', settings])))).code).toBe('rejected-rows');
    const process = chain(['import', { ...settings, onReject: 'skip' }]);
    expect((await sluice.run(process)).notices).toEqual([
      'Read 40,001 rows: 40,000 kept, 1 rejected.',
    ]);
    const rejects = await sluice.table(await sluice.preview(process, 's0.rejects'));
    expect(rejects.rows).toEqual([['row 40001', '“3.1.4” in “n” is not a number', '3.1.4']]);
  });

  test('insisting on whole numbers drops zeros, but never rounds', async () => {
    const types = [{ column: 'n', type: 'integer' }];
    expect((await sluice.read('n\n007\n8', { types })).rows).toEqual([[7], [8]]);
    expect((await failure(sluice.read('n\n7\n2.75', { types }))).message).toContain(
      '“2.75” in “n” is not a whole number',
    );
  });
});

test.each([
  ['"day","sum, EUR"\n"2023-07-01","1.5"\n', ['DATE', 'DOUBLE']],
  ['"day","sum, EUR"\n"2023-07-01",1.5\n', ['DATE', 'DOUBLE']],
  ['"","day"\n"1","2023-07-01"\n', ['BIGINT', 'DATE']],
])('a header that is all in quotes marks nothing as text: %j', async (text, types) => {
  expect((await sluice.read(text)).types).toEqual(types);
});
