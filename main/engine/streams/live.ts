import { ownerOf, portKey } from '../../../operators/core/ports';
import { problemOf } from '../../../operators/core/problem';
import type { StreamStatus, StreamView } from '../../contract/streams';
import type { Job } from '../job';
import type { PortRef } from '../planning/flat-process';
import type { ProcessJob, ProcessSource } from '../planning/process-job';
import { readsOf, type Step } from '../planning/step';
import type { Opener } from '../resources';
import { isFlowing, type Layout } from './layout';
import type { Stream } from './stream';
import { NOT_STORED_YET, totalAt } from './totals';

/** The streams that are running, by their process. */
export const RUNNING: Opener<Map<string, Live | undefined>> = async () => new Map();

/** A running stream, as the window sees it. */
export class Live {
  readonly results: { at: PortRef; port: string; label: string }[];
  /** The step on each output that messages leave by. A Store or a Nest hands on another's. */
  private readonly steps = new Map<string, Step>();

  private constructor(
    private readonly job: ProcessJob,
    private readonly input: ProcessSource,
    private readonly layout: Layout,
    private readonly stream: Stream,
  ) {
    const { process } = layout;
    this.results = process.results.map((at) => {
      const port = process.feedOf(at)?.key ?? at.key;
      const title = process.title(ownerOf(port));
      return { at, port, label: isFlowing(layout.roleAt(at)) ? `${title} (latest)` : title };
    });
  }

  static async of(
    job: ProcessJob,
    input: ProcessSource,
    layout: Layout,
    stream: Stream,
  ): Promise<Live> {
    const live = new Live(job, input, layout, stream);
    for (const { operator, ports } of layout.process.nodes.values())
      for (const { id } of ports.outputs) {
        const port: PortRef = { side: 'outputs', key: portKey(operator.id, id) };
        const step =
          isFlowing(layout.roleAt(port)) && (await job.planner.stepAt(port).catch(() => undefined));
        if (step && layout.flow.has(step)) live.steps.set(port.key, step);
      }
    return live;
  }

  status(): StreamStatus {
    const { meters, queue, batchesDone } = this.stream;
    const ports = [...this.steps].map(([key, step]) => {
      const { rows = 0, rate = 0 } = meters.get(step) ?? {};
      return [key, { rows, rate }] as const;
    });
    return {
      batches: batchesDone,
      ports: Object.fromEntries(ports),
      waiting: queue.waiting,
      isFull: queue.isFull,
      results: this.results.map(({ port, label }) => ({ port, label })),
    };
  }

  async view(job: Job, port: PortRef, isNewestFirst: boolean): Promise<StreamView | undefined> {
    const { layout, input } = this;
    const { resources } = this.job;
    if (isFlowing(layout.roleAt(port))) {
      const step = this.steps.get(layout.process.sourceOf(port));
      const meter = step && this.stream.meters.get(step);
      if (!meter) return undefined;
      const passed = meter.rows;
      const handle = await meter.withLatest(isNewestFirst, (query) =>
        resources.workspace.database.withSession(job, (session) =>
          resources.results.fromQuery(session, query, { reads: readsOf(step) }),
        ),
      );
      return { handle, passed };
    }
    const source = { path: input.path, process: layout.withStoresRead(input.process) };
    try {
      return { handle: await totalAt(resources, { ...job, emit: () => undefined }, source, port) };
    } catch (error) {
      if (problemOf(error).code === NOT_STORED_YET) return undefined;
      throw error;
    }
  }
}
