import { dial } from '../../main/connectors/connect';
import { HiveLink } from '../../main/connectors/hive/link';
import type { Endpoint } from '../../main/connectors/link';
import { RemoteSession } from '../../main/connectors/remote-session';
import type { Server } from '../../scripts/servers/launch';
import { startSparkServer } from '../../scripts/servers/spark';
import { canvasOf } from '../support/canvas';
import { expect, test } from '../support/studio';

let spark: Server;
test.beforeAll(async () => {
  test.setTimeout(300_000);
  spark = await startSparkServer();
  const link = await dial(HiveLink.open, spark.address as Endpoint, undefined, 60);
  const remote = new RemoteSession(link, new AbortController().signal);
  await remote.run(`CREATE TABLE drivers USING parquet AS SELECT /*+ COALESCE(1) */ *
    FROM VALUES ('A1', 'Oslo', 7), ('A2', 'Lima', 12) AS v(driver, city, trips)`);
  await remote.close();
});
test.afterAll(() => spark.stop());

test('a Nest on Spark retrieves a table, and says what it cannot run', async ({ studio }) => {
  test.setTimeout(180_000);
  await studio.launch();
  const canvas = canvasOf(studio);
  const { page } = studio;
  await studio.button('New Connection…').click();
  const url = `jdbc:hive2://127.0.0.1:${spark.address.port}/default`;
  await studio.app.evaluate(async ({ clipboard }, text) => clipboard.writeText(text), url);
  await page.getByLabel('Paste a URL').press('ControlOrMeta+V');
  await page.getByRole('dialog').getByLabel('Name').fill('Cluster');
  await studio.button('Quick Test').click();
  await expect(page.getByLabel('Passed')).toHaveCount(4, { timeout: 60_000 });
  await studio.button('Save').click();

  await studio.button('New Process').first().click();
  const drop = async (operator: string, search: string) => {
    await page.getByLabel('Search operators').fill(search);
    await studio.drag(canvas.paletteItem(operator), await canvas.point(0.3, 0.5));
  };
  await drop('Nest', 'Radoop Nest');
  await canvas.settings().getByLabel('Runs on').click();
  await page.getByRole('option', { name: 'Cluster' }).click();
  await expect(canvas.node('Nest')).toContainText('on Cluster');
  await studio.screenshot('nest-connection');
  await canvas.node('Nest').dblclick();
  await drop('Retrieve', 'Retrieve from Hive');
  await canvas.settings().getByLabel('Table', { exact: true }).click();
  await page.getByRole('option', { name: 'drivers' }).click();
  await canvas.wire('Retrieve: output out', 'Right edge: input out1');
  await page.getByLabel('Breadcrumb').getByRole('button').first().click();
  await canvas.wire('Nest: output out1', 'Right edge: input out1');
  await studio.button('Run').click();
  await expect(studio.tab('Result: Nest')).toBeVisible({ timeout: 60_000 });
  const rows = [
    ['A1', 'Oslo', '7'],
    ['A2', 'Lima', '12'],
  ];
  await studio.expectRows(rows);
  await canvas.port('Nest: output out1').click();
  await expect(studio.tab(/^Nest · out1/)).toHaveAttribute('aria-selected', 'true');
  await studio.expectRows(rows);

  await canvas.node('Nest').dblclick();
  await canvas.node('Retrieve').click();
  await expect(canvas.settings()).toContainText('1 table on Cluster');
  await studio.expectRows(rows);
  await studio.screenshot('nest-retrieve');
  await canvas.extend('Retrieve: output out', 'Generate Columns');
  const column = await canvas.addItem('column');
  await column.getByLabel('Name').fill('half');
  await column.getByRole('textbox', { name: 'Expression' }).fill('trips * random()');
  await expect(canvas.settings()).toContainText('This cannot run on Spark');
  await page.emulateMedia({ colorScheme: 'dark' });
  await studio.screenshot('nest-refusal');
  await column.getByRole('textbox', { name: 'Expression' }).fill('trips // 2');
  await studio.expectRows([['A1', 'Oslo', '7', '3']]);
  await studio.button('Show the Operator’s SQL', canvas.settings()).click();
  await expect(page.getByRole('dialog')).toContainText('DIV nullif');
  await studio.screenshot('nest-sql');
});
