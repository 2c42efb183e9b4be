import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failure, useEngine } from '../../testing/engine';
import { chain, operator, processOf, query } from '../../testing/processes';
import { plainDigits } from '../core/digits';

const sluice = useEngine();
const IDS = 'SELECT unnest([9007199254740993, 9007199254740992, NULL]) AS n';
const values = async (sql: string, type: string, settings: object) =>
  (await sluice.rows(chain(query(sql), [type, settings]))).flat();

test('a number without its exponent is the same number', () => {
  fc.assert(
    fc.property(
      fc.integer(),
      fc.nat(999),
      fc.integer({ min: -38, max: 38 }),
      (whole, part, shift) => {
        const written = `${whole}.${part}e${shift}`;
        expect(plainDigits(written)).not.toContain('e');
        expect(Number(plainDigits(written))).toBe(Number(written));
      },
    ),
  );
});

test('a typed value changes no other value, and is not rounded', async () => {
  const filled = (sql: string, value: string) =>
    values(sql, 'replace-missing', { columns: ['n'], value });
  expect(await filled(IDS, '1e3')).toEqual(['9007199254740993', '9007199254740992', 1000]);
  expect(await filled('SELECT unnest([1.25::DECIMAL(38,2), NULL]) AS n', '0.125')).toEqual([
    '1.250',
    '0.125',
  ]);
  expect((await failure(filled(IDS, '1e300'))).message).toMatch(/too many digits/);
  const mapping = [{ from: '9.007199254740992e15', to: '1e1' }];
  expect(await values(IDS, 'replace', { columns: ['n'], by: 'mapping', mapping })).toEqual([
    '9007199254740993',
    10,
    null,
  ]);
});

test('the median of decimals is not cut to their places', async () => {
  const summaries = [{ function: 'median', column: 'n' }];
  expect(await values('SELECT unnest([1.01, 1.02]) AS n', 'aggregate', { summaries })).toEqual([
    '1.015',
  ]);
});

test('a median is exact or refused, in Aggregate and in Window', async () => {
  const medians = [{ function: 'median', column: 'n' }];
  const [whole, moving] = [{ summaries: medians }, { columns: medians, frame: 'group' }];
  for (const [type, settings] of [
    ['aggregate', whole],
    ['window', moving],
  ] as const) {
    expect((await failure(values(IDS, type, settings))).message).toContain(
      'Convert the column to an exact decimal',
    );
    const decimal: [string, object] = [
      'convert-type',
      { columns: ['n'], to: 'decimal', places: 0 },
    ];
    expect((await sluice.rows(chain(query(IDS), decimal, [type, settings])))[0]!.at(-1)).toBe(
      '9007199254740992.5',
    );
    expect(
      (await values('SELECT unnest([1, 2, 3, 9007199254740993]) AS n', type, settings)).at(-1),
    ).toBe(2.5);
    expect((await values('SELECT unnest([1.01, 1.02]) AS n', type, settings)).at(-1)).toBe('1.015');
  }
});

test('Join rounds no key', async () => {
  const joined = (left: string, right: string) =>
    sluice.rows(
      processOf(
        [
          operator('l', ...query(left)),
          operator('r', ...query(right)),
          operator('j', 'join', { kind: 'full', keys: [{ left: 'n', right: 'n' }] }),
        ],
        ['l.out > j.left', 'r.out > j.right', 'j.out > @output.out1'],
      ),
    );
  const decimals = await joined(
    'SELECT 1.25::DECIMAL(38,2) AS n',
    'SELECT 1.254::DECIMAL(38,3) AS n',
  );
  expect(decimals.flat().toSorted((a, b) => a - b)).toEqual(['1.250', '1.254']);
  expect(await joined('SELECT 2 AS n', 'SELECT 2::DOUBLE AS n')).toEqual([[2]]);
  expect((await failure(joined(IDS, 'SELECT 9007199254740992::DOUBLE AS n'))).message).toMatch(
    /9007199254740993/,
  );
});
