import { ROOT, writeInto } from '../../testing/folders';
import type { Studio } from './studio';
import { keepingTheme } from './themes';

const SIZES = [
  [1280, 720],
  [1920, 1080],
] as const;

/** Long enough for what is drawn on a canvas to follow a new size or theme. */
const REDRAW_MS = 400;

/** The window as it is or, with `SLUICE_SHOTS=all`, in each theme at each size. */
export async function takePictures(studio: Studio, name: string) {
  const { page } = studio;
  const save = async (file: string) => {
    // Playwright's own screenshot crops a window that is in presentation mode.
    const devtools = await page.context().newCDPSession(page);
    const { data } = await devtools.send('Page.captureScreenshot', { optimizeForSpeed: true });
    await devtools.detach();
    writeInto(ROOT, `test-results/screenshots/${file}.png`, Buffer.from(data, 'base64'));
  };
  if (process.env.SLUICE_SHOTS !== 'all') return save(name);
  const before = studio.windowSize;
  await keepingTheme(page, async () => {
    for (const [width, height] of SIZES) {
      await studio.resize(width, height);
      for (const colorScheme of ['light', 'dark'] as const) {
        await page.emulateMedia({ colorScheme });
        await page.waitForTimeout(REDRAW_MS);
        await save(`${name}.${height}.${colorScheme}`);
      }
    }
  });
  await studio.resize(before.width, before.height);
  await page.waitForTimeout(REDRAW_MS);
}
