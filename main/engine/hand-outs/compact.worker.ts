// The stores' files are logs, which still hold what was deleted. This starts a copy afresh.
import { Journal, type Change } from '../../stores/documents/journal';
import { GraphFile } from '../../stores/graph/graph-file';
import { serve } from '../threads/serve';

const methods = {
  documents: async (file: string): Promise<void> => {
    const journal = new Journal(file);
    const { slots, indexes, options } = journal.read(() => undefined);
    const changes = slots.filter((doc) => doc).map((doc, slot): Change => [slot, doc ?? null]);
    await journal.rewrite(changes, { indexes, options }, changes.length);
  },
  graph: (file: string): void => new GraphFile(file).compact(),
  rdf: async (file: string): Promise<void> => {
    const { TripleStore } = await import('../../stores/rdf/triple-store');
    // With no update of its own to log, it writes all the triples.
    new TripleStore(file).commit();
  },
};

export type CompactApi = typeof methods;
serve(methods);
