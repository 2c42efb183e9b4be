import { expect, test } from 'vitest';
import { commandIn } from '../../testing/command';
import { temporaryFolder, writeInto } from '../../testing/folders';

const folder = temporaryFolder();
const sluice = commandIn(folder);

test('a tag on a file reaches a table, and its export is audited', () => {
  writeInto(folder, 'people.csv', 'id,email\n1,ann@example.com\n');
  sluice(['import', 'people.csv', '--as', 'people']);
  const [file] = sluice(['lineage', 'people', '--json']).json().rows;
  expect(file[0]).toMatch(/people\.csv$/);
  expect(file[5]).toBe(`import ${file[0]}`);
  expect(sluice(['tag', 'add', 'Secret', 'people.csv']).status).toBe(0);
  expect(sluice(['tag', 'find', 'secret']).stdout).toMatch(/^people\.email +table/m);
  sluice(['export', 'people', 'out.json']);
  expect(sluice(['tag', 'audit']).stdout).toMatch(
    /^\S+ {2}Exported {2}Secret .*out\.json\n.*Tagged/,
  );
  const lines = sluice(['lineage', 'people', '--openlineage']).stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).eventType)).toEqual(['START', 'COMPLETE']);
});

test('a tagged file that is taken out of the files area is audited', () => {
  sluice(['fs', '-put', 'people.csv', '/kept.csv']);
  expect(sluice(['fs', '-get', '/kept.csv', 'taken.csv']).status).toBe(0);
  expect(sluice(['tag', 'audit']).stdout).toMatch(/^\S+ {2}Exported {2}Secret .*taken\.csv\n/);
});

test('an unknown name fails, and a missing one is wrong usage', () => {
  expect(sluice(['lineage', 'nobody'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('“nobody”'),
  });
  expect(sluice(['tag', 'add', 'PII']).status).toBe(2);
});
