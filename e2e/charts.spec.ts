import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../testing/folders';
import { chain, query } from '../testing/processes';
import { lessonOf } from './support/lessons';
import { expect, test, type Studio } from './support/studio';

const EVENTS = `SELECT ['Arbuckle', 'Cloverdale', 'Gilroy', 'Lodi', '<b>Napa</b>'][i % 5 + 1] AS city,
  ['overspeed', 'lane departure', 'tailgating'][i % 7 % 3 + 1] AS event, i % 40 * (i % 5 + 1) AS cnt
  FROM range(150000) AS t(i)`;

async function open(studio: Studio) {
  studio.addProcess('Test', chain(query(EVENTS)));
  await studio.launch();
  await studio.entry('Test').click();
  await studio.page.locator('.react-flow__node-operator').click();
}

test('statistics cover every row of a preview, and a bar becomes an operator', async ({
  studio,
}) => {
  await open(studio);
  await studio.button('Statistics').click();
  const bar = studio.button('Lodi: 30,000 rows');
  await expect(studio.page.getByRole('table', { name: 'Statistics' })).toHaveAttribute(
    'aria-busy',
    'false',
  );
  await studio.screenshot('statistics');
  await bar.click();
  await expect(studio.page.getByText('30,000 of 150,000 rows')).toBeVisible();
  await studio.button('Add as a Filter Rows operator').click();
  await expect
    .poll(async () => (await studio.saved('Test')).operators[1]?.settings)
    .toEqual({ conditions: [{ column: 'city', test: 'equals', value: 'Lodi' }] });
});

test('a chart is suggested, changed, saved with the process and exported', async ({ studio }) => {
  await open(studio);
  await studio.button('Chart').click();
  const figure = studio.page.getByRole('figure');
  await expect(figure).toHaveAccessibleName('Bar chart of cnt by city.');
  await studio.screenshot('chart-bar');
  await studio.page.getByLabel('Summary of cnt').selectOption('mean');
  await expect(figure).toHaveAccessibleName('Bar chart of mean of cnt by city.');
  await expect
    .poll(async () => (await studio.saved('Test')).operators[0]?.views)
    .toMatchObject({ out: { view: 'chart', chart: { keys: ['city'], groups: ['event'] } } });

  await studio.button('Fill the window').click();
  await studio.command('theme dark');
  for (const kind of [
    'Area chart',
    'Box plot',
    'Pie chart',
    'Scatter chart',
    'Histogram',
    'Heat map',
  ]) {
    await studio.button(kind).click();
    await expect(figure).toHaveAccessibleName(new RegExp(`^${kind}`));
    await studio.screenshot(`chart-${kind}`);
  }

  for (const [format, text] of [
    ['SVG', '&lt;b&gt;Napa'],
    ['PNG', 'IHDR'],
  ] as const) {
    const filePath = path.join(temporaryFolder(), `chart.${format}`);
    await studio.app.evaluate(({ dialog }, chosen) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: chosen });
    }, filePath);
    await studio.button(`Save as ${format}`).click();
    await expect
      .poll(() => existsSync(filePath) && readFileSync(filePath, 'latin1').includes(text))
      .toBe(true);
  }
});

test('a student draws three charts of the trucks lesson’s data, and reads one by keyboard', async ({
  studio,
}) => {
  await studio.launch();
  const { page } = studio;
  const lesson = lessonOf(studio);
  const figure = page.getByRole('figure');
  await lesson.card('Trucks').click();
  await lesson.press('Run');
  await lesson.expectRight();
  const chart = async (query: string, rows: RegExp) => {
    await studio.runSql(query);
    await expect(studio.size).toHaveText(rows);
    await studio.button('Chart').click();
  };

  await chart(
    'SELECT city, event, count(*) AS cnt FROM haulage.readings WHERE event != "normal" GROUP BY 1, 2 ORDER BY 1, 2',
    /^20 rows/,
  );
  await expect(figure).toHaveAccessibleName('Bar chart of cnt by city.');
  await figure.focus();
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowDown']) await page.keyboard.press(key);
  await expect(page.locator('.chart output')).toHaveText(/^overspeed\scity: Fresno\scnt: \d+$/);
  await studio.screenshot('trucks-events');

  await chart(
    `SELECT model, sum(jun13_miles) / sum(jun12_miles) AS milesIndex,
    sum(jun13_gas) / sum(jun12_gas) AS gasIndex FROM haulage.trucks GROUP BY model`,
    /^6 rows/,
  );
  await expect(page.locator('.role .chip .clip')).toHaveText(['model', 'milesIndex', 'gasIndex']);
  await studio.screenshot('trucks-models');

  await chart(
    `SELECT r.driverid, r.riskfactor, g.city FROM haulage.readings g,
    (SELECT driverid, 600000 / count(*) AS riskfactor FROM haulage.readings WHERE event != "normal" GROUP BY driverid) r
    WHERE r.driverid = g.driverid AND g.state = "California" ORDER BY r.riskfactor DESC`,
    /^4,320 rows/,
  );
  await studio.button('Scatter chart').click();
  for (const [axis, column] of [
    ['X axis', 'city'],
    ['Y axis', 'driverid'],
  ] as const) {
    await studio.button(`Add to ${axis}`).click();
    await studio.choose(column);
  }
  await expect(page.locator('.role .chip .clip')).toHaveText(['city', 'driverid', 'riskfactor']);
  await expect(figure).toHaveAccessibleName(/^Scatter chart of driverid by city/);
  await studio.screenshot('trucks-risk');
  await studio.button('Fill the window').click();
  await studio.screenshot('trucks-risk-large');
});

test('a saved chart has all of its thousands of points', async ({ studio }) => {
  await studio.launch();
  await studio.runSql('SELECT range AS x, range % 97 AS y FROM range(4500)');
  await studio.button('Chart').click();
  const save = async (format: string) => {
    const file = path.join(studio.folder, `points.${format}`);
    await studio.answerFileDialog([file]);
    await studio.button(`Save as ${format}`).click();
    await studio.page.getByText(`Saved ${file}`).waitFor();
    return file;
  };
  const svg = readFileSync(await save('SVG'), 'utf8');
  expect(svg.match(/ecmeta_data_index/g)).toHaveLength(4500);
  // The last points are drawn four fifths of the way across.
  const darkestRed = await studio.app.evaluate(
    ({ nativeImage }, file) => {
      const patch = nativeImage
        .createFromPath(file)
        .crop({ x: 1500, y: 500, width: 60, height: 60 });
      return Math.min(...patch.toBitmap().filter((_, at) => at % 4 === 2));
    },
    await save('PNG'),
  );
  expect(darkestRed).toBeLessThan(120);
});
