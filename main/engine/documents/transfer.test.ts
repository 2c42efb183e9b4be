import { chmodSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { failure, useEngine } from '../../../testing/engine';
import { mongo, mongoValues } from '../../../testing/mongo';
import { chain, typed } from '../../../testing/processes';

const test = useEngine();
const load = (content: string | Uint8Array, file = 'in.json', more = {}) =>
  test.engine.call('documents.import', {
    name: 'c',
    files: [test.file(file, content)],
    mode: 'replace',
    settings: {},
    ...more,
  });

async function exported() {
  const file = path.join(test.folder, 'out.json');
  await test.engine.call('documents.export', { name: 'c', filter: '', file, replace: true });
  return readFileSync(file, 'utf8');
}

describe('import and export', () => {
  it.each(['\r\n', '\uFEFF'])(
    'does not replace a collection with a file of only %j',
    async (text) => {
      await mongo(test, 'db.c.insertOne({ _id: 1 })');
      expect((await failure(load(text))).code).toBe('empty-file');
      expect(await mongo(test, 'db.c.countDocuments()')).toBe(1);
    },
  );

  it('replaces a file behind its link, and keeps it private', async () => {
    await mongo(test, 'db.c.insertOne({ _id: 1 })');
    const real = test.file('private.json', 'old');
    chmodSync(real, 0o600);
    symlinkSync(real, path.join(test.folder, 'out.json'));
    await exported();
    expect(JSON.parse(readFileSync(real, 'utf8'))).toEqual([{ _id: 1 }]);
    expect(statSync(real).mode & 0o777).toBe(0o600);
  });

  it('keeps every type and key through storage, the sandbox, editing and export', async () => {
    await mongo(
      test,
      `db.c.insertOne({ _id: Long(8), w: Double(2), n: 1, m: Decimal128('1.10'), d: ISODate('1960-01-01'), o: ObjectId(),
      b: BinData(0, 'AAE='), u: UUID(), r: /a\\/b/i, t: Timestamp(1, 2), nan: NaN, s: '~o', 'a.b': { $c: 1, ['__proto__']: 2, '': [3e9] } })`,
    );
    const [[original]] = await mongoValues(test, 'db.c.find()');
    expect(Object.keys(original['a.b'])).toEqual(['$c', '__proto__', '']);
    expect(await mongo(test, 'db.c.replaceOne({}, db.c.findOne()).modifiedCount')).toBe(0);
    const query = { filter: '', projection: '', sort: '' };
    const before = (
      await test.engine.call('documents.find', { name: 'c', query, offset: 0, limit: 1 })
    ).documents.slice(1, -1);
    await test.engine.call('documents.edit', { name: 'c', before, path: ['n'], after: '2' });
    expect((await failure(test.engine.call('documents.edit', { name: 'c', before }))).code).toBe(
      'document-changed',
    );
    await test.reopen();
    await load(await exported());
    expect((await mongoValues(test, 'db.c.find()'))[0]).toStrictEqual([{ ...original, n: 2 }]);
  });

  it.each([
    ['lines', '{"_id":1,"s":"}\\""}\r\n\r\n{"_id":2}'],
    ['an array after a byte-order mark', '\uFEFF[\n {"_id": 1,\n "s": "}\\""},\n {"_id": 2}\n]'],
    ['UTF-16', Buffer.from('\uFEFF{"_id":1,"s":"}\\""}{"_id":2}', 'utf16le')],
    ['the shell’s notation', '[{ _id: NumberInt(1), s: "}\\"", }, { _id: 2 }]'],
  ])('reads %s', async (_, content) => {
    await load(content);
    expect(await mongo(test, 'db.c.find()')).toEqual([{ _id: 1, s: '}"' }, { _id: 2 }]);
  });

  it('keeps long ids exact in filters, SQL and export', async () => {
    await load(
      '{"_id":1,"id":1500000000000000001}\n{"_id":2,"id":1500000000000000002}\n{"_id":3,"id":null}',
    );
    expect(await mongo(test, 'db.c.find({ id: Long("1500000000000000002") })')).toEqual([
      { _id: 2, id: { $numberLong: '1500000000000000002' } },
    ]);
    expect(await test.sql('SELECT a.id FROM c a JOIN c b USING (id) ORDER BY 1')).toEqual([
      ['1500000000000000001'],
      ['1500000000000000002'],
    ]);
    expect(await exported()).toContain('1500000000000000001');
  });

  it('sees a field that only the last document has', async () => {
    await load(`${'{"a":1}\n'.repeat(4999)}{"a":"1","coupon":"x"}`);
    const { fields } = await test.engine.call('documents.schema', { name: 'c', filter: '' });
    expect(
      fields
        .slice(1)
        .map(({ path, types }) => [path, ...types.map(({ type, count }) => `${type} ${count}`)]),
    ).toEqual([
      ['a', 'int 4999', 'string 1'],
      ['coupon', 'string 1'],
    ]);
    expect(await exported()).toContain('"coupon"');
    const table = await test.table(
      await test.engine.call('documents.table', { name: 'c', filter: '', flat: true }),
    );
    expect([table.names, table.rows.at(-1)!.slice(1)]).toEqual([
      ['_id', 'a', 'coupon'],
      ['1', 'x'],
    ]);
  });

  it('stops at rejects and leaves the collection alone, unless told to go on', async () => {
    await load('{"_id":0}');
    const spoiled = '{"_id":1}\n{"_id":1}\n{"_id":"open}\n{"_id":2}';
    expect((await failure(load(spoiled))).hint).toMatch(/line 2: E11000.*\n.*line 3: SyntaxError/);
    expect(await mongo(test, 'db.c.find()')).toEqual([{ _id: 0 }]);
    expect(await load(spoiled, 'in.json', { settings: { onReject: 'skip' } })).toMatchObject({
      read: 4,
      kept: 2,
    });
    expect((await failure(load(''))).code).toBe('empty-file');
    expect((await failure(load('[{"_id":1},'))).message).toMatch(/never closed/);
  });

  it('reads CSV with its types, and nests dotted names', async () => {
    await load('_id;zip;at.day\n1;00420;2023-07-01\n', 'in.csv');
    expect(await mongo(test, 'db.c.find()')).toEqual([
      { _id: 1, zip: '00420', at: { day: { $date: '2023-07-01T00:00:00Z' } } },
    ]);
  });
});

describe('across stores', () => {
  it('lets SQL join a collection, always as it is now, and never in place of a table', async () => {
    await mongo(
      test,
      `use shop\ndb.orders.insertOne({ _id: 1, user: { id: 7 }, items: [{ price: Decimal128('1.10') }, { price: 2 }] })`,
    );
    const query =
      "SELECT name, items[1].price FROM (VALUES (7, 'Ann')) u(id, name), orders o WHERE o.user.id = u.id";
    expect(await test.sql(query)).toEqual([['Ann', '1.10']]);
    await mongo(test, 'db.orders.updateOne({}, { $set: { "items.0.price": 5 } })');
    expect(await test.sql(query)).toEqual([['Ann', 5]]);
    expect((await test.script('DELETE FROM orders')).problem?.code).toBe('collection-read-only');
    expect(await test.sql('CREATE TABLE orders AS SELECT 9; FROM orders')).toEqual([[9]]);
    expect(await test.sql('SELECT _id FROM "shop.orders"')).toEqual([[1]]);
  });

  it('stores and retrieves rows, without a stale result or half a write', async () => {
    const store = (rows: string, mode: string) =>
      test.run(chain(typed(rows), ['store-documents', { collection: 'c', mode }]));
    const retrieve = () =>
      test.rows(
        chain(['retrieve-documents', { collection: 'c', query: '[{ $sort: { n: -1 } }]' }]),
      );
    await store('_id,n\n1,10\n2,20', 'create');
    expect(await retrieve()).toEqual([
      [2, 20],
      [1, 10],
    ]);
    expect((await failure(store('_id,n\n3,30\n1,0', 'append'))).code).toBe('rejected-documents');
    for (const twice of ['_id,n\n2,0\n2,1', '_id,n\n5,0\n5,1'])
      expect((await failure(store(twice, 'upsert'))).code).toBe('rejected-documents');
    await store('_id,n\n1,40', 'upsert');
    expect(await retrieve()).toEqual([
      [1, 40],
      [2, 20],
    ]);
    const [problem] = await test.errors(
      chain(['retrieve-documents', { collection: 'c', query: '[{ $out: "d" }]' }]),
    );
    expect(problem).toMatchObject({ code: 'would-write', setting: ['query'] });
  });
});
