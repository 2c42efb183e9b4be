import { readFileSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { commandIn } from '../testing/command';
import { writeInto } from '../testing/folders';
import { sqliteBytes } from '../testing/sqlite';
import { openSample } from './support/samples';
import { expect, test, type Studio } from './support/studio';

const SHOP = `CREATE TABLE orders (id INTEGER PRIMARY KEY, item TEXT, price REAL, note TEXT);
  INSERT INTO orders VALUES (1, 'pen', 1.5, 'a'), (2, 'desk', 120, 'b'), (3, 'lamp', 35.25, 'c');
  CREATE TABLE archive (id INTEGER PRIMARY KEY, item TEXT, price REAL)`;

function savedTexts({ workspace }: Studio) {
  return globSync('**/*.json', { cwd: workspace })
    .map((file) => readFileSync(path.join(workspace, file), 'utf8'))
    .join('\n');
}

test('the dialog imports, exports and saves a job, and a table is dragged to the canvas', async ({
  studio,
}) => {
  const file = writeInto(studio.workspace, 'files/shop.db', await sqliteBytes(SHOP));
  const added = commandIn(studio.folder)([
    '--workspace',
    studio.workspace,
    'connection',
    'add',
    'Shop',
    `jdbc:sqlite:${file}`,
  ]);
  expect(added.status).toBe(0);
  await studio.launch();
  const dialog = studio.page.getByRole('dialog');
  const field = (label: string) => dialog.getByLabel(label, { exact: true });
  const open = async (direction: string) => {
    await studio.command('Transfer from');
    await field('Direction').selectOption(direction);
    await field('Connection').selectOption('Shop');
  };

  await open('import');
  await field('Table').selectOption('orders');
  await dialog.getByRole('checkbox', { name: 'note' }).uncheck();
  await field('Only rows where').fill('price > nonsense');
  await expect(dialog.getByRole('alert')).toContainText('no such column: nonsense');
  await field('Only rows where').fill('price > 2');
  await expect(field('First rows').locator('tbody tr')).toHaveText(['2desk120', '3lamp35.25']);
  await expect(field('The same as a command')).toContainText(
    `--columns id,item,price --where 'price > 2' --hive-import`,
  );
  for (const colorScheme of ['dark', 'light'] as const) {
    await studio.page.emulateMedia({ colorScheme });
    await studio.screenshot(`transfer-${colorScheme}`);
  }
  await studio.button('Import', dialog).click();
  await studio.expectRows([
    ['2', 'desk', '120'],
    ['3', 'lamp', '35.25'],
  ]);

  await open('export');
  await field('Table').selectOption('orders');
  await field('Table name').selectOption('orders');
  await studio.button('Export', dialog).click();
  await expect(dialog.getByRole('alert')).toContainText('Nothing was written to “orders”');
  await studio.screenshot('transfer-export');
  await field('Table').selectOption('archive');
  await studio.button('Export', dialog).click();
  await expect(studio.page.getByText('Exported 2 records to “archive”.')).toBeVisible();

  await studio.page.keyboard.press('ControlOrMeta+N');
  await studio.entry('Shop').click();
  const archive = studio.page.locator('.connection').getByText('archive');
  await archive.scrollIntoViewIfNeeded();
  await studio.drag(archive, { x: 600, y: 220 });
  await studio.expectRows([['2', 'desk', '120']]);
  await studio.screenshot('read-database');
  await studio.button('Choose a table').click();
  await studio.page.getByRole('option', { name: 'orders' }).click();
  await studio.button('Choose a column').click();
  await studio.page.getByRole('option', { name: 'note' }).click();
  await studio.screenshot('read-database-columns');
  await studio.page.getByRole('option', { name: 'item' }).click();
  await studio.page.keyboard.press('Escape');
  await studio.expectRows([['a', 'pen']]);

  await open('import');
  await field('Table').selectOption('orders');
  await field('Each time').selectOption('id');
  await field('As').selectOption('text');
  await studio.button('Save as job…').click();
  await studio.button('Save').click();
  await expect(studio.page.getByRole('textbox', { name: 'SQL' })).toHaveText(
    'sqoop job --exec orders',
  );
  await studio.page.keyboard.press('ControlOrMeta+Enter');
  await expect(studio.page.getByText('The job’s last value is now 3.')).toBeVisible();
  await studio.runSql(`sqoop eval --connection Shop -e 'SELECT 9007199254740993 AS id, 1'`);
  await studio.expectRows([['9007199254740993', '1']]);
  const shown = studio.page.getByRole('gridcell', { name: '9007199254740993' });
  const room = await shown.evaluate((cell) => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    const padding = Number.parseFloat(getComputedStyle(cell).paddingLeft);
    return cell.clientWidth - 2 * padding - text.getBoundingClientRect().width;
  });
  expect(room).toBeGreaterThanOrEqual(0);
  await studio.runSql(
    'sqoop job –exec orders\nsqoop list-tables –connection Shop — password s3cret\nhadoop fs -cat orders/*',
  );
  await studio.expectRows([['1,pen,1.5,a']]);
  await studio.screenshot('sqoop-console');
  await studio.quit();
  expect(savedTexts(studio).match(/password \S{10}/g)).toEqual(
    Array(2).fill(`password '********'`),
  );
});

test('the lesson runs, and a password typed in it is not saved', async ({ studio }) => {
  await studio.launch();
  await openSample(studio, 'sqoop/garden.notebook.json');
  await studio.button('Run all').click();
  await studio.page.getByRole('region', { name: 'Paragraph 15' }).scrollIntoViewIfNeeded();
  await expect(studio.page.getByText('Exported 3 records to “plants”.')).toBeAttached({
    timeout: 60_000,
  });
  await studio.page.getByRole('region', { name: 'Paragraph 4' }).scrollIntoViewIfNeeded();
  await studio.screenshot('sqoop-lesson');
  await studio.button('Sqoop', studio.page.locator('.add-paragraph')).click();
  const last = studio.page.locator('.paragraph').last();
  await expect(last.getByRole('textbox')).toBeFocused();
  await studio.page.keyboard.insertText(
    'list-tables --connect jdbc:sqlite:files/sqoop-lesson/garden.db --password s3cret',
  );
  await studio.page.keyboard.press('Shift+Enter');
  await expect(last).toContainText('waterings');
  await studio.quit();
  expect(savedTexts(studio)).toContain(`garden.db --password '********'`);
  expect(savedTexts(studio)).not.toContain('s3cret');
});
