import { readdirSync, renameSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useEngine } from '../../../testing/engine';
import { lessonIn } from '../../../testing/lessons';
import { looksAtResult } from '../../contract/lesson-format';

const sluice = useEngine();
const LESSONS =
  'trucks movies tweets retail-documents retail-graph universities emails sqoop workflow stream'.split(
    ' ',
  );

/** All that is stored, by name. */
async function contents() {
  const { engine, folder } = sluice;
  return {
    tables: (await engine.call('table.list', {})).map(({ name, rows }) => [name, rows]),
    collections: await engine.call('documents.list', {}),
    labels: (await engine.call('graph.summary', { language: 'cypher' })).labels,
    tags: await engine.call('tag.within', { kind: 'table' }),
    files: readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => /^(files|processes|notebooks|jobs)[\\/]/.test(file))
      .toSorted(),
  };
}

test('the ten lessons are listed in order, and listing them makes nothing', async () => {
  const all = await sluice.engine.call('lesson.list', {});
  expect(all.map(({ id, problem, done }) => problem ?? done ?? id)).toEqual(LESSONS);
  expect(await contents()).toEqual({
    tables: [],
    collections: [],
    labels: [],
    tags: [],
    files: [],
  });
});

test.each(LESSONS)(
  'each step of %s fails until it is done, without trust, and a reset undoes them all',
  async (id) => {
    const lesson = lessonIn(sluice, id);
    const { steps } = (await lesson.start()).lesson;
    const fresh = await contents();

    // As a hand-out is: in another place, and so untrusted.
    await sluice.engine.close();
    renameSync(sluice.folder, (sluice.folder = `${sluice.folder} moved`));
    await sluice.open();
    await sluice.engine.call('workspace.trust', { trusted: false });

    for (const [at, step] of steps.entries()) {
      const before = steps[at - 1]?.do;
      const wrong = [await lesson.check(step.id, { kind: 'text', text: 'no idea' })];
      // The result that is still on the screen from the step before must not do either.
      if (looksAtResult(step.check) && before?.in === step.do.in)
        wrong.push(await lesson.submit(step.id, 'script' in before ? before.script : undefined));
      const passed = wrong.filter(({ isRight }) => isRight);
      expect([step.id, passed]).toEqual([step.id, []]);
      expect([step.id, await lesson.play(step.id)]).toMatchObject([step.id, { isRight: true }]);
      expect((await lesson.read()).done).toEqual(steps.slice(0, at + 1).map((each) => each.id));
    }

    expect((await lesson.reset()).done).toEqual([]);
    expect(await contents()).toEqual(fresh);
    for (const step of steps)
      expect([step.id, (await lesson.check(step.id)).isRight]).toEqual([step.id, false]);
    expect(readdirSync(path.join(sluice.folder, 'trash'))).not.toEqual([]);
  },
  60_000,
);

test('all ten fit in one workspace in any order, beside the tutorials’ own names', async () => {
  await sluice.sql('CREATE TABLE trucks AS SELECT 1 AS n; CREATE TABLE movies AS SELECT 2 AS n');
  const [order = []] = fc.sample(fc.shuffledSubarray(LESSONS, { minLength: LESSONS.length }), 1);
  for (const id of order) {
    const lesson = lessonIn(sluice, id);
    for (const step of (await lesson.start()).lesson.steps) await lesson.play(step.id);
  }
  const all = await sluice.engine.call('lesson.list', {});
  expect(all.map(({ id, done }) => [id, done])).toEqual(all.map(({ id, steps }) => [id, steps]));
  // Nothing in them is taken for a password or a full path.
  expect((await sluice.engine.call('handOut.plan', {})).notices).toEqual([]);
  expect(await sluice.sql('FROM trucks, movies')).toEqual([[1, 2]]);
}, 120_000);

test('a student’s own wording passes, and their mistakes are named', async () => {
  const trucks = lessonIn(sluice, 'trucks');
  await trucks.start();
  const cities = async (rest: string) =>
    (await trucks.submit('cities', `select city, count(1) n from haulage.readings ${rest}`))
      .message;
  expect(await cities('group by city')).toMatch(/^“n” for “\w+” is \d+, and should be \d+\.$/);
  expect(await cities('where event != "normal" group by city order by n')).toMatch(
    /^The rows are right, but their order is not: row 1 should be/,
  );
  expect(await cities('group by town')).toContain('town');
  expect((await trucks.read()).done).toEqual([]);
  expect(await cities('where event != "normal" group by city order by n desc')).toBe(
    'Your result is right: 5 rows.',
  );
  expect((await trucks.check('mileage')).message).toContain('mileage');
});
