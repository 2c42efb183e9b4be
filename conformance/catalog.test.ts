import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandIn } from '../testing/command';
import { hasShared, shared, temporaryFolder } from '../testing/folders';

describe.runIf(hasShared)('the lineage of the Hive labs', () => {
  const folder = temporaryFolder();
  const sluice = commandIn(folder);
  const rowsOf = (...args: string[]): any[][] => sluice([...args, '--json']).json().rows;
  const namesOf = (...args: string[]) => rowsOf(...args).map(([name]) => path.basename(name));

  test('tweets', () => {
    sluice(['import', shared('labs/tweets.csv'), '--as', 'tweets']);
    sluice(['hive'], {
      input: `CREATE TABLE sentiment_dictionary (word STRING, rating INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t';
        LOAD DATA LOCAL INPATH '${shared('data/afinn/AFINN-111.txt')}' INTO TABLE sentiment_dictionary`,
    });
    sluice(['hive', shared('labs/tweets.hql')]);
    const rows = rowsOf('lineage', 'word_join');
    expect(rows.map(([name]) => path.basename(name)).toSorted()).toEqual([
      'AFINN-111.txt',
      'sentiment_dictionary',
      'tweet_word',
      'tweets',
      'tweets.csv',
      'words_array',
    ]);
    expect(
      new Set(rows.flatMap((row) => /^CREATE TABLE (\w+) AS/.exec(row[5])?.[1] ?? [])),
    ).toEqual(new Set(['words_array', 'tweet_word', 'word_join']));
    expect(namesOf('lineage', 'word_join.word')).toEqual([
      'tweet_word.word',
      'words_array.words',
      'tweets.text',
      'tweets.csv',
    ]);
    expect(sluice(['tag', 'add', 'PII', 'tweets.text']).status).toBe(0);
    expect(namesOf('tag', 'find', 'PII').toSorted()).toEqual([
      'tweet_word.word',
      'tweets.text',
      'word_join.word',
      'words_array.words',
    ]);
    sluice(['tag', 'remove', 'PII', 'tweets.text']);
    expect(namesOf('tag', 'find', 'PII')).toEqual([]);
  });

  test('trucks', () => {
    for (const name of ['trucks', 'geolocation'])
      sluice(['import', shared(`data/trucks/${name}.csv`), '--as', name]);
    sluice(['hive', shared('labs/trucks.hql')]);
    const names = namesOf('lineage', 'riskfactor.totmiles');
    expect(names.filter((name) => /^trucks\.\w+_miles$/.test(name))).toHaveLength(54);
    expect(names.filter((name) => /gas|geolocation/i.test(name))).toEqual([]);
  });
});
