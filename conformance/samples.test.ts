import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandIn } from '../testing/command';
import { hasShared, ROOT, shared, temporaryFolder } from '../testing/folders';
import { answer, byFirstCell } from './answers';

const folder = temporaryFolder();

function run(sample: string, files: Record<string, string>) {
  const settings = Object.entries(files).flatMap(([name, file]) => [
    '--set',
    `${name}=${shared(file)}`,
  ]);
  return commandIn(folder)([
    'run',
    path.join(ROOT, 'datasets', `${sample}.process.json`),
    '--json',
    ...settings,
  ]).json().rows;
}

describe.runIf(hasShared)('the samples give the published answers', () => {
  test('driver risk', () => {
    const rows = run('trucks/risk', {
      trucks: 'data/trucks/trucks.csv',
      geolocation: 'data/trucks/geolocation.csv',
    });
    expect(rows).toHaveLength(99);
    expect(byFirstCell(rows)).toEqual(byFirstCell(answer('riskfactor.csv')));
  });

  test('driver risk as a workflow, twice in a row', () => {
    for (const name of ['trucks', 'geolocation'])
      commandIn(folder)(['import', shared(`data/trucks/${name}.csv`), '--as', name]);
    for (const mails of [1, 2]) {
      expect(byFirstCell(run('trucks/workflow', {}))).toEqual(
        byFirstCell(answer('riskfactor.csv')),
      );
      expect(
        readdirSync(path.join(folder, 'workspace/outbox')).filter((name) => name.endsWith('.eml')),
      ).toHaveLength(mails);
    }
  });

  test('top thrillers', () => {
    expect(
      run('movies/top-rated', {
        ratings: 'data/movielens/ratings.csv',
        movies: 'data/movielens/movies.csv',
      }),
    ).toEqual(answer('top-thrillers.csv'));
  });
});
