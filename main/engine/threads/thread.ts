import { Worker, type WorkerOptions } from 'node:worker_threads';
import { cancelled, messageOf, SluiceError, type Problem } from '../../../operators/core/problem';
import type { Watcher } from '../../stores/tables/session';

export interface Request {
  name: string;
  args: unknown[];
}

export type Reply = { progress: number } | { output: unknown } | { problem: Problem };

export interface Stoppable {
  /** Its one integer is set to ask the running call to stop. */
  stop: Int32Array;
}

interface ThreadSetup {
  script: string;
  /** Asked for at each start of the thread. */
  options(): WorkerOptions & { workerData: object };
  /** How long a cancelled call has to stop by itself. A runaway regular expression never does. */
  graceMs: number;
  /** Words the error that ended the thread. */
  explain(failure: unknown): Error;
}

/** A worker that answers one call at a time, through `serve`. After it ends, a call starts another. */
export class Thread {
  private worker: Worker | undefined;
  private readonly stop = new Int32Array(new SharedArrayBuffer(4));

  constructor(private readonly setup: ThreadSetup) {}

  get isAlive(): boolean {
    return this.worker !== undefined;
  }

  call(request: Request, watcher: Watcher): Promise<unknown> {
    const { signal } = watcher;
    if (signal.aborted) return Promise.reject(cancelled());
    const worker = (this.worker ??= this.start());
    let timer: NodeJS.Timeout | undefined;
    const interrupt = (): void => {
      Atomics.store(this.stop, 0, 1);
      // A reply that comes after this must not count, since its changes end with the thread.
      timer = setTimeout(
        () => void worker.removeAllListeners('message').terminate(),
        this.setup.graceMs,
      );
    };
    Atomics.store(this.stop, 0, 0);
    signal.addEventListener('abort', interrupt);
    return new Promise((resolve, reject) => {
      let failure: unknown = new Error('its thread ended');
      worker.on('error', (error) => (failure = error));
      worker.on('exit', () => {
        this.worker = undefined;
        reject(signal.aborted ? cancelled() : this.setup.explain(failure));
      });
      worker.on('message', (reply: Reply) => {
        if ('progress' in reply) watcher.onProgress?.(reply.progress);
        else if ('problem' in reply) reject(SluiceError.from(reply.problem));
        else resolve(reply.output);
      });
      worker.postMessage(request);
    }).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', interrupt);
      for (const event of ['error', 'exit', 'message']) worker.removeAllListeners(event);
    });
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }

  private start(): Worker {
    const options = this.setup.options();
    const workerData: Stoppable = { ...(options.workerData as object), stop: this.stop };
    return new Worker(this.setup.script, { ...options, workerData });
  }
}

export function threadStopped(failure: unknown): SluiceError {
  return new SluiceError('store-stopped', `The statement stopped: ${messageOf(failure)}.`);
}
