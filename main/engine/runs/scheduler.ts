import { existsSync } from 'node:fs';
import { Cron } from 'croner';
import { z } from 'zod';
import { problemOf, SluiceError, warning } from '../../../operators/core/problem';
import { checkHeading, jsonText, parseWith } from '../../../operators/core/saved-json';
import { Turns } from '../../../operators/core/waiting';
import { counted, quoted } from '../../../operators/core/wording';
import { scheduleSchema, type Schedule, type ScheduleInfo } from '../../contract/runs';
import { readText, saveText } from '../../formats/text-file';
import { isTrusted } from '../../stores/workspace/trust';
import { type Workspace } from '../../stores/workspace/workspace';
import type { Opener } from '../resources';
import { newRun } from './recording';
import { RUN_LOG, type RunLog } from './run-log';

const FILE = 'schedules.json';
const FORMAT = 'sluice-schedules';
const fileSchema = z.object({
  schedules: z.array(scheduleSchema.extend({ next: z.number(), missed: z.int() })),
});
/** A time that is further past than this was missed, as when the computer slept. */
const GRACE_MS = 60_000;
const MOST_COUNTED = 1000;
export const TICK_MS = 250;

function timeAfter({ when }: Schedule, time: number): number {
  if (typeof when === 'number') return time + when * 1000;
  try {
    // A year or a single date would run out, and leave the schedule without a next time.
    const cron = new Cron(when, { mode: '5-or-6-parts' });
    const next = cron.getOnce() ? null : cron.nextRun(new Date(time));
    if (next) return next.getTime();
  } catch {
    // Reported below, in the same words as a pattern that never comes due.
  }
  throw new SluiceError(
    'bad-schedule',
    `${quoted(when)} is not a cron pattern that keeps coming due.`,
    {
      hint: 'Write minute, hour, day, month and weekday, as in 30 6 * * 1-5.',
    },
  );
}

/** The workspace's schedules. They run only when `tick` is called, which an open window does. */
class Scheduler {
  private readonly saves = new Turns();

  private constructor(
    private readonly workspace: Workspace,
    private readonly log: RunLog,
    public schedules: ScheduleInfo[],
  ) {}

  static async open(workspace: Workspace, log: RunLog): Promise<Scheduler> {
    const file = workspace.resolve(FILE);
    const json =
      existsSync(file) && checkHeading(await readText(file), file, 'list of schedules', FORMAT, 1);
    return new Scheduler(workspace, log, json ? parseWith(fileSchema, json, file).schedules : []);
  }

  save(schedule: Schedule): Promise<void> {
    const added = { ...schedule, next: timeAfter(schedule, Date.now()), missed: 0 };
    return this.keep([...this.schedules.filter(({ path }) => path !== schedule.path), added]);
  }

  remove(path: string): Promise<void> {
    return this.keep(this.schedules.filter((each) => each.path !== path));
  }

  async rename(before: string, after: string): Promise<void> {
    if (this.schedules.some(({ path }) => path === before))
      await this.keep(
        this.schedules.map((each) => (each.path === before ? { ...each, path: after } : each)),
      );
  }

  /** The processes to run now. Times that have been missed are recorded, and not made up for. */
  async tick(now = Date.now()): Promise<string[]> {
    const due = this.schedules.filter(({ paused, next }) => !paused && next <= now);
    if (due.length === 0 || !isTrusted(this.workspace.folder)) return [];
    const paths = due.filter((schedule) => this.advance(schedule, now)).map(({ path }) => path);
    await this.keep(this.schedules);
    return paths;
  }

  /** For a run that could not even begin. */
  recordFailure(path: string, error: unknown): void {
    this.log.changed({ ...newRun(path, 'schedule'), state: 'failed', error: problemOf(error) });
  }

  async close(): Promise<void> {
    await this.saves.settled();
  }

  /** Moves a schedule past `now`, and says whether to run it. */
  private advance(schedule: ScheduleInfo, now: number): boolean {
    const times: number[] = [];
    for (
      ;
      schedule.next <= now && times.length < MOST_COUNTED;
      schedule.next = timeAfter(schedule, schedule.next)
    )
      times.push(schedule.next);
    const isBeyondCounting = schedule.next <= now;
    if (isBeyondCounting) schedule.next = timeAfter(schedule, now);
    const isBusy = this.log.isRunning(schedule.path);
    const runs = !isBusy && now - (times.at(-1) ?? 0) <= GRACE_MS;
    const missed = times.length - Number(runs);
    schedule.missed = runs ? missed : schedule.missed + missed;
    if (missed > 0) {
      const why = isBusy
        ? 'the run before was still going'
        : 'Sluice was closed, asleep or not trusted';
      const problem = warning(
        'missed',
        `${isBeyondCounting ? 'More than ' : ''}${counted(missed, 'run')} did not start: ${why}.`,
      );
      this.log.changed({
        ...newRun(schedule.path, 'schedule'),
        state: 'missed',
        started: times[0] ?? now,
        error: problem,
      });
    }
    return runs;
  }

  private keep(schedules: ScheduleInfo[]): Promise<void> {
    this.schedules = schedules.toSorted((left, right) => left.path.localeCompare(right.path));
    const text = jsonText({ format: FORMAT, version: 1, schedules: this.schedules });
    return this.saves.take(() => saveText(this.workspace.resolve(FILE), text));
  }
}

export const SCHEDULER: Opener<Scheduler> = async (resources) =>
  Scheduler.open(resources.workspace, await resources.open(RUN_LOG));
