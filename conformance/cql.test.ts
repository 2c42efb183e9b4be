import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commandIn } from '../testing/command';
import { hasShared, shared, temporaryFolder } from '../testing/folders';

test.skipIf(!hasShared)('the tutorial’s two statements run as typed, prompts and all', () => {
  const folder = temporaryFolder();
  const sluice = commandIn(folder);
  const typed = readFileSync(shared('tutorials/sparql-spark-cassandra.txt'), 'utf8').match(
    /^cqlsh> .*/gm,
  )!;
  expect([typed.length, sluice(['cql'], { input: typed.join('\n') }).status]).toEqual([2, 0]);
  const add = `INSERT INTO notebook.email (address) VALUES ('a@example.com');`;
  const lookup = `SELECT * FROM notebook.email WHERE address = 'a@example.com'`;
  expect(sluice(['cql', '--json', '-e', add + add + lookup]).json().rows).toEqual([
    ['a@example.com'],
  ]);
});
