import type { Catalogue } from '../../../operators/core/definition';
import { ownerOf, portKey, splitPort } from '../../../operators/core/ports';
import { SluiceError, type Problem } from '../../../operators/core/problem';
import {
  emptyCanvas,
  INPUT_EDGE,
  OUTPUT_EDGE,
  type Canvas,
  type Operator,
} from '../../../operators/core/process';
import { edgePorts, portsOf, titleOf, type Ports } from '../../../operators/core/wiring';
import { quoted } from '../../../operators/core/wording';

export interface Node {
  operator: Operator;
  ports: Ports;
  /** The canvas that the operator sits on. */
  canvas: Canvas;
  /** The Nests around it, outermost first. */
  nests: Operator[];
}

/** A port of an operator, or of the top canvas's edge. Inputs and outputs may share an id. */
export interface PortRef {
  side: keyof Ports;
  key: string;
}

const refKey = ({ side, key }: PortRef): string => `${side} ${key}`;

/** A process with its Nests and disabled operators seen through: who really feeds whom. */
export class FlatProcess {
  readonly nodes = new Map<string, Node>();
  /** The wired ports of the right edge, in order. */
  readonly results: PortRef[];
  /** Wires that join nothing, or compete for one input. */
  readonly faults: Problem[] = [];
  private readonly feeds = new Map<string, PortRef>();

  constructor(
    root: Canvas,
    private readonly catalogue: Catalogue,
  ) {
    this.add(root, undefined);
    this.results = edgePorts(root)
      .outputs.map(({ id }): PortRef => ({ side: 'inputs', key: portKey(OUTPUT_EDGE, id) }))
      .filter((port) => this.feeds.has(refKey(port)));
  }

  isEnabled({ operator, nests }: Node): boolean {
    return ![operator, ...nests].some((each) => each.disabled);
  }

  /** The operators that compute: those that are enabled, and are no Nest. */
  working(): Node[] {
    return [...this.nodes.values()].filter((node) => this.isEnabled(node) && !node.operator.inner);
  }

  /** The port that is wired straight into this one. */
  feedOf(port: PortRef): PortRef | undefined {
    return this.feeds.get(refKey(port));
  }

  /** Every port on the way back from `port` to the output that computes its rows, that one last. */
  trace(port: PortRef): PortRef[] {
    const path = [port];
    for (let at = port; ;) {
      const node = this.nodes.get(ownerOf(at.key));
      if (at.side === 'outputs' && node && !node.operator.disabled && !node.operator.inner)
        return path;
      const next =
        at.side === 'outputs' && node?.operator.disabled ? this.bypass(node, at) : this.feedOf(at);
      if (!next) throw this.deadEnd(at, node);
      if (path.some((each) => refKey(each) === refKey(next))) throw cycle(node?.operator.id);
      path.push((at = next));
    }
  }

  /** The output that computes a port's rows, as `operator.port`. */
  sourceOf(port: PortRef): string {
    return this.trace(port).at(-1)?.key ?? port.key;
  }

  /** The same, or nothing for a broken wire. The planner reports that if a run depends on it. */
  findSource(port: PortRef): string | undefined {
    try {
      return this.sourceOf(port);
    } catch {
      return undefined;
    }
  }

  title(id: string): string {
    const node = this.nodes.get(id);
    return node ? titleOf(node.operator, this.catalogue) : id;
  }

  /** A disabled operator hands its first input to its first output; a Nest does so for each pair. */
  private bypass({ operator, ports }: Node, output: PortRef): PortRef | undefined {
    const index = ports.outputs.findIndex(({ id }) => id === splitPort(output.key).port);
    const input = index === 0 || operator.inner ? ports.inputs[index] : undefined;
    return input && { side: 'inputs', key: portKey(operator.id, input.id) };
  }

  private deadEnd({ side, key }: PortRef, node: Node | undefined): SluiceError {
    const { operator, port } = splitPort(key);
    if (side === 'outputs' && node?.operator.disabled) {
      return new SluiceError('disabled', `It is disabled, so its port ${quoted(port)} is empty.`, {
        operator,
      });
    }
    const where =
      side === 'outputs' ? `the output ${quoted(port)} inside it` : `the input ${quoted(port)}`;
    return new SluiceError('unwired', `Nothing is wired to ${where}.`, { operator });
  }

  private add(canvas: Canvas, nest: Node | undefined): void {
    const here = new Map<string, Node>();
    for (const saved of canvas.operators) {
      // What an unknown operator holds is kept, but is not Sluice's to run.
      const definition = this.catalogue.get(saved.type);
      const holdsCanvas = definition && !definition.compile && saved.version <= definition.version;
      const inner = holdsCanvas ? (saved.inner ?? emptyCanvas()) : undefined;
      const nests = nest ? [...nest.nests, nest.operator] : [];
      const node = {
        operator: { ...saved, inner },
        ports: portsOf(saved, canvas, this.catalogue),
        canvas,
        nests,
      };
      here.set(saved.id, node);
      this.nodes.set(saved.id, node);
      if (inner) this.add(inner, node);
    }
    const edge = edgePorts(canvas, nest?.ports);
    const locate = (key: string, side: keyof Ports): PortRef | undefined => {
      const { operator, port } = splitPort(key);
      const has = (ports: Ports | undefined, at: keyof Ports): boolean =>
        ports?.[at].some(({ id }) => id === port) ?? false;
      if (operator !== (side === 'outputs' ? INPUT_EDGE : OUTPUT_EDGE)) {
        return has(here.get(operator)?.ports, side) ? { side, key } : undefined;
      }
      // Inside a Nest, the left edge is the Nest's inputs and the right edge its outputs.
      const outer = side === 'outputs' ? 'inputs' : 'outputs';
      if (!has(edge, outer)) return undefined;
      return nest ? { side: outer, key: portKey(nest.operator.id, port) } : { side, key };
    };
    for (const wire of canvas.wires) {
      const [from, to] = [locate(wire.from, 'outputs'), locate(wire.to, 'inputs')];
      if (from && to && !this.feeds.has(refKey(to))) this.feeds.set(refKey(to), from);
      else {
        const message =
          from && to
            ? `More than one wire ends at ${wire.to}.`
            : `A wire names the port ${from ? wire.to : wire.from}, which does not exist.`;
        const operator = [wire.to, wire.from].map((key) => ownerOf(key)).find((id) => here.has(id));
        this.faults.push({ code: 'bad-wire', severity: 'error', message, operator });
      }
    }
  }
}

export function cycle(operator: string | undefined): SluiceError {
  return new SluiceError('cycle', 'It depends on its own result: the wires form a cycle.', {
    operator,
    hint: 'Remove one wire of the cycle.',
  });
}
