import { counted } from '../../../operators/core/wording';
import {
  MOST_DRAWN_NODES,
  MOST_DRAWN_RELATIONSHIPS,
  type DrawnNode,
  type Picture,
} from '../../contract/graph';
import type { Cell } from '../../contract/results';
import {
  Entity,
  isScalar,
  literalText,
  Path,
  scalarText,
  typeOf,
  type Value,
} from '../../languages/cypher/values';
import type { Graph } from '../../stores/graph/graph';
import { Moment } from '../../stores/graph/temporal';
import type { Counts } from '../../stores/graph/transaction';
import type { RowsFile } from './rows-file';

const COLUMN_TYPES: Record<string, string> = {
  integer: 'BIGINT',
  float: 'DOUBLE',
  string: 'VARCHAR',
  boolean: 'BOOLEAN',
  date: 'DATE',
  localdatetime: 'TIMESTAMP',
};

/** The narrowest column type that holds every value exactly. JSON holds anything. */
export function columnType(all: Value[]): string {
  const values = all.filter((value) => value !== null);
  const types = new Set(values.map(typeOf));
  const [type = 'string'] = types;
  if (
    types.size === 2 &&
    values.every(
      (value) =>
        typeof value === 'number' ||
        (typeof value === 'bigint' && Number.isSafeInteger(Number(value))),
    )
  )
    return 'DOUBLE';
  if (types.size > 1) return 'JSON';
  if (type === 'list') {
    const items = columnType((values as Value[][]).flat());
    return items === 'JSON' ? items : `${items}[]`;
  }
  const fits = (value: Value): boolean =>
    !(value instanceof Moment) || (value.nano % 1000 === 0 && /^\d{4}-/.test(value.toString()));
  return (
    (values.every(fits) && COLUMN_TYPES[type]) || (values.every(isScalar) ? 'VARCHAR' : 'JSON')
  );
}

export function jsonOf(graph: Graph, value: Value): string {
  const inner = (each: Value): string => jsonOf(graph, each);
  const object = (entries: Iterable<[string, Value]>): string =>
    `{${Array.from(entries, ([key, each]) => `${JSON.stringify(key)}:${inner(each)}`).join()}}`;
  if (value === null || typeof value === 'boolean') return String(value);
  if (isScalar(value)) {
    const isPlain =
      typeof value === 'bigint' ? Number.isSafeInteger(Number(value)) : Number.isFinite(value);
    return isPlain ? scalarText(value) : JSON.stringify(scalarText(value));
  }
  if (Array.isArray(value)) return `[${value.map(inner).join()}]`;
  if (value instanceof Map) return object(value);
  if (value instanceof Path)
    return object([
      ['nodes', value.nodes],
      ['relationships', value.relationships],
    ]);
  const { owner, id } = value;
  const own =
    owner === 'node'
      ? { labels: [...graph.labels(id)] }
      : {
          type: graph.type(id),
          start: BigInt(graph.startOf.at(id)),
          end: BigInt(graph.endOf.at(id)),
        };
  return object(
    Object.entries({
      ...own,
      properties: new Map(graph.properties[owner].entries(id)),
      id: BigInt(id),
    }) as [string, Value][],
  );
}

/** In columns of these types, `jsonOf` spells a value as a page of a result does. */
export function plainCells({ columns, unwritten }: RowsFile): Cell[][] | undefined {
  return columns.every(({ type }) => /^(BIGINT|DOUBLE|VARCHAR|BOOLEAN)$/.test(type))
    ? unwritten?.map((line) => Object.values(JSON.parse(line) as Record<string, Cell>))
    : undefined;
}

/** Exactly the nodes and relationships in the rows, and the ends that those relationships need. */
export function pictureOf(graph: Graph, rows: Value[][]): Picture | undefined {
  const found = { node: new Set<number>(), relationship: new Set<number>() };
  const gather = (value: Value): void => {
    if (value instanceof Entity) found[value.owner].add(value.id);
    else if (value instanceof Path) value.entities.forEach(gather);
    else if (Array.isArray(value) || value instanceof Map) value.forEach(gather);
  };
  gather(rows);
  if (found.node.size + found.relationship.size === 0) return undefined;
  const nodes = new Set([...found.node].slice(0, MOST_DRAWN_NODES));
  const relationships: number[] = [];
  for (const id of found.relationship) {
    const lacking = [graph.startOf.at(id), graph.endOf.at(id)].filter((end) => !nodes.has(end));
    if (
      relationships.length >= MOST_DRAWN_RELATIONSHIPS ||
      nodes.size + lacking.length > MOST_DRAWN_NODES
    )
      continue;
    for (const end of lacking) nodes.add(end);
    relationships.push(id);
  }
  const properties = (owner: Entity['owner'], id: number): DrawnNode['properties'] =>
    graph.properties[owner].entries(id).map(([key, value]) => ({
      key,
      text: Array.isArray(value) ? literalText(value) : scalarText(value),
      literal: literalText(value),
    }));
  return {
    nodes: Array.from(nodes, (id) => ({
      id: String(id),
      labels: [...graph.labels(id)],
      properties: properties('node', id),
      implied: !found.node.has(id),
    })),
    relationships: relationships.map((id) => ({
      id: `r${id}`,
      type: graph.type(id),
      start: String(graph.startOf.at(id)),
      end: String(graph.endOf.at(id)),
      properties: properties('relationship', id),
    })),
    omitted: {
      nodes: Math.max(0, found.node.size - MOST_DRAWN_NODES),
      relationships: found.relationship.size - relationships.length,
    },
  };
}

export function changesOf(counts: Counts): string[] {
  const changes: [number, string, string, string?][] = [
    [counts.nodesCreated, 'created', 'node'],
    [counts.relationshipsCreated, 'created', 'relationship'],
    [counts.nodesDeleted, 'deleted', 'node'],
    [counts.relationshipsDeleted, 'deleted', 'relationship'],
    [counts.propertiesSet, 'set', 'property value'],
    [counts.labelsAdded, 'added', 'label'],
    [counts.labelsRemoved, 'removed', 'label'],
    [counts.rulesAdded, 'added', 'schema rule'],
    [counts.rulesRemoved, 'removed', 'schema rule'],
  ];
  return changes
    .filter(([count]) => count > 0)
    .map(([count, verb, noun]) => `${verb} ${counted(count, noun)}`);
}
