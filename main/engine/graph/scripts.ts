import { problemOf, type Span } from '../../../operators/core/problem';
import type { Dataset } from '../../../operators/core/services';
import type { EngineInput } from '../../contract/engine';
import type { GraphOutcome, GraphReport } from '../../contract/graph';
import type { Cell, ResultHandle } from '../../contract/results';
import type { WriteRecord } from '../../stores/catalog/write-log';
import { UNWATCHED, type Watcher } from '../../stores/tables/session';
import { requireTrust } from '../../stores/workspace/trust';
import type { Job } from '../job';
import type { Resources } from '../resources';
import type { OpenResult, Provenance } from '../results/results';
import { download } from './download';
import { fillTable, type Answer, type RowsFile } from './rows-file';
import { cypherThread, GRAPH, sparqlThread, TRIPLES } from './threads';

/** A script keeps the rows of its last queries only, so that a long one cannot fill the memory. */
const MOST_RESULTS = 20;

type Finish = (name: 'commit' | 'rollBack', input: undefined) => Promise<void>;

/** Runs `work`, and takes back the store's open changes if it fails. */
async function orRollBack<Result>(ask: Finish, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    await ask('rollBack', undefined);
    throw error;
  }
}

/** Runs the statements of the graph languages, and sends every write through the log. */
export class GraphScripts {
  private readonly outcomes: GraphOutcome[] = [];
  private started = performance.now();

  constructor(
    private readonly resources: Resources,
    private readonly job: Job,
  ) {}

  async cypher({
    console,
    text,
    parameters,
    draw,
  }: EngineInput<'cypher.run'>): Promise<GraphReport> {
    const thread = await this.resources.open(cypherThread);
    const { signal } = this.job;
    return this.report(
      thread.exclusively(signal, async (ask) => {
        await ask('begin', { console, text, parameters });
        for (let from = 0, downloads: Record<string, string> = {}; ;) {
          const answer = await ask('run', { from, draw, downloads });
          if (!answer) return;
          if ('needs' in answer) {
            this.requireNetwork(answer.needs);
            downloads[answer.needs] = await download(answer.needs, { signal });
          } else {
            await this.conclude(ask, answer, 'cypher', GRAPH, text, answer.span);
            [from, downloads] = [answer.span.end, {}];
            if (answer.profile)
              await this.conclude(ask, answer.profile, 'cypher', GRAPH, text, {
                start: from,
                end: from,
              });
          }
        }
      }),
    );
  }

  async sparql({ text, endpoint, draw }: EngineInput<'sparql.run'>): Promise<GraphReport> {
    if (text.trim() === '') return { outcomes: [] };
    const thread = await this.resources.open(sparqlThread);
    return this.report(
      thread.exclusively(this.job.signal, async (ask) => {
        if (endpoint) this.requireNetwork(endpoint);
        const answer = await ask('run', { text, endpoint, draw });
        await this.conclude(ask, answer, 'sparql', TRIPLES, text, { start: 0, end: text.length });
      }),
    );
  }

  async importTriples({ files: named, name, mode }: EngineInput<'rdf.import'>): Promise<string> {
    const { workspace } = this.resources;
    const files = named.map((file) => workspace.resolve(file));
    const reads = files.map((file) => workspace.recorded({ kind: 'file', name: file }));
    const thread = await this.resources.open(sparqlThread);
    return thread.exclusively(this.job.signal, (ask) =>
      orRollBack(ask, async () => {
        const receipt = await ask('import', [files, name, mode]);
        await this.commit(ask, {
          origin: 'import',
          language: 'rdf',
          statement: `${mode} ${name}`,
          reads,
          target: TRIPLES,
        });
        return receipt;
      }),
    );
  }

  private requireNetwork(address: string): void {
    requireTrust(this.resources.workspace.folder, `reach ${address}`);
  }

  private async report(work: Promise<void>): Promise<GraphReport> {
    const problem = await work.then(() => undefined, problemOf);
    return { outcomes: this.outcomes, problem };
  }

  private commit(ask: Finish, record: WriteRecord): Promise<void> {
    const { database, writes } = this.resources.workspace;
    return database.withSession(this.job, (session) =>
      writes.commit(session.unstoppable, [record], () => ask('commit', undefined)),
    );
  }

  private async open(
    rows: RowsFile,
    cells: Cell[][] | undefined,
    provenance: Provenance,
  ): Promise<ResultHandle> {
    const { workspace, results } = this.resources;
    const { columns } = rows;
    const make = (watcher: Watcher): Promise<OpenResult> =>
      workspace.database.withSession(watcher, (session) =>
        results.make(session, (table) => fillTable(session, table, rows), {
          ...provenance,
          columns,
        }),
      );
    return cells
      ? results.openFew(columns, cells, () => make(UNWATCHED))
      : results.open(await make(this.job));
  }

  /** Keeps a statement's rows and then commits it, so that a failure in either changes nothing. */
  private async conclude(
    ask: Finish,
    answer: Answer,
    language: string,
    target: Dataset,
    script: string,
    span: Span,
  ): Promise<void> {
    const { rows, cells, reads, summary, picture, notices } = answer;
    const statement = script.slice(span.start, span.end);
    const keep = async (): Promise<GraphOutcome['handle']> => {
      const handle =
        rows && (await this.open(rows, cells, { reads: [target, ...reads], statement }));
      if (answer.wrote)
        await this.commit(ask, { origin: 'console', language, statement, reads, target });
      return handle;
    };
    const handle = await (answer.wrote ? orRollBack(ask, keep) : keep());
    this.outcomes.push({
      span,
      summary,
      handle,
      picture,
      notices,
      milliseconds: performance.now() - this.started,
    });
    this.started = performance.now();
    const old = handle && this.outcomes.filter((outcome) => outcome.handle).at(-MOST_RESULTS - 1);
    if (!old?.handle) return;
    this.resources.results.release(old.handle.id);
    old.handle = old.picture = undefined;
  }
}
