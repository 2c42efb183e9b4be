import assert from 'node:assert';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parseLiteral } from '../main/languages/mongo/literal';
import { briefText, shellText } from '../operators/core/bson/shell-text';
import { Decimal, Double } from '../operators/core/bson/value';
import { startMongod } from '../testing/mongod';
import * as cases from './mongo/cases';
import { Pair } from './mongo/pair';

const parse = parseLiteral as (text: string) => any;
let server: Awaited<ReturnType<typeof startMongod>>;
let pair: Pair;

beforeAll(async () => {
  server = await startMongod();
  pair = new Pair(server.client);
});
afterAll(() => server.stop());

/** Nothing if both give the same answer. Otherwise the command and both answers. */
async function difference(command: any) {
  const { ours, theirs } = await pair.both(command);
  return isDeepStrictEqual(ours, theirs)
    ? undefined
    : { command: briefText(command), ours, theirs };
}

const load = () => pair.load({ c: parse(cases.DOCUMENTS), other: parse(cases.OTHERS) });
const indexOn = (...keys: object[]): any => ({
  createIndexes: 'c',
  indexes: keys.map((key, at) => ({ key, name: `i${at}` })),
});

describe.each(['without', 'with'])('reads %s indexes', (indexes) => {
  beforeAll(async () => {
    await load();
    if (indexes === 'with')
      assert.equal(
        await difference(
          indexOn(
            { n: 1 },
            { s: -1 },
            { t: 1 },
            { 'o.x': 1 },
            { 'r.k': 1, 'r.v': 1 },
            { g: -1, d: 1 },
            { m: 1 },
          ),
        ),
        undefined,
      );
  });
  it.each(cases.FILTERS)('%s', async (filter) => {
    expect(
      await difference({ find: 'c', filter: parse(filter), sort: { _id: 1 } }),
    ).toBeUndefined();
  });
  it.each(cases.FINDS)('%s', async (rest) => {
    expect(await difference({ find: 'c', sort: { _id: 1 }, ...parse(rest) })).toBeUndefined();
  });
});

describe('expressions', () => {
  beforeAll(load);
  it.each(cases.EXPRESSIONS)('%s', async (text) => {
    expect(
      await difference({ aggregate: 'c', pipeline: [{ $project: { x: parse(text) } }] }),
    ).toBeUndefined();
  });
});

describe('writes and pipelines', () => {
  it.each([
    ...cases.UPDATES.map((update) => `{ update: 'c', updates: [{ q: { _id: 1 }, u: ${update} }] }`),
    ...cases.COMMANDS,
    ...cases.PIPELINES.map((pipeline) => `{ aggregate: 'c', pipeline: ${pipeline} }`),
  ])('%s', async (command) => {
    await load();
    expect(await difference(parse(command))).toBeUndefined();
    for (const find of ['c', 'other'])
      expect(await difference({ find, sort: { _id: 1 } })).toBeUndefined();
  });
});

describe('text search', () => {
  const score = { $meta: 'textScore' };
  const texts = [
    ['Java Hut', 'Coffee and cakes'],
    ['Burger Buns', 'Gourmet hamburgers, baked daily'],
    ['Coffee Shop', 'Just coffee, coffee and more coffee'],
    ['Clothes Clothes Clothes', ['Discount clothing', 'coffee-coloured shoes']],
    ['Java Shopping', "Indonesian goods: it's the baker's café"],
    ['coffee', 'Running_shoes 4 you, at 3.50 or so; who can, will'],
  ];
  const c = texts.map(([name, about], _id) => ({ _id, name, about })) as any;
  describe.each([
    { key: { name: 'text', about: 'text' } },
    { key: { '$**': 'text' }, weights: { name: 4 } },
    { key: { about: 'text' }, default_language: 'none' },
  ])('%j', (index) => {
    beforeAll(async () => {
      await pair.load({ c });
      await pair.both({ createIndexes: 'c', indexes: [{ ...index, name: 'words' }] } as any);
    });
    it.each([
      'java coffee shop',
      '"coffee shop"',
      '"offee" java',
      'java shop -coffee',
      'coffee -"coffee shop"',
      'coffee-shoes',
      '-coffee',
      'BAKING baker',
      'cafe',
      'the and',
      'can will just',
      'running 50',
      '',
    ])('%s', async ($search) => {
      const filter = { $text: { $search } };
      const pipeline = [
        { $match: filter },
        { $project: { score: { $round: [score, 9] } } },
        { $sort: { score: -1, _id: 1 } },
      ];
      expect(await difference({ aggregate: 'c', pipeline })).toBeUndefined();
      expect(await difference({ find: 'c', filter, sort: { score, _id: 1 } })).toBeUndefined();
    });
    it('adds the score to a whole document', async () => {
      const filter = { $text: { $search: 'cakes' } };
      expect(await difference({ find: 'c', filter, projection: { score } })).toBeUndefined();
    });
  });
});

it.each([{}, { validationLevel: 'moderate' }, { validationAction: 'warn' }])(
  'validates with %j',
  async (options) => {
    await load();
    const validator = { $jsonSchema: { required: ['m'] }, g: { $in: ['a', 'b'] } };
    const documents = [{ _id: 7 }, { _id: 8, m: 1, g: 'a' }, { _id: 9, m: 1, g: 'z' }];
    const updates = [1, 3].map((_id) => ({ q: { _id }, u: { $set: { g: 'z' } } }));
    for (const command of [
      { collMod: 'c', validator, ...options },
      { insert: 'c', documents, ordered: false },
      { update: 'c', updates, ordered: false },
      { find: 'c', sort: { _id: 1 } },
      { collMod: 'c', validator: {}, validationLevel: 'strict', validationAction: 'error' },
    ])
      expect(await difference(command)).toBeUndefined();
  },
);

describe('generated cases', () => {
  const scalar = fc.constantFrom<any>(
    null,
    0,
    1,
    2,
    1.5,
    2n,
    new Double(1),
    new Decimal('2.0'),
    Number.NaN,
    '',
    'a',
    'b',
    true,
    new Date(0),
  );
  const object = (of: fc.Arbitrary<any>) =>
    fc.record({ a: of, b: of }, { requiredKeys: [], noNullPrototype: true });
  const list = (of: fc.Arbitrary<any>) => fc.array(of, { maxLength: 3 });
  const value = fc.oneof(
    scalar,
    scalar,
    list(scalar),
    object(scalar),
    list(fc.oneof(scalar, object(fc.oneof(scalar, list(scalar))), list(scalar))),
  );
  const documents = fc.array(
    fc.record({ a: value, b: scalar, c: scalar }, { requiredKeys: [], noNullPrototype: true }),
    { minLength: 25, maxLength: 25 },
  );
  const path = fc.constantFrom('a', 'b', 'c', 'a.a', 'a.b');
  const entry = (key: fc.Arbitrary<string>, of: fc.Arbitrary<any>) =>
    fc.tuple(key, of).map(([name, each]) => ({ [name]: each }));
  const merged = (of: fc.Arbitrary<any>) =>
    fc.array(of, { minLength: 1, maxLength: 2 }).map((parts) => Object.assign({}, ...parts));
  const comparison = merged(
    fc.oneof(
      entry(
        fc.constantFrom('$eq', '$ne', '$gt', '$gte', '$lt', '$lte'),
        fc.oneof(scalar, scalar, value),
      ),
      entry(fc.constantFrom('$in', '$nin', '$all'), list(scalar)),
      entry(fc.constantFrom('$exists', '$size'), fc.constantFrom(0, 1)),
    ),
  );
  const condition = fc.oneof(
    scalar,
    comparison,
    comparison,
    entry(fc.constantFrom('$not', '$elemMatch'), comparison),
    entry(fc.constant('$elemMatch'), object(scalar)),
  );
  const simple = merged(entry(path, condition));
  const filter = fc.oneof(
    simple,
    simple,
    entry(fc.constantFrom('$or', '$and', '$nor'), fc.tuple(simple, simple)),
  );
  const sort = fc.oneof(
    fc.constant({}),
    merged(entry(fc.constantFrom('b', 'c'), fc.constantFrom(1, -1))),
    entry(path, fc.constantFrom(1, -1)),
  );
  const update = fc.oneof(
    entry(
      fc.constantFrom('$set', '$min', '$max', '$push', '$addToSet', '$pull', '$unset'),
      entry(path, value),
    ),
    entry(fc.constantFrom('$inc', '$mul'), entry(path, fc.constantFrom<any>(2, 0.5, 3n))),
  );
  const seed = (docs: any[]) => pair.load({ c: docs.map((doc, _id) => ({ _id, ...doc })) });

  it('finds the same documents, and indexes change nothing', () =>
    fc.assert(
      fc.asyncProperty(
        documents,
        fc.array(fc.tuple(filter, sort), { minLength: 60, maxLength: 60 }),
        async (docs, queries) => {
          await seed(docs);
          const commands = queries.map(([filter, sort]) => ({ find: 'c', filter, sort }));
          for (const command of commands)
            expect(
              await difference({ ...command, sort: { ...command.sort, _id: 1 } }),
            ).toBeUndefined();
          const before = commands.map((command) => pair.ours(command));
          expect(
            pair.ours(indexOn({ a: 1 }, { 'a.a': -1, 'a.b': 1 }, { b: 1, c: -1 }, { c: 1 })),
          ).toEqual([]);
          commands.forEach((command, at) =>
            expect([command, pair.ours(command)]).toEqual([command, before[at]]),
          );
        },
      ),
      { endOnFailure: true },
    ));

  it('computes with dates alike', async () => {
    // Before 1970, mongod's $dateAdd loses a second of any time that has milliseconds.
    const date = fc.date({
      min: new Date('1976-01-01'),
      max: new Date('2036-01-01'),
      noInvalidDate: true,
    });
    await seed(fc.sample(fc.tuple(date, date), 300).map(([a, b]) => ({ a, b })));
    for (const unit of ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second'])
      for (const x of [
        { $dateDiff: { startDate: '$a', endDate: '$b', unit } },
        { $dateTrunc: { date: '$a', unit, binSize: 3 } },
        { $dateAdd: { startDate: '$a', unit, amount: -5 } },
      ])
        expect(
          await difference({ aggregate: 'c', pipeline: [{ $project: { x } }] }),
        ).toBeUndefined();
    const x = {
      $dateToString: {
        date: '$a',
        format: '%Y %j %U %V %G %u %w %b %H:%M',
        timezone: 'Pacific/Auckland',
      },
    };
    expect(await difference({ aggregate: 'c', pipeline: [{ $project: { x } }] })).toBeUndefined();
  });

  it.each('year quarter month week day hour minute second millisecond'.split(' '))(
    'counts and truncates by the %s alike, before 1970 too',
    async (unit) => {
      const date = fc.date({
        min: new Date('1890-01-01'),
        max: new Date('2050-01-01'),
        noInvalidDate: true,
      });
      await seed(fc.sample(fc.tuple(date, date), 200).map(([a, b]) => ({ a, b })));
      for (const start of [
        {},
        { startOfWeek: 'Monday' },
        { startOfWeek: 'sat' },
        { startOfWeek: null },
        { startOfWeek: 'x' },
      ])
        for (const x of [
          { $dateDiff: { startDate: '$a', endDate: '$b', unit, ...start } },
          { $dateTrunc: { date: '$a', unit, ...start } },
          { $dateTrunc: { date: '$a', unit, binSize: 7, ...start } },
        ])
          expect(
            await difference({ aggregate: 'c', pipeline: [{ $project: { x } }] }),
          ).toBeUndefined();
    },
  );

  it('updates and groups alike', () =>
    fc.assert(
      fc.asyncProperty(
        documents,
        fc.array(update, { minLength: 25, maxLength: 25 }),
        path,
        async (docs, updates, key) => {
          // MongoDB counts arithmetic on NaN as a modification, though the document stays the same.
          await seed(parse(shellText(docs, { exact: true }).replaceAll('NaN', '7')));
          expect(
            await difference({
              aggregate: 'c',
              pipeline: [
                { $group: { _id: `$${key}`, ids: { $push: '$_id' }, first: { $min: '$_id' } } },
                { $unset: '_id' },
                { $sort: { first: 1 } },
              ],
            }),
          ).toBeUndefined();
          for (const [_id, u] of updates.entries())
            expect(await difference({ update: 'c', updates: [{ q: { _id }, u }] })).toBeUndefined();
          expect(await difference({ find: 'c', sort: { _id: 1 } })).toBeUndefined();
        },
      ),
      { endOnFailure: true },
    ));
});
