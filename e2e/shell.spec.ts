import path from 'node:path';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { commandIn } from '../testing/command';
import { chain, query } from '../testing/processes';
import { expect, Studio, test } from './support/studio';

test('the page is sandboxed, and cannot reach out', async ({ studio }) => {
  const requests: string[] = [];
  const server = createServer((request, response) =>
    response.end(String(requests.push(request.url!))),
  );
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  await studio.launch();

  const found = await studio.page.evaluate(async (url) => {
    document.head.append(
      Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }),
    );
    const fetched = await fetch(url).then(
      () => true,
      () => false,
    );
    const globals = window as any;
    const opened = window.open(url) !== null;
    return {
      fetched,
      opened,
      ran: 'ran' in window,
      node: typeof globals.require,
      bridge: Object.keys(globals.sluice),
    };
  }, address);
  expect(found).toEqual({
    fetched: false,
    opened: false,
    ran: false,
    node: 'undefined',
    bridge: ['send', 'listen', 'pathOf'],
  });
  expect(studio.errors.splice(0).join()).toContain('Content Security Policy');

  const afterNavigating = await studio.app.evaluate(async ({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    const stopped = new Promise((resolve) =>
      webContents.once('did-stop-loading', () => resolve(true)),
    );
    await webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    await stopped;
    return [webContents.getURL(), (webContents as any).getLastWebPreferences().sandbox];
  }, address);
  server.close();
  expect([afterNavigating, requests]).toEqual([['sluice://app/', true], []]);
});

test('when the engine dies, the waiting job fails and a new engine carries on', async ({
  studio,
}) => {
  await studio.launch();
  await studio.runSql(
    'CREATE TABLE kept AS SELECT 7; SELECT sum(hash(range)) FROM range(1e13::BIGINT)',
  );
  await expect(studio.entry('kept')).toBeVisible();
  const pid = await studio.app.evaluate(
    ({ app }) => app.getAppMetrics().find(({ name }) => name === 'Sluice engine')!.pid,
  );
  process.kill(pid, 'SIGKILL');
  await expect(studio.page.getByRole('alert')).toContainText('The engine stopped unexpectedly');
  await studio.runSql('FROM kept');
  await studio.expectRows([['7']]);
});

test('a second Sluice on the workspace is told so, and can try again', async ({ studio }) => {
  await studio.launch();
  expect(
    commandIn(studio.folder)(['sql', '--workspace', studio.workspace, '-e', 'SELECT 1']).stderr,
  ).toContain('is open in another Sluice');
  // With a profile of its own, as another user has. Otherwise it would hand over to the first.
  const second = new Studio(path.dirname(studio.file('other/note.txt', '')), studio.workspace);
  await second.launch();
  await expect(second.page.getByRole('alert')).toContainText('is open in another Sluice');
  await second.screenshot('workspace-in-use');
  await studio.quit();
  await second.button('Try again').click();
  await expect(second.page.getByText('Welcome to Sluice')).toBeVisible();
  await second.quit();
});

test('the repository imports, shows and deletes, and asks or offers an undo', async ({
  studio,
}) => {
  studio.addProcess('Old', chain(query('SELECT 1')));
  await studio.launch();
  await studio.answerFileDialog([studio.file('zips.csv', 'zip\n00420')]);
  await studio.app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()!.getMenuItemById('import-table')!.click(),
  );
  await studio.button('Import', studio.page.getByRole('dialog')).click();
  await studio.expectRows([['00420']]);
  await studio.screenshot('table');

  await studio.entry('zips').click({ button: 'right' });
  await studio.page.getByRole('menuitem', { name: 'Delete…' }).click();
  await studio.button('Delete').click();
  await expect(studio.entry('zips')).toBeHidden();

  await studio.entry('Old').click({ button: 'right' });
  await studio.page.getByRole('menuitem', { name: 'Move to Trash' }).click();
  await expect(studio.entry('Old')).toBeHidden();
  await studio.button('Undo').click();
  await expect(studio.tab('Old')).toBeVisible();
});

test('another workspace can be opened', async ({ studio }) => {
  commandIn(studio.folder)(['sql', '-e', 'CREATE TABLE elsewhere AS SELECT 1']);
  await studio.launch();
  await studio.answerFileDialog([`${studio.folder}/workspace`]);
  await studio.button('My analysis').click();
  await expect(studio.entry('elsewhere')).toBeVisible();
});
