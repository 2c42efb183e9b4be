import { parentPort } from 'node:worker_threads';
import { problemOf } from '../../../operators/core/problem';
import type { Reply, Request } from './thread';

export const reply = (message: Reply): void => parentPort?.postMessage(message);

/** The other end of a `Thread`, which calls these methods. */
export function serve(methods: object): void {
  const answer = async ({ name, args }: Request): Promise<Reply> => {
    try {
      return {
        output: await (methods as Record<string, (...args: unknown[]) => unknown>)[name]?.(...args),
      };
    } catch (error) {
      // WebAssembly that trapped, as it does when out of memory or stack, is unsafe to call again.
      if ((error as Error).cause instanceof WebAssembly.RuntimeError)
        throw new Error(
          'it is nested too deeply or ran out of memory (the limit is 4 GB), and changed nothing',
          {
            cause: error,
          },
        );
      return { problem: problemOf(error) };
    }
  };
  parentPort?.on('message', (request: Request) => void answer(request).then(reply));
}
