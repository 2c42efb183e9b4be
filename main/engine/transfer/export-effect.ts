import path from 'node:path';
import type { Effect, WriteOptions } from '../../../operators/core/services';
import { SQLITE_FILE } from '../../contract/sqlite';
import { REPLACE_EXPORTED } from '../../formats/draft';
import { fileExport } from '../../formats/file-export';
import type { Resources } from '../resources';
import { sqliteStore } from '../sqlite/services';

/** A SQLite file holds other tables too, so there only `table` is made or replaced. */
export function exportEffect(
  resources: Resources,
  file: string,
  options: WriteOptions,
  table = path.parse(file).name,
): Effect {
  const { workspace } = resources;
  return SQLITE_FILE.test(file) && !options.format
    ? sqliteStore(resources, file, table, options.replace ? 'replace' : 'create', [
        REPLACE_EXPORTED,
      ])
    : fileExport(workspace.writable(file), options, workspace.temporary, workspace.needsCopy(file));
}
