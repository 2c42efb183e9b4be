import path from 'node:path';
import { collectionName } from '../../../operators/core/bson/namespace';
import type { Dataset } from '../../../operators/core/services';
import { Turns } from '../../../operators/core/waiting';
import { errorCode } from '../../formats/file-errors';
import type { WriteRecord } from '../../stores/catalog/write-log';
import { DOCUMENTS_FOLDER } from '../../stores/documents/collection-files';
import { outOfMemory } from '../../stores/documents/limits';
import { UNWATCHED, type Watcher } from '../../stores/tables/session';
import type { Opener, Resources } from '../resources';
import { Thread, threadStopped, type Stoppable } from '../threads/thread';
import type { ServerLine } from './server-backend';
import type { DocumentService } from './service';

type Method = keyof DocumentService;
export interface WorkerSetup extends Stoppable {
  folder: string;
  /** Instead of the folder. */
  server?: ServerLine;
}

export type Ask = <M extends Method>(
  method: M,
  ...args: Parameters<DocumentService[M]>
) => Promise<Awaited<ReturnType<DocumentService[M]>>>;

const GRACE_MS = 3000;
const RESOURCE_LIMITS = {
  maxOldGenerationSizeMb: 3584,
  maxYoungGenerationSizeMb: 192,
  stackSizeMb: 16,
};

export const collectionDataset = (namespace: string): Dataset => ({
  kind: 'collection',
  name: collectionName(namespace),
});

/** The engine's end of the documents' thread, which does one job at a time. */
export class DocumentClient {
  private readonly thread: Thread;
  private readonly turns = new Turns();

  constructor(protected readonly resources: Resources) {
    const { options, workspace } = resources;
    this.thread = new Thread({
      script: path.join(options.bundle, 'documents.worker.cjs'),
      options: () => {
        const server = this.serverLine();
        const workerData: Omit<WorkerSetup, 'stop'> = {
          folder: workspace.resolve(DOCUMENTS_FOLDER),
          server,
        };
        return {
          workerData,
          resourceLimits: RESOURCE_LIMITS,
          transferList: server && [server.port],
        };
      },
      graceMs: GRACE_MS,
      explain: (failure) =>
        errorCode(failure) === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory() : threadStopped(failure),
    });
  }

  datasetOf(namespace: string): Dataset {
    return collectionDataset(namespace);
  }

  /** One request that changes nothing. */
  asking(watcher: Watcher): Ask {
    return (method, ...args) => this.job(watcher, (ask) => ask(method, ...args));
  }

  /** Gives `work` the thread to itself. Whatever it changes and does not save is taken back. */
  job<T>(watcher: Watcher, work: (ask: Ask, save: () => Promise<void>) => Promise<T>): Promise<T> {
    const { thread } = this;
    const ask = ((name, ...args) => thread.call({ name, args }, watcher)) as Ask;
    const finish = async (name: 'save' | 'endJob'): Promise<void> => {
      await thread.call({ name, args: [] }, UNWATCHED);
    };
    return this.turns.take(async () => {
      try {
        return await work(ask, () => finish('save'));
      } finally {
        if (thread.isAlive) await finish('endJob');
      }
    }, watcher.signal);
  }

  /** A job whose changes are saved through the write log, under the records that it gives. */
  write<T>(
    watcher: Watcher,
    work: (ask: Ask) => Promise<{ result: T; records: WriteRecord[] }>,
  ): Promise<T> {
    const { database, writes } = this.resources.workspace;
    return this.job(watcher, async (ask, save) => {
      const { result, records } = await work(ask);
      if (records.length > 0)
        await database.withSession(UNWATCHED, (session) => writes.commit(session, records, save));
      return result;
    });
  }

  close(): Promise<void> {
    return this.thread.close();
  }

  protected serverLine(): ServerLine | undefined {
    return undefined;
  }
}

export const openDocuments: Opener<DocumentClient> = async (resources) =>
  new DocumentClient(resources);

export function askDocuments(resources: Resources, watcher: Watcher): Ask {
  return (async (method, ...args) =>
    (await resources.open(openDocuments)).asking(watcher)(method, ...args)) as Ask;
}
