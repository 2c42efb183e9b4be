// Holds the collections and runs the shell, so that neither ever stalls the engine's own thread.
import { parentPort, workerData } from 'node:worker_threads';
import { DocumentStore, type StoreWatcher } from '../../stores/documents/store';
import { reply, serve } from '../threads/serve';
import type { WorkerSetup } from './client';
import { EmbeddedService } from './embedded-service';
import { ServerBackend } from './server-backend';
import { ServerService } from './server-service';

const PROGRESS_MS = 100;
const { folder, stop, server } = workerData as WorkerSetup;

let lastProgress = 0;
// A call that is over at once reports none.
parentPort?.on('message', () => (lastProgress = performance.now()));

const watcher: StoreWatcher = {
  isCancelled: () => Atomics.load(stop, 0) !== 0,
  onProgress(progress) {
    if (performance.now() - lastProgress < PROGRESS_MS) return;
    lastProgress = performance.now();
    reply({ progress });
  },
};
serve(
  server
    ? new ServerService(new ServerBackend(server, watcher))
    : new EmbeddedService(new DocumentStore(folder, watcher)),
);
