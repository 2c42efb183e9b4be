import { expect, test } from 'vitest';
import { writeInto } from '../../../testing/folders';
import { useHandOut } from '../../../testing/hand-outs';
import { lessonIn, STEP } from '../../../testing/lessons';
import { notebookOf } from '../../../testing/notebooks';
import { chain, processOf } from '../../../testing/processes';
import { sqliteBytes } from '../../../testing/sqlite';
import { script } from '../../../testing/workflows';

const { teacher, student, post, handOut } = useHandOut();
const SQOOP = 'sqoop list-tables --connect jdbc:mysql://127.0.0.1/shop';
const tagsOf = (name: string) => student.engine.call('tag.within', { kind: 'table', name });

test('no script, setting, job or input takes its password along, and data stays as it is', async () => {
  const data = 'site,note\nftp://ann:kept@example.com,sqoop import --password kept\n';
  const files = {
    'load.sh': `${SQOOP} --password private-1 --password-file word.txt\n`,
    'files/notes.txt': 'Sign in at mongodb://ann:private-2@127.0.0.1/shop\n',
    'files/options': '--connect\njdbc:mysql://127.0.0.1/shop\n--password\nprivate-3\n',
    'files/job.properties': 'password=private-4\n',
    'files/old.sql': Buffer.from("-- é\nCREATE USER ann PASSWORD 'private-5'", 'latin1'),
    'files/wide.sql': Buffer.from("\uFEFFCREATE USER ann PASSWORD 'private-6'", 'utf16le'),
    'word.txt': 'private-7',
    'jobs/j.sqoop.json': JSON.stringify({
      format: 'sluice-sqoop-job',
      version: 1,
      id: 'j',
      command: ['import', '--connect', 'jdbc:mysql://127.0.0.1/shop', '--password', 'private-8'],
    }),
    'notebooks/n.notebook.json': JSON.stringify({
      ...JSON.parse(
        notebookOf([
          '%sh PGPASSWORD=private-9 psql',
          "%cypher LOAD CSV FROM 'http://ann:private-10@127.0.0.1/a' AS r RETURN r",
        ]),
      ),
      parameters: [{ name: 'db_password', type: 'text', value: 'private-11' }],
    }),
    'processes/p.process.json': JSON.stringify(
      chain(['cypher-query', { query: "LOAD CSV FROM 'http://ann:private-12@127.0.0.1/a' AS r" }]),
    ),
    'files/sites.csv': data,
    'files/mail.txt': 'See ftp://ann:kept@example.com, password=kept',
  };
  for (const file of Object.entries(files)) teacher.file(...file);
  await teacher.engine.call('state.write', { name: 'consoles', value: 'private-13' });
  await teacher.sql(`CREATE TABLE t AS SELECT 1 /* ${SQOOP} -p private-14 */`);

  const { everyByte, messages, files: sent } = await handOut();
  expect(everyByte.replaceAll('\0', '').match(/private-\d+/g)).toBeNull();
  expect(sent).toMatchObject({
    'load.sh': `${SQOOP} --password '********' --password-file word.txt\n`,
    'files/sites.csv': data,
    'files/mail.txt': files['files/mail.txt'],
  });
  expect(messages).toHaveLength(10);
  expect(messages).toContain('load.sh goes in without the passwords in it.');
  expect(messages).toContain('files/old.sql is left out: it holds a password.');
  expect(await student.engine.call('notebook.list', {})).toHaveLength(1);
});

test('nor does a script that one process names', async () => {
  teacher.file('files/load.hql', "CREATE USER ann IDENTIFIED BY 'private-1'");
  const process = processOf([script('s', `FROM read_text('files/load.hql')`)], []);
  const { files } = await handOut(
    await teacher.engine.call('process.create', { name: 'p', process }),
  );
  expect(files['files/load.hql']).toBe("CREATE USER ann IDENTIFIED BY '********'");
});

test('records in JSON and the parts of a table are data, whatever they mention', async () => {
  const post = JSON.stringify({ text: 'Try mysql://ann:kept@db/shop, pass=3' });
  const files = {
    'files/posts.json': `[\n${post}\n]`,
    'files/lines.json': `${post}\n${post}\n`,
    'files/posts/part-m-00000': '1,jdbc:mysql://db/shop?password=kept\n',
    'files/posts/000000_0': '1,jdbc:mysql://db/shop?password=kept\n',
  };
  for (const file of Object.entries(files)) teacher.file(...file);
  expect((await handOut()).files).toMatchObject(files);
});

test('a lesson runs without its password', async () => {
  teacher.file('files/shop.db', await sqliteBytes('CREATE TABLE t (n INT)'));
  const lines = [
    'sqoop list-tables --connect jdbc:sqlite:files/shop.db \\',
    '--password private-1',
  ];
  lessonIn(teacher, 'Week 1').write({
    steps: [{ ...STEP, do: { in: 'sqoop', script: lines }, check: { rows: [['t']] } }],
  });
  expect((await handOut()).everyByte).not.toContain('private-1');
  await lessonIn(student, 'Week 1').start();
  expect(await lessonIn(student, 'Week 1').play('total')).toMatchObject({ isRight: true });
});

test('lineage names no folder of the sender’s, and tags flow along it as they did', async () => {
  const people = writeInto(post.folder, 'ann/data/people.csv', 'name\nada\n');
  const dump = `${post.folder}/ann/dump`;
  const process = chain(['import', { file: people }], ['store', { table: 'people' }]);
  await teacher.report(process, { path: `${post.folder}/ann/load.process.json` });
  await teacher.sql(`COPY (SELECT name, 1 AS part FROM people) TO '${dump}' (PARTITION_BY part);
    CREATE TABLE back AS FROM '${dump}/part=1/data_0.csv'; CREATE TABLE safe AS SELECT len(name) AS n FROM people;
    CREATE MACRO everyone() AS TABLE FROM people`);
  const [file, safe] = [
    { kind: 'file', name: people },
    { kind: 'table', name: 'safe' },
  ] as const;
  await teacher.engine.call('tag.change', { dataset: file, tag: 'PII', change: 'add' });
  await teacher.engine.call('tag.change', {
    dataset: safe,
    column: 'n',
    tag: 'PII',
    change: 'stop',
  });

  const { files } = await handOut();
  const records = JSON.stringify(await student.sql('FROM _sluice.writes')) + files['catalog.json'];
  expect(records).toContain('files/linked/data/people.csv');
  expect(records).not.toContain(post.folder);
  await student.sql('CREATE TABLE called AS FROM everyone()');
  expect(await Promise.all(['people', 'back', 'called', 'safe'].map(tagsOf))).toEqual([
    ['PII'],
    ['PII'],
    ['PII'],
    [],
  ]);
});

test('a stream on a file from elsewhere goes on where it stopped', async () => {
  const file = writeInto(post.folder, 'logs/a.log', 'one\ntwo\n');
  const process = chain(
    ['tail-file', { file, atEnd: 'stop' }],
    ['store', { table: 'lines', mode: 'append' }],
  );
  const path = await teacher.engine.call('process.create', { name: 'tail', process });
  await teacher.report(process, { path });
  await handOut();
  expect(await student.sql('SELECT source FROM _sluice.streams')).toEqual([
    ['tail files/linked/logs/a.log'],
  ]);
  await student.engine.call('process.run', await student.engine.call('process.read', { path }));
  expect(await student.sql('SELECT count(*) FROM lines')).toEqual([[2]]);
});
