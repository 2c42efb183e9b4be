import path from 'node:path';
import type { Services } from '../../../operators/core/definition';
import { locating } from '../../../operators/core/problem';
import { csvText } from '../../formats/csv/csv-load';
import { documentServices } from '../documents/services';
import { graphServices } from '../graph/services';
import type { Resources } from '../resources';
import { sqliteServices } from '../sqlite/services';
import { streamServices } from '../streams/services';
import { transferServices } from '../transfer/database-services';
import { exportEffect } from '../transfer/export-effect';
import { fileOpener } from '../transfer/files';

/** What the operators of one process may reach. Its paths are relative to `folder`. */
export function servicesFor(resources: Resources, folder: string): Services {
  const { workspace } = resources;
  return {
    documents: documentServices(resources),
    graph: graphServices(resources, folder),
    sqlite: sqliteServices(resources, folder),
    streams: streamServices(resources, folder),
    transfer: transferServices(resources),
    file: async (file, options) => {
      const files = await resources.open(fileOpener);
      const { load } = await files
        .open(folder, file, options)
        .catch(locating({ setting: ['file'] }));
      return load;
    },
    exportFile: (file, options) => exportEffect(resources, path.resolve(folder, file), options),
    typedRows: async (text, options) => csvText(text, options, workspace.temporary),
  };
}
