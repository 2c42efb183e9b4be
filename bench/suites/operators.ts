import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { eng } from 'stopword';
import { chartSchema } from '../../main/contract/analysis';
import { Engine } from '../../main/engine/engine';
import type { Process } from '../../operators/core/process';
import { literal } from '../../operators/core/sql';
import { ROOT } from '../../scripts/electron-runtime';
import { chain, operator, processOf } from '../../testing/processes';
import { scratchFolder } from '../inputs';
import { sideBySide, timed, type Finding } from '../measure';

const ROUNDS = 3;
const NUMBERED = '(SELECT *, row_number() OVER () AS n FROM t)';
const WORDS = String.raw`regexp_extract_all(lower(note), '[\pL\pN]+')`;
const SAME_ROW =
  'l.id = r.id AND l.city = r.city AND l.kind = r.kind AND l.price IS NOT DISTINCT FROM r.price';

/** Each query gives the operator's rows in the operator's order. `t` stands for the named table. */
const CASES: [type: string, table: string, settings: object, sql: string][] = [
  ['select-columns', 'sales', { columns: ['city', 'price'] }, 'SELECT city, price FROM t'],
  [
    'filter-rows',
    'sales',
    { conditions: [{ column: 'price', test: 'greater', value: '500' }] },
    'FROM t WHERE price > 500',
  ],
  [
    'generate-columns',
    'sales',
    { columns: [{ name: 'gross', expression: 'price * 1.2' }] },
    'SELECT *, price * 1.2 FROM t',
  ],
  [
    'sort',
    'sales',
    { keys: [{ column: 'price' }] },
    `SELECT * EXCLUDE n FROM ${NUMBERED} ORDER BY price, n`,
  ],
  [
    'aggregate',
    'sales',
    { groupBy: ['city', 'kind'], summaries: [{ function: 'sum', column: 'price' }] },
    'SELECT city, kind, sum(price) FROM t GROUP BY ALL ORDER BY ALL',
  ],
  ['join', 'sales', { keys: [{ left: 'id', right: 'id' }] }, 'FROM t l JOIN t r USING (id)'],
  [
    'rename',
    'sales',
    { names: [{ column: 'id', name: 'key' }] },
    'SELECT * RENAME (id AS key) FROM t',
  ],
  [
    'convert-type',
    'texts',
    { columns: ['digits'], to: 'integer' },
    String.raw`SELECT * REPLACE (CASE WHEN regexp_full_match(digits, '-?\d+') THEN digits::BIGINT ELSE error(digits) END AS digits) FROM t`,
  ],
  [
    'sample',
    'sales',
    { rows: 1000 },
    `SELECT * EXCLUDE n FROM (FROM ${NUMBERED} ORDER BY hash(n) LIMIT 1000) ORDER BY n`,
  ],
  [
    'remove-duplicates',
    'sales',
    { columns: ['city', 'kind'] },
    `SELECT * EXCLUDE n FROM ${NUMBERED} QUALIFY row_number() OVER (PARTITION BY city, kind ORDER BY n) = 1 ORDER BY n`,
  ],
  [
    'replace-missing',
    'sales',
    { columns: ['price'], value: '0' },
    'SELECT * REPLACE (coalesce(price, 0) AS price) FROM t',
  ],
  [
    'replace',
    'texts',
    { columns: ['note'], find: 'the', replacement: 'a' },
    `SELECT * REPLACE (replace(note, 'the', 'a') AS note) FROM t`,
  ],
  [
    'split-column',
    'texts',
    { column: 'note', separator: '#', names: [{ name: 'a' }, { name: 'b' }] },
    `SELECT digits, trim(split_part(note, '#', 1)), trim(split_part(note, '#', 2)) FROM t`,
  ],
  [
    'normalize',
    'sales',
    { columns: ['price'] },
    `SELECT id, city, kind, (price - m) / s FROM ${NUMBERED}, (SELECT avg(price) AS m, stddev(price) AS s FROM t) ORDER BY n`,
  ],
  [
    'discretize',
    'sales',
    { column: 'price' },
    `SELECT id, city, kind, price, ceil(5 * (price - a) / (b - a)) FROM ${NUMBERED}, (SELECT min(price) AS a, max(price) AS b FROM t) ORDER BY n`,
  ],
  [
    'window',
    'sales',
    { groupBy: ['city'], columns: [{ function: 'lag', column: 'price' }] },
    `SELECT * EXCLUDE n, lag(price) OVER (PARTITION BY city ORDER BY n) FROM ${NUMBERED} ORDER BY n`,
  ],
  [
    'pivot',
    'sales',
    { groupBy: ['city'], column: 'kind', summaries: [{ function: 'sum', column: 'price' }] },
    'PIVOT t ON kind USING sum(price) GROUP BY city ORDER BY city',
  ],
  ['append', 'sales', {}, 'FROM t UNION ALL FROM t'],
  [
    'intersect',
    'sales',
    { keepRepeats: true },
    `SELECT * EXCLUDE n FROM ${NUMBERED} l SEMI JOIN t r ON ${SAME_ROW} ORDER BY n`,
  ],
  [
    'except',
    'sales',
    {},
    `SELECT * EXCLUDE n FROM ${NUMBERED} l ANTI JOIN t r ON ${SAME_ROW} GROUP BY id, city, kind, price ORDER BY min(n)`,
  ],
  [
    'nest-rows',
    'sales',
    { columns: ['id', 'price'] },
    `SELECT city, kind, list({id: id, price: price} ORDER BY n) FROM ${NUMBERED} GROUP BY city, kind ORDER BY min(n)`,
  ],
  [
    'unnest',
    'lists',
    { column: 'items' },
    'SELECT id, unnest(CASE WHEN len(items) > 0 THEN items ELSE [NULL] END) FROM t',
  ],
  [
    'extract-json',
    'posts',
    { column: 'post', paths: [{ path: 'user' }] },
    `SELECT post ->> '$.user' FROM t`,
  ],
  ['tokenize', 'texts', { column: 'note' }, `SELECT digits, unnest(${WORDS}) FROM t`],
  [
    'filter-stopwords',
    'sales',
    { column: 'kind' },
    `FROM t WHERE lower(kind) NOT IN (${eng.map(literal).join()})`,
  ],
  [
    'n-grams',
    'texts',
    { column: 'note' },
    `SELECT digits, unnest([w[i] || ' ' || w[i + 1] FOR i IN range(1, len(w))]) FROM (SELECT digits, ${WORDS} AS w FROM t)`,
  ],
  [
    'extract-pattern',
    'texts',
    { column: 'note', pattern: 'hashtag' },
    String.raw`SELECT digits, unnest(regexp_extract_all(note, '#[\pL\pN_]+')) FROM t`,
  ],
];

const PORTS: Record<string, string[]> = {
  append: ['in1', 'in2'],
  join: ['left', 'right'],
  intersect: ['left', 'right'],
  except: ['left', 'right'],
};

function tables(rows: number): string {
  const from = `FROM range(${rows}) AS r(i)`;
  return `CREATE TABLE sales AS SELECT i AS id, 'city ' || hash(i) % 500 AS city, ['pen', 'the', 'ink', 'of'][i % 4 + 1] AS kind,
      CASE WHEN i % 10 > 0 THEN hash(i + 1) % 100000 / 100 END AS price ${from};
    CREATE TABLE texts AS SELECT (hash(i) % 1000000)::VARCHAR AS digits, 'the bus #n' || i % 9973 AS note ${from};
    CREATE TABLE lists AS SELECT i AS id, range(i % 3) AS items ${from};
    CREATE TABLE posts AS SELECT '{"user": "u' || i || '"}' AS post ${from}`;
}

function processFor(type: string, table: string, settings: object): Process {
  const ports = PORTS[type];
  if (!ports) return chain(['retrieve', { table }], [type, settings]);
  return processOf(
    [operator('rows', 'retrieve', { table }), operator('work', type, settings)],
    [...ports.map((port) => `rows.out > work.${port}`), 'work.out > @output.out1'],
  );
}

export async function* suite(scale: number): AsyncIterable<Finding> {
  const workspace = scratchFolder();
  // Each round opens the workspace anew, so that neither side has anything cached.
  const inEngine = async (work: (engine: Engine) => Promise<unknown>): Promise<number> => {
    const engine = await Engine.open({ workspace, bundle: path.join(ROOT, 'dist') });
    return timed(() => work(engine)).finally(() => engine.close());
  };
  const byHand = async (table: string, sql: string): Promise<number> => {
    const instance = await DuckDBInstance.create(path.join(workspace, 'tables.duckdb'));
    const connection = await instance.connect();
    await connection.run(`ATTACH ':memory:' AS scratch; CREATE TEMP VIEW t AS FROM ${table}`);
    const time = await timed(() => connection.run(`CREATE TABLE scratch.result AS ${sql}`));
    connection.closeSync();
    instance.closeSync();
    return time;
  };
  await inEngine((engine) =>
    engine.call('sql.run', { console: 'bench', text: tables(10_000_000 * scale), remember: false }),
  );

  const chart = chartSchema.parse({ kind: 'bar', keys: ['city'], values: [{ column: 'price' }] });
  for (const view of ['statistics', 'chart']) {
    const answer = async (engine: Engine): Promise<unknown> => {
      const { id } = await engine.call('table.open', { name: 'sales' });
      return view === 'chart'
        ? engine.call('result.chart', { id, chart })
        : engine.call('result.statistics', { id, column: 0 });
    };
    yield {
      name: `First ${view} of 10M rows from the engine, beside SUMMARIZE`,
      target: { speedup: 3 },
      ...(await sideBySide(
        () => inEngine(answer),
        () => byHand('sales', 'FROM (SUMMARIZE t)'),
        ROUNDS,
      )),
    };
  }
  for (const [type, table, settings, sql] of CASES) {
    const input = { path: 'bench.process.json', process: processFor(type, table, settings) };
    yield {
      name: `${type}, 10M rows`,
      target: { ratio: 1.25 },
      ...(await sideBySide(
        () => inEngine((engine) => engine.call('process.run', input)),
        () => byHand(table, sql),
        ROUNDS,
      )),
    };
  }
}
