import { foldName, sameName } from '../../../../operators/core/columns';
import { locating, notice, type Problem } from '../../../../operators/core/problem';
import type { Dataset, Effect, TableWrite } from '../../../../operators/core/services';
import { identifiers } from '../../../../operators/core/sql';
import { counted, quoted } from '../../../../operators/core/wording';
import type { Caller } from '../../../connectors/kafka/client';
import type { WriteRecord } from '../../../stores/catalog/write-log';
import type { Session } from '../../../stores/tables/session';
import { applyWrite, planWrite, type WritePlan } from '../../../stores/tables/table-writer';
import { effectRecord, recordOf } from '../../planning/commit';
import type { PlannedWrite } from '../../planning/planner';
import type { ProcessJob } from '../../planning/process-job';
import type { Step } from '../../planning/step';
import type { CachedTable } from '../../step-cache';
import { isLasting, type LastingEffect } from './outlet';

type Opened = Awaited<ReturnType<LastingEffect['open']>>;

interface Sink {
  operator: string;
  rows: Step;
  record: WriteRecord;
  written: number;
}

interface TableSink extends Sink {
  write: TableWrite;
  /** Its table is made only if a row comes. */
  isLazy: boolean;
  /** Good for as long as the table has this version. */
  planned?: { plan: WritePlan; version: string };
}

const at = <T>({ operator }: { operator: string }, work: Promise<T>): Promise<T> =>
  work.catch(locating({ operator }));

/** Of several messages with one key, the last counts, whether or not they share a batch. */
function latestByKey(sql: string, keys: string[]): string {
  return `(FROM ${sql} WHERE rowid IN (SELECT max(rowid) FROM ${sql} GROUP BY ${identifiers(keys)}))`;
}

/** An ordinary effect, prepared and committed for each batch. */
function batchByBatch(effect: Effect, report: Caller['report']): Opened {
  return {
    write: async (session, rows) => {
      const notices = await (await effect.prepare(session, rows)).commit();
      notices.filter(({ code }) => code !== 'stored').forEach(report);
    },
    close: () => undefined,
  };
}

/** Everything that a stream writes to. */
export class Sinks {
  private readonly tables: TableSink[] = [];
  private readonly others: (Sink & { opened: Opened })[] = [];

  constructor(
    private readonly job: ProcessJob,
    private readonly caller: Caller,
  ) {}

  /**
   * `continued` tables hold this stream's earlier messages, and are only added to. Others are made
   * or replaced with the first batch. Only a stream that `restarts` may refresh one that it made.
   */
  async addTable(
    planned: PlannedWrite,
    continued: readonly string[],
    restarts: boolean,
    isLazy = false,
  ): Promise<void> {
    const { table, mode } = planned.write;
    const isAdded =
      continued.includes(foldName(table)) ||
      this.tables.some(({ write }) => sameName(write.table, table));
    const write: TableWrite = {
      ...planned.write,
      mode: isAdded && mode !== 'upsert' ? 'append' : mode,
    };
    const { target, existing, notices } = restarts
      ? await this.job.planWrite({ ...planned, write })
      : await at(
          planned,
          planWrite(this.job.session, write, planned.rows.columns, async () => false),
        );
    for (const each of notices) this.caller.report({ ...each, operator: planned.operator });
    const record = {
      ...(await recordOf(this.job, planned.rows, { kind: 'table', name: target.name })),
      isFresh: !existing,
    };
    this.tables.push({ ...planned, write, record, written: 0, isLazy });
  }

  async addEffect({
    operator,
    effect,
    rows,
  }: {
    operator: string;
    effect: Effect;
    rows: Step;
  }): Promise<void> {
    const report = (problem: Problem): void => this.caller.report({ ...problem, operator });
    const opened = isLasting(effect)
      ? await at({ operator }, effect.open({ signal: this.caller.signal, report }))
      : batchByBatch(effect, report);
    const record = await effectRecord(this.job, rows, effect);
    this.others.push({ operator, rows, record, written: 0, opened });
  }

  /**
   * The other sinks first, and then the tables with the position. A crash between the two repeats
   * the batch: the others get it again, and the tables never had it.
   */
  async write(
    tableOf: (step: Step) => CachedTable,
    savePosition: (session: Session) => Promise<void>,
  ): Promise<void> {
    const { session, resources } = this.job;
    const { writes } = resources.workspace;
    const others = this.others.filter(({ rows }) => tableOf(rows).rows > 0);
    for (const sink of others) await at(sink, sink.opened.write(session, tableOf(sink.rows)));
    const tables = this.tables.filter(
      ({ rows, record, isLazy }) => tableOf(rows).rows > 0 || !(record.isRepeat || isLazy),
    );
    const sinks = [...others, ...tables];
    await writes.commit(
      session,
      sinks.map(({ record }) => record),
      async () => {
        for (const sink of tables) await at(sink, this.store(sink, tableOf(sink.rows)));
        await savePosition(session);
      },
    );
    for (const sink of sinks) {
      sink.written += tableOf(sink.rows).rows;
      sink.record = { ...sink.record, isRepeat: true };
    }
    for (const { planned, record } of tables)
      if (planned) planned.version = writes.versionOf(record.target);
  }

  async close(): Promise<void> {
    await Promise.all(this.others.map((sink) => at(sink, Promise.resolve(sink.opened.close()))));
  }

  receipts(): Problem[] {
    const receipt = ({ operator, written }: Sink, { name }: Dataset): Problem =>
      notice('stored', `Wrote ${counted(written, 'row')} to ${quoted(name)}.`, { operator });
    return [
      ...this.tables.filter(({ isLazy, written }) => !isLazy || written > 0),
      ...this.others,
    ].map((sink) => receipt(sink, sink.record.target));
  }

  private async store(sink: TableSink, { sql, columns }: CachedTable): Promise<void> {
    const { session, resources } = this.job;
    const { write, record, planned } = sink;
    const version = resources.workspace.writes.versionOf(record.target);
    const mode = record.isRepeat && write.mode !== 'upsert' ? 'append' : write.mode;
    const plan =
      planned?.plan.existing && planned.version === version
        ? planned.plan
        : await planWrite(session, { ...write, mode }, columns, async () => true);
    sink.planned = { plan, version };
    await applyWrite(session, plan, {
      from: mode === 'upsert' ? latestByKey(sql, write.keys) : sql,
      columns,
    });
  }
}
