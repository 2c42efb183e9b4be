import path from 'node:path';
import { workerData } from 'node:worker_threads';
import { Store } from 'oxigraph';
import type { GraphSummary } from '../../../operators/core/graph-services';
import { SluiceError } from '../../../operators/core/problem';
import { counted } from '../../../operators/core/wording';
import {
  formOf,
  parseSolutions,
  parseTriples,
  query,
  RESULTS_TYPE,
  update,
  withPrefixes,
  type Solutions,
} from '../../languages/sparql/sparql';
import { loadFile, TripleStore } from '../../stores/rdf/triple-store';
import { download } from './download';
import type { Answer } from './rows-file';
import { serve } from '../threads/serve';
import { pictureOf, summarise, tableOf } from './sparql-results';
import type { ThreadData } from '../threads/store-thread';

const { folder, temporary } = workerData as ThreadData;
// Oxigraph prints a Rust stack when it runs out of memory, which `serve` reports in words.
console.error = () => undefined;
const triples = new TripleStore(path.join(folder, 'rdf', 'triples.log'));

export interface SparqlRequest {
  text: string;
  draw?: boolean;
  readOnly?: boolean;
  /** Either of these is queried instead of the workspace's triples. */
  endpoint?: string;
  file?: string;
}

async function askEndpoint(endpoint: string, text: string): Promise<Solutions> {
  const isTriples = formOf(text) === 'triples';
  const body = new URLSearchParams({ query: withPrefixes(text) });
  const answer = await download(endpoint, {
    method: 'POST',
    body,
    headers: { accept: isTriples ? 'text/turtle' : RESULTS_TYPE },
  });
  try {
    return isTriples ? parseTriples(answer) : parseSolutions(answer);
  } catch (error) {
    throw new SluiceError(
      'not-an-endpoint',
      `${endpoint} did not answer with SPARQL results.`,
      { hint: 'Such an address often ends in /sparql.' },
      error,
    );
  }
}

function storeOf(file: string | undefined): Store {
  if (!file) return triples.store;
  const store = new Store();
  loadFile(store, file);
  return store;
}

const methods = {
  run: async ({ text, draw, readOnly, endpoint, file }: SparqlRequest): Promise<Answer> => {
    const form = formOf(text);
    if (form === 'update') {
      if (readOnly || endpoint)
        throw new SluiceError(
          'not-here',
          'An update can only be run in a console, on the workspace’s own triples.',
        );
      const before = triples.store.size;
      update(triples, text);
      const change = triples.store.size - before;
      return {
        summary:
          change === 0
            ? 'updated: as many triples as before'
            : `updated: ${counted(Math.abs(change), 'triple')} ${change < 0 ? 'fewer' : 'more'}`,
        reads: [],
        wrote: true,
      };
    }
    const solutions = endpoint ? await askEndpoint(endpoint, text) : query(storeOf(file), text);
    return {
      summary: counted(solutions.rows.length, 'row'),
      rows: solutions.names.length > 0 ? tableOf(temporary, solutions) : undefined,
      picture: draw ? pictureOf(solutions, form === 'triples') : undefined,
      reads: [],
      wrote: false,
    };
  },
  import: (request: Parameters<TripleStore['import']>): string => triples.import(...request),
  commit: (): void => triples.commit(),
  rollBack: (): void => triples.rollBack(),
  summary: (): GraphSummary => summarise(triples.store),
};

export type SparqlApi = typeof methods;
serve(methods);
