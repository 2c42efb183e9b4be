import { cancelled } from './problem';

/** The longest delay that a timer takes. */
export const LONGEST_WAIT_MS = 2 ** 31 - 1;

/** Stops waiting at a cancel. The work itself goes on. */
export function untilCancelled<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(cancelled());
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}

/** Does one piece of work at a time, in the order of asking. One that fails does not stop the next. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  /** A cancel gives up the place in the line. Once `work` has begun, it is waited for. */
  take<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const earlier = this.last;
    const done = (signal ? untilCancelled(earlier, signal) : earlier).then(work);
    this.last = done.then(
      () => earlier,
      () => earlier,
    );
    return done;
  }

  /** Waits for all that has been asked for so far. */
  async settled(): Promise<void> {
    await this.last;
  }
}
