import { catalogue } from '../../../operators/catalogue';
import { ownerOf, portKey } from '../../../operators/core/ports';
import { SluiceError } from '../../../operators/core/problem';
import type { RunReport } from '../../contract/processes';
import { staleReads } from './check';
import { commitRun } from './commit';
import type { FlatProcess, Node, PortRef } from './flat-process';
import type { ProcessJob } from './process-job';
import { readsOf, upstream, type Step } from './step';

export interface RunOptions {
  until?: string;
  passed?: string[];
}

function firstOutput({ operator, ports }: Node): PortRef {
  return { side: 'outputs', key: portKey(operator.id, ports.outputs[0]?.id ?? 'out') };
}

/** The ports whose rows a run shows, and those that it computes only for their effect. */
export function goalsOf(
  process: FlatProcess,
  until?: string,
): { shown: PortRef[]; effects: PortRef[] } {
  const target = process.nodes.get(until ?? '');
  if (target) return { shown: [firstOutput(target)], effects: [] };
  const effects = [...process.nodes.values()]
    // An operator that this Sluice lacks might write, so it must not be passed over.
    .filter(
      (node) =>
        process.isEnabled(node) &&
        (catalogue.get(node.operator.type)?.writes ?? !catalogue.has(node.operator.type)),
    )
    .map(firstOutput);
  if (process.results.length + effects.length === 0) {
    throw new SluiceError('nothing-to-run', 'The process has no result.', {
      hint: 'Wire an output to the right edge of the canvas, or add a Store.',
    });
  }
  return { shown: process.results, effects };
}

/** The first operator with a breakpoint that the run depends on and has not passed yet. */
async function nextBreakpoint(
  { planner }: ProcessJob,
  needed: Step[],
  passed: string[],
): Promise<Node | undefined> {
  const stops = [];
  for (const node of planner.process.nodes.values()) {
    const { id, breakpoint } = node.operator;
    if (!breakpoint || passed.includes(id) || !planner.process.isEnabled(node)) continue;
    const own = needed.findIndex((step) => step.operator === id);
    // A Nest or a Store has no step of its own: it hands on another's.
    const handed = await planner.stepAt(firstOutput(node)).catch(() => undefined);
    const at = own >= 0 || !handed ? own : needed.indexOf(handed);
    if (at >= 0) stops.push({ node, at });
  }
  return stops.toSorted((left, right) => left.at - right.at)[0]?.node;
}

export async function runProcess(
  job: ProcessJob,
  { until, passed }: RunOptions,
): Promise<RunReport> {
  const start = performance.now();
  const { planner, executor } = job;
  const { process } = planner;
  job.refuseFaults();
  const goals = goalsOf(process, until);
  const planned = [];
  for (const port of [...goals.shown, ...goals.effects]) planned.push(await planner.stepAt(port));
  const needed = upstream(planned);
  const pause = passed && (await nextBreakpoint(job, needed, until ? [...passed, until] : passed));

  const shown = [];
  for (const port of pause ? [firstOutput(pause)] : goals.shown) {
    const step = await planner.stepAt(port);
    await executor.materialise(step);
    shown.push({
      step,
      port: (port.side === 'inputs' ? process.feedOf(port) : port)?.key ?? step.port,
    });
  }
  const proved = (await job.shortcuts?.confirm()) ?? [];
  const stored = pause ? [] : await commitRun(job);

  const results = [];
  for (const { step, port } of shown) {
    const label = process.title(ownerOf(port));
    results.push({ port, label, handle: await job.handleFor(step, readsOf(step)) });
  }
  return {
    results,
    steps: executor.reports,
    notices: [...proved, ...planner.notices, ...staleReads(needed, planner.writes), ...stored],
    milliseconds: performance.now() - start,
    pausedAt: pause?.operator.id,
  };
}
