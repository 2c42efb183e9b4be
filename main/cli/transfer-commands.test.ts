import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { commandIn } from '../../testing/command';
import { ROOT, temporaryFolder, writeInto } from '../../testing/folders';

let folder = '';
let sluice = commandIn('');
beforeEach(() => {
  folder = temporaryFolder();
  sluice = commandIn(folder);
});

const textOf = (file: string) => readFileSync(path.resolve(folder, file), 'utf8');

test('a pattern is imported with its rejects shown or saved, and exported without overwriting', () => {
  writeInto(folder, 'a.csv', 'code,day\n00420,03/04/22\n07001,04/04/22\nlost');
  writeInto(folder, 'b.csv', 'day;code\n25/04/22;90210');
  const args = ['import', '*.csv', '--as', 't', '--date-format', '%d/%m/%y', '--replace'];
  expect(sluice([...args, '--skip-rejects']).stderr).toContain(
    'Read 4 rows: 3 kept, 1 rejected.\n  a.csv, line 4: it has fewer than 2 cells: “lost”',
  );
  expect(sluice([...args, '--rejects', 'bad.jsonl', '--json']).json().rows).toEqual([
    ['t', 4, 3, 1],
  ]);
  expect(JSON.parse(textOf('bad.jsonl')).text).toBe('lost');

  expect(sluice(['export', 't', 'a.csv'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Try --replace.'),
  });
  expect(textOf('a.csv')).toContain('lost');
  sluice(['export', 't', 'a.csv', '--replace', '--separator', ';']);
  expect(textOf('a.csv')).toBe('code;day\n00420;2022-04-03\n07001;2022-04-04\n90210;2022-04-25\n');
  expect(sluice(['export', 't', 'a.doc']).stderr).toContain('does not tell a format');
  expect(sluice(['export', 'nothing', 'n.csv']).stderr).toContain('no table “nothing”');
});

test.each([
  ['xlsx', 'America/Los_Angeles', 'Pacific/Auckland'],
  ['avro', 'Pacific/Auckland', 'Europe/Berlin'],
])('a date in .%s written in %s is the same in %s', (extension, writer, reader) => {
  sluice(['sql', '-e', `CREATE TABLE t AS SELECT DATE '2023-07-01' AS day`]);
  sluice(['export', 't', `t.${extension}`], { env: { TZ: writer } });
  sluice(['import', `t.${extension}`, '--as', 'back'], { env: { TZ: reader } });
  expect(sluice(['sql', '--json', '-e', 'FROM back']).json().rows).toEqual([['2023-07-01']]);
});

test('the domains sample counts what is in its dump', () => {
  const counts = new Map<string, number>();
  for (const [, domain = ''] of textOf(path.join(ROOT, 'datasets/emails/data/dump.sql'))
    .toLowerCase()
    .matchAll(/@(.*?)'/g))
    counts.set(domain, (counts.get(domain) ?? 0) + 1);
  const { rows } = sluice([
    'run',
    path.join(ROOT, 'datasets/emails/domains.process.json'),
    '--json',
  ]).json();
  expect(rows).toEqual(
    [...counts].toSorted((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).slice(0, 10),
  );
});

test('a moment is shown with the offset that its own season has', () => {
  const text = `SELECT TIMESTAMPTZ '2023-07-01 00:00:00+00', TIMESTAMPTZ '2023-01-01 00:00:00+00'`;
  expect(
    sluice(['sql', '--json', '-e', text], { env: { TZ: 'Pacific/Auckland' } }).json().rows,
  ).toEqual([['2023-07-01 12:00:00+12', '2023-01-01 13:00:00+13']]);
});

test('a collection takes the flags of an export, and refuses --rejects, which it cannot save', () => {
  sluice(['mongo', '-e', 'db.pets.insertOne({ _id: 1, name: "Rex" })']);
  expect(sluice(['export', 'pets', 'pets.out', '--format', 'csv', '--separator', ';']).status).toBe(
    0,
  );
  expect(textOf('pets.out')).toMatch(/_id;name\r?\n1;Rex/);
  sluice(['export', 'pets', 'pets.json']);
  expect(sluice(['export', 'pets', 'pets.json']).stderr).toContain('Try --replace.');
  const refused = sluice(
    'import pets.json --as again --into collection --rejects bad.csv'.split(' '),
  );
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('--skip-rejects')]);
});
