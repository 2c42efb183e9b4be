import assert from 'node:assert/strict';
import path from 'node:path';
import { geolocation, MONTHS, trucks } from '../../datasets/trucks/generate';
import type { Engine } from '../../main/engine/engine';
import { saveText } from '../../main/formats/text-file';
import { newHiveState, splitHiveScript } from '../../main/languages/hive/script';
import { translateStatement } from '../../main/languages/hive/translate';
import { UNWATCHED } from '../../main/stores/tables/session';
import { Workspace } from '../../main/stores/workspace/workspace';
import { startSpark, type Spark } from '../../scripts/servers/spark-client';
import { inputFile, scratchFolder, thrillers } from '../inputs';
import { median, sideBySide, timed, type Finding } from '../measure';
import { withNewEngine } from '../runners';
import { launch, longestBlock } from '../window';

const MADE = ['by_month', 'by_driver', 'incidents', 'paired', 'risk'];

/** The steps of the trucks lesson: look at a table, two summaries, five tables in a chain, a join. */
const TRUCKS = `
  ${MADE.map((table) => `DROP TABLE IF EXISTS ${table};`).join('\n')}
  DESCRIBE geolocation; DESCRIBE FORMATTED geolocation;
  SELECT city, event, count(*) FROM geolocation WHERE event != "normal" GROUP BY city, event;
  SELECT model, sum(${MONTHS[0]}_miles) / sum(${MONTHS[12]}_miles) FROM trucks GROUP BY model;
  CREATE TABLE by_month STORED AS ORC AS SELECT driverid, period, miles, gas, miles / gas AS mpg FROM trucks
    LATERAL VIEW stack(${MONTHS.length}, ${MONTHS.map((month) => `'${month}', ${month}_miles, ${month}_gas`).join(', ')}) s AS period, miles, gas;
  CREATE TABLE by_driver STORED AS ORC AS SELECT driverid, sum(miles) AS miles FROM by_month GROUP BY driverid;
  CREATE TABLE incidents STORED AS ORC AS SELECT driverid, count(*) AS events FROM geolocation WHERE event != 'normal' GROUP BY driverid;
  CREATE TABLE paired STORED AS ORC AS SELECT i.driverid, events, miles FROM incidents i, by_driver d WHERE i.driverid = d.driverid;
  CREATE TABLE risk STORED AS ORC AS SELECT driverid, miles / events AS factor FROM paired;
  SELECT r.driverid, factor, city FROM risk r, geolocation g WHERE r.driverid = g.driverid ORDER BY factor DESC, r.driverid`;

function filmScript({ ratings, movies, min_votes: votes }: Record<string, string>): string {
  const table = (
    name: string,
    columns: string,
    file?: string,
  ): string => `DROP TABLE IF EXISTS ${name};
    CREATE TABLE ${name} (${columns}) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' TBLPROPERTIES ('skip.header.line.count' = '1');
    LOAD DATA LOCAL INPATH '${file}' OVERWRITE INTO TABLE ${name};`;
  return `${table('ratings', 'userid STRING, movieid STRING, rating STRING, rated STRING', ratings)}
    ${table('movies', 'movieid STRING, title STRING, genres STRING', movies)}
    SELECT title, avg(rating) AS mean, count(*) FROM movies m, ratings r WHERE m.movieid = r.movieid AND genres LIKE '%Thriller%'
    GROUP BY m.movieid, title HAVING count(*) >= ${votes} ORDER BY mean DESC LIMIT 10`;
}

async function onSluice(engine: Engine, text: string): Promise<unknown> {
  const { outcomes, problem } = await engine.call('hive.run', {
    console: 'bench',
    text,
    remember: false,
  });
  assert.equal(problem, undefined);
  return (
    await engine.call('result.page', {
      id: outcomes.at(-1)?.handle?.id ?? '',
      offset: 0,
      limit: 100_000,
    })
  )[0]?.[0];
}

async function onSpark(spark: Spark, script: string): Promise<unknown> {
  let rows: unknown[][] = [];
  for (const { text } of splitHiveScript(script)) rows = await spark.query(text);
  return rows[0]?.[0];
}

async function truckFiles(): Promise<Record<string, string>> {
  return {
    trucks: await inputFile('trucks.csv', trucks(100, 104)),
    geolocation: await inputFile('geolocation.csv', geolocation(100, 80, 105)),
  };
}

async function besideSpark(engine: Engine, spark: Spark, scale: number): Promise<Finding[]> {
  for (const [name, file] of Object.entries(await truckFiles())) {
    await engine.call('table.import', { name, mode: 'create', settings: { file } });
    await spark.query(
      `CREATE TABLE ${name} USING csv OPTIONS (path '${file}', header true, inferSchema true)`,
    );
  }
  const findings: Finding[] = [];
  const films = filmScript((await thrillers(10_000_000 * scale)).parameters);
  for (const [name, script, speedup, rounds] of [
    ['The trucks lesson, beside a warm Spark', TRUCKS, 10, 3],
    ['Loading and ranking 10M ratings, beside a warm Spark', films, 3, 1],
  ] as const) {
    assert.equal(await onSluice(engine, script), await onSpark(spark, script));
    findings.push({
      name,
      target: { speedup },
      ...(await sideBySide(
        () => timed(() => onSluice(engine, script)),
        () => timed(() => onSpark(spark, script)),
        rounds,
      )),
    });
  }
  return findings;
}

/** From text to DuckDB's SQL, with the look-up of tables and columns. */
async function translation(): Promise<Finding> {
  const workspace = await Workspace.open(scratchFolder());
  const state = newHiveState();
  const times: number[] = [];
  await workspace.database.withSession(UNWATCHED, async (session) => {
    for (const [name, file] of Object.entries(await truckFiles()))
      await session.run(`CREATE TABLE ${name} AS FROM '${file}'`);
    for (const { text } of splitHiveScript(`${TRUCKS};`.repeat(4))) {
      const start = performance.now();
      const { changes = [] } = await translateStatement(session, workspace, state, text);
      times.push(performance.now() - start);
      for (const sql of changes) await session.run(sql);
    }
  });
  await workspace.close();
  return {
    name: 'Translating a statement, once warm (median)',
    sluice: median(times.slice(times.length / 2)),
    target: { atMost: 10 },
  };
}

async function* longNotebook(): AsyncIterable<Finding> {
  const folder = scratchFolder();
  const paragraphs = Array.from({ length: 100 }, (_, at) => ({
    id: `p${at}`,
    text:
      at % 3
        ? `%hive\nSELECT n, n * ${at} FROM (SELECT explode(split('1 2 3 4 5', ' ')) n) t`
        : `%md\n## Part ${at}\nSome *words* about it.`,
  }));
  await saveText(
    path.join(folder, 'workspace', 'notebooks', 'Long.notebook.json'),
    JSON.stringify({ format: 'sluice-notebook', version: 1, paragraphs }),
  );
  const { app, page } = await launch(folder);
  const entry = page.getByRole('button', { name: 'Long' });
  await entry.waitFor();
  const opening = await timed(() =>
    entry.click().then(() => page.locator('.paragraph .cm-editor').first().waitFor()),
  );
  yield { name: 'Opening a notebook of 100 paragraphs', sluice: opening, target: 'none' };
  await page.keyboard.press('F5');
  await page.locator('.paragraph .ag-cell').first().waitFor();
  await page.getByRole('button', { name: 'Run all' }).waitFor();
  await page.locator('.paragraphs').hover({ position: { x: 5, y: 50 } });
  const sluice = await longestBlock(page, async () => {
    for (let step = 0; step < 150; step++)
      await page.mouse.wheel(0, 120).then(() => page.waitForTimeout(16));
  });
  await app.close();
  yield {
    name: 'Longest block while scrolling it, with all results',
    sluice,
    target: { atMost: 100 },
  };
}

export async function* suite(scale: number): AsyncIterable<Finding> {
  const spark = await startSpark();
  yield* await withNewEngine((engine) => besideSpark(engine, spark, scale)).finally(() =>
    spark.stop(),
  );
  yield await translation();
  yield* longNotebook();
}
