import { existsSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { commandIn } from '../../testing/command';
import { useEngine } from '../../testing/engine';
import { ROOT, temporaryFolder, writeInto } from '../../testing/folders';
import { notebookOf } from '../../testing/notebooks';

let folder = '';
const sluice = (...args: string[]) => commandIn(folder)(args);
const run = (notebook: string, ...args: string[]) =>
  sluice('run', writeInto(folder, 'n.notebook.json', notebook), ...args);
beforeEach(() => void (folder = temporaryFolder()));

test('paragraphs run in order, each in its language, with the inputs that are set', () => {
  const notebook = notebookOf(
    [
      '%md # Title',
      'CREATE TABLE t AS SELECT %{n} AS n',
      '%jdbc(hive) SET hivevar:k=2',
      '%hive\nSELECT n DIV ${k}, "x" FROM t; CREATE TABLE u (a INT)',
    ],
    [{ name: 'n', type: 'number', value: '1' }],
  );
  expect(run(notebook, '--json', '--set', 'n=9').json().rows).toEqual([[4, 'x']]);
});

const AWKWARD = `it's "a\\b" \${x} */ é`;

test.each([
  [
    '%mongo db.c.insertOne({ _id: 1, t: %{t} })',
    '%mongo db.c.find({ t: "%{t}" })',
    [{ _id: 1, t: AWKWARD }],
  ],
  [
    '%cypher CREATE (:N {t: %{t}})',
    `%cypher MATCH (n {t: '%{t}'}) RETURN n.t`,
    { rows: [[AWKWARD]] },
  ],
  [
    '%sparql INSERT DATA { dbr:a dbo:t %{t} }',
    '%sparql SELECT ?t { ?s dbo:t "%{t}", ?t }',
    { rows: [[AWKWARD]] },
  ],
])('an input stays a value in %s', (write, read, result) => {
  const notebook = notebookOf([write, read], [{ name: 't', value: AWKWARD }]);
  expect(run(notebook, '--json').json()).toMatchObject(result);
});

test.each([
  [notebookOf([`SELECT '\${city=Oslo}'`]), 'write %{city} here'],
  [
    notebookOf(['SELECT 1', '%hive\nSELECT nope', 'CREATE TABLE never (a INT)']),
    'paragraph 2, line 2, column 8: There is no column “nope”',
  ],
  [notebookOf(['%python print(1)']), 'There is no language %python'],
  ['{"format": "sluice-notebook", "version": 2}', 'saved by a newer Sluice'],
])('a failure stops the notebook, and says where: %#', (notebook, message) => {
  expect(run(notebook, '--json')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test.skipIf(process.platform === 'win32')(
  'a shell runs only once the workspace is trusted, and takes inputs as values',
  () => {
    const notebook = notebookOf(
      [`%sh touch ran; printf '[%s]' %{say} "a %{say}" 'b %{say}' "$(echo %{say})"`],
      [{ name: 'say', value: '$(touch injected);  "x" *' }],
    );
    expect([run(notebook).stderr, existsSync(path.join(folder, 'ran'))]).toEqual([
      expect.stringContaining('sluice trust'),
      false,
    ]);
    sluice('trust');
    expect([run(notebook).stdout, existsSync(path.join(folder, 'injected'))]).toEqual([
      ['', 'a ', 'b ', ''].map((before) => `[${before}$(touch injected);  "x" *]`).join(''),
      false,
    ]);
    sluice('trust', '--revoke');
    expect(run(notebook).status).toBe(1);
  },
);

test('the film notebook gives what the film process gives', () => {
  const rowsOf = (file: string) =>
    sluice('run', path.join(ROOT, 'datasets', file), '--json').json().rows;
  expect(rowsOf('movies/ratings.notebook.json')).toEqual(rowsOf('movies/top-rated.process.json'));
  expect(rowsOf('trucks/fleet.notebook.json')).toHaveLength(10);
  expect(
    rowsOf('tweets/words.notebook.json').reduce(
      (sum: number, [, posts]: number[]) => sum + posts!,
      0,
    ),
  ).toBe(5000);
});

describe('the Runs panel', () => {
  const own = useEngine();
  const latest = async () => {
    const { runs, total } = await own.engine.call('run.list', { limit: 1 });
    const {
      path: file,
      trigger,
      state,
      steps,
      error,
    } = await own.engine.call('run.read', runs[0]!);
    return [
      total,
      file,
      trigger,
      state,
      steps.map((step) => [step.title, step.state, step.rows]),
      error?.message,
    ];
  };

  test.each([
    ['FROM t LIMIT 2', 'succeeded', 2, undefined],
    ['FROM nope', 'failed', undefined, expect.stringMatching(/^Paragraph 3: .*nope/)],
  ])('has a notebook’s paragraphs as one run: %s', async (last, state, rows, error) => {
    const file = own.file(
      'n.notebook.json',
      notebookOf(['%md Title', 'CREATE TABLE t AS FROM range(7)', `%sql ${last}`, '%md End']),
    );
    await own.engine.close();
    sluice('--workspace', own.folder, 'run', file);
    await own.open();
    const steps = [
      ['Paragraph 2 (%sql)', 'succeeded', 7],
      ['Paragraph 3 (%sql)', state, rows],
    ];
    expect(await latest()).toEqual([1, 'n.notebook.json', 'command', state, steps, error]);
  });

  test('cancels a paragraph', async () => {
    const text = 'SELECT sum(hash(range)) FROM range(1e12::BIGINT)';
    const running = own.engine.call('notebook.run', {
      path: 'n.notebook.json',
      text,
      parameters: [],
    });
    await expect.poll(async () => (await own.engine.call('run.list', { limit: 1 })).total).toBe(1);
    await own.engine.call('run.cancel', (await own.engine.call('run.list', { limit: 1 })).runs[0]!);
    expect([(await running).report.problem?.code, (await latest())[3]]).toEqual([
      'cancelled',
      'cancelled',
    ]);
  });
});

describe('an input stays a value', () => {
  const engine = useEngine();
  test.each(['sql', 'hive'])('in %s', async (language) => {
    const text = `%${language} SELECT %{v}, '<%{v}>' -- it's %{other}`;
    await fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom(...`'"\\\`;%_$\n-é😀a{}`.split(/(?:)/u)) }),
        async (value) => {
          const { report } = await engine.engine.call('notebook.run', {
            path: 'n.notebook.json',
            text,
            parameters: [{ name: 'v', type: 'text', value }],
          });
          expect(await engine.lastRows(report as any)).toEqual([[value, `<${value}>`]]);
        },
      ),
    );
  });
});
