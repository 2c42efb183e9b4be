import { problemOf, SluiceError } from '../../../operators/core/problem';
import { Turns } from '../../../operators/core/waiting';
import { listed, quoted } from '../../../operators/core/wording';
import type { Lesson, LessonStep } from '../../contract/lesson-format';
import type {
  Answer,
  lessonCalls,
  LessonState,
  LessonSummary,
  Verdict,
} from '../../contract/lessons';
import { CATALOG } from '../catalog/catalog';
import type { AnyCall, Handlers } from '../handlers/handlers';
import type { Job } from '../job';
import type { Resources } from '../resources';
import { describeBelongings } from './belongings';
import { checkStep, failedVerdict } from './check';
import { Desk } from './desk';
import { workspaceFor } from './own-workspace';
import { playStep, submitStep } from './play';
import { readProgress, saveProgress, type Progress } from './progress';
import { setUp } from './set-up';
import { openLesson, readLesson, shelvedLessons, type Shelved } from './shelf';

type Doing = (desk: Desk, progress: Progress, step: LessonStep) => Promise<Answer | undefined>;

function stateOf(lesson: Lesson, progress: Progress | undefined): LessonState {
  return {
    lesson,
    isStarted: progress?.isReady ?? false,
    done: lesson.steps.map(({ id }) => id).filter((id) => progress?.done.includes(id)),
    documents: progress?.documents ?? {},
    belongings: progress ? describeBelongings(progress) : [],
  };
}

async function summaryOf(
  { workspace }: Resources,
  shelved: Shelved,
): Promise<LessonSummary & { rank: number }> {
  const { id } = shelved;
  try {
    const { lesson } = await readLesson(shelved);
    const { title, description, steps, rank } = lesson;
    const { isStarted, done } = stateOf(lesson, await readProgress(workspace, id));
    return {
      id,
      title,
      description,
      rank,
      steps: steps.length,
      done: isStarted ? done.length : undefined,
    };
  } catch (error) {
    return { id, title: id, description: '', rank: 0, steps: 0, problem: problemOf(error) };
  }
}

function stepOf({ steps }: Lesson, wanted: string): LessonStep {
  const step = steps.find(({ id }) => id === wanted);
  if (step) return step;
  const ids = steps.map(({ id }) => id);
  throw new SluiceError('missing-step', `The lesson has no step ${quoted(wanted)}.`, {
    hint: `It has ${listed(ids, 30)}.`,
  });
}

export function lessons(resources: Resources, call: AnyCall): Handlers<typeof lessonCalls> {
  const { workspace } = resources;

  /** Changes of progress take turns, so that a double click sets a lesson up once. */
  const turns = new Turns();

  /** How often each lesson has been reset. A check that a reset overtook does not count. */
  const resets = new Map<string, number>();

  const atDesk = async <T>(job: Job, work: (desk: Desk) => Promise<T>): Promise<T> => {
    const desk = new Desk(resources, call, job);
    return work(desk).finally(() => desk.clear());
  };

  const start = (id: string, afresh: boolean, job: Job): Promise<LessonState> =>
    turns.take(async () => {
      const open = await openLesson(resources, id);
      const progress = await atDesk(job, (desk) => setUp(desk, open, afresh));
      if (afresh) resets.set(id, (resets.get(id) ?? 0) + 1);
      return stateOf(open.lesson, progress);
    });

  const markDone = (id: string, step: string, round?: number): Promise<void> =>
    turns.take(async () => {
      const progress = await readProgress(workspace, id);
      if (progress?.isReady && round === resets.get(id) && !progress.done.includes(step))
        await saveProgress(workspace, id, { ...progress, done: [...progress.done, step] });
    });

  const judge = async (
    { id, step: stepId }: { id: string; step: string },
    job: Job,
    doing: Doing,
    isMasked = false,
  ): Promise<Verdict> => {
    const round = resets.get(id);
    const step = stepOf((await openLesson(resources, id)).lesson, stepId);
    const progress = await readProgress(workspace, id);
    if (!progress?.isReady)
      throw new SluiceError('not-started', `The lesson ${quoted(id)} has not been started.`, {
        hint: 'Start it first.',
      });
    const verdict = await atDesk(job, (desk) =>
      doing(desk, progress, step).then(
        (answer) => checkStep(desk, step, answer, isMasked),
        failedVerdict,
      ),
    );
    if (verdict.isRight) await markDone(id, stepId, round);
    return verdict;
  };

  return {
    'lesson.list': async () => {
      const all = await shelvedLessons(resources);
      const summaries = await Promise.all(all.map((each) => summaryOf(resources, each)));
      return summaries.toSorted((left, right) => left.rank - right.rank);
    },
    'lesson.read': async ({ id }) =>
      stateOf((await openLesson(resources, id)).lesson, await readProgress(workspace, id)),
    'lesson.start': ({ id }, job) => start(id, false, job),
    'lesson.reset': ({ id }, job) => start(id, true, job),
    'lesson.workspace': async ({ id }) => workspaceFor(workspace, await openLesson(resources, id)),
    'lesson.check': async (input, job) => {
      const isMasked = (await resources.open(CATALOG)).notes.tags.some(({ masks }) => masks);
      return judge(input, job, async () => input.answer, isMasked);
    },
    'lesson.play': (input, job) => judge(input, job, playStep),
    'lesson.submit': (input, job) =>
      judge(input, job, (desk, progress, step) => submitStep(desk, progress, step, input.text)),
  };
}
