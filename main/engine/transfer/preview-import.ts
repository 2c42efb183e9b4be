import path from 'node:path';
import { TYPED_SETTINGS } from '../../../operators/access/create-table';
import { IMPORT_SETTINGS, importOptions } from '../../../operators/access/import';
import { readOptions } from '../../../operators/access/read-settings';
import { isCancelled, problemOf, type Problem } from '../../../operators/core/problem';
import type { ImportPreview, PreviewRequest } from '../../contract/transfer';
import { openTypedRows } from '../../formats/csv/csv-load';
import { readWithReceipt, type Reader } from '../../formats/reader';
import { temporaryName } from '../../formats/temporary-tables';
import type { Job } from '../job';
import type { Resources } from '../resources';
import { fileOpener } from './files';
import { checkedSettings } from './settings';

async function open(
  resources: Resources,
  { settings, within }: PreviewRequest,
): Promise<{ reader: Reader; isLarge: boolean }> {
  const { workspace } = resources;
  if ('rows' in settings) {
    const typed = checkedSettings(TYPED_SETTINGS, settings);
    const options = { ...readOptions(typed), skipRejects: true };
    return { reader: openTypedRows(typed.rows, options, workspace.temporary), isLarge: false };
  }
  const checked = checkedSettings(IMPORT_SETTINGS, settings, within?.process.parameters);
  const folder = within ? path.dirname(workspace.resolve(within.path)) : workspace.folder;
  const files = await resources.open(fileOpener);
  return files.open(folder, checked.file, { ...importOptions(checked), skipRejects: true });
}

/** Reads all of a small file and the beginning of a large one, listing bad rows instead of stopping. */
export async function previewImport(
  resources: Resources,
  request: PreviewRequest,
  job: Job,
): Promise<ImportPreview> {
  const { reader, isLarge } = await open(resources, request);
  const { results, workspace } = resources;
  const { detected } = reader;
  return workspace.database.withSession(job, async (session) => {
    const targets = { rows: temporaryName(), rejects: temporaryName() };
    let notices: Problem[];
    try {
      notices = await readWithReceipt(reader, session, targets, isLarge);
    } catch (error) {
      if (isCancelled(error)) throw error;
      // What was detected is worth showing all the same: it may be what is wrong.
      return { detected, isPartial: isLarge, notices: [problemOf(error)] };
    }
    const rows = await results.fromQuery(session, `FROM ${targets.rows}`, { reads: [] });
    const rejects = await results.fromQuery(session.unstoppable, `FROM ${targets.rejects}`, {
      reads: [],
    });
    return { detected, isPartial: isLarge, notices, rows, rejects };
  });
}
