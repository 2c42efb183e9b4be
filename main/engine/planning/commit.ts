import { foldName } from '../../../operators/core/columns';
import { locating, notice, SluiceError, type Problem } from '../../../operators/core/problem';
import type { Dataset, Effect, PreparedEffect } from '../../../operators/core/services';
import { counted, quoted } from '../../../operators/core/wording';
import type { WriteRecord } from '../../stores/catalog/write-log';
import { applyWrite } from '../../stores/tables/table-writer';
import { tracing } from './lineage';
import type { Planner } from './planner';
import type { ProcessJob } from './process-job';
import { fuse, upstream, type Step } from './step';

export async function recordOf(
  { origin, session, resources }: ProcessJob,
  rows: Step,
  target: Dataset,
): Promise<WriteRecord> {
  const lineage = await tracing(resources.workspace, rows)(session);
  // The SQL of an import is Sluice's own, and says less than the names of its files.
  const statement =
    origin === 'import'
      ? ['import', ...lineage.reads.map(({ name }) => name)].join(' ')
      : fuse(upstream([rows]));
  return { origin, language: 'process', statement, ...lineage, target };
}

export async function effectRecord(
  job: ProcessJob,
  rows: Step,
  { target, part, replaces, mapping }: Effect,
): Promise<WriteRecord> {
  const record = await recordOf(job, rows, job.resources.workspace.recorded(target));
  const mapped = mapping?.map(({ column, name }) => ({
    name,
    from: record.columns?.find((each) => each.name === column)?.from ?? [],
  }));
  return { ...record, columns: mapped ?? record.columns, isFresh: replaces && !part };
}

/** Refuses a write that would wipe out an earlier one of the same run. */
function refuseRivals({ writes, effects }: Planner): void {
  const claims = [
    ...writes.map(({ operator, write: { table, mode } }) => ({
      operator,
      name: table,
      place: `table ${foldName(table)}`,
      replaces: mode === 'create' || mode === 'replace',
    })),
    ...effects.map(({ operator, effect: { target, part, replaces } }) => ({
      operator,
      name: part ?? target.name,
      place: JSON.stringify([target, part]),
      replaces,
    })),
  ];
  const rival = claims.find(
    ({ place, replaces }, at) =>
      replaces && claims.slice(0, at).some((earlier) => earlier.place === place),
  );
  if (rival)
    throw new SluiceError(
      'rival-writes',
      `This would overwrite what another operator writes to ${quoted(rival.name)}.`,
      {
        operator: rival.operator,
        hint: 'Choose another name, or append.',
      },
    );
}

/** Computes the rows of every Store, and only then commits them all together. */
async function commitTables(job: ProcessJob): Promise<Problem[]> {
  const { planner, executor, session, resources } = job;
  if (planner.writes.length === 0) return [];
  const records: WriteRecord[] = [];
  for (const planned of planner.writes) {
    const { target, existing } = await job.planWrite(planned);
    records.push({
      ...(await recordOf(job, planned.rows, { kind: 'table', name: target.name })),
      isFresh: !existing,
    });
  }
  for (const { rows } of planner.writes) await executor.materialise(rows);

  return resources.workspace.writes.commit(session, records, async () => {
    const notices: Problem[] = [];
    for (const planned of planner.writes) {
      const { operator, rows } = planned;
      const table = await executor.materialise(rows);
      // Planned again, since an earlier Store of this run may have made the table.
      const plan = await job.planWrite(planned);
      await executor
        .timed([operator], () =>
          applyWrite(session, plan, { from: table.sql, columns: table.columns }),
        )
        .catch(locating({ operator }));
      const message = `Stored ${counted(table.rows, 'row')} in ${quoted(plan.target.name)}.`;
      notices.push(...plan.notices, notice('stored', message, { operator }));
    }
    return notices;
  });
}

/** Prepares every effect, commits the tables, and then commits the effects in the order of their wires. */
export async function commitRun(job: ProcessJob): Promise<Problem[]> {
  const { planner, executor, session, resources } = job;
  const { workspace } = resources;
  refuseRivals(planner);
  const at = <T>(operator: string, work: () => Promise<T>): Promise<T> =>
    executor.timed([operator], work).catch(locating({ operator }));
  const pending: { operator: string; prepared: PreparedEffect; record: WriteRecord }[] = [];
  try {
    for (const { operator, effect, rows } of planner.effects) {
      const table = await executor.materialise(rows);
      const prepared = await at(operator, () => effect.prepare(session, table));
      pending.push({
        operator,
        prepared,
        record: await effectRecord(job, rows, effect),
      });
    }
    for (const write of planner.serverWrites) {
      const { operator, rows } = write;
      const { target, isFresh, ...prepared } = await executor
        .timed([operator, ...write.operators()], () => write.prepare())
        .catch(locating({ operator }));
      pending.push({
        operator,
        prepared,
        record: { ...(await recordOf(job, rows, workspace.recorded(target))), isFresh },
      });
    }
    const notices = await commitTables(job);
    for (let next = pending.shift(); next; next = pending.shift()) {
      const { operator, prepared, record } = next;
      const own = await at(operator, () =>
        workspace.writes.commit(session.unstoppable, [record], () => prepared.commit()),
      );
      notices.push(...own.map((each) => ({ ...each, operator })));
    }
    return notices;
  } finally {
    for (const { prepared } of pending) await prepared.discard?.();
  }
}
