// The screens that no other journey has a reason to stop at, each checked with axe.
import { writeInto } from '../testing/folders';
import { chain, query } from '../testing/processes';
import { canvasOf } from './support/canvas';
import { lessonOf } from './support/lessons';
import { expect, test } from './support/studio';

test('empty panels, lists and small dialogs', async ({ studio }) => {
  await studio.launch();
  const { page } = studio;
  const { keyboard } = page;
  const show = async (name: string, text: string) => {
    await expect(page.getByText(text).first()).toBeVisible();
    await studio.screenshot(name);
  };
  const glance = async (name: string, text: string) => {
    await show(name, text);
    await keyboard.press('Escape');
  };

  for (const panel of ['Document Browser', 'Graph Explorer', 'Runs', 'Catalog']) {
    await studio.button(panel).click();
    await page.locator('.side-panel .empty').first().waitFor();
    await studio.screenshot(`empty-${panel}`);
  }
  await keyboard.press('ControlOrMeta+K');
  await glance('command-palette', 'Open or Create a Workspace…');

  await studio.runSql(`CREATE TABLE pets AS SELECT 'Tom' AS name, {'legs': 4} AS body; FROM pets`);
  await studio.expectRows([['Tom', '{"legs":4}']]);
  await studio.button('Filter').click();
  await page.locator('.filter-form').waitFor();
  await glance('filter-form', 'Filter');
  await page.getByRole('button', { name: /^Export/ }).click();
  await glance('export-menu', 'Parquet');
  await page.getByText('{"legs":4}').dblclick();
  await glance('whole-value', 'Close');
  await studio.button('Store as a table').click();
  await glance('ask-name', 'Cancel');
  await studio.button('History').click();
  await page.getByRole('option').first().waitFor();
  await glance('history', 'CREATE TABLE pets');

  await studio.button('Catalog').click();
  await studio.tab('History').click();
  await page.locator('.entity').getByText('CREATE TABLE pets').click();
  await glance('catalog-step', 'Close');
  await show('catalog-history', 'CREATE TABLE pets');
  await studio.tab('Tags').click();
  await studio.button('New tag').click();
  await studio.button('Create').click();
  await show('catalog-tags', 'PII');

  await studio.button('Document Browser').click();
  await page.locator('.side-panel .cm-content').fill('db.toys.insertOne({ _id: 1, kind: "ball" })');
  await keyboard.press('ControlOrMeta+Enter');
  await studio.entry('toys').click();
  await studio.tab('Indexes').click();
  await show('documents-indexes', '_id_');

  await keyboard.press('ControlOrMeta+N');
  await canvasOf(studio).paletteItem('Retrieve Documents').click();
  await studio.button('Choose a collection').click();
  await page.getByRole('option', { name: 'toys' }).click();
  await studio.expectRows([['1', 'ball']]);
  await studio.screenshot('retrieve-documents');
});

test('short of room, the canvas has the whole width and every panel still fits', async ({
  studio,
}) => {
  await studio.launch();
  const { page } = studio;
  const lesson = lessonOf(studio);
  const canvas = canvasOf(studio);
  await lesson.card('Trucks').click();
  await lesson.goTo('The same work on the canvas');
  await lesson.press('Run');
  await lesson.expectRight();
  await canvas.node('Safest first').click();
  await studio.screenshot('lesson-canvas');
  await page.keyboard.press('F7');
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1024);
  await expect(canvas.node('Geolocation')).toBeInViewport({ ratio: 0.99 });
  await expect(canvas.node('Safest first')).toBeInViewport({ ratio: 0.99 });
  expect((await page.locator('.canvas').boundingBox())!.width).toBeGreaterThan(660);
  const clipped = await page
    .getByRole('tablist', { name: 'Output' })
    .locator('.clip')
    .evaluateAll((titles) => titles.map((title) => title.scrollWidth > title.clientWidth));
  expect(clipped).toEqual([false, false, false, false]);
  await studio.screenshot('lesson-presented');
  await page.keyboard.press('F7');
  await page.keyboard.press('F1');

  await studio.button('Graph Explorer').click();
  await page
    .locator('.side-panel .cm-content')
    .fill('CREATE p = (:Pet {name: "Tom"})-[:CHASES]->(:Pet) RETURN p');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.locator('.graph-status output')).toContainText('2 nodes');
  await studio.button('Show beside the canvas').click();
  for (const panel of ['Graph Explorer', 'Runs', 'Catalog']) {
    if (panel !== 'Graph Explorer') await studio.button(panel).click();
    await page.locator('.side-panel .list-item').first().waitFor();
    await studio.screenshot(`beside-${panel}`);
  }
});

test('a grid that gets new rows of the same columns keeps nothing of the old', async ({
  studio,
}) => {
  studio.addProcess('Rows', chain(query('SELECT NULL::VARCHAR AS a FROM range(3)')));
  await studio.launch();
  const canvas = canvasOf(studio);
  await studio.entry('Rows').click();
  await canvas.node('SQL').click();
  const editor = canvas.settings().getByRole('textbox', { name: 'Query' });
  const write = async (text: string) => {
    for (const key of ['ControlOrMeta+A', 'Backspace']) await editor.press(key);
    await studio.page.keyboard.insertText(text);
  };
  const marked = studio.page.locator('.ag-cell.missing, .ag-cell.chosen');
  await marked.first().click();
  await write(`SELECT 'null' AS a FROM range(2)`);
  await expect.poll(() => studio.gridRows()).toEqual([['null'], ['null']]);
  await expect(marked).toHaveCount(0);
  await write(`SELECT 'n' || range AS a FROM range(250)`);
  await studio.expectRows([['n0'], ['n1'], ['n2']]);
  await studio.page.getByText('n1', { exact: true }).click();
  await studio.page.keyboard.press('ControlOrMeta+ArrowDown');
  await expect(studio.page.getByText('n249')).toBeVisible();
  for (const rows of [[['x']], [], [['x'], ['x']]]) {
    await write(`SELECT 'x' AS a FROM range(${rows.length})`);
    await expect.poll(() => studio.gridRows()).toEqual(rows);
  }
});

test('the repository counts the numbers in names', async ({ studio }) => {
  const names = ['copy2', 'copy10'];
  for (const name of names) {
    studio.addProcess(name, chain(query('SELECT 1')));
    writeInto(studio.workspace, `files/${name}`, '');
  }
  await studio.launch();
  const { page } = studio;
  await studio.runSql(names.map((name) => `CREATE TABLE ${name} (a INT)`).join(';'));
  await expect(studio.entry('copy10')).toHaveCount(3);
  await page.keyboard.press('ControlOrMeta+3');
  await page
    .getByRole('textbox', { name: 'MongoDB shell' })
    .fill(names.map((name) => `db.${name}.insertOne({})`).join(';'));
  await page.keyboard.press('ControlOrMeta+Enter');
  // Processes, tables, collections and files.
  await expect(page.getByLabel('Repository').getByText(/^copy\d+$/)).toHaveText([
    ...names,
    ...names,
    ...names,
    ...names,
  ]);
});
