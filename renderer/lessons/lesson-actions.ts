import { create } from 'zustand';
import { looksAtResult, type LessonStep } from '../../main/contract/lesson-format';
import type { LessonState, Verdict } from '../../main/contract/lessons';
import { problemOf, type Problem } from '../../operators/core/problem';
import { PROCESS_SUFFIX } from '../../operators/core/process';
import { listed, quoted } from '../../operators/core/wording';
import { closeProcess } from '../canvas/model/documents';
import { call, desktop, type CallOptions } from '../engine/client';
import { refreshProcesses, useWorkspace } from '../engine/workspace-data';
import { closeNotebook, refreshNotebooks } from '../notebook/notebooks';
import { useLayout } from '../shell/layout';
import { confirm } from '../ui/dialogs';
import { placeOf, stopProcess } from './places';

/** The lesson that the pane shows, or why it cannot. */
export const useLesson = create<{ id?: string; state?: LessonState; problem?: Problem }>(
  () => ({}),
);

export async function readLesson(id: string): Promise<void> {
  const read = await call('lesson.read', { id }).then(
    (state) => ({ state }),
    (error: unknown) => ({ problem: problemOf(error) }),
  );
  if (useLayout.getState().lesson?.id === id) useLesson.setState({ id, ...read }, true);
}

async function prepare(name: 'lesson.start' | 'lesson.reset', id: string): Promise<LessonState> {
  const state = await call(name, { id });
  useLesson.setState({ id, state }, true);
  await Promise.all([refreshProcesses(), refreshNotebooks()]);
  return state;
}

export function goToStep(id: string, step: string | undefined): void {
  useLayout.setState({ lesson: { id, step, isShown: true } });
}

/** Shows the first step that is not done, beside its panel. */
async function resume(id: string, state: LessonState): Promise<void> {
  const step = state.lesson.steps.find((each) => !state.done.includes(each.id));
  goToStep(id, step?.id);
  if (step) await (await placeOf(state, step.do)).open();
}

export async function startLesson(id: string): Promise<void> {
  await resume(id, await prepare('lesson.start', id));
}

/** The window reloads on that workspace, and then starts the lesson. */
export async function startInOwnWorkspace(id: string): Promise<void> {
  const folder = await call('lesson.workspace', { id });
  if (folder === useWorkspace.getState().folder) await startLesson(id);
  else await desktop('desktop.openWorkspace', { folder, lesson: id });
}

/** Starts it here, unless its names are taken here. */
export function startWhereItFits(id: string): Promise<void> {
  return startLesson(id).catch((error: unknown) => {
    if (problemOf(error).code !== 'lesson-clash') throw error;
    return startInOwnWorkspace(id);
  });
}

/** Starting again first brings back a process that the student has deleted or renamed. */
export async function visit(
  id: string,
  step: LessonStep,
  how: 'open' | 'perform',
): Promise<Problem | undefined> {
  const place = await placeOf(await prepare('lesson.start', id), step.do);
  await place[how]();
  return place.latest().problem;
}

export async function check(
  id: string,
  state: LessonState,
  step: LessonStep,
  typed: string,
  options: CallOptions,
): Promise<Verdict> {
  const latest = looksAtResult(step.check) ? (await placeOf(state, step.do)).latest() : {};
  if (latest.problem)
    return { isRight: false, message: `Your last run failed: ${latest.problem.message}` };
  const answer = step.check.answers ? { kind: 'text' as const, text: typed } : latest.answer;
  const verdict = await call('lesson.check', { id, step: step.id, answer }, options);
  await readLesson(id);
  return verdict;
}

export async function resetLesson(
  id: string,
  { lesson, belongings, documents }: LessonState,
): Promise<void> {
  const lost = belongings.length > 0 ? `, and deletes ${listed(belongings)}` : '';
  const detail = `This clears your progress${lost}. The lesson’s processes, notebooks and files move to the workspace’s trash folder. All your other work stays as it is.`;
  if (!(await confirm(`Reset ${quoted(lesson.title)}?`, detail, 'Reset'))) return;
  for (const path of Object.values(documents)) {
    await stopProcess(path);
    await (path.endsWith(PROCESS_SUFFIX) ? closeProcess(path) : closeNotebook(path));
  }
  // Closing the open step also drops its last verdict.
  goToStep(id, undefined);
  await resume(id, await prepare('lesson.reset', id));
}
