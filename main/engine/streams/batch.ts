import { randomUUID } from 'node:crypto';
import { splitPort } from '../../../operators/core/ports';
import { problemOf, SluiceError, type Problem } from '../../../operators/core/problem';
import { literal } from '../../../operators/core/sql';
import { formatCount } from '../../../operators/core/wording';
import { jobOf } from '../job';
import { Executor } from '../planning/executor';
import type { ProcessJob } from '../planning/process-job';
import { upstream, type Step } from '../planning/step';
import type { CachedTable, Held } from '../step-cache';
import type { Parcel } from './intake';
import { PROBLEM, type Staging } from './staging';

/** So many failures with no success between them are the process's fault, not the messages'. */
const MOST_FAILURES_IN_A_ROW = 1000;
/** What a value can cause. Running out of memory, say, is no message's fault. */
const VALUE_PROBLEMS = ['conversion', 'query-failed'];

/** The rows on each step that has any. */
type Batch = Map<Step, Held>;

export function releaseAll(batch: Batch): void {
  for (const { release } of batch.values()) release();
}

interface Staged {
  operator: string;
  staging: Staging;
  table: CachedTable;
}

/** Runs the steps that were planned once over one batch after another, with the usual executor. */
export class Batches {
  /** What a step gives when it has no rows in a batch, or when no message reaches it at all. */
  private readonly resting = new Map<Step, CachedTable>();

  private constructor(
    private readonly job: ProcessJob,
    private readonly flow: readonly Step[],
  ) {}

  static async prepare(job: ProcessJob, flow: readonly Step[]): Promise<Batches> {
    const batches = new Batches(job, flow);
    for (const step of upstream(flow, (each) => !flow.includes(each))) {
      const rows = flow.includes(step)
        ? batches.over(step, step.table && `FROM ${step.table.sql} LIMIT 0`, new Map())
        : step;
      batches.resting.set(step, await job.executor.materialise(rows));
    }
    return batches;
  }

  tableOf(step: Step, batch: Batch): CachedTable {
    return batch.get(step)?.table ?? (this.resting.get(step) as CachedTable);
  }

  /** A message that makes an operator fail is sent to the failure port, and the rest run again. */
  async run(operator: string, staging: Staging, parcels: Parcel[]): Promise<Batch> {
    const { resources, session } = this.job;
    const { table, release } = await resources.cache.scratch(session, (name) =>
      staging.fill(session, name, parcels),
    );
    const staged = { operator, staging, table };
    try {
      for (;;) {
        try {
          return await this.compute(staged, this.flow);
        } catch (error) {
          if (!(await this.setAside(staged, problemOf(error)))) throw error;
        }
      }
    } finally {
      release();
    }
  }

  /** A copy of a step that reads this batch's tables, and whose result is never reused. */
  private over(step: Step, query: string | undefined, batch: Batch): Step {
    return {
      ...step,
      query: query ?? step.query,
      key: randomUUID(),
      reusable: false,
      table: undefined,
      inputs: step.inputs.map((input) => ({ ...input, table: this.tableOf(input, batch) })),
    };
  }

  private async compute(
    { operator, staging, table }: Staged,
    steps: readonly Step[],
    range?: string,
  ): Promise<Batch> {
    const { resources, session } = this.job;
    const executor = new Executor(resources.cache, session, jobOf({}));
    const batch: Batch = new Map();
    try {
      for (const step of steps) {
        const isSource = step.operator === operator;
        if (!isSource && !step.inputs.some((input) => batch.has(input))) continue;
        const query = isSource
          ? staging.queryFor(splitPort(step.port).port, table.sql, range)
          : undefined;
        const held = await executor.hold(this.over(step, query, batch));
        if (held.table.rows > 0) batch.set(step, held);
        else held.release();
      }
      return batch;
    } catch (error) {
      releaseAll(batch);
      throw error;
    } finally {
      executor.release();
    }
  }

  /** Finds by halving the messages that cause a problem, and marks them. Gives whether any does. */
  private async setAside(staged: Staged, first: Problem): Promise<boolean> {
    const { session, planner } = this.job;
    const needed = upstream(this.flow.filter(({ operator }) => operator === first.operator));
    const steps = this.flow.filter((step) => needed.includes(step));
    const culprits: [row: number, problem: string][] = [];
    let inARow = 0;
    const search = async (start: number, end: number): Promise<void> => {
      const problem = await this.compute(
        staged,
        steps,
        `rowid >= ${start} AND rowid < ${end}`,
      ).then(releaseAll, problemOf);
      if (!problem) return void (inARow = 0);
      if (!VALUE_PROBLEMS.includes(problem.code)) throw SluiceError.from(problem);
      if (end - start > 1) {
        const middle = Math.floor((start + end) / 2);
        await search(start, middle);
        return search(middle, end);
      }
      culprits.push([
        start,
        `${planner.process.title(problem.operator ?? '')}: ${problem.message}`,
      ]);
      if (++inARow < MOST_FAILURES_IN_A_ROW) return;
      throw SluiceError.from({
        ...problem,
        hint: `${formatCount(inARow)} messages in a row failed here, so the stream stopped before them.`,
      });
    };
    if (!VALUE_PROBLEMS.includes(first.code) || steps.length === 0) return false;
    await search(0, staged.table.rows);
    if (culprits.length === 0) return false;
    // One that fails on the failure branch has nowhere else to go, and so is not counted here.
    const [marked] = await session.cells(`
      UPDATE ${staged.table.sql} AS staged SET ${PROBLEM} = culprits.problem
      FROM (VALUES ${culprits.map(([row, problem]) => `(${row}, ${literal(problem)})`).join(', ')}) AS culprits(place, problem)
      WHERE staged.rowid = culprits.place AND staged.${PROBLEM} IS NULL`);
    return Number(marked?.[0]) > 0;
  }
}
