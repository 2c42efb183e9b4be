// Changes to a process. Each works in place on a draft, and knows nothing of the window.
import { catalogue } from '../../../operators/catalogue';
import { freeName } from '../../../operators/core/columns';
import type { RawSettings } from '../../../operators/core/fields';
import { ownerOf, portKey, splitPort, type PortKind } from '../../../operators/core/ports';
import type { Fix, SettingPath } from '../../../operators/core/problem';
import {
  allOperators,
  emptyCanvas,
  INPUT_EDGE,
  OUTPUT_EDGE,
  type Canvas,
  type Operator,
  type Point,
  type Process,
  type Wire,
} from '../../../operators/core/process';
import { downstreamOf, edgePorts, portsOf } from '../../../operators/core/wiring';
import type { NewOperator } from '../../ui/dragging';
import { freePlace, snapped, STRIDE } from './geometry';

export const wireId = ({ from, to }: Wire): string => `${from}>${to}`;

/** The Nests along `trail`, for as far as they still exist. */
export function nestsAlong(process: Process, trail: readonly string[]): Operator[] {
  const nests: Operator[] = [];
  for (const id of trail) {
    const nest = (nests.at(-1)?.inner ?? process).operators.find((operator) => operator.id === id);
    if (!nest?.inner) break;
    nests.push(nest);
  }
  return nests;
}

export function canvasAt(process: Process, trail: readonly string[]): Canvas {
  return nestsAlong(process, trail).at(-1)?.inner ?? process;
}

/** The ids of the Nests that lead to an operator. */
export function trailTo(canvas: Canvas, id: string): string[] | undefined {
  for (const operator of canvas.operators) {
    if (operator.id === id) return [];
    const rest = operator.inner && trailTo(operator.inner, id);
    if (rest) return [operator.id, ...rest];
  }
  return undefined;
}

export function findOperator(process: Process, id: string | undefined): Operator | undefined {
  return allOperators(process).find((operator) => operator.id === id);
}

export function idsIn(canvas: Canvas): string[] {
  const inner = canvas.operators.flatMap((operator) =>
    operator.inner ? idsIn(operator.inner) : [],
  );
  return [...canvas.operators, ...canvas.notes].map(({ id }) => id).concat(inner);
}

export function addOperator(
  process: Process,
  canvas: Canvas,
  { type, name, settings = {} }: NewOperator,
  at: Point,
): Operator {
  const definition = catalogue.get(type);
  const operator: Operator = {
    id: freeName(type.replaceAll('-', '_'), idsIn(process)),
    type,
    version: definition?.version ?? 1,
    ...(name && { name }),
    position: snapped(at),
    settings,
    ...(definition && !definition.compile && { inner: emptyCanvas() }),
  };
  canvas.operators.push(operator);
  return operator;
}

/** What the wire at a port carries. An operator's ports are all of one kind. */
export function kindAt(canvas: Canvas | undefined, port: string | undefined): PortKind | undefined {
  if (!port) return undefined;
  const type = canvas?.operators.find(({ id }) => id === ownerOf(port))?.type;
  return catalogue.get(type ?? '')?.perform ? 'order' : 'table';
}

/** An input takes one wire, so this one replaces any that was there. */
export function connect(canvas: Canvas, wire: Wire): void {
  if (kindAt(canvas, wire.from) !== kindAt(canvas, wire.to)) return;
  canvas.wires = [...canvas.wires.filter(({ to }) => to !== wire.to), wire];
}

export function firstPort(
  canvas: Canvas,
  operator: Operator,
  side: 'inputs' | 'outputs',
): string | undefined {
  const [port] = portsOf(operator, canvas, catalogue)[side];
  return port && portKey(operator.id, port.id);
}

/** The first port of the right edge that nothing is wired to. */
export function spareResult(canvas: Canvas): string {
  const ports = edgePorts(canvas).outputs.map(({ id }) => portKey(OUTPUT_EDGE, id));
  return (
    ports.find((port) => !canvas.wires.some(({ to }) => to === port)) ??
    portKey(OUTPUT_EDGE, 'out1')
  );
}

/** Routes a wire through an operator, and moves what follows out of its way. */
export function insertOnWire(canvas: Canvas, operator: Operator, { from, to }: Wire): void {
  const [input, output] = [
    firstPort(canvas, operator, 'inputs'),
    firstPort(canvas, operator, 'outputs'),
  ];
  if (!input || !output || kindAt(canvas, input) !== kindAt(canvas, from)) return;
  connect(canvas, { from, to: input });
  connect(canvas, { from: output, to });
  const positionOf = (port: string): Point | undefined =>
    canvas.operators.find(({ id }) => id === ownerOf(port))?.position;
  const [before, after] = [positionOf(from), positionOf(to)];
  const isLevel = (other: Point): boolean => Math.abs(other.y - operator.position.y) < 72;
  if (before && isLevel(before))
    operator.position = { x: Math.max(operator.position.x, before.x + STRIDE.x), y: before.y };
  const shift = after && isLevel(after) ? operator.position.x + STRIDE.x - after.x : 0;
  const following = downstreamOf(canvas, operator.id);
  for (const each of canvas.operators)
    if (shift > 0 && following.has(each.id)) each.position.x += shift;
}

/** Removes operators, notes and wires. An operator taken out of a line leaves the line joined. */
export function remove(canvas: Canvas, ids: readonly string[]): void {
  canvas.wires = canvas.wires.filter((wire) => !ids.includes(wireId(wire)));
  for (const operator of canvas.operators.filter(({ id }) => ids.includes(id))) {
    const [feed, otherFeed] = canvas.wires.filter(({ to }) => ownerOf(to) === operator.id);
    const output = firstPort(canvas, operator, 'outputs');
    canvas.wires = canvas.wires
      .map((wire) =>
        feed && !otherFeed && wire.from === output ? { from: feed.from, to: wire.to } : wire,
      )
      .filter(({ from, to }) => ownerOf(from) !== operator.id && ownerOf(to) !== operator.id);
  }
  canvas.operators = canvas.operators.filter(({ id }) => !ids.includes(id));
  canvas.notes = canvas.notes.filter(({ id }) => !ids.includes(id));
}

/** The chosen operators and notes, with the wires among them. */
export function partOf(canvas: Canvas, ids: readonly string[]): Canvas {
  return {
    operators: canvas.operators.filter(({ id }) => ids.includes(id)),
    wires: canvas.wires.filter(
      ({ from, to }) => ids.includes(ownerOf(from)) && ids.includes(ownerOf(to)),
    ),
    notes: canvas.notes.filter(({ id }) => ids.includes(id)),
  };
}

/** Moves the chosen operators into a new Nest, with a port for each wire that crosses its edge. */
export function wrapInNest(process: Process, canvas: Canvas, ids: readonly string[]): Operator {
  const inner = partOf(canvas, ids);
  const [corner] = inner.operators
    .map(({ position }) => position)
    .toSorted((a, b) => a.x - b.x || a.y - b.y);
  const nest = addOperator(process, canvas, { type: 'nest' }, corner ?? { x: 0, y: 0 });
  const sources = { in: [] as string[], out: [] as string[] };
  const outer: Wire[] = [];
  for (const { from, to } of canvas.wires) {
    const [leaves, enters] = [ids.includes(ownerOf(from)), ids.includes(ownerOf(to))];
    if (!leaves && !enters) outer.push({ from, to });
    if (leaves === enters) continue;
    const side = enters ? 'in' : 'out';
    const isNew = !sources[side].includes(from);
    if (isNew) sources[side].push(from);
    const port = `${side}${sources[side].indexOf(from) + 1}`;
    if (isNew)
      (enters ? outer : inner.wires).push({
        from,
        to: portKey(enters ? nest.id : OUTPUT_EDGE, port),
      });
    (enters ? inner.wires : outer).push({ from: portKey(enters ? INPUT_EDGE : nest.id, port), to });
  }
  nest.inner = inner;
  canvas.wires = outer;
  canvas.operators = canvas.operators.filter(({ id }) => !ids.includes(id));
  canvas.notes = canvas.notes.filter(({ id }) => !ids.includes(id));
  return nest;
}

function withFreshIds(part: Canvas, taken: string[]): Canvas {
  const fresh = new Map<string, string>();
  for (const { id } of [...part.operators, ...part.notes]) {
    fresh.set(id, freeName(id.replace(/_\d+$/, ''), taken));
    taken.push(fresh.get(id) ?? id);
  }
  const renamed = (port: string): string =>
    portKey(fresh.get(ownerOf(port)) ?? ownerOf(port), splitPort(port).port);
  return {
    operators: part.operators.map((operator) => ({
      ...operator,
      id: fresh.get(operator.id) ?? operator.id,
      ...(operator.inner && { inner: withFreshIds(operator.inner, taken) }),
    })),
    wires: part.wires.map(({ from, to }) => ({ from: renamed(from), to: renamed(to) })),
    notes: part.notes.map((note) => ({ ...note, id: fresh.get(note.id) ?? note.id })),
  };
}

/** Adds a copied part below whatever is in its way, with the parameters it brings. Returns its ids. */
export function paste(process: Process, canvas: Canvas, copied: Process): string[] {
  const part = withFreshIds(copied, idsIn(process));
  const items = [...part.operators, ...part.notes];
  const top = Math.min(...items.map(({ position }) => position.y));
  const isInTheWay = items.some(
    ({ position }) => freePlace(canvas, position).y !== snapped(position).y,
  );
  const bottom = Math.max(...canvas.operators.map(({ position }) => position.y));
  for (const item of items)
    item.position = {
      x: item.position.x,
      y: item.position.y + (isInTheWay ? bottom + STRIDE.y - top : 0),
    };
  canvas.operators.push(...part.operators);
  canvas.wires.push(...part.wires);
  canvas.notes.push(...part.notes);
  process.parameters.push(
    ...copied.parameters.filter(
      ({ name }) => !process.parameters.some((each) => each.name === name),
    ),
  );
  return items.map(({ id }) => id);
}

/** Sets one setting, however deep. `undefined` removes it. */
export function setSetting(settings: RawSettings, path: SettingPath, value: unknown): void {
  let holder = settings;
  for (const [depth, part] of path.slice(0, -1).entries()) {
    holder = (holder[part] ??= typeof path[depth + 1] === 'number' ? [] : {}) as RawSettings;
  }
  const last = path.at(-1) ?? '';
  if (value === undefined) delete holder[last];
  else holder[last] = value;
}

export function applyFix(process: Process, id: string, fix: Fix): void {
  const canvas = canvasAt(process, trailTo(process, id) ?? []);
  const operator = findOperator(process, id);
  if (!operator) return;
  if (fix.kind === 'set') return setSetting(operator.settings, fix.setting, fix.value);
  const to = portKey(id, fix.input);
  if (fix.kind === 'connect') return connect(canvas, { from: fix.from, to });
  const wire = canvas.wires.find((each) => each.to === to);
  const place = freePlace(canvas, { x: operator.position.x - STRIDE.x, y: operator.position.y });
  if (wire) insertOnWire(canvas, addOperator(process, canvas, fix, place), wire);
}
