import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { failure, useEngine } from '../../../testing/engine';
import { temporaryFolder, writeInto } from '../../../testing/folders';
import { lessonIn, STEP } from '../../../testing/lessons';
import { chain } from '../../../testing/processes';
import { answerIn } from '../../contract/lessons';

const sluice = useEngine();
const lesson = lessonIn(sluice, 'Week 1');
const within = (...parts: string[]) => path.join(sluice.folder, ...parts);
const withCheck = (check: object) => ({ steps: [{ ...STEP, check }] });
const script = (language: 'mongo' | 'cypher', text: string) =>
  sluice.engine.call(`${language}.run`, { console: 'test', text, remember: false });

describe('a teacher’s lesson', () => {
  test('is listed first, is checked against its solution, and keeps its progress', async () => {
    lesson.write();
    expect((await sluice.engine.call('lesson.list', {}))[0]).toMatchObject({
      id: 'Week 1',
      steps: 1,
    });
    expect((await failure(lesson.check('total'))).code).toBe('not-started');
    await Promise.all([lesson.start(), lesson.start()]);
    expect(await lesson.submit('total', 'SELECT max(price) FROM shop.prices')).toEqual({
      isRight: false,
      message: '“max(price)” is 4, and should be 9.75.',
    });
    expect((await lesson.submit('total', 'SELECT 9.750')).isRight).toBe(true);
    await sluice.reopen();
    expect((await lesson.start()).done).toEqual(['total']);
  });

  test('does not count a check that a reset overtook', async () => {
    lesson.write(withCheck({ count: 1 }));
    await lesson.start();
    const slow = lesson.submit('total', 'SELECT sleep_ms(700)');
    await setTimeout(100);
    await Promise.allSettled([slow, lesson.reset()]);
    expect((await lesson.read()).done).toEqual([]);
  });

  test('quotes no value in the window while a tag masks', async () => {
    lesson.write({
      steps: [{ ...STEP, do: { in: 'sql', script: 'SELECT item FROM shop.prices' } }],
    });
    await lesson.start();
    const dataset = { kind: 'table', name: 'shop.prices' } as const;
    await sluice.engine.call('tag.change', { dataset, column: 'item', tag: 'PII', change: 'add' });
    const query = 'SELECT item FROM shop.prices WHERE price < 4';
    const answer = answerIn((await sluice.script(query)).outcomes);
    const plain = 'Your result has 2 rows, and should have 3. It lacks (“jam”).';
    expect((await lesson.check('total', answer)).message).toBe(plain);
    await sluice.engine.call('tag.save', { name: 'PII', masks: true });
    expect((await lesson.check('total', answer)).message).toBe(plain.replace('“jam”', '••••••'));
    expect((await lesson.submit('total', query)).message).toBe(plain);
  });

  test('takes the place of a shipped one of its name', async () => {
    lessonIn(sluice, 'trucks').write();
    const all = await sluice.engine.call('lesson.list', {});
    expect(all.filter(({ id }) => id === 'trucks').map(({ title }) => title)).toEqual(['Prices']);
  });

  test('runs nothing when it is read, and its checks cannot write', async () => {
    const of = { in: 'sql', script: 'DROP TABLE mine' };
    await sluice.sql('CREATE TABLE mine AS SELECT 1');
    lesson.write({
      setup: [{ in: 'sql', script: 'CREATE TABLE made AS SELECT 1' }],
      steps: [
        { ...STEP, check: { of, count: 0 } },
        { ...STEP, id: 'own', do: of },
      ],
    });
    await lesson.read();
    expect(await sluice.sql('SHOW TABLES')).toEqual([['mine']]);
    await lesson.start();
    expect((await lesson.check('total')).isRight).toBe(false);
    expect((await lesson.submit('own', 'SELECT 1')).isRight).toBe(false);
    expect(await sluice.sql('SHOW TABLES')).toEqual([['made'], ['mine']]);
  });

  test('is set up again after a set-up that failed', async () => {
    lesson.write({ setup: [{ in: 'sql', script: 'FROM nowhere' }] });
    expect((await failure(lesson.start())).message).toMatch(
      /^Script 1 of the lesson’s setup.*nowhere/,
    );
    expect((await lesson.read()).isStarted).toBe(false);
    lesson.write();
    await lesson.start();
    expect(await sluice.sql('SELECT count(*) FROM shop.prices')).toEqual([[3]]);
  });

  test('gives back a process that was deleted, and keeps one that was edited', async () => {
    const process = chain(['import', { file: '%{prices}' }], ['limit', { rows: 1 }]);
    process.parameters = [{ name: 'prices', type: 'file', value: 'prices.csv' }];
    sluice.file('lessons/first.process.json', JSON.stringify(process));
    lesson.write({
      documents: [{ name: 'First', file: 'first.process.json' }],
      steps: [
        {
          ...STEP,
          do: { in: 'canvas', process: 'First', set: { 's1.rows': 2 } },
          check: { count: 2 },
        },
      ],
    });
    const { documents } = await lesson.start();
    const saved = () => JSON.parse(readFileSync(within(documents.First!), 'utf8'));
    expect(saved().parameters[0].value).toBe('../files/lessons/Week 1/prices.csv');
    expect((await lesson.submit('total')).message).toBe(
      'Your result has 1 row, and should have 2.',
    );
    await lesson.play('total');
    await lesson.start();
    expect(saved().operators[1].settings.rows).toBe(2);
    rmSync(within(documents.First!));
    await lesson.start();
    expect(saved().operators[1].settings.rows).toBe(1);
  });

  test('compares more documents than the shell first shows', async () => {
    const rows = Array.from({ length: 50 }, (_, n) => [n]);
    const insert = 'db.c.insertMany(Array.from({length: 50}, (_, _id) => ({_id})))';
    lesson.write({
      setup: [{ in: 'mongo', script: insert }],
      steps: [{ ...STEP, do: { in: 'mongo', script: 'db.c.find()' }, check: { rows } }],
    });
    await lesson.start();
    expect((await lesson.submit('total', 'db.c.find({_id: {$ne: 44}})')).message).toBe(
      'Your result has 49 rows, and should have 50. It lacks (44).',
    );
    expect((await lesson.play('total')).isRight).toBe(true);
  });
});

describe('a faulty file', () => {
  test.each([
    [{ version: 2 }, 'saved by a newer Sluice (format 2'],
    [{ format: 'sluice-process' }, 'it is not a Sluice lesson'],
    [{ steps: [] }, 'at steps, '],
    [{ step: [] }, 'Unrecognized key: "step"'],
    [{ steps: [STEP, STEP] }, 'at step 2, id, an earlier step has the id “total”'],
    [{ steps: [{ ...STEP, title: undefined }] }, 'at step 1, title, this is missing'],
    [
      { steps: [{ ...STEP, do: { in: 'sh', script: 'ls' } }] },
      'at step 1, do, in, this must be one of sql, hive',
    ],
    [{ steps: [{ ...STEP, do: { in: 'runs' } }] }, 'this step gives no result'],
    [
      { steps: [{ ...STEP, do: { in: 'canvas', process: 'X' }, check: { count: 1 } }] },
      'documents has no process “X”',
    ],
    [withCheck({ orderd: true }), 'at step 1, check, Unrecognized key: "orderd"'],
    [withCheck({ rows: [[1], [1, 2]] }), 'one value for each column'],
    [withCheck({ of: STEP.do }), 'needs rows, count or atLeast'],
    [withCheck({ answers: ['a'], count: 1 }), 'one of answers, carries or rows'],
    [withCheck({ rows: [[2 ** 60]] }), 'write it in quotes'],
    [{ files: ['gone.csv'] }, 'the file “gone.csv” is missing'],
    [{ files: ['../../outside.csv'] }, 'must be inside the workspace'],
  ])('%j is named, and leaves the other lessons alone', async (more, message) => {
    lesson.write(more);
    const [first, ...rest] = await sluice.engine.call('lesson.list', {});
    expect(first?.problem?.message).toContain('Week 1.lesson.json');
    expect(first?.problem?.message).toContain(message);
    expect(rest.filter(({ problem }) => !problem)).toHaveLength(10);
    expect(await failure(lesson.start())).toEqual(first?.problem);
    expect(existsSync(within('files'))).toBe(false);
  });

  test('that is not JSON is given its line', async () => {
    sluice.file('lessons/Week 1.lesson.json', '{\n"format": "sluice-lesson",\n"title" "x"}');
    expect((await failure(lesson.read())).message).toContain('not valid JSON at line 3');
  });

  test('cannot bring in a file by a link or a full path', async () => {
    const outside = writeInto(temporaryFolder(), 'private.csv', 'a\n1\n');
    for (const file of [outside, 'link.csv', within('lessons/prices.csv')]) {
      lesson.write({ files: [file] });
      if (file === 'link.csv') symlinkSync(outside, within('lessons', file));
      expect((await failure(lesson.start())).message).toContain('must be inside the workspace');
    }
    rmSync(path.dirname(outside), { recursive: true });
  });
});

describe('the user’s own work', () => {
  const makes = { tables: ['totals'], collections: ['notes'], labels: ['Stall'] };

  test('stops a lesson that would overwrite it', async () => {
    lesson.write({ makes });
    await sluice.sql('CREATE TABLE Totals AS SELECT 7');
    await script('mongo', 'db.notes.insertOne({})');
    await script('cypher', 'CREATE (:Stall)');
    sluice.file('files/lessons/Week 1/mine.txt', 'mine');
    for (const attempt of [lesson.start, lesson.reset])
      expect((await failure(attempt())).message).toBe(
        'This workspace already has the folder /lessons/Week 1, the table “totals”, the collection “notes” and the nodes labelled “Stall”, which the lesson would overwrite.',
      );
    expect(await sluice.sql('FROM totals')).toEqual([[7]]);
  });

  test('is not claimed by a later edit of the lesson, or by a second lesson', async () => {
    lesson.write({ makes });
    await lesson.start();
    await sluice.sql('CREATE TABLE mine AS SELECT 7');
    lesson.write({ makes: { tables: ['mine'] } });
    expect((await failure(lesson.reset())).code).toBe('lesson-clash');
    expect(await sluice.sql('FROM mine')).toEqual([[7]]);
    const second = lessonIn(sluice, 'Week 2');
    second.write({ tables: {}, makes });
    expect((await failure(second.start())).message).toBe(
      'The lesson “Week 1” has taken the table “totals”.',
    );
  });

  test('outlasts a reset', async () => {
    sluice.file('processes/Mine.process.json', JSON.stringify(chain(['limit'])));
    lesson.write({ makes, documents: [{ name: 'Mine', file: '../processes/Mine.process.json' }] });
    expect((await lesson.start()).documents).toEqual({ Mine: 'processes/Mine 2.process.json' });
    await sluice.sql(`CREATE TABLE shop.mine AS FROM shop.prices; CREATE TABLE totals AS SELECT 1;
      DELETE FROM shop.prices`);
    await script('mongo', 'db.notes.insertOne({}); db.mine.insertOne({})');
    await script('cypher', 'CREATE (:Stall), (:Mine)');
    sluice.file('files/lessons/Week 1/mine.txt', 'mine');

    await lesson.reset();
    const tables = await sluice.engine.call('table.list', {});
    expect(tables.map(({ name, rows }) => `${name} ${rows}`)).toEqual([
      'shop.mine 3',
      'shop.prices 3',
    ]);
    expect(await sluice.engine.call('documents.list', {})).toEqual([{ name: 'mine', count: 1 }]);
    expect(
      await sluice.lastRows((await script('cypher', 'MATCH (n) RETURN labels(n)')) as never),
    ).toEqual([[['Mine']]]);
    expect(readdirSync(within('processes'))).toEqual(['Mine 2.process.json', 'Mine.process.json']);
    expect(readdirSync(within('trash'), { recursive: true }).join()).toContain('mine.txt');
  });
});
