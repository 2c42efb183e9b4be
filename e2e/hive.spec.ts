import { sqliteBytes } from '../testing/sqlite';
import { expect, test } from './support/studio';

test('a file is uploaded, read by HiveQL, and the query’s translation and plan are shown', async ({
  studio,
}) => {
  await studio.launch();
  await studio.button('New folder').click();
  await studio.page.keyboard.type('sales\n');
  await studio.dropFiles(
    [studio.file('may.csv', 'Oslo,a|b,4\nLima,b,6\nOslo,c,5\n')],
    await studio.centreOf(studio.entry('sales')),
  );
  await studio.entry('sales').click();
  await studio.entry('may.csv').click();
  await expect(studio.page.locator('.file-view pre')).toContainText('Lima,b,6');
  await studio.screenshot('files-area');

  await studio.button('SQL Console').click();
  await studio.page.getByLabel('Dialect').selectOption('HiveQL');
  await studio.runSql(`CREATE EXTERNAL TABLE sales (city STRING, tags STRING, n INT)\nROW FORMAT DELIMITED FIELDS TERMINATED BY "," LOCATION '/sales';
SELECT s.city, tag, total FROM sales s LATERAL VIEW explode(split(tags, '\\\\|')) t AS tag
JOIN (SELECT city, sum(n) total FROM sales GROUP BY city) c ON s.city = c.city ORDER BY tag, total`);
  await studio.expectRows([
    ['Oslo', 'a', '9'],
    ['Lima', 'b', '6'],
  ]);
  await studio.button('Show the translation').click();
  await expect(studio.page.getByRole('dialog')).toContainText('unnest(');
  await studio.page.keyboard.press('Escape');

  await studio.page.locator('.result').getByText('Plan', { exact: true }).click();
  await expect(studio.page.locator('.plan-step', { hasText: 'Join' })).toContainText('4 rows');
  await expect(studio.page.getByLabel('Costliest step')).toHaveCount(1);
  await studio.screenshot('plan');
  await studio.button('Timeline').click();
  await expect(studio.page.getByRole('list', { name: 'Timeline' })).toContainText('Aggregate');
  await studio.screenshot('timeline');

  await studio.runSql('SELECT soundex(city) FROM sales');
  await expect(studio.page.locator('.cm-lintRange-error').first()).toContainText('soundex');
});

test('a SQLite file is dropped, queried and changed in its own dialect', async ({ studio }) => {
  await studio.launch();
  await studio.dropFiles([
    studio.file(
      'shop.db',
      await sqliteBytes(
        'CREATE TABLE items (id INTEGER); INSERT INTO items VALUES (9007199254740993)',
      ),
    ),
  ]);
  await studio.entry('items').click();
  await studio.expectRows([['9007199254740993']]);
  await studio.runSql('CREATE TABLE kinds AS SELECT typeof(id) AS kind FROM items');
  await studio.entry('kinds').click();
  await studio.expectRows([['integer']]);
  await studio.screenshot('sqlite');
});
