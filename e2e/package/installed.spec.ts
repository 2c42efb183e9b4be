import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect, test } from '@playwright/test';
import { ROOT } from '../../testing/folders';
import { lessonOf } from '../support/lessons';
import { InstalledStudio } from './installed-studio';

const { steps } = JSON.parse(
  readFileSync(path.join(ROOT, 'datasets/trucks/trucks.lesson.json'), 'utf8'),
);
const studio = new InstalledStudio();
test.beforeAll(() => {
  mkdirSync(path.join(studio.folder, 'profile'));
  studio.install();
});
test.afterAll(async () => {
  if (studio.isOpen) await studio.quit();
  rmSync(studio.folder, { recursive: true, force: true });
});

test('the window plays the trucks lesson', async () => {
  await studio.launch();
  const lesson = lessonOf(studio);
  await lesson.card('Trucks').click();
  for (const [at, { exercise }] of steps.entries()) {
    if (at > 0) await lesson.press('Next');
    await lesson.press(exercise ? 'Show me' : 'Run');
    await lesson.expectRight();
  }
  await studio.screenshot('installed');
  await studio.quit();
  expect(studio.errors).toEqual([]);
});

test.describe('the command', () => {
  const SCRIPTS = [
    [['sql'], 'SELECT 6 * 7 AS n'],
    [['hive'], 'SELECT 85 DIV 2 AS n'],
    [['sql', '--sqlite', 'new.db'], 'SELECT 6 * 7 AS n'],
    [['cypher'], 'CREATE (a {n: 42}) RETURN a.n'],
    [['sparql'], 'SELECT (6 * 7 AS ?n) {}'],
  ] as const;
  for (const [args, script] of SCRIPTS) {
    test(`runs ${args.join(' ')} from standard input`, () => {
      studio.file('new.db', '');
      const { stdout, stderr } = studio.sluice([...args, '--json'], script);
      expect(JSON.parse(stdout || '{}').rows, stderr).toEqual([[42]]);
    });
  }

  test('runs the MongoDB shell', () => {
    const { stdout } = studio.sluice(['mongo', '--json'], 'db.a.insertOne({_id: 1}); db.a.find()');
    expect(JSON.parse(stdout)).toEqual([{ _id: 1 }]);
  });

  test('saves a hand-out, whose lesson plays where it is opened', () => {
    expect(studio.sluice(['handout', 'save', 'week.sluice']).status).toBe(0);
    expect(studio.sluice(['handout', 'open', 'week.sluice', 'week']).status).toBe(0);
    const { status, stderr } = studio.sluice(['--workspace', 'week', 'lesson', 'play', 'sqoop']);
    expect(status, stderr).toBe(0);
  });

  test('runs where the home folder cannot be written, with a new workspace as the user’s own', () => {
    const home = path.join(studio.file('a.csv', 'n\n42\n'), 'home');
    const env = { HOME: home, SLUICE_HOME: home, TMPDIR: studio.folder };
    const { stdout, stderr } = studio.sluice(
      ['--workspace', 'new', 'sql', '--json'],
      `FROM 'a.csv'`,
      env,
    );
    expect(JSON.parse(stdout || '{}').rows, stderr).toEqual([[42]]);
  });

  test('tells a failure from wrong usage', () => {
    expect(studio.sluice(['sql'], 'SELECT nothing')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^error: /),
    });
    expect(studio.sluice(['nothing']).status).toBe(2);
  });
});

test('the fuses are set, the licences are there, and DuckDB is for this system alone', async () => {
  const [OFF, ON] = [...Buffer.from('01')];
  expect(await getCurrentFuseWire(studio.executable)).toMatchObject({
    [FuseV1Options.RunAsNode]: OFF,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: OFF,
    [FuseV1Options.EnableNodeCliInspectArguments]: OFF,
    [FuseV1Options.OnlyLoadAppFromAsar]: ON,
  });
  const licences = readFileSync(path.join(studio.resources, 'THIRD-PARTY-LICENSES.md'), 'utf8');
  for (const name of ['react', 'pg', 'oxigraph', '@fontsource-variable/inter'])
    expect(licences).toContain(`## ${name} `);
  expect(
    readdirSync(path.join(studio.resources, 'app.asar.unpacked/node_modules/@duckdb')),
  ).toEqual(['node-bindings', `node-bindings-${process.platform}-${process.arch}`]);
});
