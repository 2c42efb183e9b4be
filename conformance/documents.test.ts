import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandIn } from '../testing/command';
import { useEngine } from '../testing/engine';
import { hasShared, ROOT, shared, temporaryFolder } from '../testing/folders';
import { mongoValues } from '../testing/mongo';

const folder = temporaryFolder();
const sluice = commandIn(folder);
const mongo = (script: string) => sluice(['mongo', '--json', '-e', script]).json();

describe.runIf(hasShared)('documents', () => {
  const engine = useEngine();

  test('the retail lab gives MongoDB’s answers', async () => {
    const values = await mongoValues(engine, readFileSync(shared('labs/retail.mongo.js'), 'utf8'));
    const cursors = values.filter(Array.isArray);
    expect(cursors.map(({ length }) => length)).toEqual([0, 4, 0, 2, 0, 3, 2, 3, 2, 2]);
    expect(cursors.at(-2)![1]).toEqual({ products: [{ qty: '2' }, { qty: 2 }], date: 1536656559 });
    expect(cursors.at(-1)).toEqual([
      { _id: 'Alice', count: 1 },
      { _id: 'Bob', count: 1 },
    ]);
    const plan = (winningPlan: object) => ({ queryPlanner: { winningPlan } });
    expect(values.slice(-6)).toMatchObject([
      { matchedCount: 2, modifiedCount: 2 },
      plan({ stage: 'IDHACK' }),
      plan({ stage: 'COLLSCAN' }),
      'utente.name_1',
      plan({ stage: 'FETCH', inputStage: { stage: 'IXSCAN' } }),
      { nIndexesWas: 2, ok: 1 },
    ]);
  });

  test('zips has three duplicate ids, and the published figures', () => {
    const args = ['import', shared('data/mongo/zips.json'), '--as', 'zips', '--into', 'collection'];
    const refused = sluice(args);
    expect([refused.status, refused.stderr.match(/E11000/g)?.length]).toEqual([1, 3]);
    expect(sluice([...args, '--skip-rejects', '--json']).json().rows).toEqual([
      ['zips', 29_470, 29_467, 3],
    ]);
    expect(
      mongo(
        `db.zips.aggregate([{ $group: { _id: '$state', pop: { $sum: '$pop' } } }, { $match: { _id: 'AK' } }])`,
      ),
    ).toEqual([{ _id: 'AK', pop: 550_043 }]);
  });

  test('theaters survive a round trip, and export as CSV', () => {
    sluice([
      'import',
      shared('data/mongo/theaters.json'),
      '--as',
      'theaters',
      '--into',
      'collection',
    ]);
    for (const file of ['t.jsonl', 't.csv'])
      expect(sluice(['export', 'theaters', file]).status).toBe(0);
    sluice(['import', 't.jsonl', '--as', 'again', '--into', 'collection']);
    const theaters = mongo('db.theaters.find()');
    expect(theaters).toHaveLength(1564);
    expect(mongo('db.again.find()')).toEqual(theaters);
    expect(readFileSync(path.join(folder, 't.csv'), 'utf8')).toMatch(
      /_id,theaterId,location.address.street1,/,
    );
  });

  test('the lab’s three files become nested orders, and come back flat', () => {
    const run = (name: string, ...more: string[]) =>
      sluice([
        'run',
        path.join(ROOT, 'datasets/retail', `${name}.process.json`),
        '--json',
        ...more,
      ]);
    const { stderr } = run(
      'orders',
      ...['orders', 'users', 'products'].flatMap((name) => [
        '--set',
        `${name}=${shared(`labs/retail/${name}.csv`)}`,
      ]),
    );
    expect(stderr).toContain('Stored 4 documents');
    expect(mongo('db.retail_orders.findOne()')).toMatchObject({
      _id: 1,
      user: { name: 'Alice' },
      products: [
        { name: 'red apple', qty: 2 },
        { name: 'blue berry', qty: 3 },
      ],
    });
    const { columns, rows } = run('order-lines').json();
    const places = ['_id', 'user_id', 'product_id', 'product_qty', 'date'].map((wanted) =>
      columns.findIndex(({ name }: any) => name === wanted),
    );
    const lines = rows.map((row: unknown[]) => places.map((at) => row[at]).join());
    expect(lines.sort()).toEqual(
      readFileSync(shared('labs/retail/orders.csv'), 'utf8').trim().split(/\r?\n/).sort(),
    );
  });
});
