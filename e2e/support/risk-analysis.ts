import { canvasOf } from './canvas';
import { expect, type Studio } from './studio';

/**
 * The main job, as a new user does it: drop two files, build the driver risk analysis, run it, store
 * it, query it, quit and come back. Gives the stored rows as the console copies them.
 */
export async function buildRiskAnalysis(studio: Studio, files: string[]) {
  const canvas = canvasOf(studio);
  await studio.launch();
  await expect(studio.page.locator('.lesson-card').first()).toBeVisible();
  await studio.screenshot('welcome');
  await studio.dropFiles(files);
  await expect(studio.size).toContainText('rows');

  await canvas.extend('trucks: output out', 'subprocess');
  await canvas.rename('Mileage');
  await canvas.node('Mileage').dblclick();
  await canvas.extend('Left edge: output in1', 'de-pivot');
  await (await canvas.addItem('pattern')).getByLabel('Pattern', { exact: true }).fill('*_miles');
  await canvas.paletteItem('Aggregate').click();
  await canvas.addColumns('Group by', 'driverid');
  const sum = await canvas.addItem('summary');
  await sum.getByLabel('Function').selectOption('Sum');
  await canvas.pickColumn(sum.getByLabel('Column'), 'miles');
  await sum.getByLabel('Name').fill('totmiles');
  await canvas.wire('Aggregate: output out', 'Right edge: input out1');
  await expect(studio.page.getByRole('columnheader', { name: 'totmiles' })).toBeVisible();
  await studio.screenshot('inside-a-nest');
  await studio.button('Untitled', studio.page.getByLabel('Breadcrumb')).click();

  await canvas.extend('geolocation: output out', 'filter');
  const condition = await canvas.addItem('condition');
  await canvas.pickColumn(condition.getByLabel('Column'), 'event');
  await condition.getByLabel('Test').selectOption('is not');
  await condition.getByLabel('Value').fill('normal');
  await canvas.paletteItem('Aggregate').click();
  await canvas.addColumns('Group by', 'driverid');
  await (await canvas.addItem('summary')).getByLabel('Name').fill('occurance');

  await studio.page.getByLabel('Search operators').fill('lookup');
  await studio.page.keyboard.press('Enter');
  await canvas.wire('Mileage: output out1', 'Join: input right');
  await studio.button('Join on “driverid”', canvas.settings()).click();
  await canvas.paletteItem('Generate Columns').click();
  const formula = await canvas.addItem('column');
  await formula.getByLabel('Name').fill('riskfactor');
  await formula.getByLabel('Expression').click();
  await studio.page.keyboard.type('totmiles / occurance');
  await studio.drag(canvas.port('Generate Columns: output out'), await canvas.point(0.985, 0.8));

  await studio.button('Run').click();
  await expect(studio.tab('Result: Generate Columns')).toHaveAttribute('aria-selected', 'true');
  await expect(canvas.node('Join')).toContainText('rows');
  const size = (await studio.size.textContent())!;
  await expect(studio.page.getByRole('listbox')).toBeHidden();
  await studio.screenshot('risk-analysis');
  await studio.button('Store as a table').click();
  await studio.page.keyboard.type('riskfactor\n');
  await expect(studio.entry('riskfactor')).toBeVisible();

  const query = 'SELECT * FROM riskfactor ORDER BY driverid';
  await studio.runSql(query);
  await expect(studio.page.locator('.sql-console .size')).toHaveText(size);
  await studio.quit();

  await studio.launch();
  await expect(studio.page.getByRole('textbox', { name: 'SQL' })).toHaveText(query);
  await studio.button('Run').click();
  await studio.button('Copy all rows').click();
  await expect(studio.page.getByText(/^Copied/)).toBeVisible();
  const copied = await studio.clipboard();
  await studio.button('Canvas').click();
  await expect(studio.page.locator('.react-flow__node-operator')).toHaveCount(7);
  await expect(studio.size).toHaveText(size);
  return copied.split('\n').map((line) => line.split('\t'));
}
