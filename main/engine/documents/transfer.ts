import { rm } from 'node:fs/promises';
import path from 'node:path';
import { namespaceOf } from '../../../operators/core/bson/namespace';
import { SluiceError, type Problem } from '../../../operators/core/problem';
import type { Dataset } from '../../../operators/core/services';
import { JSON_FILE, type ImportReceipt } from '../../contract/documents';
import type { EngineInput } from '../../contract/engine';
import { draftOf } from '../../formats/draft';
import { flush } from '../../formats/whole-file';
import { UNWATCHED } from '../../stores/tables/session';
import type { Job } from '../job';
import { ProcessJob } from '../planning/process-job';
import { runProcess } from '../planning/run';
import type { Resources } from '../resources';
import { newProcess } from '../../../operators/core/process';
import { LITERAL_PARAMETERS, literalOperator } from '../transfer/settings';
import { collectionDataset, openDocuments } from './client';
import type { Source } from './ingest';
import { writeRows } from './row-documents';
import { locate } from './server-client';
import { scratchFile } from './tables';

/** Reads a file exactly as the Import operator does, and writes its rows as documents. */
async function spoolTable(
  resources: Resources,
  settings: Record<string, unknown>,
  file: string,
  spool: string,
  job: Job,
): Promise<Problem[]> {
  const process = newProcess({
    parameters: LITERAL_PARAMETERS,
    operators: [literalOperator('read', 'import', { ...settings, file })],
    wires: [{ from: 'read.out', to: '@output.out1' }],
  });
  return ProcessJob.with(resources, job, { path: 'import', process }, 'execute', async (work) => {
    const { results, notices } = await runProcess(work, {});
    const id = results[0]?.handle.id ?? '';
    try {
      return [
        ...notices,
        ...(await writeRows(
          work.session,
          (await resources.results.get(id)).table.sql,
          spool,
          true,
        )),
      ];
    } finally {
      resources.results.release(id);
    }
  });
}

export async function importFiles(
  resources: Resources,
  { name, files: named, mode, settings }: EngineInput<'documents.import'>,
  job: Job,
): Promise<ImportReceipt> {
  const { workspace } = resources;
  const files = named.map((file) => workspace.resolve(file));
  const namespace = namespaceOf(name);
  const sources: Source[] = [];
  const notices: Problem[] = [];
  try {
    for (const file of files) {
      const isWire = !JSON_FILE.test(file);
      const source = {
        file: isWire ? scratchFile(resources) : file,
        label: `${path.basename(file)}, ${isWire ? 'row' : 'line'}`,
        isWire,
      };
      sources.push(source);
      if (isWire) notices.push(...(await spoolTable(resources, settings, file, source.file, job)));
    }
    return await (
      await resources.open(openDocuments)
    ).write(job, async (ask) => {
      const receipt = await ask('ingest', {
        namespace,
        mode,
        sources,
        skipRejects: settings.onReject === 'skip',
      });
      const reads = files.map((file) => workspace.recorded({ kind: 'file', name: file }));
      return {
        result: { ...receipt, notices: [...notices, ...receipt.notices] },
        records: [
          {
            origin: 'import',
            language: 'mongo',
            statement: `import (${mode})`,
            reads,
            target: collectionDataset(namespace),
          },
        ],
      };
    });
  } finally {
    for (const { file, isWire } of sources) if (isWire) await rm(file, { force: true });
  }
}

export async function exportJson(
  resources: Resources,
  { name, filter, file: named, replace }: EngineInput<'documents.export'>,
  job: Job,
): Promise<number> {
  const { workspace } = resources;
  const file = workspace.writable(named);
  if (!JSON_FILE.test(file))
    throw new SluiceError('bad-format', `${path.basename(file)} must end in .json or .jsonl.`);
  const { client, namespace } = await locate(resources, name);
  const draft = await draftOf(file, replace);
  try {
    const count = await client.asking(job)(
      'writeJson',
      { namespace, query: filter },
      draft.part,
      /json$/i.test(file) && !/ndjson$/i.test(file),
    );
    await flush(draft.part);
    const target: Dataset = workspace.recorded({ kind: 'file', name: file });
    const record = {
      origin: 'export',
      language: 'mongo',
      statement: `${filter.startsWith('[') ? 'aggregate' : 'find'}(${filter})`,
      reads: [client.datasetOf(namespace)],
      target,
    };
    await workspace.database.withSession(UNWATCHED, (session) =>
      workspace.writes.commit(session, [record], draft.publish),
    );
    return count;
  } finally {
    await draft.discard();
  }
}
