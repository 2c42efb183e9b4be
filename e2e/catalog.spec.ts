import { existsSync } from 'node:fs';
import path from 'node:path';
import { commandIn } from '../testing/command';
import { chain } from '../testing/processes';
import { expect, test, type Studio } from './support/studio';

const PEOPLE = 'id,email,city\n1,ann@example.com,Oslo\n2,bo@example.com,Lund\n';
const cards = (studio: Studio) => studio.page.locator('.lineage-card .name');

async function find(studio: Studio, query: string) {
  await studio.button('Catalog').click();
  await studio.tab('Datasets').click();
  await studio.page.getByLabel('Search the catalog').fill(query);
}

test('a CSV file is followed to a table, a collection and the graph, and its tag with it', async ({
  studio,
}) => {
  const file = studio.file('people.csv', PEOPLE);
  const process = chain(
    ['retrieve', { table: 'people' }],
    ['store-documents', { collection: 'contacts', mode: 'replace' }],
    ['store-nodes', { label: 'Person', key: 'id' }],
    ['export', { file: 'sent.csv' }],
  );
  for (const [at, operator] of process.operators.entries())
    operator.position = { x: 40 + 230 * at, y: 80 };
  commandIn(studio.folder)(['import', file, '--as', 'people', '--workspace', studio.workspace]);
  studio.addProcess('Spread', process);
  await studio.launch();
  const { page } = studio;

  await find(studio, 'kind:table people');
  await studio.tab(/Schema/).click();
  await studio.screenshot('catalog-schema');
  await studio.button('Tag as PII: e-mail addresses').click();
  await expect(studio.button('PII')).toBeVisible();

  await studio.entry('Spread').click();
  await expect(page.locator('.port-tags')).toHaveText(['PII', 'PII', 'PII', 'PII']);
  await studio.screenshot('catalog-ports');
  await studio.button('Run').click();
  await expect(page.getByRole('dialog')).toContainText('sent.csv');
  await studio.button('Cancel').click();
  expect(existsSync(path.join(studio.workspace, 'processes', 'sent.csv'))).toBe(false);
  await studio.button('Run').click();
  await studio.button('Send').click();
  await expect(studio.entry('contacts')).toBeVisible();
  await expect(page.locator('.column-title .tag-mark')).toHaveText(['PII']);

  await find(studio, 'people.csv');
  await expect
    .poll(async () => (await cards(studio).allTextContents()).toSorted())
    .toEqual(['contacts', 'graph', 'people', 'people.csv', 'sent.csv']);
  await studio.screenshot('catalog-lineage');
  await studio.button('Columns').click();
  await expect(page.locator('.lineage-card li', { hasText: 'Person.email' })).toContainText('PII');
  await studio.command('Theme: Dark');
  await studio.screenshot('catalog-columns-dark');
  await studio.tab('Audit log').click();
  await expect(page.getByLabel('Audit log').locator('li').first()).toContainText(
    /Exported.*people\.email.*sent\.csv/,
  );
  await studio.screenshot('catalog-audit-dark');

  await studio.runSql(`COPY people TO '${path.join(studio.folder, 'typed.csv')}'`);
  await expect(page.getByRole('dialog')).toContainText('tagged PII');
  await studio.screenshot('catalog-ask-dark');
  expect(existsSync(path.join(studio.folder, 'typed.csv'))).toBe(false);
  await page.getByRole('dialog').getByRole('button', { name: 'Export' }).click();
  await expect.poll(() => existsSync(path.join(studio.folder, 'typed.csv'))).toBe(true);

  await studio.button('Catalog').click();
  await studio.tab('Tags').click();
  await page.getByLabel('Mask PII in the window').click();
  await expect(page.getByLabel('Mask PII in the window')).toBeChecked();
  await studio.entry('people').click();
  await studio.expectRows([['1', '••••••', 'Oslo']]);
  await studio.screenshot('catalog-masked-dark');
  await studio.button('Statistics').click();
  await expect(page.locator('.result')).toContainText('Oslo');
  expect(await page.content()).not.toContain('example.com');
  await studio.entry('contacts').click();
  await expect(page.getByText('Masked', { exact: true })).toBeVisible();
  expect(await page.content()).not.toContain('example.com');
});

test('what is out of date is rebuilt in order, and a delete says what depends on it', async ({
  studio,
}) => {
  await studio.launch();
  const { page } = studio;
  await studio.runSql(`CREATE TABLE orders AS SELECT 'tea' AS item, 2 AS n;
    CREATE TABLE totals AS SELECT item, sum(n) AS sold FROM orders GROUP BY item;
    CREATE TABLE best AS SELECT max(sold) AS most FROM totals;
    INSERT INTO orders VALUES ('tea', 5)`);
  await expect(studio.entry('best')).toBeVisible();
  await find(studio, 'best');
  await expect(cards(studio)).toHaveText(['best', 'totals', 'orders']);
  await studio.screenshot('catalog-stale');
  await page.getByLabel('Steps').getByRole('button').first().click();
  await expect(page.getByRole('dialog')).toContainText('sum(n) AS sold');
  await page.keyboard.press('Escape');
  await studio.button('Rebuild…').click();
  await expect(page.getByRole('dialog').locator('li strong')).toHaveText(['totals', 'best']);
  await studio.screenshot('catalog-rebuild');
  await studio.button('Rebuild 2 datasets').click();
  await expect(page.locator('.stale-note')).toBeHidden();
  await studio.button('Open').click();
  await studio.expectRows([['7']]);

  await studio.runSql(
    Array.from(
      { length: 20 },
      (_, at) =>
        `CREATE TABLE step${at + 1} AS FROM ${at ? `step${at}` : 'range(3)'}; CREATE TABLE copy${at} AS FROM step1;`,
    ).join('') + 'CREATE TABLE a_last AS FROM step20',
  );
  await expect(studio.entry('a_last')).toBeVisible();
  await find(studio, 'step1');
  await expect(page.locator('.entity')).toContainText('of 41 datasets');
  await expect(page.locator('.lineage-card.subject')).toBeInViewport();
  await studio.screenshot('catalog-large');

  await studio.entry('orders').click({ button: 'right' });
  await page.getByRole('menuitem', { name: /Delete/ }).click();
  await expect(page.getByRole('dialog')).toContainText('“totals” and “best” depend on it.');
});
