// Files that the user chose, and links, in an untrusted workspace.
import { rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { useConfinement } from '../../../testing/confinement';
import { failure } from '../../../testing/engine';
import { temporaryFolder, writeInto } from '../../../testing/folders';
import { MARKER } from '../../../testing/outside';
import { chain, query, typed, type Link } from '../../../testing/processes';

const { sluice, outside, surprises } = useConfinement();
beforeEach(() => sluice.distrust());

test('a file that the user chose is read, but not written, and nor are its neighbours', async () => {
  const file = outside.file('a.csv');
  await sluice.engine.call('workspace.allow', { files: [file], access: 'read' });
  expect(await sluice.rows(chain(['import', { file }]))).toEqual([[MARKER]]);
  expect(
    await surprises<Link[]>(
      [
        [[['import', { file: '$OUT/a.json' }]]],
        [[typed('a\n1'), ['export', { file, ifExists: 'replace' }]]],
      ],
      (links) => failure(sluice.report(chain(...links))),
    ),
  ).toEqual([]);
});

test('every format goes to and from a chosen file, and follows its changes', async () => {
  const folder = temporaryFolder();
  await sluice.sql(`CREATE TABLE t AS SELECT 'a' AS word, 1 AS n`);
  for (const format of ['csv', 'csv.gz', 'json', 'jsonl', 'xlsx', 'parquet', 'avro']) {
    const file = path.join(folder, `t.${format}`);
    for (const access of ['write', 'read'] as const)
      await sluice.engine.call('workspace.allow', { files: [file], access });
    await sluice.engine.call('table.export', { name: 't', settings: { file } });
    expect(await sluice.rows(chain(['import', { file }]))).toEqual([['a', 1]]);
  }
  const file = writeInto(folder, 't.csv', 'word,n\nb,2\n');
  expect(await sluice.rows(chain(['import', { file }]))).toEqual([['b', 2]]);
});

test('a link made while it is open leads nowhere', async () => {
  symlinkSync(outside.folder, path.join(sluice.folder, 'door'));
  symlinkSync(outside.file('new.csv'), path.join(sluice.folder, 'dangling.csv'));
  expect(
    await surprises<Link[]>(
      [
        [[['import', { file: 'door/a.csv' }]]],
        [[['import', { file: '*/a.csv' }]]],
        [[query(`FROM '${sluice.folder}/door/a.csv'`)]],
        [[typed('a\n1'), ['export', { file: 'door/new.csv' }]]],
        [[typed('a\n1'), ['export', { file: 'dangling.csv' }]]],
      ],
      (links) => failure(sluice.report(chain(...links))),
    ),
  ).toEqual([]);
});

test.each(['.sluice', 'state', 'documents', 'files/deep/door'])(
  'it does not open with a link at %s',
  async (name) => {
    const link = sluice.file(`${name}.tmp`, '').slice(0, -4);
    await sluice.engine.close();
    rmSync(link, { recursive: true, force: true });
    symlinkSync(outside.folder, link);
    expect(await failure(sluice.open())).toMatchObject({
      code: 'untrusted',
      message: `“${name}” is a link, which could lead out of ${sluice.folder}.`,
    });
    rmSync(link);
    await sluice.open();
  },
);
