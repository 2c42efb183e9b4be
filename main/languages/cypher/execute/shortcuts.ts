import { NONE } from '../../../stores/graph/columns';
import type { Hop } from '../plan/steps';
import { Entity } from '../values';
import type { Context, Stage } from './context';
import { satisfies } from './expressions';
import {
  idAt,
  neighbours,
  propertyTest,
  relationshipsTaken,
  takenBy,
  type Visit,
} from './traversal';

/** Each node within reach, once: breadth first, where listing every path could take for ever. */
export function reach(hop: Hop, context: Context): Stage {
  const { labels, length: { min, max } = { min: 1, max: 1 } } = hop.relationship;
  const around = neighbours(context, labels, hop.direction);
  const testFor = propertyTest(hop, context);
  const isUndirected = hop.direction === 'both';
  let seen = new Uint8Array();
  /** In the order of their discovery, with the relationship by which each one's way left the start. */
  let [reached, branches]: [number[], number[]] = [[], []];
  /** Without a direction: each node's place in `reached`. */
  let placeOf = new Int32Array();
  return (next) => (row) => {
    const start = idAt(row, hop.from);
    const target = hop.into ? idAt(row, hop.to) : NONE;
    const [taken, test] = [takenBy(hop, row), testFor(row)];
    for (const node of reached) seen[node] = 0;
    if (seen.length < context.graph.size('node')) {
      seen = new Uint8Array(context.graph.size('node') * 2);
      if (isUndirected) placeOf = new Int32Array(seen.length);
    }
    [reached, branches] = [[start], [NONE]];
    seen[start] = 1;
    let [at, depth, levelEnd, more, gaveStart] = [0, 0, 1, true, min === 0];
    const give = (node: number): boolean => {
      if (hop.into && node !== target) return true;
      row[hop.to] = new Entity('node', node);
      more = next(row);
      return more && !hop.into;
    };
    /** Without a direction, the way back to the start must not be the way out. */
    const closesCycle = (id: number, node: number, branch: number): boolean => {
      if (node === start) return !isUndirected || at === 0 || id !== branch;
      if (!isUndirected) return false;
      const place = placeOf[node] as number;
      return branches[place] !== branch && 2 * depth + (place < levelEnd ? 1 : 2) <= max;
    };
    const visit: Visit = (id, node) => {
      if (taken.has(id) || !test(id)) return true;
      const branch = at === 0 ? id : (branches[at] as number);
      if (seen[node]) {
        if (gaveStart || !closesCycle(id, node, branch)) return true;
        gaveStart = true;
        return give(start);
      }
      seen[node] = 1;
      if (isUndirected) placeOf[node] = reached.length;
      reached.push(node);
      branches.push(branch);
      return give(node);
    };
    if (min === 0 && !give(start)) return more;
    for (; depth < max && at < levelEnd; depth++, levelEnd = reached.length)
      for (; at < levelEnd; at++) if (!around(reached[at] as number, visit)) return more;
    return true;
  };
}

/** Puts the number of relationships in the relationship's slot, instead of giving a row for each. */
export function countRelationships(hop: Hop, context: Context): Stage {
  const {
    graph,
    transaction: { counts },
  } = context;
  const {
    relationship: { slot, labels },
    direction,
  } = hop;
  const around = neighbours(context, labels, direction);
  const isAround = (id: number, node: number): boolean =>
    ((direction !== 'in' && graph.startOf.at(id) === node) ||
      (direction !== 'out' && graph.endOf.at(id) === node)) &&
    (!labels || satisfies(labels, [graph.type(id)]));
  // One more than each node's count, so that 0 means not counted yet.
  let known: Int32Array | undefined;
  return (next) => (row) => {
    const node = idAt(row, hop.from);
    known ??= new Int32Array(graph.size('node'));
    let count =
      counts.relationshipsCreated + counts.relationshipsDeleted > 0 ? -1 : (known[node] ?? 0) - 1;
    if (count < 0) {
      count = 0;
      around(node, () => ++count > 0);
      known[node] = count + 1;
    }
    for (const other of hop.unlike)
      for (const id of relationshipsTaken(row, other)) if (isAround(id, node)) count--;
    row[slot] = BigInt(count);
    return count === 0 || next(row);
  };
}
