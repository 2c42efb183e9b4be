import path from 'node:path';
import { _electron, type ElectronApplication, type Locator, type Page } from '@playwright/test';
import { saveText } from '../main/formats/text-file';
import { setTrusted } from '../main/stores/workspace/trust';
import { serializeProcess, type Process } from '../operators/core/process';
import { ELECTRON_FLAGS, electronPath, ROOT } from '../scripts/electron-runtime';
import { scratchFolder } from './inputs';

interface Window {
  app: ElectronApplication;
  page: Page;
}

/** Starts an Electron app, with its profile and workspace in `folder`. */
export async function launch(folder: string, appPath = ROOT): Promise<Window> {
  const places = [
    `--user-data-dir=${path.join(folder, 'profile')}`,
    `--workspace=${path.join(folder, 'workspace')}`,
  ];
  const app = await _electron.launch({
    executablePath: electronPath(),
    args: [appPath, ...ELECTRON_FLAGS, ...places],
  });
  const page = await app.firstWindow();
  page.setDefaultTimeout(120_000);
  // tsx wraps named functions in this helper, also those that are sent to the page.
  await page.waitForLoadState('domcontentloaded');
  await page.evaluate('globalThis.__name = (value) => value');
  return { app, page };
}

export async function openOnCanvas(process: Process): Promise<Window> {
  const folder = scratchFolder();
  await saveText(
    path.join(folder, 'workspace', 'processes', 'Bench.process.json'),
    serializeProcess(process),
  );
  // Its inputs lie outside the workspace.
  await setTrusted(path.join(folder, 'workspace'), true);
  const window = await launch(folder);
  await window.page.getByRole('button', { name: 'Bench' }).click();
  await window.page.locator('.react-flow__node-operator').first().waitFor();
  return window;
}

/** From the click until the frame in which the text of `selector` has changed and is not empty. */
export async function clickToPaint(page: Page, button: Locator, selector: string): Promise<number> {
  const watcher = await page.evaluateHandle((watched) => {
    const textNow = (): string =>
      Array.from(document.querySelectorAll(watched), (each) => each.textContent).join('');
    const before = textNow();
    const time = new Promise<number>((resolve) => {
      const watch = ({ timeStamp }: Event): void => {
        const frame = (): unknown =>
          textNow() !== before && textNow() !== ''
            ? setTimeout(() => resolve(performance.now() - timeStamp))
            : requestAnimationFrame(frame);
        requestAnimationFrame(frame);
      };
      window.addEventListener('click', watch, { capture: true, once: true });
    });
    return { time };
  }, selector);
  await button.click();
  return watcher.evaluate(({ time }) => time);
}

/** The longest time for which the page could not answer a timer, while `work` went on. */
export async function longestBlock(page: Page, work: () => Promise<void>): Promise<number> {
  const watcher = await page.evaluateHandle(() => {
    const state = { last: performance.now(), longest: 0, timer: 0 };
    state.timer = window.setInterval(() => {
      state.longest = Math.max(state.longest, performance.now() - state.last);
      state.last = performance.now();
    }, 4);
    return state;
  });
  await work();
  return watcher.evaluate(({ timer, longest }) => {
    clearInterval(timer);
    return longest;
  });
}
