import path from 'node:path';
import type { Dataset } from '../../../operators/core/services';
import type { Opener } from '../resources';
import type { CypherApi } from './cypher.worker';
import type { SparqlApi } from './sparql.worker';
import { StoreThread } from '../threads/store-thread';

/** A workspace has one of each, as the catalog names them. */
export const GRAPH: Dataset = { kind: 'graph', name: 'graph' };
export const TRIPLES: Dataset = { kind: 'rdf', name: 'triples' };

function opener<Api extends CypherApi | SparqlApi>(name: string): Opener<StoreThread<Api>> {
  return async ({ options, workspace: { folder, temporary } }) =>
    new StoreThread(path.join(options.bundle, `${name}.worker.cjs`), { folder, temporary });
}

export const cypherThread = opener<CypherApi>('cypher');
export const sparqlThread = opener<SparqlApi>('sparql');
