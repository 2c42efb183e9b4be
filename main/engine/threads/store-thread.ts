import { SluiceError } from '../../../operators/core/problem';
import { Turns } from '../../../operators/core/waiting';
import { formatCount } from '../../../operators/core/wording';
import { errorCode } from '../../formats/file-errors';
import { UNWATCHED } from '../../stores/tables/session';
import { Thread, threadStopped, type Stoppable } from './thread';

export interface ThreadData extends Stoppable {
  folder: string;
  temporary: string;
}
type Methods = Record<string, (input: never) => unknown>;
type Ask<Api extends Methods> = <Name extends keyof Api>(
  name: Name,
  input: Parameters<Api[Name]>[0],
) => Promise<Awaited<ReturnType<Api[Name]>>>;

const GRACE_MS = 1000;
const MOST_MEGABYTES = 3072;
const RESOURCE_LIMITS = {
  maxYoungGenerationSizeMb: 96,
  stackSizeMb: 16,
};

/**
 * A store in a thread of its own, so that a long query stalls nothing else. A thread that is ended
 * loses only what it had not committed: the next one reads the store's file afresh.
 */
export class StoreThread<Api extends Methods> {
  private readonly thread: Thread;
  private readonly turns = new Turns();

  constructor(script: string, workerData: Omit<ThreadData, 'stop'>, megabytes = MOST_MEGABYTES) {
    this.thread = new Thread({
      script,
      options: () => ({
        workerData,
        resourceLimits: { ...RESOURCE_LIMITS, maxOldGenerationSizeMb: megabytes },
      }),
      graceMs: GRACE_MS,
      explain: (failure) =>
        errorCode(failure) === 'ERR_WORKER_OUT_OF_MEMORY'
          ? new SluiceError(
              'memory-limit',
              `The graph needed more than its ${formatCount(megabytes)} MB of memory, so the statement changed nothing.`,
            )
          : threadStopped(failure),
    });
  }

  /** Gives `work` the store to itself. Once it asks for `commit`, a cancel no longer interrupts it. */
  exclusively<Result>(
    signal: AbortSignal,
    work: (ask: Ask<Api>) => Promise<Result>,
  ): Promise<Result> {
    const ask = (name: string, input: unknown): Promise<unknown> =>
      this.thread.call(
        { name, args: [input] },
        name === 'commit' || name === 'rollBack' ? UNWATCHED : { signal },
      );
    return this.turns.take(() => work(ask as Ask<Api>), signal);
  }

  close(): Promise<void> {
    return this.thread.close();
  }
}
