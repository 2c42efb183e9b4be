import { catalogue } from '../../../operators/catalogue';
import { APPEND } from '../../../operators/core/fixes';
import { ownerOf, portKey } from '../../../operators/core/ports';
import { isCancelled, problemOf, SluiceError, type Problem } from '../../../operators/core/problem';
import type { Canvas, Process } from '../../../operators/core/process';
import { SOURCES } from '../../../operators/stream';
import type { FlatProcess, Node, PortRef } from '../planning/flat-process';
import type { ProcessJob } from '../planning/process-job';
import { upstream, type Step } from '../planning/step';
import { isRowWise } from './row-wise';

/**
 * - `fixed`: no message reaches it, as for a dictionary. It is computed once.
 * - `flow`: batches pass through it. `stored` is the same, where they have all passed a Store.
 * - `total`: it needs all the rows at once, so it reads the Store's whole table.
 * - `broken`: it, or something before it, has a problem.
 */
type Role = 'fixed' | 'flow' | 'stored' | 'total' | 'broken';

export const isFlowing = (role: Role | undefined): boolean => role === 'flow' || role === 'stored';

const SINKS = ['store', 'store-documents', 'roll-files', 'publish-kafka'];

function needsAllRows(input: string): SluiceError {
  return new SluiceError(
    'needs-all-rows',
    'It needs all the rows at once, but a stream brings a few at a time.',
    {
      hint: 'Put a Store before it. It then works on that whole table, and keeps up as messages arrive.',
      fixes: [
        {
          kind: 'insert',
          label: 'Insert a Store',
          input,
          type: 'store',
          settings: { table: 'messages', mode: 'append' },
        },
      ],
    },
  );
}

function checkSink({ operator: { type, settings } }: Node, role: Role | undefined): void {
  if (!SINKS.includes(type))
    throw new SluiceError('not-a-sink', 'A stream cannot write with this operator.', {
      hint: 'Use Store, Store Documents, Roll Files or Publish Kafka.',
    });
  if (!isFlowing(role))
    throw new SluiceError('not-a-sink', 'A stream writes only its messages, as they pass.', {
      hint: 'Write this from another process, which can read the stream’s table while it runs.',
    });
  if (type === 'store-documents' && settings.mode !== 'append' && settings.mode !== 'upsert')
    throw new SluiceError('not-a-sink', 'A stream adds to a collection, batch by batch.', {
      setting: ['mode'],
      fixes: [APPEND],
    });
}

/** A batch is written again after a crash. Its keys would then be taken, and the stream stuck. */
function checkRepeatable({ operator: { settings } }: Node, { columns }: Step): void {
  if (
    settings.mode === 'append' &&
    settings.onReject !== 'skip' &&
    columns.some(({ name }) => name === '_id')
  )
    throw new SluiceError(
      'not-a-sink',
      'A stream may bring an _id twice, which appending refuses.',
      {
        setting: ['mode'],
        fixes: [{ kind: 'set', label: 'Update or add by _id', setting: ['mode'], value: 'upsert' }],
      },
    );
}

/** What each operator of a stream does with its messages. */
export class Layout {
  readonly process: FlatProcess;
  /** By operator. */
  readonly problems = new Map<string, Problem>();
  private readonly roles = new Map<string, Role>();
  /** The steps that batches pass through, each after its inputs. */
  readonly flow = new Set<Step>();

  private constructor(private readonly job: ProcessJob) {
    this.process = job.planner.process;
  }

  static async of(job: ProcessJob): Promise<Layout> {
    const layout = new Layout(job);
    for (const node of layout.process.working()) await layout.place(node);
    return layout;
  }

  /** The operator that computes a port's rows. None, if its wire leads nowhere. */
  feederOf(port: PortRef): string | undefined {
    const source = this.process.findSource(port);
    return source && ownerOf(source);
  }

  roleAt(port: PortRef): Role | undefined {
    return this.roles.get(this.feederOf(port) ?? '');
  }

  problemAt(port: PortRef): Problem | undefined {
    return this.problems.get(this.feederOf(port) ?? '');
  }

  /** The process in which totals are computed: each of the stream's Stores is a Retrieve there. */
  withStoresRead(process: Process): Process {
    const stores = this.process
      .working()
      .filter(
        ({ operator }) => operator.type === 'store' && this.roles.get(operator.id) === 'stored',
      )
      .map(({ operator }) => operator.id);
    const rewrite = <Kind extends Canvas>(canvas: Kind): Kind => ({
      ...canvas,
      operators: canvas.operators.map((each) =>
        stores.includes(each.id)
          ? { ...each, type: 'retrieve', version: 1, settings: { table: each.settings.table } }
          : { ...each, inner: each.inner && rewrite(each.inner) },
      ),
      wires: canvas.wires.filter(({ to }) => !stores.includes(ownerOf(to))),
    });
    return rewrite(process);
  }

  private async place(node: Node): Promise<void> {
    const { id } = node.operator;
    if (this.roles.has(id)) return;
    // Until it is known, so that a cycle ends here. The planner reports it.
    this.roles.set(id, 'broken');
    const inputs = new Map<string, Role | undefined>();
    for (const { id: input } of node.ports.inputs) {
      const port: PortRef = { side: 'inputs', key: portKey(id, input) };
      const feeder = this.process.nodes.get(this.feederOf(port) ?? '');
      if (!feeder) continue;
      await this.place(feeder);
      inputs.set(input, this.roleAt(port));
      const inherited = this.problemAt(port);
      if (inherited) return void this.problems.set(id, inherited);
    }
    try {
      this.roles.set(id, await this.roleOf(node, inputs));
    } catch (error) {
      if (isCancelled(error)) throw error;
      this.problems.set(id, { operator: id, ...problemOf(error) });
    }
  }

  private async roleOf(node: Node, inputs: Map<string, Role | undefined>): Promise<Role> {
    const { type } = node.operator;
    const roles = [...inputs.values()];
    const isSink = catalogue.get(type)?.writes === true;
    if (isSink && roles.length > 0) checkSink(node, roles[0]);
    if (type === 'store-documents')
      checkRepeatable(
        node,
        await this.job.planner.stepAt({ side: 'inputs', key: portKey(node.operator.id, 'in') }),
      );
    if (!SOURCES.has(type) && roles.every((role) => role === 'fixed')) return 'fixed';
    if (node.nests.some(({ settings }) => settings.connection))
      throw new SluiceError(
        'stream-on-server',
        'A stream’s messages cannot go through a Nest on a connection.',
      );

    const unstored = [...inputs].find(([, role]) => role === 'flow')?.[0];
    if (roles.includes('total') || !(await this.joinFlow(node))) {
      if (unstored) throw needsAllRows(unstored);
      return 'total';
    }
    return type === 'store' || (roles.length > 0 && !unstored) ? 'stored' : 'flow';
  }

  /** Adds an operator's steps to the flow, if they all work row by row. */
  private async joinFlow({ operator, ports, canvas }: Node): Promise<boolean> {
    const { planner, session } = this.job;
    // Its columns come from its rows, so it cannot even be planned without them.
    if (operator.type === 'pivot') return false;
    const isSource = SOURCES.has(operator.type);
    const keys = ports.outputs.map(({ id }) => portKey(operator.id, id));
    const wired = keys.filter((key) => isSource || canvas.wires.some(({ from }) => from === key));
    const outputs = [];
    for (const key of wired.length ? wired : keys.slice(0, 1))
      outputs.push(await planner.stepAt({ side: 'outputs', key }));
    const isOwn = (step: Step): boolean => step.operator === operator.id;
    const steps = upstream(outputs, (step) => !isOwn(step)).filter(isOwn);
    for (const step of isSource ? [] : steps) {
      const flowing = step.inputs.filter((input) => isOwn(input) || this.flow.has(input));
      // Sentiment groups each text's words, which its plan cannot tell from grouping texts.
      const isSuited =
        operator.type === 'sentiment'
          ? !isFlowing(this.roleAt({ side: 'inputs', key: portKey(operator.id, 'dictionary') }))
          : await isRowWise(session, step, flowing);
      if (!isSuited) return false;
    }
    for (const step of steps) this.flow.add(step);
    return true;
  }
}
