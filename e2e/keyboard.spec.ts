import type { Locator } from '@playwright/test';
import type { Core } from 'cytoscape';
import { catalogue } from '../operators/catalogue';
import { exampleProcess } from '../operators/core/example';
import { chain, query } from '../testing/processes';
import { canvasOf } from './support/canvas';
import { expect, test, type Studio } from './support/studio';

/** Runs in the page. An editor shows the focus by its caret, a cell by its border, a wire by its colour. */
function focusReport(target: Element) {
  const focused = document.activeElement!;
  const frame = focused.matches('.react-flow') ? focused.parentElement! : focused;
  const [own, after] = [getComputedStyle(focused), getComputedStyle(frame, '::after')];
  const isShown =
    focused.matches('.cm-content, .ag-cell-focus, .react-flow__edge') ||
    [own.outlineStyle, own.boxShadow, after.borderStyle, after.boxShadow].some(
      (it) => it !== 'none',
    );
  return { isThere: focused === target, unmarked: isShown ? undefined : focused.outerHTML };
}

/** Runs in the page. Where the graph's nodes are on the screen, which only Cytoscape knows. */
function drawnPlaces(stage: Element) {
  const { cy } = (stage as unknown as { _cyreg: { cy: Core } })._cyreg;
  return ['Tom', 'Rex'].map((name) => {
    const { x, y } = cy.nodes(`[caption = "${name}"]`).renderedPosition();
    return [Math.round(x), Math.round(y)];
  });
}

/** Presses a key until the focus is on the target. Every stop on the way must show the focus. */
async function reach({ page }: Studio, target: Locator, key = 'Tab') {
  const element = (await target.elementHandle())!;
  for (let presses = 0; presses < 40; presses++) {
    const { isThere, unmarked } = await element.evaluate(focusReport);
    if (presses > 0) expect(unmarked).toBeUndefined();
    if (isThere) return;
    await page.keyboard.press(key);
  }
  throw new Error(`${key} does not reach ${target.toString()}.`);
}

test('every panel is worked with the keyboard alone, and the focus always shows', async ({
  studio,
}) => {
  studio.addProcess(
    'Ten',
    chain(query('FROM range(25)'), ['limit', { rows: 10 }, { position: { x: 240, y: 0 } }]),
  );
  await studio.launch();
  const { page } = studio;
  const { keyboard } = page;
  const canvas = canvasOf(studio);
  const press = async (target: Locator, by?: string) => {
    await reach(studio, target, by);
    await keyboard.press('Enter');
  };
  const run = async (panel: number, script: string) => {
    await keyboard.press(`ControlOrMeta+${panel}`);
    await expect(page.locator('.side-panel .cm-content')).toBeFocused();
    await keyboard.insertText(script);
    await keyboard.press('ControlOrMeta+Enter');
  };

  await test.step('the canvas', async () => {
    await press(studio.entry('Ten'));
    await reach(studio, page.locator('.react-flow'), 'F6');
    const place = () => studio.centreOf(canvas.node('Limit'));
    const fitted = await place();
    for (const key of ['ArrowRight', 'ArrowUp']) await keyboard.press(key);
    await expect.poll(place).toEqual({ x: fitted.x - 60, y: fitted.y + 60 });
    await keyboard.press('-');
    await expect(page.locator('.react-flow__viewport')).toHaveAttribute('style', /scale\(0\.83/);
    await keyboard.press('0');
    await expect.poll(place).toEqual(fitted);
    await press(canvas.node('Limit'));
    await expect(studio.size).toContainText('10 rows');
    await press(canvas.settings().getByText('Inputs', { exact: true }));
    for (const [source, wires] of [
      ['Not wired', 1],
      ['SQL', 2],
    ] as const) {
      await press(page.getByRole('button', { name: /^Source of/ }));
      await studio.choose(source);
      await expect(page.locator('.react-flow__edge')).toHaveCount(wires);
    }
    const width = async () => (await canvas.settings().boundingBox())!.width;
    const narrow = await width();
    await reach(studio, page.getByRole('separator').last(), 'Shift+Tab');
    await keyboard.press('ArrowLeft');
    await expect.poll(width).toBeGreaterThan(narrow);
    await keyboard.press('ArrowRight');
    await reach(studio, canvas.node('Limit'), 'Shift+Tab');
    await keyboard.press('Shift+F10');
    await expect(page.getByRole('menu')).toBeFocused();
    await keyboard.type('Pre');
    await expect(page.getByRole('menuitem', { name: 'Preview a Port…' })).toBeFocused();
    await keyboard.press('Enter');
    await studio.choose('Input');
    await expect(studio.size).toContainText('25 rows');
    await reach(studio, page.getByLabel('Search operators'), 'Shift+F6');
    await press(canvas.paletteItem('Retrieve'), 'ArrowDown');
    await expect(canvas.node('Retrieve')).toBeVisible();
    await keyboard.press('ControlOrMeta+Z');
    await keyboard.press('F5');
    await press(studio.button('Plan'));
    await press(page.locator('.plan-step').first());
    await expect(page.locator('.plan-details')).toBeVisible();
    await studio.screenshot('process-plan');
    await keyboard.press('Escape');
    await reach(studio, page.locator('.react-flow'), 'Shift+F6');
    await press(canvas.node('Limit'));
    await keyboard.press('ControlOrMeta+G');
    await expect(canvas.node('Nest')).toBeVisible();
    await keyboard.press('Alt+ArrowDown');
    await expect(canvas.node('Limit')).toBeVisible();
    await expect(page.locator('.react-flow')).toBeFocused();
  });

  await test.step('the SQL console and the grid', async () => {
    await run(
      2,
      'CREATE TABLE many AS SELECT range AS n, range % 2 AS odd FROM range(500); FROM many',
    );
    await studio.expectRows([['0', '0']]);
    const heading = page.getByRole('columnheader', { name: 'n bigint' });
    await reach(studio, heading);
    const { width } = (await heading.boundingBox())!;
    await keyboard.press('Alt+ArrowRight');
    await expect.poll(async () => (await heading.boundingBox())!.width).toBeGreaterThan(width);
    await reach(studio, page.locator('[row-index="3"] .ag-cell[col-id="0"]'), 'ArrowDown');
    await keyboard.press('Shift+F10');
    await expect(page.getByRole('menu')).toBeFocused();
    await keyboard.type('Keep');
    await expect(page.getByRole('menuitem', { name: /^Keep/ })).toBeFocused();
    await keyboard.press('Enter');
    await studio.expectRows([['3', '1']]);
    await press(studio.button('Fill the window'), 'Shift+Tab');
    await expect(studio.button('Restore the size')).toBeFocused();
    await keyboard.press('Escape');
    await expect(studio.button('Fill the window')).toBeFocused();
  });

  await test.step('the repository keeps the focus when it opens a table', async () => {
    await reach(studio, studio.button('New Process', page.getByLabel('Repository')), 'F6');
    await reach(studio, studio.entry('Ten'));
    await press(studio.entry('many'), 'ArrowDown');
    await expect(studio.size).toContainText('500 rows');
    await expect(studio.entry('many')).toBeFocused();
    // One more press of Tab leaves the grid, however many cells it has.
    await reach(studio, studio.button('My analysis'));
  });

  await test.step('documents', async () => {
    await run(3, 'db.pets.insertOne({ _id: 1, name: "Tom" })');
    await reach(studio, studio.button('New Process'), 'F6');
    await press(studio.entry('pets'));
    await press(page.getByTitle('Edit name'));
    await keyboard.type('"Rex"\n');
    await expect(page.getByTitle('Edit name')).toHaveText("'Rex'");
  });

  await test.step('the graph', async () => {
    await run(
      4,
      'CREATE p = (:Pet {name: "Tom"})-[:CHASES {times: 3}]->(:Pet {name: "Rex"}) RETURN p',
    );
    await press(studio.button('Select…'));
    await studio.choose('CHASES');
    await reach(studio, page.getByLabel('times'));
    await expect(page.getByLabel('times')).toHaveValue('3');
    await press(studio.button('Select…'), 'Shift+Tab');
    await studio.choose('Tom');
    const drawing = page.getByRole('application', { name: 'Drawing' });
    await expect(drawing).toBeFocused();
    const places = () => drawing.evaluate(drawnPlaces);
    const [tom, rex] = await places();
    await keyboard.press('ArrowDown');
    expect(await places()).toEqual([[tom![0], tom![1]! + 16], rex]);
    await keyboard.press('Escape');
    await keyboard.press('ArrowLeft');
    expect((await places())[1]).toEqual([rex![0]! + 60, rex![1]]);
    // Once fitted, the drawing keeps to the middle of its pane.
    await keyboard.press('0');
    const fitted = (await places())[1]![0]!;
    await studio.resize(1480, 720);
    await expect.poll(async () => (await places())[1]![0]).toBe(fitted + 100);
    await studio.resize(1280, 720);
  });

  await test.step('runs and the catalog', async () => {
    await keyboard.press('ControlOrMeta+5');
    await reach(studio, studio.tab('Runs'));
    await keyboard.press('End');
    await expect(studio.tab('Outbox')).toHaveAttribute('aria-selected', 'true');
    await keyboard.press('ControlOrMeta+6');
    await reach(studio, page.getByLabel('Search the catalog'));
    await keyboard.type('many');
    await expect(page.locator('.entity')).toContainText('500 rows');
    await reach(studio, page.locator('.lineage-card.subject button').first());
    await reach(studio, studio.tab('Lineage'), 'Shift+Tab');
    await keyboard.press('ArrowRight');
    await expect(page.getByRole('list', { name: 'Schema' })).toContainText('odd');
  });
});

test('an operator’s second output becomes a result', async ({ studio }) => {
  studio.addProcess('Unmatched', exampleProcess(catalogue.get('join')!));
  await studio.launch();
  const { page } = studio;
  const canvas = canvasOf(studio);
  const press = async (target: Locator) => {
    await reach(studio, target);
    await page.keyboard.press('Enter');
  };
  await press(studio.entry('Unmatched'));
  await reach(studio, page.locator('.react-flow'), 'F6');
  await press(canvas.node('Join'));
  await expect(canvas.settings().getByLabel('Operator name')).toBeVisible();
  await page.keyboard.press('Escape');
  await press(canvas.settings().getByText('Results', { exact: true }));
  await press(page.getByRole('button', { name: /^Source of out2/ }));
  await studio.choose('left only');
  await expect(page.getByRole('button', { name: 'Source of out3 Not wired' })).toBeVisible();
  await page.keyboard.press('F5');
  await studio.expectRows([['2', 'Lima', 'desk', '120', 'Peru']]);
  await reach(studio, studio.tab(/^Result: Join$/), 'Shift+Tab');
  await page.keyboard.press('ArrowRight');
  await expect(studio.tab('Result: Join · left only')).toBeFocused();
  await studio.expectRows([['4', 'Pune', 'pen', '6']]);
  await studio.screenshot('result-wires');
});
