import path from 'node:path';
import { writeInto } from '../testing/folders';
import { lessonFiles, STEP } from '../testing/lessons';
import { canvasOf } from './support/canvas';
import { lessonOf } from './support/lessons';
import { expect, test } from './support/studio';

test('a student takes the trucks lesson, errs, comes back to it, and resets it', async ({
  studio,
}) => {
  await studio.launch();
  const lesson = lessonOf(studio);
  await expect(studio.page.locator('.lesson-card')).toHaveCount(10);
  await studio.screenshot('lessons-welcome');
  await lesson.card('Trucks').click();
  await lesson.press('Check');
  await expect(lesson.verdict()).toContainText('There is no result to check yet');
  await lesson.press('Run');
  await lesson.expectRight();
  await expect(studio.size).toContainText('5 rows');
  await studio.screenshot('lesson-run');

  // By keyboard alone: past Check to Next, and from the new step's heading to Try it.
  for (const key of ['Tab', 'Tab', 'Enter']) await studio.page.keyboard.press(key);
  await expect(lesson.pane().getByRole('button', { name: 'Where do things' })).toBeFocused();
  for (const key of ['Tab', 'Enter']) await studio.page.keyboard.press(key);
  await expect(studio.page.getByRole('textbox', { name: 'SQL' })).not.toContainText('count');
  const attempt = `select city, count(*) n from haulage.readings where event <> 'normal' group by city`;
  await studio.runSql(`${attempt} order by n`);
  await expect(studio.page.getByRole('columnheader', { name: 'city' })).toBeVisible();
  await lesson.press('Check');
  await expect(lesson.verdict()).toContainText('The rows are right, but their order is not');
  await studio.page.emulateMedia({ colorScheme: 'dark' });
  await studio.screenshot('lesson-wrong-dark');
  const upsideDown = (await studio.gridRows()).toReversed();
  await studio.runSql(`${attempt} order by n desc; create table mine as select 1`);
  await studio.expectRows(upsideDown);
  await lesson.press('Check');
  await lesson.expectRight();

  await lesson.press('Next');
  await lesson.press('Run');
  await lesson.expectRight();
  await studio.tab('Trucks').first().click();
  await expect(studio.page.getByRole('textbox', { name: 'SQL' })).toContainText('order by n desc');

  await lesson.goTo('Put the riskiest first');
  await lesson.press('Try it');
  await canvasOf(studio).node('Safest first').click();
  await canvasOf(studio)
    .settings()
    .getByRole('combobox')
    .filter({ hasText: /descending/i })
    .first()
    .selectOption('ascending');
  await studio.button('Run', studio.page.locator('.run-button')).click();
  await expect(studio.tab('Result')).toHaveAttribute('aria-selected', 'true');
  await lesson.press('Check');
  await lesson.expectRight();
  await studio.screenshot('lesson-canvas-dark');

  const width = () => studio.page.evaluate(() => innerWidth);
  await studio.command('Presentation Mode');
  await expect.poll(width).toBe(1024);
  await studio.quit();
  await studio.launch();
  await expect.poll(width).toBe(1024);
  await expect(lesson.pane()).toContainText('4 of 6');
  await studio.app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()!.getMenuItemById('presentation')!.click(),
  );
  await expect.poll(width).toBe(1280);

  await lesson.press('Reset the lesson…');
  await expect(studio.page.getByRole('dialog')).toContainText('“haulage.mileage”');
  await studio.screenshot('lesson-reset');
  await studio.button('Cancel').click();
  await expect(lesson.pane()).toContainText('4 of 6');
  await lesson.press('Reset the lesson…');
  await studio.button('Reset').click();
  await expect(lesson.pane()).toContainText('0 of 6');
  await studio.page.keyboard.press('F1');
  await expect(studio.page.getByLabel('Repository')).toContainText('mine');
  await expect(studio.page.getByLabel('Repository')).not.toContainText('mileage');
});

test('a teacher’s lesson stays text, and its steps work in the other panels', async ({
  studio,
}) => {
  const step = (title: string, action: object, check: object) => ({
    ...STEP,
    id: title,
    title,
    do: action,
    check,
  });
  const steps = [
    {
      ...step(
        'Shell',
        { in: 'mongo', script: 'db.pets.insertOne({ legs: 4 }); db.pets.find()' },
        { count: 1 },
      ),
      text: 'Mind <img src=x onerror=alert(1)> and ![this](x.png).',
    },
    step('Browse', { in: 'browser', collection: 'pets' }, { answers: ['4'] }),
    step('Draw', { in: 'cypher', script: 'MERGE (p:Pet) RETURN p' }, { count: 1 }),
    step(
      'Tag',
      { in: 'catalog', name: 'shop.prices.item', tag: 'PII' },
      { carries: { name: 'shop.prices.item', tag: 'PII' } },
    ),
  ];
  for (const file of [...lessonFiles({ steps }), ...lessonFiles({ steps: [{}] }, 'Draft')])
    writeInto(studio.workspace, ...file);
  await studio.launch();
  const lesson = lessonOf(studio);
  await expect(lesson.card('Draft')).toContainText('at step 1, id, this is missing');
  await studio.screenshot('lessons-own');
  await lesson.card('Prices').click();
  await expect(lesson.pane()).toContainText('Mind <img src=x onerror=alert(1)> and this.');

  const shell = studio.page.getByRole('textbox', { name: 'MongoDB shell' });
  await shell.fill('my own typing');
  await lesson.press('Run');
  await lesson.expectRight();
  await studio.button('Undo').click();
  await expect(shell).toHaveText('my own typing');

  await lesson.press('Next');
  await lesson.press('Show me');
  await expect(studio.tab('pets')).toHaveAttribute('aria-selected', 'true');
  await lesson.pane().getByLabel('Your answer').fill('4');
  await studio.page.keyboard.press('Enter');
  await lesson.press('Next');
  await lesson.press('Run');
  await expect(studio.page.getByRole('textbox', { name: 'Graph query' })).toContainText('MERGE');
  await lesson.press('Next');
  await lesson.press('Show me');
  await expect(studio.page.getByRole('article', { name: 'shop.prices' })).toBeVisible();
  await lesson.press('Finish');
  await lesson.press('All lessons');
  await expect(lesson.card('Prices')).toContainText('Finished');
});

test('a lesson whose names are taken gets its own workspace, and a slow check is cancelled', async ({
  studio,
}) => {
  process.env.SLUICE_LESSONS = path.join(studio.folder, 'lessons');
  const of = { in: 'sql', script: 'SELECT sum(hash(range) % 2) FROM range(1000000000000)' };
  const steps = [
    { ...STEP, check: { of, count: 1 } },
    { ...STEP, id: 'last', title: 'Last' },
  ];
  for (const file of lessonFiles({ steps })) writeInto(studio.workspace, ...file);
  await studio.launch();
  const lesson = lessonOf(studio);
  const status = studio.page.locator('.status-bar');
  await studio.runSql('CREATE SCHEMA shop; CREATE TABLE shop.prices AS SELECT 7; FROM shop.prices');
  await studio.expectRows([['7']]);
  await studio.command('Welcome and Lessons');
  await lesson.card('Prices').click();
  await expect(status).toContainText('Week 1');
  await expect(status).toContainText('Not trusted');

  await lesson.press('Check');
  await expect(studio.button('Cancel', lesson.pane())).toBeVisible();
  await studio.screenshot('lesson-own-workspace');
  await lesson.press('Cancel');
  await expect(lesson.pane().getByRole('progressbar')).toHaveCount(0);
  await expect(lesson.verdict()).toBeEmpty();
  await lesson.goTo('Last');
  await lesson.press('Run');
  await lesson.press('Go to step 1');
  await expect(lesson.pane().getByRole('form', { name: 'Add up' })).toBeVisible();

  await studio.command('Welcome and Lessons');
  await studio.page.emulateMedia({ colorScheme: 'dark' });
  await studio.screenshot('lessons-way-back-dark');
  await studio.button('Back to “My analysis”').click();
  await expect(status).toContainText('My analysis');
  await lesson.card('Prices').click();
  await expect(lesson.pane()).toContainText('1 of 2');

  await studio.command('Welcome and Lessons');
  await studio.page.getByLabel('Take the lesson in a workspace of its own').check();
  await lesson.card('Universities').click();
  await expect(status).toContainText('universities');
  await expect(status).not.toContainText('Not trusted');
  await lesson.press('Run');
  await lesson.expectRight();
});
