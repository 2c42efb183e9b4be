import { familyOf, findColumn } from '../../../operators/core/columns';
import type { RawSettings } from '../../../operators/core/fields';
import { newProcess, type Process } from '../../../operators/core/process';
import type { WriteMode } from '../../../operators/core/services';
import type { RunReport } from '../../contract/processes';
import { findTable } from '../../stores/tables/table-list';
import type { Job } from '../job';
import { ProcessJob } from '../planning/process-job';
import { runProcess } from '../planning/run';
import type { Resources } from '../resources';
import { LITERAL_PARAMETERS, literalOperator } from './settings';

interface ImportRequest {
  reader: 'import' | 'create-table';
  settings: RawSettings;
  name: string;
  mode: WriteMode;
}

const ORIGIN = 'import';

function processFor({ reader, settings, name, mode }: ImportRequest): Process {
  return newProcess({
    parameters: LITERAL_PARAMETERS,
    operators: [
      literalOperator('read', reader, settings),
      literalOperator('store', 'store', { table: name, mode }),
    ],
    wires: [
      { from: 'read.out', to: 'store.in' },
      { from: 'store.out', to: '@output.out1' },
      ...(settings.onReject === 'skip' ? [{ from: 'read.rejects', to: '@output.out2' }] : []),
    ],
  });
}

/** Cells bound for a text column are read as text, so that 1.50 is not appended as 1.5. */
async function withTextKept(
  resources: Resources,
  request: ImportRequest,
  job: Job,
): Promise<ImportRequest> {
  const source = { path: ORIGIN, process: processFor(request) };
  return ProcessJob.with(resources, job, source, 'plan', async ({ session, planner }) => {
    const table = await findTable(session, request.name);
    const stored = table ? await session.describe(table.sql) : [];
    const { columns } = await planner.stepAt({ side: 'outputs', key: 'read.out' });
    const texts = stored
      .filter(({ name, type }) => familyOf(type) === 'text' && findColumn(columns, name))
      .map(({ name }) => ({ column: name, type: 'text' }));
    const given: unknown[] = Array.isArray(request.settings.types) ? request.settings.types : [];
    return { ...request, settings: { ...request.settings, types: [...texts, ...given] } };
  });
}

/** An import is a process of two operators, so it reads and writes exactly as the canvas does. */
export async function importTable(
  resources: Resources,
  request: ImportRequest,
  job: Job,
): Promise<RunReport> {
  const final = request.mode === 'append' ? await withTextKept(resources, request, job) : request;
  const source = { path: ORIGIN, process: processFor(final) };
  return ProcessJob.with(resources, job, source, 'execute', (work) => runProcess(work, {}));
}
