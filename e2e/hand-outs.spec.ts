import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { chain } from '../testing/processes';
import { expect, test, type Studio } from './support/studio';

const status = (studio: Studio) => studio.page.locator('.status-bar');

async function bothThemes(studio: Studio, name: string) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await studio.page.emulateMedia({ colorScheme });
    await studio.screenshot(`${name}-${colorScheme}`);
  }
}

test('a teacher saves a hand-out, and a student works in it before trusting it', async ({
  studio,
}) => {
  const file = path.join(studio.folder, 'Week 1.sluice');
  const diary = studio.file('diary.csv', 'entry\nmine\n');
  await studio.launch();
  await expect(status(studio)).not.toContainText('Not trusted');
  await studio.dropFiles([studio.file('data/sales.csv', 'city,sold\nOslo,3\n')]);
  await studio.expectRows([['Oslo', '3']]);
  await studio.runSql(
    `CREATE TABLE prices AS SELECT 5 AS price; CREATE VIEW peek AS FROM '${diary}'; FROM peek`,
  );
  await studio.expectRows([['mine']]);

  await studio.command('Save Workspace as a Hand-out');
  const dialog = studio.page.getByRole('dialog');
  await expect(dialog.getByRole('definition')).toHaveText([
    'Untitled',
    'peek and prices',
    'files/linked/data/sales.csv',
  ]);
  await expect(dialog).toContainText(`The view peek names ${diary} by its full path`);
  await bothThemes(studio, 'hand-out-save');
  await studio.answerFileDialog([file]);
  await studio.button('Save…').click();
  await expect(studio.page.getByText(`Saved ${file}.`)).toBeVisible();

  await studio.dropFiles([file]);
  await expect(status(studio)).toContainText('Week 1');
  await expect(status(studio)).toContainText('Not trusted');
  await studio.entry('Untitled').click();
  await studio.page.locator('.react-flow__node', { hasText: 'sales.csv' }).click();
  await studio.expectRows([['Oslo', '3']]);
  await studio.dropFiles([studio.file('data/mine.csv', 'pet\ncat\n')], { x: 600, y: 200 });
  await studio.expectRows([['cat']]);

  await studio.runSql('FROM peek');
  await expect(studio.page.getByText(`without the trust to reach ${diary}`).first()).toBeVisible();
  await bothThemes(studio, 'hand-out-refusal');
  await studio.button('Trust this workspace…').click();
  const reloaded = studio.page.waitForEvent('load');
  await studio.button('Trust').click();
  await reloaded;
  await expect(status(studio)).toContainText('Week 1');
  await expect(status(studio)).not.toContainText('rusted');
  await studio.runSql('FROM peek, prices');
  await studio.expectRows([['mine', '5']]);
  await studio.quit();

  // As a double click does. The first copy, and the work in it, stay.
  await studio.launch(file);
  await expect(status(studio)).toContainText('Week 1 2');
  await expect(status(studio)).toContainText('Not trusted');
  const first = path.join(studio.folder, 'hand-outs', 'Week 1');
  expect(readFileSync(path.join(first, 'processes', 'Untitled.process.json'), 'utf8')).toContain(
    'mine.csv',
  );

  const exported = path.join(studio.folder, 'prices.csv');
  await studio.runSql('FROM prices');
  await studio.expectRows([['5']]);
  await studio.answerFileDialog([exported]);
  await studio.button('Export to a file').click();
  await studio.page.getByRole('menuitem', { name: 'CSV…' }).click();
  await expect.poll(() => existsSync(exported)).toBe(true);

  await studio.answerFileDialog([studio.file('broken.sluice', 'not a zip')]);
  await studio.command('Open a Hand-out');
  await expect(
    studio.page.getByText('broken.sluice is damaged, or is not a hand-out.'),
  ).toBeVisible();
  await studio.app.evaluate(
    ({ app }, given) => app.emit('open-file', { preventDefault() {} }, given),
    file,
  );
  await expect(status(studio)).toContainText('Week 1 3');
  await studio.button('Open that').click();
  await expect(status(studio)).toContainText('Week 1 2');
});

test('someone’s workspace with a link in it opens only once it is trusted', async ({ studio }) => {
  studio.addProcess('sales', chain(['import', { file: '../data/sales.csv' }]));
  symlinkSync(
    path.dirname(studio.file('data/sales.csv', 'a\n1\n')),
    path.join(studio.workspace, 'data'),
  );
  await studio.launch();
  await expect(studio.page.getByRole('alert')).toContainText('“data” is a link');
  await studio.screenshot('hand-out-link');
  await studio.button('Trust…').click();
  await studio.button('Trust').click();
  await expect(studio.entry('sales')).toBeVisible();
});
