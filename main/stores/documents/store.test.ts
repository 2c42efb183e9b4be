import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Datastore from '@seald-io/nedb';
import fc from 'fast-check';
import { beforeEach, expect, it } from 'vitest';
import { COMMAND, commandIn } from '../../../testing/command';
import { temporaryFolder } from '../../../testing/folders';
import { fileOf } from './collection-files';
import { EmbeddedBackend } from './embedded-backend';
import { DocumentStore } from './store';

let folder = '';
beforeEach(() => void (folder = temporaryFolder()));

function open(limit?: number) {
  const store = new DocumentStore(
    folder,
    { isCancelled: () => false, onProgress: () => undefined },
    limit,
  );
  const backend = new EmbeddedBackend(store);
  return {
    store,
    run: (command: any) => backend.command('test', command),
    find: (more = {}) => [...backend.cursor('test', { find: 'c', ...more })],
  };
}

async function twoCommits() {
  const { store, run } = open();
  for (const _id of [2, 1]) {
    run({ insert: 'c', documents: [{ _id, word: 'kept' }] });
    await store.save();
  }
  return fileOf(folder, 'test.c');
}

it('writes a datafile that NeDB reads', async () => {
  const datastore = new Datastore({ filename: await twoCommits(), corruptAlertThreshold: 0 });
  await datastore.loadDatabaseAsync();
  expect(await datastore.countAsync({})).toBe(4);
  expect(
    open()
      .find()
      .map(({ _id }) => _id),
  ).toEqual([2, 1]);
});

it.each([
  ['a changed letter', (text: string) => text.replace('kept', 'kelp')],
  ['a lost line', (text: string) => text.slice(text.indexOf('\n') + 1)],
  ['nothing', () => ''],
])('refuses a file with %s, and leaves it alone', async (_, spoil) => {
  const file = await twoCommits();
  const spoiled = spoil(readFileSync(file, 'utf8'));
  writeFileSync(file, spoiled);
  expect(() => open().find()).toThrow(/damaged at line 1/);
  expect(readFileSync(file, 'utf8')).toBe(spoiled);
});

it('sets an unfinished write aside, and says so', async () => {
  appendFileSync(await twoCommits(), '{"_id":"0000');
  const { store, find } = open();
  expect(find()).toHaveLength(2);
  expect(readFileSync(/moved to (.*)\.$/.exec(store.notices[0]!.hint!)![1]!, 'utf8')).toBe(
    '{"_id":"0000',
  );
});

it('keeps an acknowledged write through kill -9', async () => {
  const script = 'db.c.insertOne({ _id: 1 }); print("x".repeat(5e6))';
  const child = spawn(process.execPath, [
    COMMAND,
    '--workspace',
    path.join(folder, 'workspace'),
    'mongo',
    '-e',
    script,
  ]);
  await once(child.stdout, 'readable');
  child.kill('SIGKILL');
  expect((await once(child, 'exit'))[1]).toBe('SIGKILL');
  expect(commandIn(folder)(['mongo', '--json', '-e', 'db.c.find()']).json()).toEqual([{ _id: 1 }]);
});

it('refuses to grow past its limit', () => {
  const { run, find } = open(1000);
  expect(() => run({ insert: 'c', documents: Array.from({ length: 100 }, () => ({})) })).toThrow(
    /most that a collection can hold/,
  );
  expect(find()).toEqual([]);
});

it('stays in step with its indexes and its file, through writes and rollbacks', async () => {
  const small = fc.integer({ min: 0, max: 4 });
  const value = fc.oneof(small, fc.array(small, { maxLength: 2 }));
  const step = fc.oneof(
    fc.constantFrom('save', 'rollBack'),
    fc.tuple(value, small).map(([a, u]) => ({ insert: 'c', documents: [{ a, u }] })),
    fc.tuple(small, value, small).map(([was, a, by]) => ({
      update: 'c',
      updates: [{ q: { a: was }, u: { $set: { a }, $inc: { u: by } }, multi: true }],
    })),
    small.map((a) => ({ delete: 'c', deletes: [{ q: { a }, limit: 1 }] })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 40 }), async (steps) => {
      const { store, run, find } = open();
      run({ drop: 'c' });
      run({
        createIndexes: 'c',
        indexes: [
          { key: { a: 1 }, name: 'a' },
          { key: { u: -1 }, name: 'u', unique: true },
        ],
      });
      await store.save();
      for (const each of steps) {
        await (typeof each === 'string' ? store[each]() : run(each));
        for (const query of [{ filter: { a: { $gte: 2 } } }, { sort: { u: 1 } }])
          expect(find(query)).toEqual(find({ ...query, hint: { $natural: 1 } }));
      }
      await store.save();
      expect(open().find()).toEqual(find());
    }),
  );
});

it('compacts a file that is mostly old versions', async () => {
  const { store, run, find } = open();
  run({ insert: 'c', documents: Array.from({ length: 12_000 }, (_, _id) => ({ _id })) });
  await store.save();
  run({ delete: 'c', deletes: [{ q: { _id: { $lt: 11_998 } }, limit: 0 }] });
  await store.save();
  run({ delete: 'c', deletes: [{ q: { _id: 11_998 }, limit: 0 }] });
  await store.save();
  expect(store.sizeOnDisk('test.c')).toBeLessThan(1000);
  expect([find(), open().find()]).toEqual([[{ _id: 11_999 }], [{ _id: 11_999 }]]);
});
