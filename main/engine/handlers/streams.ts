import type { streamCalls } from '../../contract/streams';
import type { Resources } from '../resources';
import { RUNNING } from '../streams/live';
import type { Handlers } from './handlers';

export function streamHandlers(resources: Resources): Handlers<typeof streamCalls> {
  return {
    'stream.view': async ({ path, port, side }, job) => {
      const streams = await resources.open(RUNNING);
      return streams.get(resources.workspace.resolve(path))?.view(job, { side, key: port }, true);
    },
  };
}
