import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Process } from '../../../operators/core/process';
import { failure } from '../../../testing/engine';
import { writeInto } from '../../../testing/folders';
import { graphRunners } from '../../../testing/graph';
import { useHandOut } from '../../../testing/hand-outs';
import { lessonIn } from '../../../testing/lessons';
import { mongo } from '../../../testing/mongo';
import { notebookOf } from '../../../testing/notebooks';
import { MARKER, useOutside } from '../../../testing/outside';
import { chain, operator, processOf, query, typed } from '../../../testing/processes';
import { script } from '../../../testing/workflows';

const { teacher, student, post, handOut } = useHandOut();
const outside = useOutside();

const create = (name: string, process: Process) =>
  teacher.engine.call('process.create', { name, process });

async function studentRuns(name: string) {
  const source = await student.engine.call('process.read', {
    path: `processes/${name}.process.json`,
  });
  const { results } = await student.engine.call('process.run', source);
  return results[0] && (await student.table(results[0].handle)).rows;
}

test('every store arrives, with its tags, and without what was deleted from it', async () => {
  const { cypher, sparql } = graphRunners(teacher);
  await teacher.sql(`CREATE TABLE people AS SELECT 'ada' AS name, 12345678901234567890.12 AS n;
    INSERT INTO people VALUES ('deleted-row', 1); CREATE TABLE answers AS SELECT 'deleted-table' AS a; CHECKPOINT;
    DELETE FROM people WHERE n = 1; DROP TABLE answers;
    CREATE TABLE names AS SELECT name FROM people; CREATE MACRO loud(a) AS upper(a);
    CREATE VIEW shouts AS SELECT loud(name) AS shout FROM people`);
  const people = { kind: 'table', name: 'people' } as const;
  await teacher.engine.call('tag.change', {
    dataset: people,
    column: 'name',
    tag: 'PII',
    change: 'add',
  });
  teacher.file('files/e/a.csv', 'x,1\n');
  await teacher.hive(
    `CREATE EXTERNAL TABLE e (a STRING, n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '/e'`,
  );
  await mongo(
    teacher,
    `db.pets.createIndex({ name: 1 }); db.pets.insertMany([{ name: 'deleted-document' }, { name: 'rex' }])`,
  );
  await mongo(teacher, `db.pets.deleteOne({ name: 'deleted-document' })`);
  await cypher(
    `CREATE (:P {name: 'a'})-[:R]->(:P {name: 'b'}), (:Gone {name: 'deleted-node'}); MATCH (n:Gone) DELETE n`,
  );
  await sparql(`INSERT DATA { <urn:a> <urn:b> "kept", "deleted-triple" }`);
  await sparql(`DELETE DATA { <urn:a> <urn:b> "deleted-triple" }`);

  const { parts, tags, everyByte } = await handOut();
  expect(parts).toEqual({
    Tables: ['e', 'names', 'people', 'shouts'],
    Collections: ['pets'],
    Graphs: ['property graph', 'triples'],
    Files: ['catalog.json', 'files/e/_table', 'files/e/a.csv'],
  });
  expect(everyByte).toContain('rex');
  expect(everyByte.match(/deleted-\w+/g)).toBeNull();
  expect(await student.engine.call('workspace.info', {})).toMatchObject({
    isTrusted: false,
    isConfined: true,
  });
  expect(await student.sql('FROM people, shouts')).toEqual([
    ['ada', '12345678901234567890.12', 'ADA'],
  ]);
  expect(await student.hive('SELECT * FROM e')).toEqual([['x', 1]]);
  expect(await mongo(student, `[db.pets.distinct('name'), db.pets.getIndexes().length]`)).toEqual([
    ['rex'],
    2,
  ]);
  expect(await graphRunners(student).cypher('MATCH (a)-->(b) RETURN a.name, b.name')).toEqual([
    ['a', 'b'],
  ]);
  expect(await graphRunners(student).sparql('SELECT ?o { ?s ?p ?o }')).toEqual([['kept']]);

  expect(tags).toEqual(['PII']);
  for (const name of ['names', 'shouts'])
    expect(await student.engine.call('tag.within', { kind: 'table', name })).toEqual(['PII']);
  expect(await teacher.engine.call('tag.audit', { limit: 1 })).toMatchObject([
    { subject: 'a hand-out', destination: post.file },
  ]);
  await student.sql('CREATE TABLE more AS FROM names');
  expect(await student.engine.call('tag.within', { kind: 'table', name: 'more' })).toEqual(['PII']);
});

test('secrets and the user’s own doings stay behind', async () => {
  const { engine } = teacher;
  const connection = {
    name: 'shop',
    kind: 'postgresql',
    host: '127.0.0.1',
    port: outside.port,
  } as const;
  await engine.call('connection.save', { connection, password: 'private-1' });
  await engine.call('workspace.trust', { trusted: true });
  await engine.call('sql.run', { console: 'a', text: `SELECT 'private-2'`, remember: true });
  await teacher
    .report(processOf([script('fails', `SELECT error('private-3')`)], []))
    .catch(() => undefined);
  const sqoop = 'sqoop list-tables --connect jdbc:postgresql://127.0.0.1/d';
  const notebook = notebookOf([
    `%sqoop ${sqoop} --password private-4`,
    `%sqoop ${sqoop} --password-file 'files/my word.txt'`,
  ]);
  teacher.file('notebooks/n.notebook.json', notebook);
  const steps = [script('s', `${sqoop} --password private-5`, { language: 'sqoop' })];
  teacher.file('processes/p.process.json', JSON.stringify(processOf(steps, [])));
  for (const name of [
    'files/my word.txt',
    'files/server.key',
    '.env',
    '.git/config',
    'outbox/a.eml',
    'trash/a.process.json',
    'schedules.json',
    'old.sluice',
  ])
    teacher.file(name, 'private-6');
  symlinkSync(outside.file('a.csv'), path.join(teacher.folder, 'files', 'link.csv'));

  const { names, everyByte, messages } = await handOut();
  expect(everyByte.match(/private-\d|kept-outside/g)).toBeNull();
  expect(names.filter((name) => name.includes('.'))).toEqual([
    'connections.json',
    'notebooks/n.notebook.json',
    'processes/p.process.json',
    'tables.duckdb',
    'workspace.json',
  ]);
  expect(messages.toSorted()).toEqual([
    'files/link.csv is left out: it is a link.',
    'files/my word.txt is left out: it holds a password.',
    'files/server.key is left out: it may hold a key or a password.',
    'notebooks/n.notebook.json goes in without the passwords in it.',
    'processes/p.process.json goes in without the passwords in it.',
  ]);
  expect((await student.engine.call('run.list', { limit: 5 })).runs).toEqual([]);
  expect(
    (await failure(student.engine.call('connection.tables', { connection: 'shop' }))).code,
  ).toBe('untrusted');
});

test('files that are linked from elsewhere come along', async () => {
  const own = teacher.file('files/own.csv', 'word\nown\n');
  await create(
    'full',
    chain(['import', { file: own, moreFiles: [{ file: outside.file('*.csv') }] }]),
  );
  const parameters = [{ name: 'data', type: 'file' as const, value: outside.file('a.db') }];
  await create('asked', {
    ...chain(['retrieve-sqlite', { file: '%{data}', table: 't' }]),
    parameters,
  });
  await create('watching', chain(['watch-folder', { folder: outside.folder }]));
  const { messages } = await handOut();
  expect(await studentRuns('full')).toEqual([['own'], [MARKER]]);
  expect(await studentRuns('asked')).toEqual([[MARKER]]);
  const linked = `files/linked/${path.basename(outside.folder)}`;
  expect(messages.toSorted()).toEqual([
    `${outside.folder} is left out: it is a folder outside the workspace.`,
    `${outside.file('a.csv')} goes in as ${linked}/a.csv.`,
    `${outside.file('a.db')} goes in as ${linked}/a.db.`,
  ]);
});

test('what a process wrote elsewhere, it writes inside the hand-out', async () => {
  const [file, database] = [outside.file('out.csv'), outside.file('out.db')];
  await create('csv', chain(typed('n\n1'), ['export', { file }]));
  await create('sqlite', chain(typed('n\n1'), ['store-sqlite', { file: database, table: 't' }]));
  const { everyByte, messages } = await handOut();
  const linked = `files/linked/${path.basename(outside.folder)}`;
  expect(everyByte).not.toContain(outside.folder);
  expect(messages).toContain(`${file} will be written as ${linked}/out.csv.`);
  for (const name of ['csv', 'sqlite']) await studentRuns(name);
  expect(readdirSync(path.join(student.folder, linked)).toSorted()).toEqual(['out.csv', 'out.db']);
});

test('an untrusted workspace is handed back without the files that it names elsewhere', async () => {
  await create('p', chain(['import', { file: outside.file('a.csv') }]));
  await teacher.distrust();
  expect((await failure(handOut())).code).toBe('untrusted');
  await teacher.engine.call('workspace.allow', { files: [post.file], access: 'write' });
  const { everyByte, messages } = await handOut();
  expect(everyByte).not.toContain(MARKER);
  expect(messages).toEqual([`${outside.file('a.csv')} is left out: the workspace is not trusted.`]);
});

test('one process takes what it reads, and nothing else', async () => {
  await teacher.sql(`CREATE TABLE kinds (id INT PRIMARY KEY); INSERT INTO kinds VALUES (2);
    CREATE TABLE sales (n INT REFERENCES kinds (id)); INSERT INTO sales VALUES (2);
    CREATE MACRO twice(n) AS 2 * n; CREATE VIEW doubled AS SELECT twice(n) AS n FROM sales;
    CREATE TABLE answers AS SELECT 'private-1' AS a; CREATE MACRO solution() AS 'private-2'`);
  teacher.file('files/e/a.csv', '10\n');
  teacher.file('files/marks.csv', 'private-3');
  await teacher.hive(
    `CREATE EXTERNAL TABLE ext (n INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '/e'`,
  );
  await mongo(teacher, `db.pets.insertOne({ n: 100 }); db.marks.insertOne({ a: 'private-4' })`);
  await graphRunners(teacher).cypher(`CREATE ({a: 'private-5'})`);
  teacher.file('files/more.csv', 'n\n1000\n');
  const inputs = [
    operator('a', 'retrieve', { table: 'doubled' }),
    operator('b', 'retrieve-documents', { collection: 'pets' }),
    operator('c', 'import', { file: '../files/more.csv' }),
    operator('sum', 'sql', {
      query: 'SELECT in1.n + in2.n + in3.n + ext.n AS total FROM in1, in2, in3, ext',
    }),
    operator('keep', 'store', { table: 'answers' }),
  ];
  await create(
    'inner',
    processOf(inputs, [
      'a.out > sum.in1',
      'b.out > sum.in2',
      'c.out > sum.in3',
      'sum.out > keep.in',
    ]),
  );
  await create('other', chain(typed('a\nprivate-6')));
  const steps = [operator('run', 'run-process', { file: 'inner.process.json' })];
  const { parts, everyByte } = await handOut(await create('outer', processOf(steps, [])));
  expect(parts).toEqual({
    Processes: ['inner', 'outer'],
    Tables: ['doubled', 'ext', 'kinds', 'sales'],
    Collections: ['pets'],
    Files: ['files/e/_table', 'files/e/a.csv', 'files/more.csv'],
  });
  expect(everyByte.match(/private-\d|answers.{0,4}AS/g)).toBeNull();
  await studentRuns('outer');
  expect(await student.sql('SELECT total::INT FROM answers')).toEqual([[1114]]);
});

test('a process from outside the workspace arrives in the repository', async () => {
  const process = path.join(post.folder, 'sales.process.json');
  writeInto(post.folder, 'data/a.csv', 'n\n7\n');
  writeInto(
    post.folder,
    'sales.process.json',
    JSON.stringify(chain(['import', { file: 'data/a.csv' }], query('FROM in1'))),
  );
  const { names } = await handOut(process);
  expect(names.filter((name) => name.includes('.'))).toEqual([
    'files/linked/data/a.csv',
    'processes/sales.process.json',
    'workspace.json',
  ]);
  expect(await studentRuns('sales')).toEqual([[7]]);
});

test('a save that fails or is cancelled leaves the earlier file', async () => {
  const save = (replace: boolean, job = {}) =>
    teacher.engine.call('handOut.save', { file: post.file, replace }, job);
  await save(false);
  const before = readFileSync(post.file);
  expect((await failure(save(false))).code).toBe('file-exists');
  expect((await failure(save(true, { signal: AbortSignal.abort() }))).code).toBe('cancelled');
  teacher.file('files/what?.csv', '');
  expect((await failure(save(true))).message).toBe(
    'This cannot be a hand-out: “workspace/files/what?.csv” has a character that Windows does not allow.',
  );
  expect([readdirSync(post.folder), readFileSync(post.file)]).toEqual([['a.sluice'], before]);
});

test('tables keep their order, keys, sequences, generated columns and triggers', async () => {
  await teacher.sql(`CREATE SCHEMA hr; CREATE SEQUENCE ids START 10;
    CREATE TABLE hr.staff (place INT PRIMARY KEY DEFAULT nextval('ids'), twice AS (2 * place),
      boss INT REFERENCES hr.staff (place), mentor INT REFERENCES hr.staff (place));
    CREATE TABLE hr.hirings (n INT);
    CREATE TRIGGER hired AFTER INSERT ON hr.staff FOR EACH STATEMENT INSERT INTO hr.hirings VALUES (1);
    INSERT INTO hr.staff VALUES (7, NULL, NULL), (1, NULL, NULL); INSERT INTO hr.staff VALUES (5, 7, NULL), (2, NULL, NULL);
    INSERT INTO hr.staff (boss, mentor) VALUES (7, 5); UPDATE hr.staff SET boss = 10 WHERE place = 1`);
  await teacher.reopen();
  await handOut();
  expect(await student.sql('FROM hr.staff')).toEqual(await teacher.sql('FROM hr.staff'));
  expect((await student.script('INSERT INTO hr.staff VALUES (3, 99, 7)')).problem?.code).toBe(
    'constraint',
  );
  await student.sql('INSERT INTO hr.staff (boss) VALUES (1)');
  expect(
    await student.sql('SELECT max(place) > 10, (SELECT count(*) FROM hr.hirings) FROM hr.staff'),
  ).toEqual([[true, 4]]);
});

test('a lesson that was begun goes on in a hand-out, and another starts there', async () => {
  const { steps } = (await lessonIn(teacher, 'trucks').start()).lesson;
  await lessonIn(teacher, 'trucks').play(steps[0]!.id);
  await handOut();
  const [trucks, sqoop] = [lessonIn(student, 'trucks'), lessonIn(student, 'sqoop')];
  expect((await trucks.read()).done).toEqual([steps[0]!.id]);
  for (const { id } of steps.slice(1))
    expect(await trucks.play(id)).toMatchObject({ isRight: true });
  for (const { id } of (await sqoop.start()).lesson.steps)
    expect(await sqoop.play(id)).toMatchObject({ isRight: true });
}, 60_000);
