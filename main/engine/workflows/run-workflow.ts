import { setTimeout as sleep } from 'node:timers/promises';
import type { RawSettings, SettingsOf } from '../../../operators/core/fields';
import {
  cancelled,
  isCancelled,
  located,
  problemOf,
  SluiceError,
  warning,
  type Problem,
} from '../../../operators/core/problem';
import type { Parameter } from '../../../operators/core/process';
import {
  DONE,
  EACH,
  FAILED,
  type ATTEMPT_SETTINGS,
  type StepOutcome,
  type StepTools,
} from '../../../operators/core/steps';
import { LONGEST_WAIT_MS } from '../../../operators/core/waiting';
import { counted, formatCount } from '../../../operators/core/wording';
import type { StepRun } from '../../contract/runs';
import { keyOf } from '../planning/step';
import { errorParameter, keepable, settingsOf, type WorkflowStep } from './workflow';

const MOST_ITEMS = 10_000;

interface Surroundings {
  signal: AbortSignal;
  tools: (parameters: Parameter[], signal: AbortSignal) => StepTools;
  /** What succeeded in the run that this one takes up, by key. */
  earlier: ReadonlyMap<string, StepRun>;
  onStep: (step: StepRun) => void;
  onNotice: (notice: Problem) => void;
}

/** How a step ended, for those that wait for it. */
interface Ending {
  /** The output that goes on. Absent, none does. */
  port?: string;
  /** It failed, or something before it did, so nothing behind its usual outputs may run. */
  isBlocked?: boolean;
  /** The failure whose error wire this is on. */
  error?: string;
  /** It, or something before it, has run anew, so what follows cannot be reused. */
  isNew?: boolean;
}

/** The whole workflow, or one turn of a loop. */
interface Scope {
  loop?: WorkflowStep;
  parameters: Parameter[];
  items: string[];
  start: Ending;
}

/** Runs every step as soon as those before it have ended, so that branches run side by side. */
export class WorkflowRun {
  readonly failures: Problem[] = [];
  private readonly began = performance.now();

  constructor(
    private readonly steps: WorkflowStep[],
    private readonly around: Surroundings,
  ) {}

  async run(parameters: Parameter[]): Promise<void> {
    await this.runScope({ parameters, items: [], start: {} });
    if (this.around.signal.aborted)
      throw located(cancelled(), { hint: 'The steps that had ended stay done.' });
    const [failure] = this.failures;
    if (failure) throw SluiceError.from(failure);
  }

  private runScope(scope: Scope): Promise<Ending[]> {
    const endings = new Map<WorkflowStep, Promise<Ending>>();
    for (const step of this.steps.filter(({ loop }) => loop === scope.loop)) {
      const before = step.after.map(async ({ step: other, port }) => ({
        wired: port,
        ...((await endings.get(other)) ?? scope.start),
      }));
      endings.set(
        step,
        Promise.all(before).then((all) => this.reach(step, all, scope)),
      );
    }
    return Promise.all(endings.values());
  }

  private async reach(
    step: WorkflowStep,
    before: (Ending & { wired: string })[],
    scope: Scope,
  ): Promise<Ending> {
    const taken = before.filter(({ port, wired }) => port === wired);
    if (
      this.around.signal.aborted ||
      before.some(({ isBlocked, wired }) => isBlocked && wired !== FAILED)
    )
      return { isBlocked: true };
    if (before.length > 0 && taken.length === 0) return {};
    const error = taken.flatMap((each) => each.error ?? []).join('\n') || undefined;
    const isNew = taken.some((each) => each.isNew);
    if (step.operator.disabled) return { port: DONE, error, isNew };
    const parameters = error ? [errorParameter(error), ...scope.parameters] : scope.parameters;
    return this.perform(step, { ...scope, parameters, start: { error, isNew } });
  }

  private async perform(step: WorkflowStep, scope: Scope): Promise<Ending> {
    const { id: operator, title, branch } = step;
    const { parameters, items, start: before } = scope;
    const start = performance.now() - this.began;
    // What ran because of a failure says nothing about the next try, so it gets no key.
    const key = before.error
      ? undefined
      : keyOf(operator, keepable(step.operator).settings, parameters);
    const tell = (state: StepRun['state'], more: Partial<StepRun> = {}): void =>
      this.around.onStep({
        operator,
        title,
        branch,
        items,
        key,
        start,
        state,
        milliseconds: performance.now() - this.began - start,
        ...more,
      });
    const earlier = before.isNew || !key ? undefined : this.around.earlier.get(key);
    if (earlier?.port) {
      tell('reused', { port: earlier.port, rows: earlier.rows });
      return { port: earlier.port };
    }
    tell('running');
    try {
      const {
        port = DONE,
        rows,
        notices = [],
        loop,
      } = await this.attempt(step, settingsOf(step, parameters), parameters);
      for (const notice of notices) this.around.onNotice({ ...notice, operator });
      if (!loop) return (tell('succeeded', { port, rows }), { ...before, port, isNew: true });
      const ending = await this.repeat(step, loop, scope);
      tell(ending.isBlocked ? 'failed' : 'succeeded');
      return ending;
    } catch (error) {
      if (this.around.signal.aborted) return (tell('cancelled'), { isBlocked: true });
      const problem = { ...problemOf(error), operator };
      this.failures.push(problem);
      tell('failed');
      return {
        port: FAILED,
        isBlocked: true,
        isNew: true,
        error: `${[title, ...items].join(', ')}: ${problem.message}`,
      };
    }
  }

  private async repeat(
    step: WorkflowStep,
    { values, ...parameter }: NonNullable<StepOutcome['loop']>,
    { parameters, items, start }: Scope,
  ): Promise<Ending> {
    if (values.length > MOST_ITEMS)
      throw new SluiceError('too-large', `A loop may have ${formatCount(MOST_ITEMS)} items.`);
    if (values.length === 0)
      this.around.onNotice(
        warning('empty-loop', 'There was nothing to repeat.', { operator: step.id }),
      );
    let { isNew } = start;
    const turns = new Map<string, number>();
    for (const value of values) {
      // Tells a repeated value's turns apart in their keys.
      turns.set(value, (turns.get(value) ?? 0) + 1);
      const turn: Parameter = { name: ' turn', type: 'number', value: String(turns.get(value)) };
      const endings = await this.runScope({
        loop: step,
        parameters: [{ ...parameter, value }, ...parameters, turn],
        items: [...items, value],
        start: { ...start, port: EACH },
      });
      const failed = endings.find(({ isBlocked }) => isBlocked);
      if (failed)
        return {
          port: FAILED,
          isBlocked: true,
          isNew: true,
          error: endings.find(({ port }) => port === FAILED)?.error,
        };
      isNew ||= endings.some((ending) => ending.isNew);
    }
    return { ...start, port: DONE, isNew };
  }

  private async attempt(
    { id, definition }: WorkflowStep,
    settings: RawSettings,
    parameters: Parameter[],
  ): Promise<StepOutcome> {
    const {
      retries = 0,
      pause = 0,
      timeLimit,
    } = settings as Partial<SettingsOf<typeof ATTEMPT_SETTINGS>>;
    const { signal, tools, onNotice } = this.around;
    const waitOf = (seconds: number): number => Math.min(seconds * 1000, LONGEST_WAIT_MS);
    for (let tries = 1; ; tries++) {
      const limit = timeLimit ? [AbortSignal.timeout(waitOf(timeLimit))] : [];
      try {
        return (
          (await definition.perform?.(
            settings,
            tools(parameters, AbortSignal.any([signal, ...limit])),
          )) ?? {}
        );
      } catch (error) {
        const isLate = isCancelled(error) && limit[0]?.aborted;
        const failure = isLate
          ? new SluiceError(
              'time-limit',
              `It took longer than its ${counted(timeLimit ?? 0, 'second')}.`,
            )
          : error;
        if (signal.aborted || tries > retries) throw failure;
        onNotice(
          warning(
            'retrying',
            `Try ${tries} of ${retries + 1} failed: ${problemOf(failure).message}`,
            { operator: id },
          ),
        );
        await sleep(waitOf(pause), undefined, { signal });
      }
    }
  }
}
