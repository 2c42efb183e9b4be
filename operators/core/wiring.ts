import type { Catalogue } from './definition';
import {
  expandPorts,
  MANY_INPUTS,
  MANY_OUTPUTS,
  ownerOf,
  splitPort,
  tablePort,
  type Port,
} from './ports';
import { INPUT_EDGE, OUTPUT_EDGE, type Canvas, type Operator, type Wire } from './process';

export interface Ports {
  inputs: Port[];
  outputs: Port[];
}

function usedPorts(canvas: Canvas | undefined, end: keyof Wire, operator: string): string[] {
  const prefix = `${operator}.`;
  return (canvas?.wires ?? [])
    .filter((wire) => wire[end].startsWith(prefix))
    .map((wire) => splitPort(wire[end]).port);
}

export function titleOf(operator: Operator, catalogue: Catalogue): string {
  return operator.name || (catalogue.get(operator.type)?.title ?? operator.type);
}

/** An operator's ports. One that Sluice does not know keeps whichever ports its wires use. */
export function portsOf(operator: Operator, canvas: Canvas, catalogue: Catalogue): Ports {
  const inputs = usedPorts(canvas, 'to', operator.id);
  const outputs = usedPorts(canvas, 'from', operator.id);
  const definition = catalogue.get(operator.type);
  if (!definition) {
    const asPorts = (ids: string[]): Port[] => [...new Set(ids)].map((id) => tablePort(id));
    return { inputs: asPorts(inputs), outputs: asPorts(outputs) };
  }
  inputs.push(...usedPorts(operator.inner, 'from', INPUT_EDGE));
  outputs.push(...usedPorts(operator.inner, 'to', OUTPUT_EDGE));
  return {
    inputs: expandPorts(definition.inputs, inputs),
    outputs: expandPorts(definition.outputs, outputs),
  };
}

/** The ports on the edges of the top canvas, or of a Nest's canvas given the Nest's own ports. */
export function edgePorts(canvas: Canvas, nest?: Ports): Ports {
  return (
    nest ?? { inputs: [], outputs: expandPorts(MANY_OUTPUTS, usedPorts(canvas, 'to', OUTPUT_EDGE)) }
  );
}

/** The operators that `start` feeds, directly or not. It is among them only on a cycle. */
export function downstreamOf(canvas: Canvas, start: string): Set<string> {
  const next = new Map<string, string[]>();
  for (const { from, to } of canvas.wires) {
    const source = ownerOf(from);
    next.set(source, [...(next.get(source) ?? []), ownerOf(to)]);
  }
  const reached = new Set(next.get(start));
  for (const operator of reached) next.get(operator)?.forEach((each) => reached.add(each));
  return reached;
}

function findPort(
  key: string,
  side: keyof Ports,
  canvas: Canvas,
  catalogue: Catalogue,
): Port | undefined {
  const { operator: id, port } = splitPort(key);
  if (id === (side === 'outputs' ? INPUT_EDGE : OUTPUT_EDGE)) {
    const edge = side === 'outputs' ? MANY_INPUTS : MANY_OUTPUTS;
    return expandPorts(edge, [port]).find((each) => each.id === port);
  }
  const operator = canvas.operators.find((each) => each.id === id);
  return operator && portsOf(operator, canvas, catalogue)[side].find((each) => each.id === port);
}

/** Why a wire cannot be added, or nothing when it can. */
export function refusalOf(wire: Wire, canvas: Canvas, catalogue: Catalogue): string | undefined {
  const from = findPort(wire.from, 'outputs', canvas, catalogue);
  const to = findPort(wire.to, 'inputs', canvas, catalogue);
  if (!from || !to) return 'A wire runs from an output, on the right, to an input, on the left.';
  if (from.kind !== to.kind)
    return 'A round port carries rows, and a square one only the order of steps. They cannot be joined.';
  const source = ownerOf(wire.from);
  const target = ownerOf(wire.to);
  if (source === target || downstreamOf(canvas, target).has(source)) {
    return 'This wire would make a cycle: an operator cannot depend on its own result.';
  }
  return undefined;
}
