import { existsSync } from 'node:fs';
import { catalogue } from '../../operators/catalogue';
import { exampleProcess } from '../../operators/core/example';
import { SluiceError } from '../../operators/core/problem';
import { quoted } from '../../operators/core/wording';
import { saveText } from '../formats/text-file';
import { findTable } from '../stores/tables/table-list';
import { DocumentFiles } from '../stores/workspace/document-files';
import { PROCESSES } from '../stores/workspace/process-files';
import { importTable } from './transfer/import-table';
import type { AnyCall } from './handlers/handlers';
import type { Job } from './job';
import type { Resources } from './resources';

async function provideTable(
  resources: Resources,
  name: string,
  rows: string,
  job: Job,
): Promise<void> {
  const { workspace, results } = resources;
  if (await workspace.database.withSession(job, (session) => findTable(session, name))) return;
  const report = await importTable(
    resources,
    { reader: 'create-table', settings: { rows }, name, mode: 'create' },
    job,
  );
  for (const { handle } of report.results) results.release(handle.id);
}

/** Saves an operator's example as a process, with any file or table that it reads. */
export async function openExample(
  resources: Resources,
  call: AnyCall,
  type: string,
  job: Job,
): Promise<string> {
  const definition = catalogue.get(type);
  if (!definition)
    throw new SluiceError('unknown-operator', `There is no operator ${quoted(type)}.`);
  const { workspace } = resources;
  for (const [name, text] of Object.entries(definition.example.files ?? {})) {
    const file = workspace.resolve(PROCESSES.folder, name);
    if (!existsSync(file)) await saveText(file, text);
  }
  for (const [name, rows] of Object.entries(definition.example.tables ?? {}))
    await provideTable(resources, name, rows, job);
  for (const { name, input } of definition.example.calls ?? []) await call(name, input, job);
  return new DocumentFiles(workspace, PROCESSES).create(
    `${definition.title} example`,
    exampleProcess(definition),
  );
}
