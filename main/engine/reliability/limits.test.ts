import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { problemOf } from '../../../operators/core/problem';
import { parseProcess } from '../../../operators/core/process';
import { useEngine } from '../../../testing/engine';
import { chain, operator, processOf } from '../../../testing/processes';
import { readLesson } from '../lessons/shelf';

const sluice = useEngine();
const many = <T>(count: number, each: (at: number) => T) =>
  Array.from({ length: count }, (_, at) => each(at));
const nested = (depth: number, open: string, inner: string, close: string) =>
  open.repeat(depth) + inner + close.repeat(depth);
const script =
  (language: string, text: string, more = {}) =>
  async () => {
    const report: any = await sluice.engine.receive(
      `${language}.run`,
      { console: '', text, remember: false, ...more },
      {},
    );
    return report.problem?.message;
  };
const file = (name: string, text: () => string) => () => sluice.read(text(), {}, name);
const opened = (process: () => object) => () =>
  parseProcess(JSON.stringify(process()), 'a.process.json');
const nests = (depth: number): object =>
  processOf(
    depth ? [operator(`n${depth}`, 'nest', {}, { inner: nests(depth - 1) as any })] : [],
    [],
  );
/** A long file that takes no room on the disk. */
function padded(name: string, start: string, bytes: number) {
  const path = sluice.file(name, start);
  truncateSync(path, bytes);
  return path;
}
function manyFiles() {
  for (let at = 0; at <= 10_000; at++) sluice.file(`many/${at}.csv`, '');
  return 'many/*.csv';
}
const lesson = (steps: number, rows: number) => () => {
  const step = (at: number) => ({
    id: `s${at}`,
    title: 'Count',
    text: 'Count.',
    do: { in: 'sql', script: 'SELECT 1' },
    check: { rows: many(rows, () => [1]) },
  });
  const file = sluice.file(
    'a.lesson.json',
    JSON.stringify({ format: 'sluice-lesson', version: 1, title: 'A', steps: many(steps, step) }),
  );
  return readLesson({ id: 'a', file, home: sluice.folder });
};
const DEEP = 50_000;

const KEYSPACE = `CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}`;

/** Each goes past a limit of docs/limits.md. */
const CASES: [limit: string, attempt: () => unknown, refusal: string][] = [
  [
    'operators in a process',
    opened(() =>
      processOf(
        many(5001, (at) => operator(`s${at}`, 'limit')),
        [],
      ),
    ),
    'more than 5,000 operators',
  ],
  ['Nests in Nests', opened(() => nests(33)), 'more than 32 deep'],
  [
    'nesting in a saved file',
    () =>
      parseProcess(
        JSON.stringify(chain(['limit', { rows: 7 }])).replace('7', nested(DEEP, '[', '', ']')),
        'a.process.json',
      ),
    'more than 200 deep',
  ],
  [
    'columns of a Pivot',
    () =>
      sluice.run(
        chain(
          ['sql', { query: 'SELECT range AS a FROM range(1001)' }],
          ['pivot', { column: 'a', summaries: [{ function: 'sum', column: 'a' }] }],
        ),
      ),
    'more than 1,000 different',
  ],
  [
    'bins',
    () =>
      sluice.run(
        chain(['sql', { query: 'SELECT 1 AS a' }], ['discretize', { column: 'a', bins: 501 }]),
      ),
    'at most 500 bins',
  ],
  [
    'words of an n-gram',
    () =>
      sluice.run(
        chain(['sql', { query: `SELECT 'a' AS a` }], ['n-grams', { column: 'a', size: 101 }]),
      ),
    'at most 100 words',
  ],
  ['a script’s length', () => script('sql', ' '.repeat(64_000_001))(), '64000000 characters'],
  [
    'brackets in SQL',
    script('sql', `SELECT ${nested(DEEP, '(', '1', ')')}`),
    'depth limit of 1000',
  ],
  ['a chain in SQL', script('sql', `SELECT 1${'+1'.repeat(DEEP)}`), 'depth limit of 1000'],
  ['brackets in HiveQL', script('hive', `SELECT ${nested(101, '(', '1', ')')}`), 'nested 100 deep'],
  ['a chain in HiveQL', script('hive', `SELECT 1${'+1'.repeat(1100)}`), 'depth limit of 1000'],
  [
    'CASE in HiveQL',
    script('hive', `SELECT ${nested(5000, 'CASE WHEN true THEN ', '1', ' END')}`),
    'nested too deeply',
  ],
  [
    'brackets in Cypher',
    script('cypher', `RETURN ${nested(DEEP, '[', '1', ']')}`),
    'more than 200 levels',
  ],
  [
    'subqueries in Cypher',
    script('cypher', nested(DEEP, 'CALL { ', 'RETURN 1 AS a', ' } RETURN a')),
    'more than 200 levels',
  ],
  ['a chain in Cypher', script('cypher', `RETURN 1${'+1'.repeat(DEEP)}`), 'too long a chain'],
  ['range() in Cypher', script('cypher', 'RETURN range(0, 20000001)'), 'at most 20,000,000'],
  [
    'brackets in SPARQL',
    script('sparql', `SELECT * ${nested(DEEP, '{', '', '}')}`),
    'nested too deeply',
  ],
  [
    'types in CQL',
    script(
      'cql',
      `${KEYSPACE}; CREATE TABLE k.t (a int PRIMARY KEY, b ${nested(DEEP, 'list<', 'int', '>')})`,
    ),
    'nested 8 deep',
  ],
  [
    'values in CQL',
    script('cql', KEYSPACE.replace('1', nested(DEEP, '[', '1', ']'))),
    'nested 16 deep',
  ],
  [
    'a document’s depth',
    script('mongo', `db.a.insertOne(${nested(102, '{a:', '1', '}')})`),
    'at most 100 levels',
  ],
  [
    'a document’s size',
    script('mongo', `db.a.insertOne({a: 'x'.repeat(2 ** 24)})`),
    'at most 16 MB',
  ],
  [
    'a collection’s indexes',
    script('mongo', `for (let i = 0; i < 65; i++) db.a.createIndex({['f' + i]: 1})`),
    'at most 64 indexes',
  ],
  [
    'parts of a transfer',
    script('sqoop', 'sqoop import --connect jdbc:sqlite:a.db --table t -m 257'),
    'from 1 to 256',
  ],
  [
    'columns of delimited text',
    file(
      'a.csv',
      () => `${many(10_001, (at) => `c${at}`).join()}\n${many(10_001, String).join()}\n`,
    ),
    'more than 10,000 columns',
  ],
  [
    'a delimited row',
    file('a.csv', () => `a,b\n1,${'x'.repeat(34_000_000)}\n`),
    'longer than 32 MB',
  ],
  [
    'fields of JSON',
    file('a.json', () => JSON.stringify([Object.fromEntries(many(10_001, (at) => [`f${at}`, 1]))])),
    'more than 10,000 different fields',
  ],
  [
    'a plain line',
    () => sluice.run(chain(['import', { file: padded('a.log', 'x'.repeat(70_000), 257e6) }])),
    'longer than 256 MB',
  ],
  [
    'a record of JSON',
    file('a.jsonl', () => `{"a": "${'x'.repeat(2 ** 28)}"}`),
    'longer than 256 MB',
  ],
  [
    'files in an import',
    () => sluice.run(chain(['import', { file: manyFiles() }])),
    'More than 10,000 files',
  ],
  [
    'items of a loop',
    () =>
      sluice.report(
        processOf([operator('l', 'loop-values', { values: many(10_001, String).join('\n') })], []),
      ),
    'may have 10,000 items',
  ],
  [
    'columns of a sheet',
    async () => {
      await sluice.sql(`CREATE TABLE t (${many(16_385, (at) => `c${at} INT`).join()})`);
      await sluice.engine.call('table.export', { name: 't', settings: { file: 't.xlsx' } });
    },
    '16,384 columns',
  ],
  [
    'cells for the clipboard',
    async () => {
      const { id } = (await sluice.script('FROM range(5000001)')).outcomes[0]!.handle!;
      await sluice.engine.call('result.text', {
        id,
        offset: 0,
        limit: 5_000_001,
        columns: [0],
        header: false,
      });
    },
    'which takes 5,000,000',
  ],
  [
    'a mail’s attachments',
    async () => {
      await sluice.sql(`CREATE TABLE t AS SELECT repeat('x', 1000) AS x FROM range(13000)`);
      const mail = {
        to: 'ann@example.com',
        subject: 'Hi',
        attachments: [{ table: 't' }, { table: 't' }],
      };
      await sluice.report(processOf([operator('m', 'send-email', mail)], []));
    },
    'attachments are over 25 MB',
  ],
  ['steps of a lesson', lesson(201, 1), 'at steps, Too big: expected array to have <=200 items'],
  ['rows of a lesson’s check', lesson(1, 5001), '<=5000 items'],
  [
    'the shell’s memory',
    script('mongo', `const all = []; for (;;) all.push(new ArrayBuffer(2 ** 26))`),
    'more than the 512 MB',
  ],
  [
    'the shell’s output',
    script('mongo', `const x = 'x'.repeat(1e5); for (;;) print(x)`),
    'more than 32 million characters',
  ],
  [
    '$range',
    script(
      'mongo',
      `db.a.insertOne({}); db.a.aggregate([{$set: {a: {$range: [0, 5000001]}}}]).toArray()`,
    ),
    'too many elements',
  ],
  [
    'fields of documents in a table',
    async () => {
      await script(
        'mongo',
        `const d = {}; for (let i = 0; i < 5001; i++) d['f' + i] = 1; db.a.insertOne(d)`,
      )();
      await sluice.run(chain(['retrieve-documents', { collection: 'a' }]));
    },
    'more than 5000 different fields',
  ],
  [
    'a record of a part file',
    () => {
      padded('files/part', '"'.padEnd(70_000, 'x'), 2 ** 28);
      const connect = '--connect jdbc:sqlite:a.db';
      return script(
        'sqoop',
        `eval ${connect} -e 'CREATE TABLE t (a)'\nexport ${connect} --table t --export-dir part`,
      )();
    },
    'longer than 128 MB',
  ],
  ['nesting in JSON', file('a.json', () => nested(DEEP, '{"a":', '1', '}')), 'more than 100 deep'],
  [
    'a SQLite file',
    () => {
      padded('a.db', 'SQLite format 3\0', 1_000_000_001);
      return script('sqlite', 'SELECT 1', { file: 'a.db' })();
    },
    'larger than the 1 GB',
  ],
];

test.each(CASES)('past the limit on %s, the refusal says so', async (_, attempt, refusal) => {
  const said = await Promise.resolve()
    .then(attempt)
    .catch((error) => problemOf(error).message);
  expect(said).toContain(refusal);
});
