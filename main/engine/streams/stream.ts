import {
  isCancelled,
  located,
  locating,
  SluiceError,
  warning,
  type Problem,
} from '../../../operators/core/problem';
import { quoted } from '../../../operators/core/wording';
import { SOURCES } from '../../../operators/stream';
import type { ProcessJob, ProcessSource } from '../planning/process-job';
import { upstream, type Step } from '../planning/step';
import { Batches, releaseAll } from './batch';
import { inletOf, type Inlet } from './inlet';
import { pause, type Parcel } from './intake';
import type { Layout } from './layout';
import { Meter } from './meter';
import { Position } from './positions';
import { Queue } from './queue';
import { guardsOf } from './sinks/guards';
import { Sinks } from './sinks/sinks';

/** Where failed messages go when the failure port leads to no sink. */
const FAILURES_TABLE = 'stream_failures';
/** Batches start no closer together, so that a trickle does not keep the disk busy. */
const SHORTEST_CYCLE_MS = 40;

/** Carries messages from the sources, through the planned steps, to the sinks. */
export class Stream {
  batchesDone = 0;
  readonly queue = new Queue<Inlet>();
  readonly meters = new Map<Step, Meter>();
  readonly inlets: Inlet[] = [];
  readonly sinks: Sinks;
  private readonly positions = new Map<Inlet, Position>();
  /** The sources whose failed messages no sink of the user's receives. */
  private readonly unattended = new Set<Inlet>();

  /** `job.session` outlasts `signal` for a moment, to finish what has been read. */
  constructor(
    private readonly job: ProcessJob,
    private readonly layout: Layout,
    private readonly signal: AbortSignal,
    private readonly report: (problem: Problem) => void,
  ) {
    this.sinks = new Sinks(job, { signal: job.session.signal, report });
  }

  /** Does all that can be refused before any message is read. */
  async prepare(input: ProcessSource): Promise<Batches> {
    const { job, layout } = this;
    const { writes, effects } = job.planner;
    for (const { operator } of layout.process.working()) {
      const definition = SOURCES.get(operator.type);
      if (!definition) continue;
      this.inlets.push(
        await inletOf(job, input, layout, operator, definition).catch(
          locating({ operator: operator.id }),
        ),
      );
    }
    for (const { operator, effect } of effects) {
      if (this.inlets.some(({ folder }) => folder === effect.target.name))
        throw new SluiceError(
          'cycle',
          'The stream watches this folder, so it would read its own files without end.',
          {
            hint: 'Choose another folder.',
            operator,
            setting: ['folder'],
          },
        );
    }
    const sunk = upstream([...writes, ...effects].map(({ rows }) => rows));
    const tables = writes.map(({ write }) => write.table);
    // A stream that writes nothing only shows its messages, and so has no position to keep.
    for (const inlet of sunk.length ? this.inlets : []) {
      const { operator, identity: source, restarts } = inlet;
      this.positions.set(inlet, await Position.find(job, { operator, source, tables }, restarts));
      if (!sunk.includes(inlet.failure)) this.unattended.add(inlet);
    }
    const continued = [...this.positions.values()].flatMap((position) => position.continued);
    const restarts = this.inlets.every((inlet) => inlet.restarts);
    for (const write of writes) await this.sinks.addTable(write, continued, restarts);
    for (const { operator, failure: rows } of this.unattended) {
      const write = { table: FAILURES_TABLE, mode: 'append' as const, keys: [] };
      await this.sinks.addTable({ operator, rows, write }, [], false, true);
    }
    for (const effect of effects) await this.sinks.addEffect(effect);
    const batches = await Batches.prepare(job, [...layout.flow, ...guardsOf(job.planner)]);
    for (const step of layout.flow)
      this.meters.set(step, new Meter(batches.tableOf(step, new Map())));
    return batches;
  }

  /** Returns when every source has ended or the stream is stopped. */
  async run(batches: Batches, onBatch: () => void): Promise<void> {
    const failed = new AbortController();
    const signal = AbortSignal.any([this.signal, failed.signal]);
    const close = (): void => this.queue.close();
    signal.addEventListener('abort', close);
    const reading = Promise.all(
      this.inlets.map((inlet) =>
        this.read(inlet, signal).catch((error: unknown) => {
          failed.abort();
          return located(error, { operator: inlet.operator });
        }),
      ),
    ).finally(close);
    try {
      for (let next = await this.queue.take(); next; next = await this.queue.take()) {
        const rest = pause(SHORTEST_CYCLE_MS, signal);
        await this.pass(batches, next.owner, next.parcels);
        onBatch();
        for (const meter of this.meters.values())
          await meter.compact(this.job.resources.cache, this.job.session);
        if (!this.queue.isFull) await rest;
      }
    } catch (error) {
      if (!isCancelled(error)) throw error;
    } finally {
      failed.abort();
      this.queue.discard();
      await reading;
    }
    const failure = (await reading).find(Boolean);
    if (failure) throw failure;
  }

  private read(inlet: Inlet, signal: AbortSignal): Promise<void> {
    const position = this.positions.get(inlet);
    const report = (problem: Problem): void =>
      this.report({ ...problem, operator: inlet.operator });
    position?.notices.forEach(report);
    return inlet.read({
      signal,
      report,
      positions: position?.parts ?? new Map(),
      put: (parcel) => this.queue.put(inlet, parcel),
    });
  }

  private async pass(batches: Batches, inlet: Inlet, parcels: Parcel[]): Promise<void> {
    let isCommitted = false;
    try {
      const batch = await batches.run(inlet.operator, inlet.staging, parcels);
      try {
        if (this.positions.size > 0)
          await this.sinks.write(
            (step) => batches.tableOf(step, batch),
            async (session) => {
              for (const [owner, position] of this.positions)
                await position.save(session, owner === inlet ? parcels : []);
            },
          );
      } catch (error) {
        releaseAll(batch);
        throw error;
      }
      isCommitted = true;
      this.batchesDone++;
      // A guard gives no rows, so each step here has a meter.
      for (const [step, held] of batch) this.meters.get(step)?.add(held);
      if (batch.has(inlet.failure) && this.unattended.delete(inlet))
        this.report(
          warning(
            'failures-kept',
            `A message failed. Such messages are kept in the table ${quoted(FAILURES_TABLE)}.`,
            {
              operator: inlet.operator,
              hint: 'To keep them elsewhere, wire the failure port to a sink.',
            },
          ),
        );
    } finally {
      for (const { settle } of parcels) settle?.(isCommitted);
    }
  }
}
