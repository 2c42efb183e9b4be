import { isCancelled, withoutSpan } from '../../../operators/core/problem';
import type { StepReport } from '../../contract/processes';
import type { Session } from '../../stores/tables/session';
import type { Job } from '../job';
import type { CachedTable, Fill, Held, Lease, StepCache } from '../step-cache';
import type { Loader } from './planner';
import type { Site } from './remote/site';
import type { Shortcuts } from './shortcuts';
import { fuse, upstream, type NamedQuery, type Step } from './step';

const ROWS = 'rows';

/** A piece of a fused query: an operator's work, or the scan of a table made earlier. */
type Part = NamedQuery & { operator?: string };

/** Computes steps for one job, and holds what it used in the cache until the job ends. */
export class Executor {
  readonly reports: Record<string, StepReport> = {};
  private readonly leases: Lease[] = [];
  private readonly tables = new Map<Step, CachedTable>();

  constructor(
    private readonly cache: StepCache,
    private readonly session: Session,
    private readonly job: Job,
    /** Absent when every load is to be filled. */
    private readonly shortcuts?: Shortcuts,
  ) {}

  readonly load: Loader = async ({ operator, key, load, isReadOnce }) => {
    const shortcut = isReadOnce && !this.cache.peek(key) && this.shortcuts?.take(operator, load);
    if (shortcut) return shortcut;
    const lease = await this.cache.lease(
      this.session,
      key,
      load.fingerprint !== undefined,
      (tableFor) => this.timed([operator], () => load.fill(this.session, tableFor)),
    );
    this.leases.push(lease);
    this.reports[operator] ??= { state: 'cached' };
    return lease.entry;
  };

  isReady(step: Step): boolean {
    return step.table !== undefined || this.cache.peek(step.key) !== undefined;
  }

  /** The step's rows in a table, computed now unless they are cached. */
  async materialise(step: Step): Promise<CachedTable> {
    if (step.table) return step.table;
    const known = this.tables.get(step);
    if (known) return known;
    const fill: Fill = async (tableFor) => {
      if (step.site) return this.fetch(step.site, step, tableFor(ROWS));
      const parts = await this.partsOf(step);
      const operators = parts.flatMap(({ operator }) => operator ?? []);
      await this.timed(operators, async () => {
        const creating = this.create(tableFor(ROWS), parts);
        // Started now, to run beside the query. Its outcome is heard below.
        this.shortcuts?.confirm().catch(() => undefined);
        await creating;
        await this.shortcuts?.confirm();
      });
    };
    const lease = await this.cache.lease(this.session, step.key, step.reusable, fill);
    this.leases.push(lease);
    const table = lease.entry.tables.get(ROWS) as CachedTable;
    this.tables.set(step, table);
    if (lease.wasCached) {
      for (const { operator } of upstream([step])) this.reports[operator] ??= { state: 'cached' };
    }
    return table;
  }

  /** One query for the step's rows. Whatever it reads that is worth keeping is materialised first. */
  async queryFor(step: Step): Promise<string> {
    if (this.isReady(step) || step.keep) return `FROM ${(await this.materialise(step)).sql}`;
    return fuse(await this.partsOf(step));
  }

  /** Runs `work` over a step's query, and names the operator at fault if it fails. */
  async over<T>(step: Step, work: (query: string) => Promise<T>): Promise<T> {
    const query = await this.queryFor(step);
    return work(query).catch(async (error: unknown) => {
      throw await this.blame(error, await this.partsOf(step));
    });
  }

  /** The step's table, held for a result that outlives this job. */
  async hold(step: Step): Promise<Held> {
    const table = await this.materialise(step);
    const owner = this.leases.find(({ entry }) => [...entry.tables.values()].includes(table));
    return { table, release: (owner as Lease).renew().release };
  }

  release(): void {
    for (const lease of this.leases) lease.release();
  }

  private async fetch(site: Site, step: Step, table: string): Promise<void> {
    const { own, uploads } = site.partsOf(step);
    for (const upload of uploads) await this.materialise(upload);
    await this.timed(
      own.map(({ operator }) => operator),
      () => site.fetch(step, table),
    );
  }

  private async partsOf(target: Step): Promise<Part[]> {
    const isApart = (step: Step): boolean => step !== target && (step.keep || this.isReady(step));
    const parts = [];
    for (const step of upstream([target], isApart)) {
      if (isApart(step)) {
        const { sql } = await this.materialise(step);
        parts.push({ port: step.port, query: `FROM ${sql}`, isScan: true });
      } else parts.push(step);
    }
    return parts;
  }

  private async create(table: string, parts: Part[]): Promise<void> {
    await this.session
      .run(`CREATE TABLE ${table} AS ${fuse(parts)}`)
      .catch(async (error: unknown) => {
        throw this.shortcuts?.wereTaken ? error : await this.blame(error, parts);
      });
  }

  /** A fused query fails as a whole, so its steps are tried one by one to find which is at fault. */
  private async blame(error: unknown, parts: Part[]): Promise<unknown> {
    const fault = (cause: unknown, operator?: string): unknown =>
      isCancelled(cause) ? cause : withoutSpan(cause, { operator });
    if (isCancelled(error)) return error;
    for (const [index, { operator }] of parts.slice(0, -1).entries()) {
      if (!operator) continue;
      try {
        await this.session.run(
          `SELECT max(hash(COLUMNS(*))) FROM (${fuse(parts.slice(0, index + 1))})`,
        );
      } catch (earlier) {
        return fault(earlier, operator);
      }
    }
    return fault(error, parts.at(-1)?.operator);
  }

  /** Does the work of some operators, and reports their state and time. */
  async timed<T>(operators: string[], work: () => Promise<T>): Promise<T> {
    const unique = [...new Set(operators)];
    this.job.emit({ kind: 'steps', operators: unique, report: { state: 'running' } });
    const start = performance.now();
    const result = await work();
    const report: StepReport = {
      state: 'done',
      milliseconds: performance.now() - start,
      fused: unique.length,
    };
    for (const operator of unique) this.reports[operator] = report;
    this.job.emit({ kind: 'steps', operators: unique, report });
    return result;
  }
}
