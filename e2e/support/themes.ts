import type { Page } from '@playwright/test';

/** Lets `work` try other themes, and then brings back the one that was shown. */
export async function keepingTheme(page: Page, work: (shown: 'light' | 'dark') => Promise<void>) {
  const theme = () =>
    page.evaluate(() => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'));
  const shown = await theme();
  await work(shown);
  // The app's own choice of theme holds again, unless the journey had overridden it.
  await page.emulateMedia({ colorScheme: null });
  if ((await theme()) !== shown) await page.emulateMedia({ colorScheme: shown });
}
