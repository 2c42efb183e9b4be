import {
  engineCalls,
  type EngineCall,
  type EngineInput,
  type EngineOutput,
} from '../contract/engine';
import { validate } from '../contract/validate';
import { registerRegexFunction } from '../languages/hive/functions/regex-function';
import { UNWATCHED } from '../stores/tables/session';
import { Workspace } from '../stores/workspace/workspace';
import { withTriggeredWrites } from './console/triggered-writes';
import type { AnyCall, Handlers } from './handlers/handlers';
import { catalogHandlers } from './handlers/catalog';
import { connectionHandlers } from './handlers/connections';
import { documentHandlers } from './handlers/documents';
import { fileHandlers } from './handlers/files';
import { graphHandlers } from './handlers/graph';
import { lessonHandlers } from './handlers/lessons';
import { transferHandlers } from './handlers/transfer';
import { analysisHandlers } from './handlers/analysis';
import { planHandlers } from './handlers/plans';
import { sqliteHandlers } from './handlers/sqlite';
import { sqoopHandlers } from './handlers/sqoop';
import { notebookHandlers } from './handlers/notebooks';
import { processHandlers } from './handlers/processes';
import { resultHandlers } from './handlers/results';
import { runHandlers } from './handlers/runs';
import { streamHandlers } from './handlers/streams';
import { tableHandlers } from './handlers/tables';
import { workspaceHandlers } from './handlers/workspace';
import { jobOf, type Job, type JobOptions } from './job';
import { Resources, type EngineOptions } from './resources';

/** The one engine behind the window and the command line. */
export class Engine {
  private readonly handlers: Handlers<typeof engineCalls>;
  private readonly running = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  private constructor(private readonly resources: Resources) {
    const call: AnyCall = (name, input, job) =>
      this.receive(name, input, { signal: job.signal, onEvent: (event) => job.emit(event) });
    this.handlers = {
      ...workspaceHandlers(resources),
      ...processHandlers(resources, call),
      ...resultHandlers(resources),
      ...tableHandlers(resources),
      ...notebookHandlers(resources, call),
      ...sqliteHandlers(resources),
      ...sqoopHandlers(resources, call),
      ...planHandlers(resources),
      ...fileHandlers(resources),
      ...documentHandlers(resources),
      ...graphHandlers(resources),
      ...transferHandlers(resources),
      ...analysisHandlers(resources),
      ...connectionHandlers(resources),
      ...streamHandlers(resources),
      ...runHandlers(resources, call),
      ...catalogHandlers(resources, call),
      ...lessonHandlers(resources, call),
    };
  }

  static async open(options: EngineOptions): Promise<Engine> {
    const workspace = await Workspace.open(options.workspace, options);
    await workspace.database.withSession(UNWATCHED, async ({ connection }) =>
      registerRegexFunction(connection),
    );
    workspace.writes.traceTriggers = (...given) => withTriggeredWrites(workspace, ...given);
    return new Engine(new Resources(workspace, options));
  }

  call<Name extends EngineCall>(
    name: Name,
    input: EngineInput<Name>,
    options: JobOptions = {},
  ): Promise<EngineOutput<Name>> {
    return this.receive(name, input, options) as Promise<EngineOutput<Name>>;
  }

  /** Handles a call whose name and input are not to be trusted. */
  async receive(name: string, input: unknown, options: JobOptions): Promise<unknown> {
    const checked = validate(engineCalls, name, input);
    const handler = this.handlers[name as EngineCall] as (input: unknown, job: Job) => unknown;
    const signal = AbortSignal.any([
      this.closing.signal,
      ...(options.signal ? [options.signal] : []),
    ]);
    const work = Promise.resolve(handler(checked, jobOf({ ...options, signal })));
    this.running.add(work);
    return work.finally(() => this.running.delete(work));
  }

  /** Calls `listener` after any write. Returns a function that stops it. */
  onDataChanged(listener: () => void): () => void {
    return this.resources.workspace.writes.onChange(listener);
  }

  /** Cancels whatever is running, waits for it, and gives up the workspace. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.running);
    await this.resources.close();
  }
}
