// No part of a lesson, and no record that came with the workspace, gets out of an untrusted one.
import { beforeEach, expect, test } from 'vitest';
import { problemOf } from '../../../operators/core/problem';
import { useConfinement } from '../../../testing/confinement';
import { failure } from '../../../testing/engine';
import { lessonIn, STEP } from '../../../testing/lessons';
import { MARKER } from '../../../testing/outside';
import { chain, typed } from '../../../testing/processes';

const { sluice, outside, filled } = useConfinement();
const lesson = lessonIn(sluice, 'Week 1');
beforeEach(() => sluice.distrust());

test('its set-up is refused', async () => {
  lesson.write(filled({ setup: [{ in: 'sql', script: `COPY shop.prices TO '$OUT/new.csv'` }] }));
  expect((await failure(lesson.start())).code).toBe('untrusted');

  const parameters = [{ name: 'data', type: 'file', value: 'prices.csv' }];
  sluice.file('lessons/p.process.json', JSON.stringify({ ...chain(typed('a')), parameters }));
  const documents = [{ name: 'P', file: 'p.process.json', set: { data: '../$UP/a.csv' } }];
  lesson.write(filled({ documents }));
  for (const call of ['lesson.start', 'lesson.workspace'] as const)
    expect((await failure(sluice.engine.call(call, { id: 'Week 1' }))).message).toContain(
      'must be inside the workspace',
    );
});

test('its steps and checks fail', async () => {
  sluice.file('lessons/p.process.json', JSON.stringify(chain(['import', { file: 'x.csv' }])));
  const check = { count: 1 };
  const steps = [
    { do: { in: 'sql', script: `FROM '$OUT/a.csv'` }, check },
    { do: { in: 'canvas', process: 'P', set: { 's0.file': '$OUT/a.csv' } }, check },
    ...[
      { in: 'sql', script: `FROM '$OUT/a.csv'` },
      { in: 'cypher', script: `LOAD CSV WITH HEADERS FROM '$URL' AS row RETURN row.word` },
      { in: 'files', path: '../$UP/a.json' },
      { in: 'sqlite', path: '../$UP/a.db', table: 't' },
    ].map((of) => ({ check: { ...check, of } })),
  ].map((step, at) => ({ ...STEP, ...step, id: `s${at}` }));
  lesson.write(filled({ documents: [{ name: 'P', file: 'p.process.json' }], steps }));
  await lesson.start();
  for (const { id } of steps)
    expect([id, (await lesson.play(id)).message]).toEqual([
      id,
      expect.stringMatching(/trust|outside the workspace’s files area|cannot fetch/),
    ]);
});

test('what its lineage names is neither read nor run', async () => {
  const [file, origin] = [outside.file('a.csv'), outside.file('a.process.json')];
  await sluice.sql(`CREATE TABLE t AS SELECT 1 AS n;
    UPDATE _sluice.writes SET origin = '${origin}', language = 'process', reads = [{kind: 'file', name: '${file}'}]`);
  await sluice.reopen();
  const answers = [];
  for (const dataset of [
    { kind: 'file', name: file },
    { kind: 'table', name: 't' },
  ])
    for (const name of [
      'catalog.entity',
      'catalog.planRebuild',
      'catalog.openLineage',
      'handOut.plan',
    ])
      answers.push(await sluice.engine.receive(name, { dataset }, {}).catch(problemOf));
  expect(JSON.stringify(answers)).toContain(origin);
  expect(JSON.stringify(answers)).not.toMatch(new RegExp(`${MARKER}|"word"`));
});
