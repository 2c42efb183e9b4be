import { expect, test } from 'vitest';
import { useEngine } from '../../testing/engine';
import { chain, operator, processOf, typed } from '../../testing/processes';

const sluice = useEngine();

test('a random condition sends every row through exactly one port, in order', async () => {
  const query = `SELECT list_sort(list_concat(a, b)) = range(1000), a = list_sort(a), len(a) BETWEEN 300 AND 700
    FROM (SELECT (SELECT list(i) FROM in1) AS a, (SELECT list(i) FROM in2) AS b)`;
  const process = processOf(
    [
      operator('rows', 'sql', { query: 'FROM range(1000) t(i)' }),
      operator('split', 'filter-rows', { match: 'expression', expression: 'random() < 0.5' }),
      operator('both', 'sql', { query }),
    ],
    [
      'rows.out > split.in',
      'split.out > both.in1',
      'split.unmatched > both.in2',
      'both.out > @output.out1',
    ],
  );
  expect(await sluice.rows(process)).toEqual([[true, true, true]]);
});

test.each([
  ['equals', '2023-07-01', [1, 2]],
  ['at-most', '2023-07-01', [1, 2]],
  ['greater', '2023-07-01', [3]],
  ['greater', '2023-07-01 00:00', [2, 3]],
])('a time that %s %s', async (test, value, ids) => {
  const rows = typed('id,at\n1,2023-07-01 00:00:00\n2,2023-07-01 09:00:00\n3,2023-07-02 00:00:00');
  const kept = await sluice.rows(
    chain(rows, ['filter-rows', { conditions: [{ column: 'at', test, value }] }]),
  );
  expect(kept.map(([id]) => id)).toEqual(ids);
});

test('a long list of values keeps the order of many rows', async () => {
  await sluice.sql('CREATE TABLE many AS FROM range(2000000) t(i)');
  await sluice.run(
    chain(
      ['retrieve', { table: 'many' }],
      ['filter-rows', { match: 'expression', expression: 'i % 20 IN (1, 3, 5, 7, 9, 11, 13, 17)' }],
      ['store', { table: 'kept' }],
    ),
  );
  const descents = 'SELECT count(*) FROM (FROM kept QUALIFY i < lag(i) OVER (ORDER BY rowid))';
  expect(await sluice.sql(descents)).toEqual([[0]]);
});
