import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { catalogOf, table } from '../../../testing/catalog';
import { failure, useEngine } from '../../../testing/engine';
import { chain, operator, processOf } from '../../../testing/processes';
import { MASK } from '../../contract/mask';
import { looksLike } from './personal';

const sluice = useEngine();
const { ancestors, found, page, tag, tagged } = catalogOf(sluice);
const CHAIN = `CREATE TABLE a AS SELECT 1 AS id, 'ann@example.com' AS email;
  CREATE TABLE b AS SELECT id, upper(email) AS loud FROM a;
  CREATE TABLE c AS SELECT id, loud AS word FROM b;`;

test('a tag flows to what was derived before and after it, and says where it came from', async () => {
  await sluice.sql(CHAIN);
  await tag('a.EMAIL');
  await sluice.sql('CREATE TABLE d AS SELECT id, length(word) AS n FROM c');
  expect(await tagged('pii')).toEqual(['a.email', 'b.loud', 'c.word', 'd.n']);
  expect((await page('d')).columns.map(({ tags }) => tags.map(({ from }) => from))).toEqual([
    [],
    [{ dataset: table('a'), column: 'email' }],
  ]);
  expect(await found('kind:table tag:PII column:word')).toEqual(['c']);
  expect((await failure(tag('c.word', 'remove'))).message).toContain('was put on “a.email”');
  await tag('a.email', 'remove');
  expect(await tagged()).toEqual([]);
});

test('a tag follows renames, and outlives a drop', async () => {
  await sluice.sql(CHAIN);
  await tag('a.email');
  await sluice.sql('ALTER TABLE a RENAME email TO mail; ALTER TABLE a RENAME TO people');
  await sluice.reopen();
  expect(await tagged()).toEqual(['b.loud', 'c.word', 'people.mail']);
  await sluice.sql('DROP TABLE people');
  expect(await tagged()).toEqual(['b.loud', 'c.word']);
  await sluice.sql(`CREATE TABLE people AS SELECT 'x' AS mail`);
  expect(await tagged()).toContain('people.mail');
});

test('a stop holds when its step runs again, and not once the step has changed', async () => {
  const step = 'CREATE OR REPLACE TABLE b AS SELECT id, length(email) AS loud FROM a';
  await sluice.sql(`${CHAIN} ${step}; CREATE OR REPLACE TABLE c AS FROM b`);
  await tag('a.email');
  await tag('b.loud', 'stop');
  await sluice.sql(step);
  expect(await tagged()).toEqual(['a.email']);
  await tag('b.loud', 'resume');
  expect(await tagged()).toEqual(['a.email', 'b.loud', 'c.loud']);
  await tag('b.loud', 'stop');
  await sluice.sql('CREATE OR REPLACE TABLE b AS SELECT id, email AS loud FROM a');
  expect(await tagged()).toEqual(['a.email', 'b.loud']);
});

test('where only the dataset is known, the tag covers all of it', async () => {
  const text = `db.people.insertOne({ home: { mail: 'x' } }); db.people.aggregate([{ $out: 'copy' }])`;
  await sluice.engine.call('mongo.run', { console: 'c', text, remember: false });
  await tag('people.home.mail');
  expect(await tagged()).toEqual(['copy', 'people.home.mail']);
  expect(await sluice.engine.call('tag.within', { kind: 'collection', name: 'copy' })).toEqual([
    'PII',
  ]);
});

test('exactly the columns that hold a tagged value carry its tag', async () => {
  const step = fc.tuple(
    fc.constantFrom('CREATE OR REPLACE TABLE $ AS', 'INSERT INTO $'),
    fc.nat(2),
    fc.nat(2),
    fc.subarray(['x', 'y']),
    fc.subarray(['x', 'y']),
  );
  const joined = (columns: string[]) => [...columns, `''`].join(' || ');
  await sluice.sql(`CREATE TABLE origin AS SELECT '!' AS x, '' AS y`);
  await tag('origin.x');
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 7 }), async (steps) => {
      const script = [
        ...[0, 1, 2].map(
          (at) =>
            `CREATE OR REPLACE TABLE t${at} AS ${at ? `SELECT '' AS x, '' AS y` : 'FROM origin'}`,
        ),
        ...steps.map(
          ([verb, to, from, x, y]) =>
            `${verb.replace('$', `t${to}`)} SELECT ${joined(x)} AS x, ${joined(y)} AS y FROM t${from}`,
        ),
      ];
      await sluice.sql(script.join(';'));
      const holding = ['t0.x', 't0.y', 't1.x', 't1.y', 't2.x', 't2.y'].map(
        (name) => `SELECT '${name}' FROM ${name.slice(0, 2)} WHERE ${name} LIKE '%!%'`,
      );
      expect(await tagged()).toEqual([
        'origin.x',
        ...(await sluice.sql(`${holding.join(' UNION ')} ORDER BY 1`)).flat(),
      ]);
    }),
    { numRuns: 12 },
  );
});

test('a result knows its tags, and its masked copy holds none of those values', async () => {
  await sluice.sql(CHAIN);
  await tag('a.email');
  const { id } = (await sluice.script('SELECT id, word AS id FROM c')).outcomes[0]!.handle!;
  expect(await sluice.engine.call('tag.ofResult', { id })).toEqual([[], ['PII']]);
  const masked = await sluice.engine.call('result.mask', { id, columns: [1] });
  expect(await sluice.table(masked)).toMatchObject({ names: ['id', 'id'], rows: [[1, MASK]] });
  const statistics = await sluice.engine.call('result.statistics', { id: masked.id, column: 1 });
  expect(JSON.stringify(statistics)).not.toMatch(/example/i);
});

test('ports carry tags, and a run tells what it would send out', async () => {
  await sluice.sql(CHAIN);
  await tag('a.email');
  const portsOf = (columns: string[]) =>
    sluice.engine.call('tag.ofPorts', {
      path: 'test.process.json',
      process: chain(
        ['retrieve', { table: 'c' }],
        ['select-columns', { columns }],
        ['export', { file: 'out.csv' }],
      ),
    });
  const [safe, tagging] = [await portsOf(['id']), await portsOf(['word'])];
  expect([Object.values(safe.outputs), safe.releases]).toEqual([[['PII']], []]);
  expect(tagging.releases).toEqual([{ destination: 'out.csv', tags: ['PII'] }]);
});

test('a tag flows through a view, and ends at a Mask', async () => {
  await sluice.sql(
    `${CHAIN} CREATE VIEW v AS SELECT id, email AS m FROM a; CREATE TABLE d AS FROM v`,
  );
  await sluice.run(
    chain(
      ['retrieve', { table: 'c' }],
      ['mask', { columns: ['word'], method: 'redact' }],
      ['store', { table: 'safe' }],
    ),
  );
  await tag('a.email');
  expect(await tagged()).toEqual(['a.email', 'b.loud', 'c.word', 'd.m', 'v.m']);
  expect(await ancestors('safe.word')).toEqual(['a.email', 'b.loud', 'c.word']);
  await tag('v.id', 'add', 'Key');
  expect(await tagged('Key')).toEqual(['d.id', 'v.id']);
});

test.each([
  [
    'CREATE VIEW v AS FROM c; CREATE OR REPLACE TABLE c AS SELECT loud AS id, id AS n FROM b; FROM v',
    'id n',
  ],
  [
    'CREATE VIEW v AS SELECT * FROM a; CREATE VIEW w AS FROM v; ALTER TABLE a RENAME email TO m; FROM w',
    'id m',
  ],
  ['CREATE VIEW v AS FROM c; CREATE OR REPLACE TABLE c AS FROM c; FROM v', 'word'],
  ['CREATE VIEW v AS SELECT id * 2 n, word FROM c; ALTER TABLE c ADD x INT; FROM v', 'word'],
  [
    'CREATE TEMP TABLE x (e TEXT); CREATE TEMP VIEW v AS FROM x; INSERT INTO x SELECT email FROM a; FROM v',
    'e',
  ],
  [`SET VARIABLE x = (SELECT email FROM a); SELECT getvariable('x') e`, 'e'],
  [`FROM query('FROM a')`, 'email'],
  ['SELECT bin FROM histogram(a, email)', 'bin'],
  ['PREPARE p AS FROM a; EXECUTE p', 'email'],
  [
    `ATTACH ':memory:' AS m; CREATE TABLE m.x AS FROM a; ALTER TABLE m.x RENAME TO y; FROM m.y`,
    'email',
  ],
  [`ATTACH '@/o.duckdb' AS m; CREATE TABLE m.x AS FROM a; FROM m.x`, 'id email'],
  [`COPY a TO '@/o.csv'; FROM '@/*.csv'`, 'email'],
  [`COPY a TO '@/o.csv'; FROM read_csv('@/' || 'o.csv')`, 'email'],
  [
    `SET VARIABLE f = '@/o'; COPY a TO (getvariable('f')); FROM read_csv([getvariable('f')])`,
    'email',
  ],
  [
    `PREPARE w AS COPY a TO $1; EXECUTE w('@/o'); PREPARE r AS FROM read_csv(?); EXECUTE r('@/o')`,
    'email',
  ],
  [`COPY a TO "@/o.csv"; PREPARE r AS FROM read_csv($f); EXECUTE r(f := '@/o.csv')`, 'email'],
  [
    `COPY a TO '@/o.csv' (HEADER false); FROM read_csv('@/o.csv', header = false)`,
    'column0 column1',
  ],
  [
    `COPY a TO '@/o' (FORMAT parquet, PARTITION_BY id); SELECT email FROM '@/o/**/*.parquet'`,
    'email',
  ],
])('a tag is not lost in %s', async (script, names) => {
  await sluice.sql(CHAIN);
  await tag('a.email');
  const { outcomes, problem } = await sluice.script(script.replaceAll('@', sluice.folder));
  expect(problem).toBeUndefined();
  const { id, columns } = outcomes.at(-1)!.handle!;
  const tags = await sluice.engine.call('tag.ofResult', { id });
  expect(columns.flatMap(({ name }, at) => (tags[at]!.length ? name : [])).join(' ')).toBe(names);
  expect(await found('is:stale kind:file')).toEqual([]);
});

test('a tag flows through macros that an earlier session made', async () => {
  await sluice.sql(`${CHAIN} CREATE MACRO people() AS TABLE FROM a;
    CREATE MACRO mail(n) AS (SELECT email FROM people() WHERE id = n); CREATE MACRO twice(n) AS n * 2`);
  await sluice.reopen();
  await sluice.sql(
    'CREATE TABLE d AS SELECT mail(1) e; CREATE TABLE e AS SELECT twice(id) n FROM a',
  );
  await tag('a.email');
  expect(await tagged()).toEqual(['a.email', 'b.loud', 'c.word', 'd']);
});

test.each([
  `CREATE TABLE d AS FROM c; COPY d TO '@/out'`,
  `EXPORT DATABASE '@/out'`,
  `COPY c TO ('@/' || 'out')`,
  `PREPARE p AS COPY c TO ?; EXECUTE p('@/out')`,
  `ATTACH '@/out' AS m; COPY FROM DATABASE tables TO m`,
])('%s is foreseen and audited', async (script) => {
  await sluice.sql(`${CHAIN} CREATE TABLE plain AS SELECT id FROM a`);
  await tag('a.email');
  const foreseen = (text: string) => sluice.engine.call('tag.ofScript', { text });
  expect(await foreseen(script)).toEqual(['PII']);
  expect([await foreseen('FROM c'), await foreseen(`COPY plain TO 'x.csv'`)]).toEqual([[], []]);
  await sluice.sql(script.replaceAll('@', sluice.folder));
  expect(await sluice.engine.call('tag.audit', { limit: 1 })).toMatchObject([
    { action: 'Exported', subject: 'a.email', destination: 'out' },
  ]);
});

test.each([
  [`{ $set: { seen: true }, '$inc': { n: 1 } }`, ['a.email']],
  [`{ $rename: { email: 'mail' } }`, ['a', 'a.email']],
  [`[{ $set: { mail: { $toUpper: '$email' } } }]`, ['a', 'a.email']],
])('a collection’s tags after the update %s', async (update, places) => {
  const text = `db.a.insertOne({ email: 'x' }); db.a.updateMany({}, ${update})`;
  await sluice.engine.call('mongo.run', { console: 'c', text, remember: false });
  await tag('a.email');
  expect(await tagged()).toEqual(places);
});

test.each([
  ['SET p.seen = true', ['graph.Person.email']],
  ['CREATE (:Address {text: p.email})', ['graph', 'graph.Person.email']],
])('the graph’s tags after %s', async (change, places) => {
  const text = `CREATE (:Person {email: 'x'}); MATCH (p:Person) ${change}`;
  await sluice.engine.call('cypher.run', { console: 'c', text, remember: false });
  await tag('graph.Person.email');
  expect([await tagged(), await found('is:stale')]).toEqual([places, []]);
});

test('mail is foreseen and audited, also from a process that another runs', async () => {
  await sluice.sql(CHAIN);
  await tag('a.email');
  const mail = { to: 'bo@example.com', subject: 'Hi', attachments: [{ table: 'c' }] };
  sluice.file(
    'inner.process.json',
    JSON.stringify(processOf([operator('m', 'send-email', mail)], [])),
  );
  const process = processOf([operator('r', 'run-process', { file: 'inner.process.json' })], []);
  const { releases } = await sluice.engine.call('tag.ofPorts', {
    path: 'test.process.json',
    process,
  });
  expect(releases).toEqual([{ destination: 'bo@example.com', tags: ['PII'] }]);
  await sluice.report(process);
  expect(await sluice.engine.call('tag.audit', { limit: 1 })).toMatchObject([
    { action: 'Mailed', tags: ['PII'] },
  ]);
});

test('a workflow’s exports are foreseen, also of tables that it has yet to make', async () => {
  await sluice.sql(CHAIN);
  await tag('a.email');
  sluice.file(
    'inner.process.json',
    JSON.stringify(chain(['retrieve', { table: 'c' }], ['store', { table: 'stored' }])),
  );
  const script = (text: string, language = 'sql') =>
    ['run-script', { language, script: text }] as const;
  const foreseen = async (...steps: (readonly [string, object])[]) => {
    const process = processOf(
      steps.map(([type, settings], at) => operator(`s${at}`, type, settings)),
      steps.slice(1).map((_, at) => `s${at}.done > s${at + 1}.after`),
    );
    const { releases } = await sluice.engine.call('tag.ofPorts', {
      path: 'test.process.json',
      process,
    });
    return releases.map(({ destination, tags }) => `${destination}: ${tags.join()}`);
  };
  const asked = ['Run Script: PII'];
  expect(await foreseen(script(`COPY c TO 'c.csv'`))).toEqual(asked);
  expect(
    await foreseen(script('export --connection db --table t --hcatalog-table c', 'sqoop')),
  ).toEqual(asked);
  const making = script('INSERT OVERWRITE TABLE made SELECT * FROM c', 'hive');
  expect(await foreseen(making, script(`COPY made TO 'm.csv'`))).toEqual(asked);
  expect(
    await foreseen(
      ['run-process', { file: 'inner.process.json' }],
      script(`COPY stored TO 's.csv'`),
    ),
  ).toEqual(asked);
  const mail = { to: 'bo@example.com', subject: 'Hi', attachments: [{ table: 'made' }] };
  expect(await foreseen(making, ['send-email', mail])).toEqual(['bo@example.com: PII']);
  expect(await foreseen(making, script(`COPY (SELECT 1) TO 'one.csv'`))).toEqual([]);
});

test('a tag follows what triggers write, and so does the cache', async () => {
  await sluice.sql(`${CHAIN} CREATE TABLE log (n INT, m TEXT); CREATE TABLE deep (m TEXT); CREATE TABLE gone (m TEXT);
    CREATE TRIGGER t1 AFTER INSERT ON a REFERENCING NEW TABLE AS added FOR EACH STATEMENT INSERT INTO log SELECT id, email FROM added;
    CREATE TRIGGER t2 AFTER INSERT ON log FOR EACH STATEMENT INSERT INTO deep SELECT m FROM log;
    CREATE TRIGGER t3 AFTER DELETE ON b FOR EACH ROW INSERT INTO gone VALUES (OLD.loud)`);
  await sluice.reopen();
  await tag('a.email');
  const logged = () =>
    sluice.rows(chain(['retrieve', { table: 'log' }], ['aggregate', { summaries: [{}] }]));
  expect(await logged()).toEqual([[0]]);
  await sluice.run(
    chain(['create-table', { rows: 'id,email\n2,bo' }], ['store', { table: 'a', mode: 'append' }]),
  );
  expect(await logged()).toEqual([[1]]);
  await sluice.sql(`INSERT INTO b VALUES (3, 'x')`);
  expect(await tagged()).toEqual(['a.email', 'b.loud', 'c.word', 'deep.m', 'log.m']);
  await sluice.sql('DELETE FROM b');
  expect(await tagged()).toContain('gone');
});

test('a tag on one file is met through a pattern of very many', async () => {
  for (let at = 0; at < 150; at++) sluice.file(`many/${at}.csv`, `email\n${at}@example.com`);
  await sluice.sql(`CREATE TABLE mails AS FROM '${sluice.folder}/many/*.csv'`);
  await tag('many/149.csv');
  expect(await tagged()).toEqual(['mails', 'many/149.csv']);
});

test('a process that computes a file’s name meets its tags', async () => {
  const file = sluice.file('people.csv', 'id,email\n1,ann@example.com');
  await tag('people.csv');
  const read = `FROM read_csv('${file.slice(0, -4)}' || '.csv')`;
  await sluice.run(chain(['sql', { query: read }], ['store', { table: 'read' }]));
  expect(await tagged()).toEqual(['people.csv', 'read.email', 'read.id']);
});

test('the audit log lists an export with the tags of its own time', async () => {
  const exportTo = (file: string) =>
    sluice.engine.call('table.export', { name: 'c', settings: { file } });
  await sluice.sql(CHAIN);
  await exportTo('before.csv');
  await tag('a.email');
  await exportTo('during.csv');
  await sluice.reopen();
  await tag('a.email', 'remove');
  await exportTo('after.csv');
  await sluice.reopen();
  const log = await sluice.engine.call('tag.audit', { limit: 10 });
  expect(log.map(({ action, subject, destination }) => [action, subject, destination])).toEqual([
    ['Untagged', 'a.email', undefined],
    ['Exported', 'a.email', 'during.csv'],
    ['Tagged', 'a.email', undefined],
  ]);
});

test.each([
  ['{"format": "sluice-catalog", "version": 2}', 'newer-file'],
  ['{"format": "sluice-catalog", "tags": 3}', 'broken-file'],
])('a catalog file that cannot be read is left as it is: %s', async (text, code) => {
  sluice.file('catalog.json', text);
  expect((await failure(sluice.engine.call('tag.save', { name: 'PII', masks: true }))).code).toBe(
    code,
  );
  expect(readFileSync(path.join(sluice.folder, 'catalog.json'), 'utf8')).toBe(text);
});

test('personal columns are suggested until they are tagged', async () => {
  await sluice.sql(CHAIN);
  const suggested = async () => (await page('c')).columns.map((column) => column.looksLike);
  expect(await suggested()).toEqual([undefined, 'e-mail addresses']);
  await tag('a.email');
  expect(await suggested()).toEqual([undefined, undefined]);
});

test.each([
  [['+44 20 7946 0958', '(555) 010-4477', '020 7946 0018', ''], 'phone numbers'],
  [['4111 1111 1111 1111', '5555555555554444'], 'card numbers'],
  [['4111 1111 1111 1112', '1688202000123'], undefined],
  [['01/07/2023', '2023-07-01', '01-07-2023 09'], undefined],
  [[], undefined],
])('%j look like %s', (values, expected) => expect(looksLike(values)).toBe(expected));
