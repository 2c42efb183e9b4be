import { rm } from 'node:fs/promises';
import { namespaceOf } from '../../../operators/core/bson/namespace';
import type { DocumentServices } from '../../../operators/core/document-services';
import { notice } from '../../../operators/core/problem';
import type { Effect, Load, WriteMode } from '../../../operators/core/services';
import { counted, quoted } from '../../../operators/core/wording';
import { DOCUMENTS_FOLDER, storedNamespaces } from '../../stores/documents/collection-files';
import { UNWATCHED } from '../../stores/tables/session';
import type { Opener, Resources } from '../resources';
import { askDocuments, collectionDataset, openDocuments } from './client';
import type { TableLayout } from './table-form';
import { createTable, scratchFile } from './tables';

const UNREPEATABLE = /\$(sample|rand|\$NOW)\b|\(\s*\)|new Date/;
const MOST_LAYOUTS = 50;

type Layouts = Map<string, Promise<TableLayout & { reads: string[] }>>;

/** The canvas asks for columns on every edit, and finding them reads every document. */
const openLayouts: Opener<Layouts> = async () => new Map();

async function retrieve(
  resources: Resources,
  collection: string,
  query: string,
  flat: boolean,
): Promise<Load> {
  const { workspace } = resources;
  const selection = { namespace: namespaceOf(collection), query };
  const others = /lookup|unionWith/i.test(query)
    ? storedNamespaces(workspace.resolve(DOCUMENTS_FOLDER))
    : [];
  const versions = [selection.namespace, ...others].map((each) => [
    each,
    workspace.writes.versionOf(collectionDataset(each)),
  ]);
  const key = JSON.stringify([query, flat, versions]);
  const layouts = await resources.open(openLayouts);
  if (layouts.size > MOST_LAYOUTS) layouts.clear();
  const layout = layouts.get(key) ?? askDocuments(resources, UNWATCHED)('table', selection, flat);
  layouts.set(key, layout);
  layout.catch(() => layouts.delete(key));
  const { columns, notices, reads } = await layout;
  return {
    fingerprint: UNREPEATABLE.test(query) ? undefined : key,
    reads: reads.map(collectionDataset),
    // A pipeline may rename fields, and flattening does.
    keepsNames: !flat && !query.trimStart().startsWith('['),
    columns: { out: columns },
    notices,
    fill: async (session, tableFor) =>
      (await createTable(resources, session, `CREATE TABLE ${tableFor('out')}`, selection, flat))
        .notices,
  };
}

function store(
  resources: Resources,
  collection: string,
  mode: WriteMode,
  skipRejects: boolean,
): Effect {
  const namespace = namespaceOf(collection);
  return {
    target: collectionDataset(namespace),
    replaces: mode === 'create' || mode === 'replace',
    async prepare(watcher, rows) {
      const { writeRows } = await import('./row-documents');
      const file = scratchFile(resources);
      const discard = (): Promise<void> => rm(file, { force: true });
      const request = {
        namespace,
        mode,
        skipRejects,
        sources: [{ file, label: 'Row', isWire: true }],
      };
      const client = await resources.open(openDocuments);
      try {
        const rounded = await resources.workspace.database.withSession(watcher, (session) =>
          writeRows(session, rows.sql, file, false),
        );
        // A trial that is taken back, so that a duplicate key fails the run before anything commits.
        await client.job(watcher, (ask) => ask('ingest', request));
        const commit = (): ReturnType<Load['fill']> =>
          client
            .job(UNWATCHED, async (ask, save) => {
              const { kept, notices } = await ask('ingest', request);
              await save();
              return [
                ...rounded,
                ...notices,
                notice('stored', `Stored ${counted(kept, 'document')} in ${quoted(collection)}.`),
              ];
            })
            .finally(discard);
        return { commit, discard };
      } catch (error) {
        await discard();
        throw error;
      }
    },
  };
}

export function documentServices(resources: Resources): DocumentServices {
  return {
    retrieve: (...args) => retrieve(resources, ...args),
    store: (...args) => store(resources, ...args),
  };
}
