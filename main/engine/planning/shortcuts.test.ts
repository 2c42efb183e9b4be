import { expect, test } from 'vitest';
import { failure, useEngine } from '../../../testing/engine';
import { chain, type Link } from '../../../testing/processes';

const sluice = useEngine();
const ROWS = 250_000;
const total: Link = ['aggregate', { summaries: [{ function: 'sum', column: 'n' }] }];

/** A file large enough to be read by its shortcut, with one more row at the end. */
function large(last: string | Buffer): Link {
  const body = `n,day,word\n${'1,2024-02-29,abcdef\n'.repeat(ROWS)}`;
  return [
    'import',
    { file: sluice.file('large.csv', Buffer.concat([Buffer.from(body), Buffer.from(last)])) },
  ];
}

test('a plain file is fused into its reader, and still gets its receipt', async () => {
  const { rows, notices, report } = await sluice.run(chain(large('2,2024-03-01,é\n\n'), total));
  expect([rows, notices]).toEqual([[[ROWS + 2]], ['Read 250,001 rows: 250,001 kept, 0 rejected.']]);
  expect(report.steps.s0?.fused).toBe(2);
});

test('a late decimal is not rounded, in the result, the cache or a stored table', async () => {
  const process = chain(large('2.75,2024-03-01,x'), total, [
    'store',
    { table: 't', mode: 'append' },
  ]);
  expect(await sluice.rows(process)).toEqual([[ROWS + 2.75]]);
  await sluice.run(process);
  expect(await sluice.sql('FROM t')).toEqual([[ROWS + 2.75], [ROWS + 2.75]]);
});

test('a column that the run does not use is checked all the same', async () => {
  expect((await sluice.run(chain(large('2,2023-02-29,x'), total))).notices[0]).toContain(
    '“day” stays text',
  );
  const notUtf8 = Buffer.from('2,2024-03-01,é', 'latin1');
  expect((await failure(sluice.run(chain(large(notUtf8), total)))).code).toBe('wrong-encoding');
});

test('a limit does not hide a bad row further on', async () => {
  expect((await failure(sluice.run(chain(large('2,2024'), ['limit'])))).code).toBe('rejected-rows');
});

test('a last row of totals is pointed out in a large file too', async () => {
  const file = sluice.file(
    'report.csv',
    `shop,n\n${'North and South,1\n'.repeat(ROWS)}Total,${ROWS}\n`,
  );
  const { notices } = await sluice.run(chain(['import', { file }], total));
  expect(notices).toContain('The last row, “Total”, looks like a total of the others.');
});
