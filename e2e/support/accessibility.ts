import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';
import type Axe from 'axe-core';
import { keepingTheme } from './themes';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

/** Runs in the page, with all of axe's default rules unless some are named. */
async function faults(runOnly?: string[]) {
  const { axe } = window as unknown as { axe: typeof Axe };
  // The page's policy would refuse axe's second fetch of the style sheets.
  const options: Axe.RunOptions = { preload: false, resultTypes: ['violations'] };
  const { violations } = await axe.run(runOnly ? { ...options, runOnly } : options);
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

/** Checks the page as it stands, then its colours in the other theme. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  // Polled, since a view that is still loading is dimmed on purpose.
  const check = (rules?: string[]) =>
    expect.poll(() => page.evaluate(faults, rules), { timeout: 30_000 }).toEqual([]);
  await check();
  await keepingTheme(page, async (shown) => {
    await page.emulateMedia({ colorScheme: shown === 'dark' ? 'light' : 'dark' });
    await check(COLOUR_RULES);
  });
}
