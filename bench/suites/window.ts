import path from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { saveText } from '../../main/formats/text-file';
import { newProcess, type Operator, type Process } from '../../operators/core/process';
import { scratchFolder, thrillers, tweetScores, type SampleJob } from '../inputs';
import { median, sideBySide, type Finding } from '../measure';
import { byHand, processFor } from '../runners';
import { clickToPaint, launch, longestBlock, openOnCanvas } from '../window';

const CELLS = '.grid .ag-cell:not(.row-number)';
const EMPTY_APP = `const { app, BrowserWindow } = require('electron');
  app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadURL('data:text/html,<p>Empty'));`;
const button = (page: Page, name: string): Locator =>
  page.getByRole('button', { name, exact: true });

async function startUp(): Promise<Finding> {
  const [ours, theirs] = [scratchFolder(), scratchFolder()];
  await saveText(path.join(theirs, 'empty.cjs'), EMPTY_APP);
  const until = async (selector: string, folder: string, appPath?: string): Promise<number> => {
    const start = performance.now();
    const { app, page } = await launch(folder, appPath);
    await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
    const time = performance.now() - start;
    await app.close();
    return time;
  };
  const times = await sideBySide(
    () => until('.lesson-card', ours),
    () => until('p', theirs, path.join(theirs, 'empty.cjs')),
    7,
  );
  return { name: 'Usable window, beside an empty Electron window', target: { ratio: 2 }, ...times };
}

async function firstRun(job: SampleJob): Promise<number> {
  const { app, page } = await openOnCanvas(await processFor(job));
  await page.waitForTimeout(1000);
  return clickToPaint(page, button(page, 'Run'), CELLS).finally(() => app.close());
}

async function rerun(job: SampleJob): Promise<Finding> {
  const { app, page } = await openOnCanvas(await processFor(job));
  await clickToPaint(page, button(page, 'Run'), CELLS);
  let votes = Number(job.parameters.min_votes);
  const change = async (): Promise<number> => {
    await page.getByLabel('Value of min_votes').fill(String((votes *= 2)));
    await page.waitForTimeout(700);
    return clickToPaint(page, button(page, 'Run'), CELLS);
  };
  const times = await sideBySide(change, () =>
    page.waitForTimeout(700).then(() => byHand(job.handWritten)),
  );
  await app.close();
  return {
    name: 'Top thrillers after changing min_votes: click to rows',
    target: { speedup: 8 },
    ...times,
  };
}

function line(query: string, length: number): Process {
  const operators = Array.from({ length }, (_, at): Operator => {
    const place = {
      id: `s${at}`,
      version: 1,
      position: { x: (at % 20) * 224, y: Math.floor(at / 20) * 120 },
    };
    const columns = [{ name: 'n', expression: 'n + 1' }];
    return at === 0
      ? { ...place, type: 'sql', settings: { query } }
      : { ...place, type: 'generate-columns', settings: { columns } };
  });
  const wires = operators.map(({ id }, at) => ({
    from: `${id}.out`,
    to: at + 1 < length ? `s${at + 1}.in` : '@output.out1',
  }));
  return newProcess({ operators, wires });
}

async function cancelling(): Promise<Finding> {
  const { app, page } = await openOnCanvas(
    line('SELECT sum(hash(range)) FROM range(1e13::BIGINT)', 1),
  );
  const times = [];
  for (let round = 0; round < 5; round++) {
    await button(page, 'Run').click();
    await page.waitForTimeout(600);
    times.push(await clickToPaint(page, button(page, 'Stop'), '.run-button'));
  }
  await app.close();
  return { name: 'Cancel: click to stopped', sluice: median(times), target: { atMost: 200 } };
}

async function scrolling(
  name: string,
  process: Process,
  over: string,
  steps: [number, number][],
): Promise<Finding> {
  const { app, page } = await openOnCanvas(process);
  await clickToPaint(page, button(page, 'Run'), CELLS);
  await page.waitForTimeout(3000);
  await page.locator(over).hover();
  const sluice = await longestBlock(page, async () => {
    for (const [across, down] of steps)
      await page.mouse.wheel(across, down).then(() => page.waitForTimeout(16));
  });
  await app.close();
  return { name: `Longest block while scrolling ${name}`, sluice, target: { atMost: 100 } };
}

export async function* suite(scale: number): AsyncIterable<Finding> {
  yield await startUp();
  const [films, posts] = [
    await thrillers(10_000_000 * scale),
    await tweetScores(1_000_000 * scale),
  ];
  for (const [name, job, ratio] of [
    ['Top thrillers, 10M ratings', films, 1.75],
    ['Sentiment, 1M tweets', posts, 3],
  ] as const) {
    yield {
      name: `${name}: click to rows`,
      target: { ratio },
      ...(await sideBySide(
        () => firstRun(job),
        () => byHand(job.handWritten),
        3,
      )),
    };
  }
  yield await rerun(films);
  yield await cancelling();
  const steps = (step: (at: number) => [number, number]): [number, number][] =>
    Array.from({ length: 120 }, (_, at) => step(at));
  const rows = `SELECT range AS n, md5(range::TEXT) AS hash, range / 7 AS share, DATE '2000-01-01' + (range % 9000)::INT AS day FROM range(${10_000_000 * scale})`;
  yield await scrolling(
    '10M rows',
    line(rows, 1),
    '.grid',
    steps((at) => [0, at % 2 ? 120 : 480_000]),
  );
  yield await scrolling(
    '200 operators',
    line('SELECT 0 AS n', 200),
    '.canvas',
    steps((at) => (at % 40 < 20 ? [20, 6] : [-20, -6])),
  );
}
