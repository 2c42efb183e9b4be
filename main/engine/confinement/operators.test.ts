// No operator, step or call gets out of an untrusted workspace.
import { beforeEach, expect, test } from 'vitest';
import { problemOf } from '../../../operators/core/problem';
import { useConfinement } from '../../../testing/confinement';
import { failure } from '../../../testing/engine';
import { chain, operator, processOf, query, typed, type Link } from '../../../testing/processes';

const { sluice, outside, filled, surprises } = useConfinement();
beforeEach(() => sluice.distrust());

test('no operator reads outside, in a run, a preview or a check', async () => {
  sluice.file('own.csv', 'word\nown\n');
  const readers: Link[] = [
    ['import', { file: '$OUT/a.csv' }],
    ['import', { file: '$UP/a.csv' }],
    ['import', { file: '$OUT/*.csv' }],
    ['import', { file: '*/../$UP/*.csv' }],
    ['import', { file: 'own.csv', moreFiles: [{ file: '$OUT/a.csv' }] }],
    ['retrieve-sqlite', { file: '$OUT/a.db', table: 't' }],
    ['sparql-query', { file: '$OUT/a.ttl', query: 'SELECT * { ?s ?p ?o }' }],
    query(`FROM '$OUT/a.csv'`),
    ['tail-file', { file: '$OUT/a.csv', atEnd: 'stop' }],
    ['watch-folder', { folder: '$OUT', atEnd: 'stop' }],
    ['replay', { from: 'file', file: '$OUT/a.csv' }],
  ];
  const cases = readers.map((link): [Link] => [link]);
  expect(await surprises(cases, (link) => failure(sluice.report(chain(link))))).toEqual([]);
  expect(await surprises(cases, (link) => failure(sluice.preview(chain(link), 's0.out')))).toEqual(
    [],
  );
  expect(await surprises(cases, async (link) => (await sluice.errors(chain(link)))[0])).toEqual([]);
});

test('no operator writes outside, or uses the network or the key for hashing', async () => {
  for (const connection of [
    { name: 'server', kind: 'postgresql', host: '127.0.0.1', port: outside.port },
    { name: 'file', kind: 'sqlite', database: outside.file('a.db') },
  ] as const)
    await sluice.engine.call('connection.save', { connection });
  const rows = typed('word\nown');
  const kafka = { brokers: '127.0.0.1:$PORT', topic: 't' };
  expect(
    await surprises<Link[]>(
      [
        [[rows, ['export', { file: '$OUT/new.csv' }]]],
        [[rows, ['export', { file: '$UP/a.csv', ifExists: 'replace' }]]],
        [[rows, ['export', { file: '$OUT/new.sqlite' }]]],
        [[rows, ['store-sqlite', { file: '$OUT/a.db', table: 'u' }]]],
        [[rows, ['roll-files', { folder: '../$UP' }]], 'outside-files-area'],
        [[rows, ['write-database', { connection: 'server', table: 'u' }]]],
        [[rows, ['write-database', { connection: 'file', table: 'u' }]]],
        [[['read-database', { connection: 'server', table: 't' }]]],
        [[['read-database', { connection: 'file', table: 't' }]]],
        [[rows, ['publish-kafka', kafka]]],
        [[['consume-kafka', kafka]]],
        [[['listen-http', {}]]],
        [[rows, ['mask', { columns: ['word'], method: 'hash' }]]],
      ],
      (links) => failure(sluice.report(chain(...links))),
    ),
  ).toEqual([]);
  const load = filled(`LOAD CSV FROM '$URL' AS row RETURN row`);
  await failure(sluice.report(chain(['cypher-query', { query: load }])));
});

test('no step of a workflow gets out', async () => {
  const connection = { name: 'mail', kind: 'smtp', host: '127.0.0.1', port: outside.port } as const;
  await sluice.engine.call('connection.save', { connection });
  const mail = { connection: 'mail', from: 'a@example.com', to: 'b@example.com', subject: 'a' };
  expect(
    await surprises<[string, object]>(
      [
        [['run-script', { script: `COPY (SELECT 1) TO '$OUT/new.csv'` }]],
        [['send-email', mail]],
        [['run-process', { file: '$OUT/a.process.json' }]],
        [['loop-files', { pattern: '$OUT/*.csv' }]],
        [['decision', { condition: `EXISTS (FROM '$OUT/a.csv')` }]],
      ],
      (step) => failure(sluice.report(processOf([operator('step', ...step)], []))),
    ),
  ).toEqual([]);
});

test('what its saved state names is not opened', async () => {
  expect(
    await surprises<[string, object]>(
      [
        [['process.read', { path: '$OUT/a.process.json' }]],
        [['process.save', { path: '$UP/new.process.json', process: chain(typed('a')) }]],
        [['process.trash', { path: '$OUT/a.process.json' }]],
        [['process.check', { path: '$OUT/a.process.json', process: chain(typed('a')) }]],
        [['notebook.read', { path: '$OUT/a.notebook.json' }]],
        [['sqlite.tables', { file: '$OUT/a.db' }]],
        [['import.preview', { settings: { file: '$OUT/a.csv' } }]],
        [['documents.import', { name: 'a', files: ['$OUT/a.json'], mode: 'create', settings: {} }]],
        [['documents.export', { name: 'a', filter: '', file: '$OUT/new.json', replace: true }]],
        [['files.put', { local: '$OUT/a.csv', path: '/', replace: false }]],
        [['files.get', { local: '$OUT/new', path: '/', replace: false }]],
        [['rdf.import', { files: ['$OUT/a.ttl'], name: 'a', mode: 'create' }]],
      ],
      ([name, input]) => sluice.engine.receive(name, input, {}).then(() => undefined, problemOf),
    ),
  ).toEqual([]);
});

test('inside its folder, everything works', async () => {
  const file = sluice.file('files/own.csv', 'word\nown\n');
  await sluice.report(
    chain(['import', { file: 'files/*.csv' }], ['export', { file: 'b.parquet' }]),
  );
  expect(
    await sluice.sql(`SET TimeZone = 'UTC';
        FROM '${file}' UNION ALL FROM '${sluice.folder}/b.parquet'`),
  ).toEqual([['own'], ['own']]);
});

test('checking a workflow does not read a process outside', async () => {
  const step = operator('step', 'run-process', { file: outside.file('a.process.json') });
  expect(await sluice.errors(processOf([step], []))).toMatchObject([{ code: 'untrusted' }]);
});

test('the refusal says what, where and what to try', async () => {
  expect(
    await failure(sluice.report(chain(['import', { file: outside.file('a.csv') }]))),
  ).toMatchObject({
    message: `${outside.file('a.csv')} lies outside this workspace, which is not trusted to read there.`,
    hint: 'Choose the file yourself, or put it in the files area. Or, if you know what it does, trust the workspace: choose Trust in the window, or run sluice trust.',
    operator: 's0',
    setting: ['file'],
  });
});
