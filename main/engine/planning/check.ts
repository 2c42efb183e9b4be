import { catalogue } from '../../../operators/catalogue';
import { sameName } from '../../../operators/core/columns';
import { ownerOf, portKey } from '../../../operators/core/ports';
import {
  isCancelled,
  problemOf,
  warning,
  type Fix,
  type Problem,
} from '../../../operators/core/problem';
import { downstreamOf } from '../../../operators/core/wiring';
import { quoted } from '../../../operators/core/wording';
import type { CheckReport } from '../../contract/processes';
import type { FlatProcess, Node } from './flat-process';
import { COLUMNS_PENDING, type PlannedWrite, type Planner } from './planner';
import { upstream, type Step } from './step';

/** Offers the nearest operators on the left whose first output is still free. */
function wiringFixes(process: FlatProcess, { operator, ports, canvas }: Node): Fix[] {
  const input = ports.inputs.find(
    ({ id }) => !process.feedOf({ side: 'inputs', key: portKey(operator.id, id) }),
  );
  if (!input) return [];
  const excluded = downstreamOf(canvas, operator.id).add(operator.id);
  const distance = ({ position }: Node['operator']): number =>
    Math.hypot(position.x - operator.position.x, position.y - operator.position.y);
  return canvas.operators
    .filter(({ id }) => !excluded.has(id))
    .toSorted((left, right) => distance(left) - distance(right))
    .flatMap(
      ({ id }) =>
        process.nodes
          .get(id)
          ?.ports.outputs.slice(0, 1)
          .map((port) => portKey(id, port.id)) ?? [],
    )
    .filter((from) => !canvas.wires.some((wire) => wire.from === from))
    .slice(0, 2)
    .map((from) => ({
      kind: 'connect',
      label: `Wire from ${process.title(ownerOf(from))}`,
      from,
      input: input.id,
    }));
}

/** Warns where a step reads a table that the same run writes, and so sees it as it was before. */
export function staleReads(steps: readonly Step[], writes: readonly PlannedWrite[]): Problem[] {
  return writes.flatMap(({ write, rows }) => {
    const feeding = new Set(upstream([rows]));
    return steps
      .filter((step) => !feeding.has(step))
      .filter(({ reads }) =>
        reads.some(({ kind, name }) => kind === 'table' && sameName(name, write.table)),
      )
      .map(({ operator }) =>
        warning(
          'reads-before-write',
          `It reads ${quoted(write.table)} as it was before this run stores it.`,
          {
            operator,
            hint: 'For the new rows, wire from the Store instead.',
          },
        ),
      );
  });
}

/** Works out every port's columns and every problem, without reading any data. */
export async function checkProcess(
  planner: Planner,
  checkWrite: (write: PlannedWrite) => Promise<Problem[]>,
): Promise<CheckReport> {
  const { process } = planner;
  const report: CheckReport = { inputs: {}, outputs: {}, problems: [...process.faults] };
  const errors = new Map<string | undefined, Problem>();
  const steps = new Set<Step>();
  const note = (error: unknown): void => {
    if (isCancelled(error)) throw error;
    const found = problemOf(error);
    const problem: Problem =
      found.code === COLUMNS_PENDING ? { ...found, severity: 'notice' } : found;
    if (!errors.has(problem.operator)) errors.set(problem.operator, problem);
  };

  for (const node of process.nodes.values()) {
    const isWorking = process.isEnabled(node) && !node.operator.inner;
    for (const side of ['inputs', 'outputs'] as const) {
      for (const { id } of node.ports[side]) {
        const key = portKey(node.operator.id, id);
        try {
          const step = await planner.stepAt({ side, key });
          report[side][key] = step.columns;
          steps.add(step);
        } catch (error) {
          // A spare or optional port is no fault. An operator that needs one says so itself.
          if ((isWorking && side === 'outputs') || isCancelled(error)) note(error);
        }
      }
    }
    if (isWorking && !catalogue.has(node.operator.type)) {
      await planner.stepAt({ side: 'outputs', key: portKey(node.operator.id, 'out') }).catch(note);
    }
  }
  for (const port of process.results) await planner.stepAt(port).catch(note);
  for (const write of planner.writes)
    report.problems.push(...((await checkWrite(write).catch(note)) ?? []));
  for (const write of planner.serverWrites)
    report.problems.push(...((await write.check().catch(note)) ?? []));

  for (const problem of errors.values()) {
    const node = problem.code === 'unwired' ? process.nodes.get(problem.operator ?? '') : undefined;
    report.problems.push(node ? { ...problem, fixes: wiringFixes(process, node) } : problem);
  }
  report.problems.push(...staleReads([...steps], planner.writes), ...planner.notices);
  return report;
}
