import { readFileSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commandIn } from '../testing/command';
import { TestEngine } from '../testing/engine';
import { hasShared, shared, temporaryFolder } from '../testing/folders';
import { inAnyOrder, loosely, withNumbers } from '../testing/loosely';
import { answer, byFirstCell } from './answers';

describe.runIf(hasShared)('the Hive labs, as typed', () => {
  const folder = temporaryFolder();
  const sluice = commandIn(folder);
  const rowsOf = (text: string) => sluice(['hive', '--json', '-e', text]).json().rows;

  test('trucks', () => {
    for (const name of ['trucks', 'geolocation'])
      sluice(['import', shared(`data/trucks/${name}.csv`), '--as', name]);
    const { stderr, json } = sluice(['hive', '--json', shared('labs/trucks.hql')]);
    expect([stderr.includes('error'), json().rows.length]).toEqual([false, 7920]);
    expect(byFirstCell(rowsOf('SELECT * FROM riskfactor'))).toEqual(
      byFirstCell(answer('riskfactor.csv')),
    );
    expect(
      rowsOf(
        'SELECT city, event, count(event) FROM geolocation WHERE event != "normal" GROUP BY city, event',
      ),
    ).toHaveLength(163);
  });

  test('movies', () => {
    const { json } = sluice(['hive', '--json', shared('labs/movies.hql')], {
      cwd: shared('data/movielens'),
    });
    expect(loosely(json().rows)).toEqual(loosely(answer('top-thrillers.csv')));
  });

  test('tweets', () => {
    sluice(['import', shared('labs/tweets.csv'), '--as', 'tweets']);
    rowsOf(`CREATE TABLE sentiment_dictionary (word STRING, rating INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t';
      LOAD DATA LOCAL INPATH '${shared('data/afinn/AFINN-111.txt')}' INTO TABLE sentiment_dictionary`);
    expect(sluice(['hive', shared('labs/tweets.hql')]).status).toBe(0);
    const rows = rowsOf('SELECT id, count(*), sum(rating) FROM word_join GROUP BY id ORDER BY id');
    expect(rows.map(String)).toEqual(answer('word-join.csv').map(String));
  });
});

const { setup = [], cases = [] } = hasShared
  ? JSON.parse(readFileSync(shared('labs/hive-cases.json'), 'utf8'))
  : {};

describe.runIf(hasShared)('the Hive cases', () => {
  const sluice = new TestEngine();
  beforeAll(async () => {
    sluice.folder = temporaryFolder();
    await sluice.open();
    await sluice.hive(setup.join(';'));
  });
  afterAll(async () => {
    await sluice.engine.close();
    rmSync(sluice.folder, { recursive: true });
  });

  test.each<any>(cases)('$name', async ({ before = [], sql, ordered, rows: expected }) => {
    const { outcomes, problem } = await sluice.hiveScript([...before, sql].join(';'));
    expect(problem).toBeUndefined();
    const { rows, types } = await sluice.table(outcomes.at(-1)!.handle!);
    const arranged = (each: any[][]) => (ordered ? loosely(each) : inAnyOrder(loosely(each)));
    expect(arranged(withNumbers(rows, types))).toEqual(arranged(expected));
  });
});
