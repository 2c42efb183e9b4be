import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import {
  _electron,
  test as base,
  expect,
  type ElectronApplication,
  type Locator,
  type Page,
} from '@playwright/test';
import type { Process } from '../../operators/core/process';
import { ELECTRON_FLAGS, electronPath } from '../../scripts/electron-runtime';
import { ROOT, temporaryFolder, writeInto } from '../../testing/folders';
import { expectAccessible } from './accessibility';
import { takePictures } from './pictures';

/** Sluice in a real window, on a workspace of its own, driven by mouse and keyboard. */
export class Studio {
  app!: ElectronApplication;
  page!: Page;
  /** Errors that the page logged or threw, such as a breach of its security policy. */
  readonly errors: string[] = [];
  isOpen = false;
  windowSize = { width: 1280, height: 720 };

  constructor(
    readonly folder = temporaryFolder(),
    readonly workspace = path.join(folder, 'My analysis'),
  ) {}

  async launch(...more: string[]) {
    const profile = `--user-data-dir=${path.join(this.folder, 'profile')}`;
    this.app = await _electron.launch({
      executablePath: electronPath(),
      args: [ROOT, ...ELECTRON_FLAGS, profile, `--workspace=${this.workspace}`, ...more],
      cwd: this.folder,
      env: {
        ...process.env,
        SLUICE_HOME: path.join(this.folder, 'home'),
        SLUICE_HAND_OUTS: path.join(this.folder, 'hand-outs'),
      },
      colorScheme: null,
    });
    await this.attach(await this.app.firstWindow());
  }

  protected async attach(page: Page) {
    this.isOpen = true;
    this.page = page;
    this.page.setDefaultTimeout(15_000);
    this.page.on(
      'console',
      (message) => message.type() === 'error' && this.errors.push(message.text()),
    );
    this.page.on('pageerror', (error) => this.errors.push(error.message));
    await this.page.locator('.studio, .cannot-open').waitFor();
    // Only now: the menu bar has come, and taken its share of the window.
    await this.resize(1280, 720);
  }

  async quit() {
    this.isOpen = false;
    await this.app.close();
  }

  async resize(width: number, height: number) {
    this.windowSize = { width, height };
    await this.app.evaluate(
      ({ BrowserWindow }, size) =>
        BrowserWindow.getAllWindows()[0]!.setContentSize(size.width, size.height),
      this.windowSize,
    );
  }

  file(name: string, content: string | Uint8Array) {
    return writeInto(this.folder, name, content);
  }

  /** Puts a process in the workspace. Do so before launching. */
  addProcess(name: string, process: Process) {
    writeInto(this.workspace, `processes/${name}.process.json`, JSON.stringify(process));
  }

  async saved(name: string): Promise<Process> {
    await expect(this.page.locator('.status-bar output')).toHaveText('Saved');
    return JSON.parse(
      readFileSync(path.join(this.workspace, 'processes', `${name}.process.json`), 'utf8'),
    );
  }

  button(name: string, within: Page | Locator = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  tab(name: string | RegExp) {
    return this.page.getByRole('tab', { name });
  }

  /** An entry of the repository. */
  entry(name: string) {
    return this.page
      .getByLabel('Repository')
      .locator('.list-item', { has: this.page.getByText(name, { exact: true }) });
  }

  async centreOf(target: Locator) {
    await target.waitFor({ state: 'attached' });
    const { x, y, width, height } = (await target.boundingBox())!;
    return { x: x + width / 2, y: y + height / 2 };
  }

  async drag(from: Locator, to: Locator | { x: number; y: number }) {
    const start = await this.centreOf(from);
    const end = 'x' in to ? to : await this.centreOf(to);
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 8 });
    await this.page.mouse.move(end.x, end.y);
    await this.page.mouse.up();
  }

  /** Drops files as the system's file manager would. */
  async dropFiles(files: string[], at = { x: 700, y: 300 }) {
    const devtools = await this.page.context().newCDPSession(this.page);
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await devtools.send('Input.dispatchDragEvent', {
        type,
        ...at,
        data: { items: [], files, dragOperationsMask: 1 },
      });
    }
  }

  /** Answers the next native file dialog, which Playwright cannot click. */
  async answerFileDialog(filePaths: string[]) {
    await this.app.evaluate(({ dialog }, paths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: paths });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: paths[0]! });
    }, filePaths);
  }

  /** Types into the open search list, and takes its first match. */
  async choose(text: string) {
    await expect(this.page.locator('[cmdk-input]')).toBeFocused();
    await this.page.keyboard.type(text);
    await this.page.keyboard.press('Enter');
  }

  async command(title: string) {
    await this.page.keyboard.press('ControlOrMeta+K');
    await this.choose(title);
  }

  clipboard() {
    return this.app.evaluate(async ({ clipboard }) => clipboard.readText());
  }

  /** The text of the rows that the grid is drawing, from the top. */
  gridRows() {
    return this.page.evaluate(() => {
      const rows = new Map<number, string[]>();
      for (const cell of document.querySelectorAll('.grid .ag-cell:not(.row-number)')) {
        const index = Number(cell.closest('[row-index]')!.getAttribute('row-index'));
        rows.set(
          index,
          Object.assign(rows.get(index) ?? [], {
            [cell.getAttribute('col-id')!]: cell.textContent,
          }),
        );
      }
      return [...rows].toSorted(([a], [b]) => a - b).map(([, cells]) => cells);
    });
  }

  /** Waits for the grid to begin with these rows. */
  async expectRows(rows: string[][]) {
    await expect.poll(async () => (await this.gridRows()).slice(0, rows.length)).toEqual(rows);
  }

  get size() {
    return this.page.locator('.result .size');
  }

  async typeSql(text: string) {
    await this.page.getByRole('textbox', { name: 'SQL' }).press('ControlOrMeta+A');
    await this.page.keyboard.press('Backspace');
    await this.page.keyboard.insertText(text);
  }

  /** Replaces the text of the SQL console, and runs it. */
  async runSql(text: string) {
    await this.page.keyboard.press('ControlOrMeta+2');
    await this.typeSql(text);
    await this.page.keyboard.press('ControlOrMeta+Enter');
  }

  /** A screen that is worth a picture is also checked with axe, in both themes. */
  async screenshot(name: string) {
    await takePictures(this, name);
    await expectAccessible(this.page);
  }
}

export const test = base.extend<{ studio: Studio }>({
  studio: async ({}, use, info) => {
    const studio = new Studio();
    await use(studio);
    if (studio.isOpen && info.status !== 'passed')
      await studio.page.screenshot({ path: info.outputPath('failure.png') });
    if (studio.isOpen) await studio.quit();
    rmSync(studio.folder, { recursive: true, force: true });
    expect(studio.errors).toEqual([]);
  },
});

export { expect };
