// What changes when a workspace gains or loses trust.
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { LanguageId } from '../../../operators/core/languages';
import { useConfinement } from '../../../testing/confinement';
import { failure } from '../../../testing/engine';
import { temporaryFolder, writeInto } from '../../../testing/folders';
import { MARKER } from '../../../testing/outside';
import { chain, typed } from '../../../testing/processes';
import { isTrusted } from '../../stores/workspace/trust';

const { sluice, outside, filled, problemIn, surprises } = useConfinement();

test('trust frees its operators at once, and its SQL when it opens again', async () => {
  await sluice.distrust();
  const file = outside.file('a.csv');
  await sluice.engine.call('workspace.trust', { trusted: true });
  expect(await sluice.rows(chain(['import', { file }]))).toEqual([[MARKER]]);
  expect(await sluice.engine.call('workspace.info', {})).toMatchObject({
    isTrusted: true,
    isConfined: true,
  });
  await sluice.reopen();
  expect(await sluice.sql(`FROM '${file}'`)).toEqual([[MARKER]]);
});

test('views and macros that were stored while it was trusted stay inside', async () => {
  await sluice.sql(
    filled(`CREATE VIEW v AS FROM '$OUT/a.csv';
      CREATE MACRO rows_of() AS TABLE FROM '$OUT/a.csv';
      CREATE MACRO word_of() AS (SELECT word FROM '$OUT/a.csv')`),
  );
  expect(await sluice.sql('FROM v')).toEqual([[MARKER]]);
  await sluice.distrust();
  expect(
    await surprises<[LanguageId, string]>(
      [
        [['sql', 'FROM v']],
        [['sql', 'FROM rows_of()']],
        [['sql', 'SELECT word_of()']],
        [['hive', 'SELECT * FROM v'], 'bad-query'],
      ],
      (each) => problemIn(...each),
    ),
  ).toEqual([]);
  const preview = sluice.preview(chain(['retrieve', { table: 'v' }]), 's0.out');
  expect((await failure(preview)).code).toBe('untrusted');
  expect(await sluice.engine.call('table.list', {})).toMatchObject([{ name: 'v' }]);
});

test('its catalog still shows what came from outside', async () => {
  await sluice.report(
    chain(['import', { file: outside.file('a.csv') }], ['store', { table: 't' }]),
  );
  await sluice.distrust();
  const dataset = { kind: 'table', name: 't' } as const;
  expect(await sluice.engine.call('catalog.entity', { dataset })).toMatchObject({ rows: 1 });
  for (const answer of [
    await sluice.engine.call('catalog.lineage', { dataset, limit: 10 }),
    await sluice.engine.call('catalog.openLineage', { dataset }),
  ])
    expect(JSON.stringify(answer)).toContain(outside.file('a.csv'));
});

test('the same address is reached once the workspace is trusted', async () => {
  const text = `LOAD CSV WITH HEADERS FROM '${outside.url('a.csv')}' AS row RETURN row.word`;
  const { outcomes } = await sluice.engine.call('cypher.run', {
    console: 'a',
    text,
    remember: false,
  });
  expect((await sluice.table(outcomes[0]!.handle!)).rows).toEqual([[MARKER]]);
  expect(outside.visits.splice(0)).toHaveLength(1);
});

test('a process of an untrusted workspace does not borrow another’s trust', async () => {
  const other = temporaryFolder();
  writeInto(other, 'workspace.json', readFileSync(path.join(sluice.folder, 'workspace.json')));
  const process = chain(typed('a\n1'));
  const file = writeInto(other, 'processes/p.process.json', JSON.stringify(process));
  for (const call of [
    sluice.engine.call('process.read', { path: file }),
    sluice.report(process, { path: file }),
  ].map(failure))
    expect((await call).code).toBe('foreign-document');
  rmSync(path.join(other, 'workspace.json'));
  expect((await sluice.engine.call('process.read', { path: file })).process).toEqual(process);
  rmSync(other, { recursive: true });
});

test.each([
  ['sales.csv', true],
  ['schedules.json', false],
  ['processes/a.process.json', false],
  ['a.notebook.json', false],
])('a new workspace in a folder that holds %s is the user’s own: %s', async (name, isOwn) => {
  const workspace = temporaryFolder();
  writeInto(workspace, name, '');
  await sluice.reopen({ workspace });
  expect(isTrusted(workspace)).toBe(isOwn);
  await sluice.reopen();
  rmSync(workspace, { recursive: true });
});
