import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ELECTRON_FLAGS, electronPath, ROOT } from '../scripts/electron-runtime';
import { commandIn } from '../testing/command';
import { expect, test, type Studio } from './support/studio';

/** Starts Sluice again, and waits for that process to end. */
function startAgain({ folder }: Studio, cwd: string, ...args: string[]) {
  const profile = `--user-data-dir=${path.join(folder, 'profile')}`;
  return promisify(execFile)(electronPath(), [ROOT, ...ELECTRON_FLAGS, profile, ...args], {
    cwd,
    timeout: 30_000,
  });
}

test('a second start goes to the Sluice that is running', async ({ studio }) => {
  const post = path.dirname(studio.file('post/note.txt', ''));
  expect(commandIn(post)(['handout', 'save', 'Week 1.sluice']).status).toBe(0);
  await studio.launch();
  const status = studio.page.locator('.status-bar');
  await startAgain(studio, post);
  await startAgain(studio, post, '--workspace', '../My analysis');
  await startAgain(studio, post, 'Week 1.sluice');
  await expect(status).toContainText('Week 1');
  await startAgain(studio, ROOT, pathToFileURL(path.join(post, 'Week 1.sluice')).href);
  await expect(status).toContainText('Week 1 2');
  expect(studio.app.windows()).toHaveLength(1);

  const opened = studio.app.waitForEvent('window');
  await startAgain(studio, post, '--workspace=Other');
  const second = await opened;
  await expect(second.locator('.status-bar')).toContainText('Other');
  await second.keyboard.press('ControlOrMeta+2');
  await second.getByRole('textbox', { name: 'SQL' }).fill('CREATE TABLE theirs AS SELECT 1');
  await second.keyboard.press('ControlOrMeta+Enter');
  await expect(second.getByLabel('Repository')).toContainText('theirs');
  await studio.runSql('SELECT count(*) FROM (SHOW TABLES)');
  await studio.expectRows([['0']]);
});

test('a profile that another computer has locked still gives a window', async ({ studio }) => {
  mkdirSync(path.join(studio.folder, 'profile'));
  symlinkSync('another-computer-1234', path.join(studio.folder, 'profile', 'SingletonLock'));
  await studio.launch();
  await expect(studio.page.locator('.status-bar')).toContainText('My analysis');
});
