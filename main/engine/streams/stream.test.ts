import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { failure, useEngine } from '../../../testing/engine';
import { chain, operator, processOf, query, type Link } from '../../../testing/processes';
import {
  eachOnce,
  eventually,
  intoKept,
  KEEP,
  numberedLines,
  startStream,
  TAKE_N,
  TALLY,
} from '../../../testing/streams';
import { MOST_WAITING } from './queue';

const sluice = useEngine();
const tailOf = (content: string | Uint8Array, more = {}): Link => [
  'tail-file',
  { file: sluice.file('in.log', content), atEnd: 'stop', ...more },
];
const add = (text: string) => appendFileSync(path.join(sluice.folder, 'in.log'), text);
const SUM: Link = ['aggregate', { summaries: [{ function: 'sum', column: 'n' }] }];

describe('operators in a stream', () => {
  const lines = [
    '{"n":1,"text":"good day"}',
    '{"n":2,"text":"not good"}',
    '{"n":3}',
    '{"n":4,"text":"a,b"}',
  ];
  const take: Link = [
    'extract-json',
    { column: 'message', paths: [{ path: 'n', type: 'integer' }, { path: 'text' }] },
  ];

  test.each<Link>([
    ['sentiment', { column: 'text' }],
    ['tokenize', { column: 'text' }],
    ['filter-rows', { match: 'expression', expression: 'n > 1 AND random() < 2' }],
    [
      'generate-columns',
      { columns: [{ name: 'known', expression: 'n IN (SELECT x FROM lookup)' }] },
    ],
    query('SELECT n, x FROM in1 LEFT JOIN lookup ON n = x'),
    query('SELECT n, part FROM in1, unnest([n, n + 10]) AS parts(part)'),
  ])('%s gives from one message at a time what it gives from all', async (...link) => {
    await sluice.sql('CREATE TABLE lookup AS SELECT 2 AS x');
    const file = sluice.file('in.log', lines.join('\n'));
    const whole = chain(['import', { file }], query('SELECT line AS message FROM in1'), take, link);
    const stream = startStream(sluice, chain(['replay', { file, rate: 10 }], take, link));
    const { rows } = await sluice.table((await stream.ended).results[0]!.handle);
    expect(rows.map(String).toSorted()).toEqual((await sluice.rows(whole)).map(String).toSorted());
    expect(stream.statuses.at(-1)!.batches).toBeGreaterThan(1);
  });

  test('whatever needs all the rows is refused before a Store, in a check, a preview and a run', async () => {
    await sluice.sql('CREATE TABLE lookup AS SELECT 2 AS x');
    const needy: Link[] = [
      SUM,
      ['sort', { keys: [{ column: 'n' }] }],
      ['limit', {}],
      ['remove-duplicates', {}],
      ['generate-columns', { rowId: 'id' }],
      ['generate-columns', { columns: [{ name: 'share', expression: 'n / sum(n) OVER ()' }] }],
      query('SELECT * FROM (SELECT geomean(n) AS mean FROM in1) WHERE mean > 0'),
      query('SELECT * FROM in1 WHERE n = (SELECT max(n) FROM in1)'),
      query('SELECT (SELECT count(*) FROM in1 AS other WHERE other.n < in1.n) FROM in1'),
      query('SELECT * FROM lookup LEFT JOIN in1 ON n = x'),
      query('FROM in1 UNION ALL FROM lookup'),
      query('FROM lookup'),
    ];
    for (const link of needy) {
      const process = chain(tailOf(numberedLines(0, 5)), TAKE_N, link);
      const refusal = { code: 'needs-all-rows', operator: 's2' };
      expect([link, await sluice.errors(process)]).toMatchObject([link, [refusal]]);
      expect(await failure(sluice.preview(process, 's2.out'))).toMatchObject(refusal);
      expect(await failure(sluice.report(process))).toMatchObject(refusal);
    }
  });

  test('after a Store, a total covers the whole table: live, at the end, in a preview and across runs', async () => {
    const process = chain(tailOf(numberedLines(0, 2000), { atEnd: 'wait' }), TAKE_N, KEEP, SUM);
    expect(await sluice.errors(process)).toEqual([]);
    expect((await failure(sluice.preview(process, 's3.out'))).code).toBe('not-stored-yet');
    const first = startStream(sluice, process);
    await first.passed(2000);
    await first.stop();
    const second = startStream(sluice, process);
    add(numberedLines(2000, 2001));
    await second.passed(1);
    const view = await sluice.engine.call('stream.view', {
      path: 'test.process.json',
      port: 's3.out',
      side: 'outputs',
    });
    for (const handle of [
      view!.handle,
      (await second.stop()).results[0]!.handle,
      await sluice.preview(process, 's3.out'),
    ])
      expect((await sluice.table(handle)).rows).toEqual([[2_001_000]]);
  });

  test('a result of passing messages holds the latest, and says so', async () => {
    const { rows, notices, report } = await sluice.run(
      chain(
        ['replay', { file: sluice.file('in.log', numberedLines(0, 1500)), rate: 1000 }],
        TAKE_N,
      ),
    );
    expect(rows.flat()).toEqual(Array.from({ length: 1000 }, (_, at) => 500 + at));
    expect(notices).toContain('The result holds only the latest 1,000 of 1,500 rows.');
    expect(report.results[0]!.label).toBe('Extract JSON (latest)');
    expect(report.milliseconds).toBeGreaterThan(1400);
  });

  test('a fixed table joins every batch, and two sources share a Store', async () => {
    const tail = (name: string) => ({
      file: sluice.file(`${name}.log`, `${name}\n`),
      atEnd: 'stop',
    });
    await sluice.report(
      processOf(
        [
          operator('a', 'tail-file', tail('a')),
          operator('b', 'tail-file', tail('b')),
          operator('both', 'append'),
          operator('names', 'create-table', { rows: 'message,name\na,Ann\nb,Bo' }),
          operator('join', 'join', { keys: [{ left: 'message', right: 'message' }] }),
          operator('keep', 'store', { table: 'kept' }),
        ],
        [
          'a.out > both.in1',
          'b.out > both.in2',
          'both.out > join.left',
          'names.out > join.right',
          'join.out > keep.in',
        ],
      ),
    );
    expect(await sluice.sql('SELECT name FROM kept ORDER BY 1')).toEqual([['Ann'], ['Bo']]);
  });

  test('a preview shows the first messages, and consumes nothing', async () => {
    const process = intoKept(tailOf(numberedLines(0, 3000)));
    expect((await sluice.preview(process, 's2.out')).rows).toBe(1000);
    expect((await sluice.report(process, { until: 's1' })).results[0]!.handle.rows).toBe(1000);
    expect(await sluice.engine.call('table.list', {})).toEqual([]);
    await sluice.report(process);
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(3000));
  });
});

describe('failures', () => {
  const mixed = Buffer.concat([
    Buffer.from('\uFEFF{"n":0}\r\n\r\n{"n":\n{"n":"x"}\n{"n":1}\n'),
    Buffer.from([0x63, 0xe9, 10]),
    Buffer.from('{"n":2.5}\na\0b\n{"n":2}\n'),
  ]);

  test('leave by the failure port with their reason, and the rest goes on', async () => {
    const process = intoKept(tailOf(mixed));
    process.operators.push(operator('bad', 'store', { table: 'bad' }));
    process.wires.push({ from: 's0.failure', to: 'bad.in' });
    const { notices } = await sluice.run(process);
    expect(await sluice.sql('FROM kept')).toEqual([[0], [1], [2]]);
    expect(await sluice.sql('SELECT message, problem, origin FROM bad')).toEqual([
      ['{"n":', 'It is not JSON.', 'in.log'],
      ['{"n":"x"}', expect.stringMatching(/^Extract JSON: .*x/), 'in.log'],
      ['c\uFFFD', 'It is not UTF-8 text.', 'in.log'],
      ['{"n":2.5}', expect.stringMatching(/^Extract JSON: .*2\.5/), 'in.log'],
      ['a\0b', 'It is not JSON.', 'in.log'],
    ]);
    expect(notices).toContain('Read 8 messages: 3 passed, 5 failed.');
  });

  test('are kept in a table when the port is not wired', async () => {
    const stream = startStream(
      sluice,
      intoKept(tailOf(`${mixed.toString()}${'x'.repeat(17e6)}\n{"n":3}\n`)),
    );
    await stream.ended;
    expect((await stream.heard('failures-kept')).severity).toBe('warning');
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(4));
    expect(await sluice.sql('SELECT count(*), last(problem) FROM stream_failures')).toEqual([
      [6, 'It is longer than 16 MB, so only its start is kept.'],
    ]);
  });

  test('include a message without its key, and one that a file cannot hold as a line', async () => {
    const file = sluice.file('in.csv', 'k,text\n1,one\n,two\n3,"th\nree"\n4,four\n');
    await sluice.report(
      chain(
        ['replay', { file, rate: 1e6 }],
        ['roll-files', { folder: 'out', text: 'text' }],
        ['store', { table: 'kept', mode: 'upsert', keys: ['k'] }],
      ),
    );
    expect(await sluice.sql('SELECT k FROM kept ORDER BY k')).toEqual([[1], [4]]);
    expect(await sluice.sql('SELECT message, problem FROM stream_failures')).toEqual([
      ['{"k":null,"text":"two"}', 'Store: The key “k” is missing.'],
      ['{"k":3,"text":"th\\nree"}', 'Roll Files: It has a line break, so it cannot be one line.'],
    ]);
  });

  test('a sink that refuses a row stops the stream before it, and nothing is passed over', async () => {
    await sluice.sql('CREATE TABLE kept (n TINYINT)');
    const process = chain(tailOf(numberedLines(0, 200)), TAKE_N, [
      'store',
      { table: 'kept', mode: 'append' },
    ]);
    expect(await failure(sluice.report(process))).toMatchObject({
      code: 'would-alter',
      operator: 's2',
    });
    await sluice.sql('ALTER TABLE kept ALTER n TYPE INTEGER');
    await sluice.report(process);
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(200));
  });
});

describe('positions', () => {
  test('a run goes on where the last stopped, under a new name too, until its table is dropped', async () => {
    const process = intoKept(tailOf(numberedLines(0, 3)));
    await sluice.report(process);
    add(numberedLines(3, 5));
    await sluice.reopen();
    await sluice.report(process, { path: 'renamed.process.json' });
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(5));
    await sluice.sql('DROP TABLE kept');
    await sluice.report(process, { path: 'renamed.process.json' });
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(5));
  });

  test('a name that is used again and again keeps the places of its latest files only', async () => {
    const file = sluice.file('drop/in.json', numberedLines(0, 1));
    const process = intoKept(['watch-folder', { folder: path.dirname(file), atEnd: 'stop' }]);
    await sluice.report(process);
    await sluice.sql(`INSERT INTO _sluice.stream_positions
      SELECT stream, range, json_merge_patch(position, json_object('identity', range::VARCHAR))
      FROM _sluice.stream_positions, range(150)`);
    sluice.file('drop/next', numberedLines(1, 3));
    renameSync(path.join(sluice.folder, 'drop/next'), file);
    await sluice.report(process);
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(3));
    expect(await sluice.sql('SELECT count(*) FROM _sluice.stream_positions')).toEqual([[101]]);
  });

  test('another source never wipes the table unasked, and a failed start changes nothing', async () => {
    await sluice.report(intoKept(tailOf(numberedLines(0, 3))));
    const other: Link = [
      'tail-file',
      { file: sluice.file('other.log', Buffer.from('\uFEFFa\n', 'utf16le')) },
    ];
    const replacing = chain(other, TAKE_N, ['store', { table: 'kept', mode: 'replace' }]);
    expect((await failure(sluice.report(replacing))).code).toBe('wrong-format');
    sluice.file('other.log', numberedLines(0, 1));
    expect((await failure(sluice.report(intoKept(other)))).code).toBe('table-exists');
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(3));
  });

  test('from the beginning, Create refreshes its table', async () => {
    const process = intoKept(tailOf(numberedLines(0, 3), { start: 'beginning' }));
    for (let run = 0; run < 2; run++) await sluice.report(process);
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(3));
  });

  test('a position of a later format is refused', async () => {
    const process = intoKept(tailOf(numberedLines(0, 3)));
    await sluice.report(process);
    await sluice.sql('UPDATE _sluice.streams SET version = 2');
    expect((await failure(sluice.report(process))).code).toBe('newer-position');
  });

  test('Replay keeps a table’s types, resumes, and notices a change', async () => {
    await sluice.sql(
      "CREATE TABLE source AS SELECT i AS n, 1.50 AS price, DATE '2024-01-31' AS day FROM range(300) t(i)",
    );
    const playing = (rate: number) =>
      chain(['replay', { from: 'table', table: 'source', rate }], KEEP);
    const slow = startStream(sluice, playing(5));
    await eventually(() => slow.statuses.at(-1)?.batches).toBeGreaterThan(0);
    expect((await failure(sluice.report(playing(5)))).code).toBe('already-running');
    await slow.stop();
    await sluice.report(playing(100_000));
    expect(await sluice.sql('FROM kept')).toEqual(await sluice.sql('FROM source'));
    await sluice.sql('DELETE FROM source WHERE n = 7');
    expect((await failure(sluice.report(playing(5)))).code).toBe('replay-changed');
  });
});

describe('sinks', () => {
  const filesIn = (name: string) => {
    const folder = path.join(sluice.folder, 'files', name);
    return readdirSync(folder)
      .toSorted()
      .map((file) => [file, readFileSync(path.join(folder, file), 'utf8')] as const);
  };

  test('a full queue holds the source back; files roll by size; the log has one record', async () => {
    const lines = numberedLines(0, 300_000);
    const stream = startStream(
      sluice,
      intoKept(tailOf(lines), ['roll-files', { folder: 'out', megabytes: 1 }]),
    );
    await stream.ended;
    expect(stream.statuses.some(({ isFull }) => isFull)).toBe(true);
    expect(Math.max(...stream.statuses.map(({ waiting }) => waiting))).toBeLessThan(
      3 * MOST_WAITING,
    );
    expect(await sluice.sql(TALLY)).toEqual(eachOnce(300_000));
    expect(filesIn('out').length).toBe(4);
    expect(
      filesIn('out')
        .map(([, text]) => text)
        .join('') === lines,
    ).toBe(true);
    expect(
      await sluice.sql("SELECT count(*) FROM _sluice.writes WHERE target.name = 'kept'"),
    ).toEqual([[1]]);
  });

  test('a file appears by age while the stream is idle, and a crash’s half line is dropped', async () => {
    sluice.file('files/out/.0.txt.sluice-open', 'whole\nhal');
    const process = chain(tailOf('one\n', { atEnd: 'wait' }), [
      'roll-files',
      { folder: '/out', text: 'message', seconds: 1 },
    ]);
    const stream = startStream(sluice, process);
    await stream.passed(1);
    await sleep(1200);
    await eventually(() => filesIn('out')).toEqual([
      ['0.txt', 'whole\n'],
      [expect.stringMatching(/^\d{8}T\d{9}Z-\w{4}\.txt$/), 'one\n'],
    ]);
    await stream.stop();
    const outside = chain(tailOf('one\n'), ['roll-files', { folder: '../out' }]);
    expect(await sluice.errors(outside)).toMatchObject([{ code: 'outside-files-area' }]);
  });

  test('by key, the last message counts', async () => {
    const file = sluice.file('in.csv', 'k,v\na,1\nb,2\na,3\n');
    const process = chain(
      ['replay', { file, rate: 1e6, start: 'beginning' }],
      ['store', { table: 'kept', mode: 'upsert', keys: ['k'] }],
    );
    await sluice.report(process);
    writeFileSync(file, 'k,v\nc,4\nb,5\nb,6\n');
    await sluice.report(process);
    expect(await sluice.sql('FROM kept ORDER BY k')).toEqual([
      ['a', 3],
      ['b', 6],
      ['c', 4],
    ]);
  });

  test('Store Documents adds each batch; writers that would start anew are refused', async () => {
    const source: Link = ['replay', { file: sluice.file('in.log', numberedLines(0, 3)), rate: 10 }];
    const storing = (mode: string) =>
      chain(source, TAKE_N, ['store-documents', { collection: 'posts', mode }]);
    await sluice.report(storing('append'));
    const stored = await sluice.rows(
      chain(['retrieve-documents', { collection: 'posts' }], query('SELECT n FROM in1')),
    );
    expect(stored).toEqual([[0], [1], [2]]);
    for (const process of [
      storing('replace'),
      chain(source, query('SELECT message AS _id FROM in1'), [
        'store-documents',
        { collection: 'posts', mode: 'append' },
      ]),
      chain(source, ['export', { file: 'out.csv' }]),
      chain(source, TAKE_N, KEEP, SUM, ['store', { table: 'sum' }]),
    ])
      expect((await failure(sluice.report(process))).code).toBe('not-a-sink');
  });
});

test('the live tweets lesson fills its table and its files, and keeps the malformed', async () => {
  const { documents } = await sluice.engine.call('lesson.start', { id: 'stream' });
  const file = documents['Live tweets']!;
  const { process } = await sluice.engine.call('process.read', { path: file });
  process.operators[0]!.settings.rate = 1e6;
  const { results } = await sluice.engine.call('process.run', { path: file, process });
  const { rows } = await sluice.table(results[0]!.handle);
  expect(rows).toEqual(
    await sluice.sql('SELECT mood, count(*) FROM live_tweets GROUP BY 1 ORDER BY 1'),
  );
  expect(rows.map(([mood]) => mood)).toEqual(['negative', 'neutral', 'positive']);
  const raw = path.join(sluice.folder, 'files/lessons/stream/raw/*.txt');
  expect(
    await sluice.sql(`SELECT count(DISTINCT tweet_id), min(tweet_id), (SELECT count(*) FROM malformed_tweets),
      (SELECT count(*) FROM read_ndjson('${raw}')) FROM live_tweets`),
  ).toEqual([[11_952, '1500000000000000001', 48, 11_952]]);
});
