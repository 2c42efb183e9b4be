import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { globSync } from 'tinyglobby';
import { beforeEach, describe, expect, test } from 'vitest';
import { spelledWord } from '../../../operators/core/command-words';
import { literal } from '../../../operators/core/sql';
import { commandIn } from '../../../testing/command';
import { failure, useEngine } from '../../../testing/engine';
import { chain, typed } from '../../../testing/processes';
import { sqliteBytes } from '../../../testing/sqlite';
import { sqoopOn } from '../../../testing/sqoop';

const sluice = useEngine();
const sqoop = sqoopOn(sluice, () => ['--connect', 'jdbc:sqlite:shop.db']);
const remote = async (sql: string) => (await sqoop.run(`eval @ -e ${spelledWord(sql)}`)).rows;
const ITEMS = [
  [1, 'pen', 1.5],
  [2, 'ink,\n"blue"', null],
  [3, 'null', 0.1],
  [4, null, 2],
];
const SHOP = `CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, price REAL);
  INSERT INTO items VALUES ${ITEMS.map((row) => `(${row.map(literal).join()})`).join()};
  CREATE TABLE copies (id INTEGER PRIMARY KEY, name TEXT, price REAL);
  CREATE TABLE events (what TEXT, at TEXT);
  INSERT INTO events VALUES ('a', '2024-01-01 09:00:00'), ('b', '2024-01-02 09:00:00')`;

beforeEach(async () => void sluice.file('shop.db', await sqliteBytes(SHOP)));

describe('import', () => {
  test('writes parts that enclose only what would be misread', async () => {
    const { summary } = await sqoop.run('import @ --table ITEMS -m 2');
    expect(summary).toBe('Retrieved 4 records: 55 bytes in 2 parts, in /ITEMS.');
    expect(sqoop.parts('ITEMS')).toEqual(['part-m-00000', 'part-m-00001']);
    expect(sqoop.text('ITEMS')).toBe(
      '1,pen,1.5\n2,"ink,\n""blue""",null\n3,"null",0.1\n4,null,2\n',
    );
  });

  test('takes columns, a condition and its own marks', async () => {
    await sqoop.run(String.raw`import @ --table items --columns price,name --where 'id = 2 OR id = 4' --target-dir a
      --fields-terminated-by '\t' --null-string NA --null-non-string '\\N' --hive-drop-import-delims`);
    expect(sqoop.lines('a')).toEqual(['\\N\tink,"blue"', '2\tNA']);
  });

  test.each(['--append', '--incremental lastmodified --check-column at --merge-key what'])(
    '%s adds no other fields to a folder of text',
    async (mode) => {
      const command = `import @ --table events -m 1 ${mode}`;
      await sqoop.run(command);
      const before = sqoop.text('events');
      await remote(`INSERT INTO events VALUES ('c', '2024-01-03 09:00:00')`);
      expect((await sqoop.fails(`${command} --columns at,what`)).message).toBe(
        '/events holds the columns what, at, so rows of at, what cannot be added.',
      );
      expect((await sqoop.fails(`${command} --fields-terminated-by ';'`)).message).toMatch(
        /^These rows cannot be added to \/events.*1 field for 2 columns/,
      );
      await remote('ALTER TABLE events ADD COLUMN who TEXT');
      expect((await sqoop.fails(command)).code).toBe('other-columns');
      expect(sqoop.text('events')).toBe(before);
      await sqoop.run(`${command} --columns what,at`);
      expect(sqoop.lines('events').at(-1)).toBe('c,2024-01-03 09:00:00');
    },
  );

  test('nor to text that another program wrote', async () => {
    sluice.file('files/events/part-m-00000', 'a,b,c\n');
    expect((await sqoop.fails('import @ --table events -m 1 --append')).code).toBe('other-columns');
    expect(sqoop.parts('events')).toEqual(['part-m-00000']);
  });

  test('keeps a folder that exists, unless told otherwise', async () => {
    await sqoop.run('import @ --table events -m 1');
    expect((await sqoop.fails('import @ --table events -m 1')).code).toBe('file-exists');
    await sqoop.run('import @ --table events -m 1 --append');
    expect((await sqoop.fails('import @ --table events -m 1 --append --as-parquetfile')).code).toBe(
      'mixed-files',
    );
    await sqoop.fails('import @ --table events -m 1 --delete-target-dir --where nonsense');
    expect(sqoop.parts('events')).toEqual(['part-m-00000', 'part-m-00001']);
    await sqoop.run('import @ --table events -m 1 --delete-target-dir --where 0');
    expect(sqoop.text('events')).toBe('');
    for (const folder of ['/', '.', '../outside'])
      await sqoop.fails(`import @ --table items --target-dir ${folder} --delete-target-dir`);
    expect(sqoop.parts('')).toEqual(['events']);
  });

  test('parts hold each row once, whatever the split column holds', async () => {
    const cell = fc.oneof(
      fc.constantFrom(null, '', 'a', 'A', 'é'),
      fc.integer({ min: -3, max: 3 }),
      fc.constantFrom(0.5, 1e300, 9_007_199_254_740_993n),
    );
    const column = fc.oneof(fc.array(cell), fc.array(fc.option(fc.integer())));
    await fc.assert(
      fc.asyncProperty(column, fc.integer({ min: 2, max: 9 }), async (keys, parts) => {
        const rows = keys.map((key, at) => `INSERT INTO t VALUES (${at}, ${literal(key)});`);
        sluice.file(
          'shop.db',
          await sqliteBytes(`CREATE TABLE t (n INTEGER, k); ${rows.join('')}`),
        );
        await sqoop.run(
          `import @ --table t --columns n --split-by k -m ${parts} --delete-target-dir`,
        );
        expect(
          sqoop
            .lines('t')
            .map(Number)
            .toSorted((a, b) => a - b),
        ).toEqual([...keys.keys()]);
      }),
      { numRuns: 12 },
    );
  });

  test('a query means the same in parts as whole', async () => {
    await sqoop.run(
      `import @ --query 'SELECT i.id FROM items i WHERE id = 1 OR id > 1 AND $CONDITIONS LIMIT 3' --split-by i.id --target-dir q`,
    );
    expect(sqoop.lines('q')).toEqual(['1', '2', '3']);
  });

  test('--hive-import makes, extends and replaces a table, and is logged', async () => {
    await sluice.hive('CREATE DATABASE shop');
    const command = 'import @ --table items --hive-import --hive-database shop';
    await sqoop.run(`${command} --create-hive-table`);
    expect(await sluice.hive('SELECT * FROM shop.items')).toEqual(ITEMS);
    expect((await sqoop.fails(`${command} --create-hive-table`)).code).toBe('table-exists');
    await sqoop.run(command);
    expect(await sluice.hive('SELECT count(*) FROM shop.items')).toEqual([[8]]);
    await sqoop.run(`${command} --hive-overwrite --where id=1`);
    expect(await sluice.hive('SELECT name FROM shop.items')).toEqual([['pen']]);
    expect(
      await sluice.sql(
        `SELECT reads[1].name, target.name, fresh FROM _sluice.writes WHERE language = 'sqoop'`,
      ),
    ).toEqual([true, false, true].map((fresh) => ['shop.db', 'shop.items', fresh]));
    expect(
      (await sqoop.fails('import @ --table items --hive-import --hive-table no.items')).code,
    ).toBe('not-found');
  });

  test('import-all-tables checks every table before it writes one', async () => {
    expect((await sqoop.fails('import-all-tables @ --warehouse-dir all')).code).toBe(
      'no-primary-key',
    );
    expect(sqoop.parts('all')).toBeUndefined();
    await sqoop.run(
      'import-all-tables @ --warehouse-dir all --autoreset-to-one-mapper --exclude-tables copies',
    );
    expect(sqoop.parts('all')).toEqual(['events', 'items']);
  });
});

describe('incremental imports', () => {
  test.each(['append', 'lastmodified --append'])(
    '%s takes each row once, though a new one has the last value',
    async (mode) => {
      await sqoop.run(
        `job --create j -- import @ --table events -m 1 --check-column at --incremental ${mode}`,
      );
      await sqoop.run('job --exec j');
      await remote(
        `INSERT INTO events VALUES ('c', '2024-01-02 09:00:00'), ('b', '2024-01-02 09:00:00'), ('z', '2999-01-01 00:00:00')`,
      );
      await sqoop.run('job --exec j');
      await sluice.reopen();
      expect((await sqoop.run('job --exec j')).summary).toMatch(/^Retrieved 0 records/);
      await remote(`INSERT INTO events VALUES ('d', '2024-01-03 09:00:00')`);
      await sqoop.run('job --exec j');
      expect(
        sqoop
          .lines('events')
          .map((line) => line[0])
          .toSorted()
          .join(''),
      ).toBe('abbcdz');
      expect(await sqoop.lastValue('j')).toBe('2024-01-03 09:00:00');
    },
  );

  test('so does a command that is given the value that the one before printed', async () => {
    const command = `import @ --table events -m 1 --incremental append --check-column at --last-value '2024-01-02 09:00:00'`;
    expect((await sqoop.run(command)).notices).toEqual([
      `To import what follows, give --last-value '2024-01-02 09:00:00'`,
    ]);
    await remote(`INSERT INTO events VALUES ('c', '2024-01-02 09:00:00')`);
    await sqoop.run(command);
    await sqoop.run(command);
    expect(sqoop.lines('events')).toEqual(['c,2024-01-02 09:00:00']);
  });

  test('lastmodified asks what is to become of the old rows', async () => {
    const command = 'import @ --table events -m 1 --incremental lastmodified --check-column at';
    for (const target of ['', '--hive-import']) {
      await sqoop.run(`${command} ${target}`);
      expect((await sqoop.fails(`${command} ${target}`)).hint).toContain('--merge-key');
    }
  });

  test.each(['--as-textfile', '--as-avrodatafile', '--as-parquetfile', '--hive-import'])(
    '--merge-key replaces changed rows, with %s',
    async (format) => {
      await sqoop.run(
        `job --create j -- import @ --table events -m 1 --incremental lastmodified --check-column at --merge-key what ${format}`,
      );
      await sqoop.run('job --exec j');
      await remote(
        `UPDATE events SET at = '2024-02-01 00:00:00' WHERE what = 'a'; INSERT INTO events VALUES ('c', '2024-01-02 09:00:00')`,
      );
      await sqoop.run('job --exec j');
      const source = await remote('SELECT * FROM events ORDER BY 1');
      await remote('DELETE FROM events');
      await sqoop.run(
        `export @ --table events ${format === '--hive-import' ? '--hcatalog-table' : '--export-dir'} events`,
      );
      expect(await remote('SELECT * FROM events ORDER BY 1')).toEqual(source);
    },
  );

  test('a job that is started twice at once takes its rows once', async () => {
    await sqoop.run(
      'job --create j -- import @ --table items --columns id --incremental append --check-column id',
    );
    await Promise.allSettled([sqoop.run('job --exec j'), sqoop.run('job --exec j')]);
    expect(sqoop.lines('items')).toEqual(['1', '2', '3', '4']);
  });

  test('a failed run leaves the last value, and a job made anew starts again', async () => {
    const create =
      'job --create j -- import @ --table items --columns id --incremental append --check-column id --last-value 2';
    await sqoop.run(create);
    expect((await sqoop.fails(create)).code).toBe('job-exists');
    await sqoop.fails('job --exec j -- --where nonsense');
    expect(await sqoop.lastValue('j')).toBe('2');
    await sqoop.run('job --exec j');
    expect([sqoop.lines('items'), await sqoop.lastValue('j')]).toEqual([['3', '4'], '4']);
    await sqoop.run('job --delete j');
    expect((await sqoop.run('job --list')).rows).toEqual([]);
    await sqoop.run(create);
    expect(await sqoop.lastValue('j')).toBe('2');
  });
});

describe('export', () => {
  test.each(['', '-z', '--mysql-delimiters', '--as-avrodatafile', '--as-parquetfile'])(
    'brings back what was imported with “%s”',
    async (format) => {
      await sqoop.run(`import @ --table items ${format}`);
      await sqoop.run(
        `export @ --table copies --export-dir items ${format.includes('mysql') ? format : ''}`,
      );
      expect(await remote('SELECT * FROM copies')).toEqual(ITEMS);
    },
  );

  test('writes nothing if any record fails', async () => {
    for (const [text, message] of [
      ['9,a,1\n1,b,2\n', 'UNIQUE'],
      ['9,a,1\n8,b\n', 'record 2 has 2 fields'],
      ['9,a,0.12345678901234567890123\n', 'cannot hold'],
    ]) {
      sluice.file('files/in/part', text!);
      expect((await sqoop.fails('export @ --table items --export-dir in')).message).toContain(
        message,
      );
    }
    expect(await remote('SELECT * FROM items')).toEqual(ITEMS);
  });
});

test('Write Database and Read Database keep text such as 00420, and a run’s writes commit together', async () => {
  await sluice.engine.call('connection.save', {
    connection: { name: 'shop', kind: 'sqlite', database: 'shop.db' },
  });
  const write = (table: string, mode: string): [string, object] => [
    'write-database',
    { connection: 'shop', table, mode },
  ];
  const codes = typed('code\n00420\n90210');
  expect(
    (await failure(sluice.run(chain(codes, write('codes', 'create'), write('items', 'append')))))
      .code,
  ).toBe('missing-column');
  await sluice.run(chain(codes, write('codes', 'create'), write('codes', 'append')));
  const read = chain([
    'read-database',
    { connection: 'shop', source: 'query', query: 'SELECT code FROM codes WHERE code <> %{not}' },
  ]);
  read.parameters = [{ name: 'not', type: 'text', value: `it's` }];
  expect((await sluice.rows(read)).flat()).toEqual(['00420', '90210', '00420', '90210']);
});

test('a notebook’s input stays one value', async () => {
  const text =
    '%sqoop import --connect jdbc:sqlite:shop.db --table items --target-dir %{to} --where "name IN (%{name}, \'pen\')"';
  const parameters = Object.entries({ to: 'a --append', name: `') OR ('1` }).map(
    ([name, value]) => ({ name, value, type: 'text' as const }),
  );
  await sluice.engine.call('notebook.run', { path: 'n.notebook.json', text, parameters });
  expect(sqoop.lines('a --append')).toEqual(['1,pen,1.5']);
});

test('a typed password reaches no file of the workspace', async () => {
  const flags = '--connect jdbc:sqlite:shop.db --table items --password s3cret';
  const text = `import ${flags}\njob --create j -- export ${flags} --export-dir items --update-key id\njob --exec j -- --password s3cret`;
  expect(
    (await sluice.engine.call('sqoop.run', { console: '', text, remember: true })).outcomes,
  ).toHaveLength(3);
  await sluice.reopen();
  const files = globSync('**', { cwd: sluice.folder, dot: true });
  expect(files).toEqual(expect.arrayContaining(['jobs/j.sqoop.json', 'state/sql-history.json']));
  expect(
    files.filter(
      (file) =>
        !file.includes('duckdb') && readFileSync(path.join(sluice.folder, file)).includes('s3cret'),
    ),
  ).toEqual([]);
  const logged = await sluice.sql('SELECT statement FROM _sluice.writes');
  expect(logged.flat().map((statement) => /s3cret/.test(statement))).toEqual([false, false]);
});

test.each([
  'import @ -ps3cret',
  'import @ -Ps3cret',
  'import @ -pKitten',
  'import @ -p s3cret',
  'import @ --passwords3cret',
  'import @ --password:Kitten',
  'import @ -P=s3cret',
  'import @ -Dmapred.password=s3cret',
  '--password=s3cret import @',
  'jdbc:mysql://ann:s3cret@localhost/shop',
  'help --password=s3cret',
  'job --create j -- import @ -pKitten',
  'import --connect jdbc:oracle:thin:ann/s3cret@localhost --table t',
  'import --connect jdbc:mysql://ann:s3c/ret@localhost/shop --table t',
])('the error for %s does not repeat the password', async (command) => {
  const { code, message, hint } = await sqoop.fails(command);
  expect([code, `${message} ${hint}`]).toEqual([
    expect.stringMatching(/^(usage|bad-url)$/),
    expect.not.stringMatching(/s3c|ps\b|Kitten/),
  ]);
});

test('nor does the command line, in a mistaken option or in a script’s line', () => {
  const command = commandIn(sluice.folder);
  for (const option of ['-ps3cret', '--password=s3cret'])
    expect(command(['connection', 'test', 'db', option])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: unknown option '(-p|--password)'/),
    });
  expect(command(['sql', '-e', `CREATE USER ann PASSWORD 's3cret'`]).stderr).toMatch(
    /^error: [^\n]*line 1, column(?![^]*s3cret)/,
  );
});

test('the command line finds files from the current folder, and tells wrong usage from failure', () => {
  const command = (text: string) => commandIn(sluice.folder)(['sqoop', ...text.split(' ')]);
  expect(command('list-tables –connect jdbc:sqlite:shop.db').stdout).toBe(
    'copies\nevents\nitems\n',
  );
  expect(
    command('job --create j -- import --connect jdbc:sqlite:shop.db --table items --json').json()
      .rows,
  ).toEqual([]);
  expect(command('job --exec j').stderr).toContain('Retrieved 4 records');
  expect(command('job --exec j').status).toBe(1);
  expect(command('import --password s3cret --tabel t')).toMatchObject({
    status: 2,
    stderr: expect.not.stringContaining('s3cret'),
  });
  expect(command('import --help').stdout).toContain('-m, --num-mappers <n>');
});

test('the lesson runs, and runs again', async () => {
  const { documents } = await sluice.engine.call('lesson.start', { id: 'sqoop' });
  const file = documents['Database transfers with Sqoop']!;
  const { paragraphs } = (await sluice.engine.call('notebook.read', { path: file })).notebook;
  const scripts = paragraphs.filter(({ text }) => !text.startsWith('%md'));
  let rows;
  for (const { text } of [...scripts, ...scripts])
    rows = await sluice.lastRows(
      (await sluice.engine.call('notebook.run', { path: file, text, parameters: [] }))
        .report as never,
    );
  expect(rows).toEqual([
    [1, 'Fig', 1],
    [2, 'Iris', 2],
    [3, 'Sage, purple', 1],
  ]);
  expect(sqoop.lines('sqoop-lesson/waterings').map((line) => line[0])).toEqual(['1', '2', '3']);
  expect(await sluice.sql('SELECT count(*), max(moisture) FROM garden_readings')).toEqual([
    [100_000, 999],
  ]);
});
