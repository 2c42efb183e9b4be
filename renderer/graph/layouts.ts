import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Picture } from '../../main/contract/graph';
import type { Look, Scene } from './explorer-state';

type Positions = Scene['positions'];

const GAP = 130;
const SLICE_MS = 12;

/** Computed a slice at a time, so that the window stays alive. Nodes in `fixed` stay put. */
async function force(picture: Picture, fixed: Positions, signal: AbortSignal): Promise<Positions> {
  const { nodes, relationships } = picture;
  const isLarge = nodes.length > 1000;
  const start = isLarge || Object.keys(fixed).length > 0 ? {} : rings(picture);
  const points = nodes.map(({ id }) => ({
    id,
    fx: fixed[id]?.x,
    fy: fixed[id]?.y,
    x: start[id]?.x ?? Number.NaN,
    y: start[id]?.y ?? Number.NaN,
  }));
  const links = relationships.map(({ start, end }) => ({ source: start, target: end }));
  const simulation = forceSimulation(points)
    .stop()
    .alphaDecay(isLarge ? 0.07 : 0.025)
    .force(
      'link',
      forceLink<(typeof points)[number], (typeof links)[number]>(links)
        .id(({ id }) => id)
        .distance(GAP),
    )
    .force(
      'charge',
      forceManyBody()
        .strength(-320)
        .theta(isLarge ? 1.4 : 0.9),
    )
    .force('x', forceX().strength(0.03))
    .force('y', forceY().strength(0.08));
  while (simulation.alpha() > simulation.alphaMin() && !signal.aborted) {
    for (
      const end = performance.now() + SLICE_MS;
      performance.now() < end && simulation.alpha() > simulation.alphaMin();
    )
      simulation.tick();
    await new Promise((resolve) => setTimeout(resolve));
  }
  return Object.fromEntries(points.map(({ id, x, y }) => [id, { x, y }]));
}

/** A breadth-first forest from the nodes that nothing points to, with each parent above its children. */
function tree({ nodes, relationships }: Picture): Positions {
  const targets = new Map(nodes.map(({ id }) => [id, [] as string[]]));
  for (const { start, end } of relationships) targets.get(start)?.push(end);
  const pointedTo = new Set(relationships.map(({ end }) => end));
  const places = new Map<string, { depth: number; parent?: string; width: number; left: number }>();
  for (const { id } of nodes.toSorted(
    (a, b) => Number(pointedTo.has(a.id)) - Number(pointedTo.has(b.id)),
  )) {
    if (places.has(id)) continue;
    places.set(id, { depth: 0, width: 0, left: 0 });
    const queue = [id];
    for (const parent of queue) {
      for (const child of targets.get(parent) ?? []) {
        if (places.has(child)) continue;
        places.set(child, {
          depth: (places.get(parent)?.depth ?? 0) + 1,
          parent,
          width: 0,
          left: 0,
        });
        queue.push(child);
      }
    }
  }
  const top = { width: 0, left: 0 };
  const above = (parent = ''): typeof top => places.get(parent) ?? top;
  for (const place of [...places.values()].reverse())
    above(place.parent).width += place.width ||= 1;
  return Object.fromEntries(
    Array.from(places, ([id, place]) => {
      place.left = above(place.parent).left;
      above(place.parent).left += place.width;
      return [id, { x: (place.left + place.width / 2) * GAP, y: place.depth * GAP }];
    }),
  );
}

/** A tree bent round its busiest node. Forces cannot undo a crossing, so they start from this. */
function rings({ nodes, relationships, omitted }: Picture): Positions {
  const bothWays = relationships.flatMap((each) => [
    each,
    { ...each, start: each.end, end: each.start },
  ]);
  const degrees = new Map<string, number>();
  for (const { start } of bothWays) degrees.set(start, (degrees.get(start) ?? 0) + 1);
  const linked = nodes
    .filter(({ id }) => degrees.has(id))
    .sort((a, b) => (degrees.get(b.id) ?? 0) - (degrees.get(a.id) ?? 0));
  const places = Object.entries(tree({ nodes: linked, relationships: bothWays, omitted }));
  const width = Math.max(...places.map(([, { x }]) => x)) + GAP / 2;
  const hole = places.filter(([, { y }]) => y === 0).length > 1 ? GAP : 0;
  return Object.fromEntries(
    places.map(([id, { x, y }]) => {
      // A lone branch points to the right, where no caption hides its arrows.
      const angle = (2 * Math.PI * x) / width;
      return [id, { x: -(y + hole) * Math.cos(angle), y: (y + hole) * Math.sin(angle) }];
    }),
  );
}

function circle({ nodes }: Picture): Positions {
  const radius = Math.max(GAP, nodes.length * 12);
  const turn = (2 * Math.PI) / nodes.length;
  const sorted = nodes.toSorted((a, b) => a.labels.join().localeCompare(b.labels.join()));
  return Object.fromEntries(
    sorted.map(({ id }, at) => [
      id,
      { x: radius * Math.sin(at * turn), y: -radius * Math.cos(at * turn) },
    ]),
  );
}

export async function layOut(
  picture: Picture,
  layout: Look['layout'],
  fixed: Positions,
  signal: AbortSignal,
): Promise<Positions> {
  if (picture.nodes.every(({ id }) => fixed[id])) return fixed;
  return layout === 'force'
    ? force(picture, fixed, signal)
    : layout === 'tree'
      ? tree(picture)
      : circle(picture);
}
