import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { useEngine } from '../../../testing/engine';
import { temporaryFolder } from '../../../testing/folders';
import { lessonIn, STEP } from '../../../testing/lessons';
import { chain } from '../../../testing/processes';
import { isTrusted } from '../../stores/workspace/trust';

const sluice = useEngine();
let parent = '';
beforeEach(() => vi.stubEnv('SLUICE_LESSONS', (parent = temporaryFolder())));
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(parent, { recursive: true });
});

/** Starts the lesson in its own workspace, plays a step there, and comes back. */
async function takeApart(id: string) {
  const workspace = await sluice.engine.call('lesson.workspace', { id });
  await sluice.reopen({ workspace });
  const lesson = lessonIn(sluice, id);
  const { isRight } = await lesson.play((await lesson.start()).lesson.steps[0]!.id);
  await sluice.reopen();
  return { name: path.relative(parent, workspace), isRight, isTrusted: isTrusted(workspace) };
}

test('a shipped lesson returns to its workspace, and does not take a namesake’s', async () => {
  const own = { name: 'universities', isRight: true, isTrusted: true };
  await sluice.distrust();
  expect([await takeApart('universities'), await takeApart('universities')]).toEqual([own, own]);
  lessonIn(sluice, 'universities').write();
  expect(await takeApart('universities')).toEqual({
    name: 'universities 2',
    isRight: true,
    isTrusted: false,
  });
});

test('a teacher’s lesson takes its own files along, and no others', async () => {
  const process = chain(['import', { file: '%{data}' }]);
  process.parameters = [{ name: 'data', type: 'file', value: '../files/more.csv' }];
  sluice.file('processes/first.process.json', JSON.stringify(process));
  sluice.file('files/more.csv', 'n\n1\n');
  sluice.file('files/marks.csv', 'n\n2\n');
  lessonIn(sluice, 'Week 1').write({
    documents: [{ name: 'Start', file: '../processes/first.process.json' }],
    steps: [{ ...STEP, do: { in: 'canvas', process: 'Start' }, check: { rows: [[1]] } }],
  });
  expect(await takeApart('Week 1')).toEqual({ name: 'Week 1', isRight: true, isTrusted: true });
  expect(readdirSync(path.join(parent, 'Week 1', 'files'))).toEqual(['lessons', 'more.csv']);
  expect((await takeApart('Week 1')).name).toBe('Week 1');
});
