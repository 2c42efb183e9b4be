import { EventEmitter } from 'node:events';
import { SluiceError } from '../../../operators/core/problem';
import { literal } from '../../../operators/core/sql';
import { Turns } from '../../../operators/core/waiting';
import type { RunDetail, RunSummary } from '../../contract/runs';
import { CATALOG_SCHEMA } from '../../stores/catalog/write-log';
import { DATABASE, type Database } from '../../stores/tables/database';
import { UNWATCHED, type Session } from '../../stores/tables/session';
import type { Opener } from '../resources';

const RUNS = `${DATABASE}.${CATALOG_SCHEMA}.runs`;
const SUMMARY = 'id, path, trigger, state, started, milliseconds';
/** A run is saved this long after it changes, so that no step and no result waits for the disk. */
const SAVE_DELAY_MS = 150;

/** Every run of a process, kept among the workspace's records. */
export class RunLog extends EventEmitter<{ change: [] }> {
  private readonly active = new Map<string, { run: RunDetail; stop: AbortController }>();
  private readonly unsaved = new Set<RunDetail>();
  private readonly turns = new Turns();
  private hasTable = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly database: Database) {
    super();
  }

  begin(run: RunDetail, stop: AbortController): void {
    this.active.set(run.id, { run, stop });
    this.changed(run);
  }

  changed(run: RunDetail): void {
    if (run.state !== 'running') this.active.delete(run.id);
    this.unsaved.add(run);
    // A save that fails is tried again with the next, and reported to whoever reads the runs.
    this.timer ??= setTimeout(() => void this.save().catch(() => undefined), SAVE_DELAY_MS);
  }

  isRunning(path: string): boolean {
    return [...this.active.values()].some(({ run }) => run.path === path);
  }

  cancel(id: string): void {
    this.active.get(id)?.stop.abort();
  }

  async list(limit: number): Promise<{ runs: RunSummary[]; total: number }> {
    await this.save();
    return this.inTurn(async (session) => ({
      runs: (
        await session.rows<RunSummary>(
          `SELECT ${SUMMARY} FROM ${RUNS} ORDER BY started DESC LIMIT ${limit}`,
        )
      ).map((run) => this.asItStands(run)),
      total: await session.count(RUNS),
    }));
  }

  async read(id: string): Promise<RunDetail> {
    await this.save();
    const [row] = await this.inTurn((session) =>
      session.rows<RunSummary & { detail: string }>(
        `SELECT ${SUMMARY}, detail FROM ${RUNS} WHERE id = ${literal(id)}`,
      ),
    );
    if (!row) throw new SluiceError('not-found', 'There is no such run.');
    const { detail, ...summary } = row;
    const run = this.asItStands({ ...(JSON.parse(detail) as RunDetail), ...summary });
    if (run.state === 'interrupted')
      for (const step of run.steps) if (step.state === 'running') step.state = 'cancelled';
    return run;
  }

  async close(): Promise<void> {
    await this.save().finally(() => this.turns.settled());
  }

  private asItStands<Run extends RunSummary>(run: Run): Run {
    if (run.state !== 'running') return run;
    return this.active.has(run.id) || [...this.unsaved].some(({ id }) => id === run.id)
      ? { ...run, milliseconds: Date.now() - run.started }
      : { ...run, state: 'interrupted' };
  }

  private async save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.unsaved.size === 0) return;
    await this.inTurn(async (session) => {
      for (const run of this.unsaved) {
        const { id, path, trigger, state, started, milliseconds, ...detail } = run;
        const values = [
          id,
          path,
          trigger,
          state,
          started,
          Math.round(milliseconds),
          JSON.stringify({ version: 1, ...detail }),
        ];
        this.unsaved.delete(run);
        await session
          .run(`INSERT OR REPLACE INTO ${RUNS} VALUES (${values.map(literal).join(', ')})`)
          .catch((error: unknown) => {
            this.unsaved.add(run);
            throw error;
          });
      }
    });
    this.emit('change');
  }

  private inTurn<T>(work: (session: Session) => Promise<T>): Promise<T> {
    return this.turns.take(() =>
      this.database.withSession(UNWATCHED, async (session) => {
        if (!this.hasTable)
          await session.run(`CREATE TABLE IF NOT EXISTS ${RUNS} (id VARCHAR PRIMARY KEY, path VARCHAR, trigger VARCHAR,
            state VARCHAR, started BIGINT, milliseconds BIGINT, detail VARCHAR)`);
        this.hasTable = true;
        return work(session);
      }),
    );
  }
}

export const RUN_LOG: Opener<RunLog> = async ({ workspace }) => new RunLog(workspace.database);
