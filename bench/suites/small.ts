// What a class feels most: the first small job in each language, from a cold start.
import path from 'node:path';
import { saveText } from '../../main/formats/text-file';
import { scratchFolder } from '../inputs';
import { median, sideBySide, timed, type Finding } from '../measure';
import { command, scriptByHand } from '../runners';
import { clickToPaint, launch } from '../window';

const SCRIPTS = {
  sql: `CREATE TABLE t AS SELECT range AS n FROM range(100); SELECT sum(n) FROM t`,
  hive: `CREATE TABLE t (s STRING) STORED AS ORC; INSERT INTO t VALUES ('a b a');
    SELECT w, count(*) FROM t LATERAL VIEW explode(split(s, ' ')) e AS w GROUP BY w`,
  cql: `CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
    CREATE TABLE k.t (a int PRIMARY KEY); INSERT INTO k.t (a) VALUES (1); SELECT * FROM k.t`,
  mongo: `db.t.insertMany([{ n: 1 }, { n: 2 }]); db.t.find({ n: { $gt: 1 } })`,
  cypher: `CREATE (:A {n: 1})-[:R]->(:B); MATCH (a)-->(b) RETURN a.n`,
  sparql: `SELECT (count(*) AS ?n) { ?s ?p ?o }`,
};

const RESULT = '.paragraph .ag-cell, .paragraph-documents';

async function inWindow(language: string, script: string): Promise<number> {
  const folder = scratchFolder();
  const paragraphs = [{ id: 'only', text: `%${language} ${script}` }];
  await saveText(
    path.join(folder, 'workspace', 'notebooks', 'Small.notebook.json'),
    JSON.stringify({ format: 'sluice-notebook', version: 1, paragraphs }),
  );
  const { app, page } = await launch(folder);
  await page.getByRole('button', { name: 'Small' }).click();
  await page.waitForTimeout(1000);
  const run = page.getByRole('button', { name: 'Run all' });
  return clickToPaint(page, run, RESULT).finally(() => app.close());
}

export async function* suite(): AsyncIterable<Finding> {
  const beside = async (name: string, args: string[]): Promise<Finding> => ({
    name: `${name}: whole command, beside a Node script on DuckDB`,
    target: { extra: 300 },
    ...(await sideBySide(
      () => timed(() => command(args)),
      () => timed(() => scriptByHand('SELECT 1')),
    )),
  });
  for (const [language, script] of Object.entries(SCRIPTS))
    yield await beside(language, [language, '-e', script]);

  const [file, database] = ['small.csv', 'small.db'].map((name) =>
    path.join(scratchFolder(), name),
  ) as [string, string];
  await saveText(file, 'city,visits\nOslo,3\nLima,4\n');
  await saveText(database, '');
  command(['sql', '--sqlite', database, '-e', 'CREATE TABLE t AS SELECT 1 AS n']);
  yield await beside('import', ['import', file, '--as', 't']);
  yield await beside('SQLite', ['sql', '--sqlite', database, '-e', 'SELECT * FROM t']);
  yield await beside('sqoop', [
    'sqoop',
    'import',
    '--connect',
    `jdbc:sqlite:${database}`,
    '--table',
    't',
    '-m',
    '1',
  ]);

  for (const [language, script] of Object.entries(SCRIPTS)) {
    const times = [];
    for (let round = 0; round < 3; round++) times.push(await inWindow(language, script));
    yield {
      name: `${language}: a notebook’s first run, click to rows`,
      sluice: median(times),
      target: 'none',
    };
  }
}
