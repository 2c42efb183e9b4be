import { statSync } from 'node:fs';
import type { Column } from '../../../operators/core/columns';
import type { GraphServices } from '../../../operators/core/graph-services';
import { isCancelled, locating, notice, SluiceError } from '../../../operators/core/problem';
import type { Dataset, Load } from '../../../operators/core/services';
import type { Opener, Resources } from '../resources';
import { discardRows, fillTable, type Answer, type RowsFile } from './rows-file';
import { storeNodes, storeRelationships } from './store-rows';
import { cypherThread, GRAPH, sparqlThread, TRIPLES } from './threads';

/** A graph has no schema, so a query's column types are learnt by running it, for this long at most. */
const TRIAL_MS = 3000;

const MOST_REMEMBERED = 200;

/** The columns that each query last gave, or none if it was too slow, so that checks need not run it again. */
const columnMemory: Opener<Map<string, Column[]>> = async () => new Map();

async function queryLoad(
  resources: Resources,
  read: Dataset,
  query: unknown,
  run: (signal: AbortSignal) => Promise<Answer | undefined>,
): Promise<Load> {
  const known = await resources.open(columnMemory);
  const version =
    read.kind === 'file'
      ? statSync(read.name, { throwIfNoEntry: false })?.mtimeMs
      : resources.workspace.writes.versionOf(read);
  const key = JSON.stringify([read, version, query]);
  const rowsOf = async (signal: AbortSignal): Promise<Answer & { rows: RowsFile }> => {
    const answer = await run(signal).catch(locating({ setting: ['query'] }));
    if (!answer?.rows)
      throw new SluiceError('no-columns', 'The query returns no columns.', { setting: ['query'] });
    known.set(key, answer.rows.columns);
    return { ...answer, rows: answer.rows };
  };
  if (!known.has(key)) {
    if (known.size >= MOST_REMEMBERED) known.clear();
    await rowsOf(AbortSignal.timeout(TRIAL_MS)).then(
      ({ rows }) => discardRows(rows),
      (error: unknown) => {
        if (!isCancelled(error)) throw error;
        known.set(key, []);
      },
    );
  }
  const columns = known.get(key) ?? [];
  return {
    reads: [read],
    columns: { out: columns },
    notices:
      columns.length > 0
        ? []
        : [
            notice(
              'slow-query',
              'This query is slow, so its columns are not known until it has run.',
            ),
          ],
    fill: async (session, tableFor) => {
      const { rows, notices = [] } = await rowsOf(session.signal);
      await fillTable(session, tableFor('out'), rows);
      return notices;
    },
  };
}

/** Files are found from `folder`. */
export function graphServices(resources: Resources, folder: string): GraphServices {
  return {
    cypher: (text, parameters) =>
      queryLoad(resources, GRAPH, [text, parameters], async (signal) =>
        (await resources.open(cypherThread)).exclusively(signal, async (ask) => {
          await ask('begin', { text, parameters });
          const answer = await ask('run', { from: 0, readOnly: true });
          return answer && 'summary' in answer ? answer : undefined;
        }),
      ),
    sparql: (text, name) => {
      const file = name && resources.workspace.resolve(folder, name);
      return queryLoad(
        resources,
        file ? { kind: 'file', name: file } : TRIPLES,
        text,
        async (signal) =>
          (await resources.open(sparqlThread)).exclusively(signal, (ask) =>
            ask('run', { text, file, readOnly: true }),
          ),
      );
    },
    storeNodes: (key, properties) => storeNodes(resources, key, properties),
    storeRelationships: (write) => storeRelationships(resources, write),
  };
}
