import type { Command } from 'commander';
import type { LessonStep } from '../contract/lesson-format';
import type { LessonState, Verdict } from '../contract/lessons';
import { withEngine, type Context } from './context';
import { printable, printJsonRows, write } from './output';
import { describeProblem, Reported, usageError } from './problems';

const print = (...lines: string[]): Promise<void> =>
  write(
    `${lines
      .flatMap((line) => line.split('\n'))
      .map(printable)
      .join('\n')}\n`,
  );

/** `--json` prints a table of these columns, and otherwise each row is printed as `describe` says. */
async function printRows<Row extends object>(
  { json }: Context,
  types: { [Name in keyof Row]?: string },
  rows: Row[],
  describe: (row: Row) => string,
): Promise<void> {
  if (!json) return print(...rows.map(describe));
  const names = Object.keys(types) as (keyof Row)[];

  const cells = rows.map((row) => names.map((name) => row[name] ?? null));
  await printJsonRows(types as Record<string, string>, cells);
}

/** A step by its id or its number. */
function stepOf({ lesson: { steps } }: LessonState, typed: string): LessonStep {
  const step = steps.find(({ id }) => id === typed) ?? steps[Number(typed) - 1];
  if (!step)
    throw usageError(`the lesson has no step ${printable(typed)}. It has 1 to ${steps.length}.`);
  return step;
}

function printSteps(context: Context, { lesson, done }: LessonState): Promise<void> {
  return printRows(
    context,
    { step: 'VARCHAR', title: 'VARCHAR', done: 'BOOLEAN' },
    lesson.steps.map(({ id, title }, at) => ({ step: id, title, done: done.includes(id), at })),
    (row) => `${row.done ? '✓' : ' '} ${row.at + 1}. ${row.title}`,
  );
}

function printStep(context: Context, { documents }: LessonState, step: LessonStep): Promise<void> {
  const { id, title, text, exercise, do: action } = step;
  const script = 'script' in action && !exercise ? action.script : undefined;
  const process = action.in === 'canvas' ? documents[action.process] : undefined;
  return printRows(
    context,
    { step: 'VARCHAR', title: 'VARCHAR', text: 'VARCHAR', script: 'VARCHAR', process: 'VARCHAR' },
    [{ step: id, title, text, script, process }],
    () => [title, text, script ?? process ?? []].flat().join('\n\n'),
  );
}

/** Prints the verdicts, and fails if one is not right. */
async function printVerdicts(
  context: Context,
  { lesson }: LessonState,
  verdicts: [LessonStep, Verdict][],
): Promise<void> {
  await printRows(
    context,
    { step: 'VARCHAR', right: 'BOOLEAN', message: 'VARCHAR' },
    verdicts.map(([step, { isRight, message, hint }]) => ({
      step: step.id,
      right: isRight,
      message,
      hint,
      heading: `${isRight ? '✓' : '✗'} ${lesson.steps.indexOf(step) + 1}. ${step.title}`,
    })),
    ({ heading, message, hint }) => `${heading}: ${message}${hint ? `\n  ${hint}` : ''}`,
  );
  if (verdicts.some(([, { isRight }]) => !isRight)) throw new Reported('The step is not done yet.');
}

async function list(context: Context): Promise<void> {
  const all = await context.engine.call('lesson.list', {});
  const width = Math.max(...all.map(({ id }) => id.length));
  await printRows(
    context,
    { id: 'VARCHAR', title: 'VARCHAR', steps: 'INTEGER', done: 'INTEGER' },
    all.filter(({ problem }) => !problem),
    ({ id, title, steps, done }) =>
      `${id.padEnd(width)}  ${title} (${done === undefined ? '' : `${done} of `}${steps} steps)`,
  );
  const problems = all.flatMap(({ problem }) => (problem ? describeProblem(problem) : []));
  if (problems.length > 0) throw new Reported(problems.join('\n'));
}

async function play(context: Context, id: string, typed: string | undefined): Promise<void> {
  const { engine, job } = context;
  const state = await engine.call('lesson.start', { id }, job);
  const steps =
    typed === undefined
      ? state.lesson.steps.filter((step) => !state.done.includes(step.id))
      : [stepOf(state, typed)];
  if (steps.length === 0) console.error('Every step is done. Reset the lesson to play it again.');
  const verdicts: [LessonStep, Verdict][] = [];
  for (const step of steps) {
    const verdict = await engine.call('lesson.play', { id, step: step.id }, job);
    verdicts.push([step, verdict]);
    if (!verdict.isRight) break;
  }
  await printVerdicts(context, state, verdicts);
}

async function check(context: Context, id: string, typed: string, text?: string): Promise<void> {
  const state = await context.engine.call('lesson.read', { id });
  const step = stepOf(state, typed);
  if (text !== undefined && !step.check.answers && !('script' in step.do))
    throw usageError('this step takes no script or answer');
  const verdict = await context.engine.call(
    'lesson.submit',
    { id, step: step.id, text },
    context.job,
  );
  await printVerdicts(context, state, [[step, verdict]]);
}

async function reset(context: Context, id: string, isSure: boolean): Promise<void> {
  const { engine, job } = context;
  const { belongings } = await engine.call('lesson.read', { id });
  if (!isSure) {
    const lost = ['your progress', ...belongings].map(printable).join('; ');
    throw usageError(`a reset removes ${lost}. Add --yes to go ahead.`);
  }
  await printSteps(context, await engine.call('lesson.reset', { id }, job));
}

export function addLessonCommand(program: Command): void {
  const lesson = program.command('lesson').description('take a lesson, or try out one of your own');
  lesson
    .command('list')
    .description('list the lessons, and how far each has come')
    .action(() => withEngine(lesson, list));
  lesson
    .command('start <lesson>')
    .description('put a lesson’s data in the workspace, and list its steps')
    .action((id: string) =>
      withEngine(lesson, async (context) =>
        printSteps(context, await context.engine.call('lesson.start', { id }, context.job)),
      ),
    );
  lesson
    .command('show <lesson> <step>')
    .description('print a step, by its number or id')
    .action((id: string, step: string) =>
      withEngine(lesson, async (context) => {
        const state = await context.engine.call('lesson.read', { id });
        await printStep(context, state, stepOf(state, step));
      }),
    );
  lesson
    .command('play <lesson> [step]')
    .description('do and check one step, or all that are left, as their solutions have them')
    .action((id: string, step?: string) =>
      withEngine(lesson, (context) => play(context, id, step)),
    );
  lesson
    .command('check <lesson> <step>')
    .description('check your own work on a step')
    .option('-e, --execute <text>', 'your script, which is run first, or your answer')
    .action((id: string, step: string, { execute }: { execute?: string }) =>
      withEngine(lesson, (context) => check(context, id, step, execute)),
    );
  lesson
    .command('reset <lesson>')
    .description('remove what a lesson has made, and start it again')
    .option('--yes', 'confirm it')
    .action((id: string, { yes = false }: { yes?: boolean }) =>
      withEngine(lesson, (context) => reset(context, id, yes)),
    );
}
