import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sparkClient } from '../scripts/servers/spark-client';
import { TestEngine } from '../testing/engine';
import { temporaryFolder } from '../testing/folders';
import { inAnyOrder, loosely, withNumbers } from '../testing/loosely';
import { EXPRESSIONS, QUERIES, SETUP } from './hive-cases';
import { sharedServer } from './support/servers';

const sluice = new TestEngine();
let spark: Awaited<ReturnType<typeof sparkClient>>;
/** Spark's value of each expression on each row, asked for many at a time to save its start-up costs. */
const columns = new Map<string, unknown[]>();

beforeAll(async () => {
  sluice.folder = temporaryFolder();
  await sluice.open();
  spark = await sparkClient((await sharedServer('spark')).address.port);
  for (const statement of SETUP) await spark.query(statement);
  await sluice.hive(SETUP.join(';'));
  for (let at = 0; at < EXPRESSIONS.length; at += 25) {
    const batch = EXPRESSIONS.slice(at, at + 25);
    const rows = await spark.query(`SELECT ${batch.join(', ')} FROM t ORDER BY t.id`);
    batch.forEach((expression, column) =>
      columns.set(
        expression,
        rows.map((row) => [row[column]]),
      ),
    );
  }
});

afterAll(async () => {
  spark?.close();
  await sluice.engine.close();
  rmSync(sluice.folder, { recursive: true });
});

/** Sluice's answer and Spark's, in one form. Decimals must agree in every digit that they have. */
async function both(sql: string, theirs: any[][]) {
  const { outcomes, problem } = await sluice.hiveScript(sql);
  expect(problem).toBeUndefined();
  const { rows, types } = await sluice.table(outcomes[0]!.handle!);
  const parsed = theirs.map((row) =>
    row.map((cell, at) => (cell !== null && types[at]!.endsWith('[]') ? JSON.parse(cell) : cell)),
  );
  return [rows, parsed].map((each) =>
    withNumbers(each, types).map((row) =>
      row.map((cell, at) => (/DOUBLE|FLOAT/.test(types[at]!) ? loosely(cell) : cell)),
    ),
  );
}

test.each(EXPRESSIONS)('%s', async (expression) => {
  const [ours, theirs] = await both(
    `SELECT ${expression} FROM t ORDER BY t.id`,
    columns.get(expression) as any[][],
  );
  expect(ours!.flat()).toEqual(theirs!.flat());
});

test.each(QUERIES)('%s', async (sql) => {
  const [ours, theirs] = await both(sql, await spark.query(sql));
  const arranged = /ORDER BY(?!.*\) (FROM|OVER))[^)]*$|ORDER BY count/.test(sql)
    ? (rows: any[][]) => rows
    : inAnyOrder;
  expect(arranged(ours!)).toEqual(arranged(theirs!));
});
