import { graphlib, layout } from '@dagrejs/dagre';
import type { Lineage, LineageNode } from '../../main/contract/catalog';
import type { Point } from '../../operators/core/process';

export const [WIDTH, HEAD, ROW] = [156, 50, 20];
const [MARGIN, PADDING, MOST_COLUMNS] = [14, 5, 12];

export interface Card extends Point {
  node: LineageNode;
  height: number;
  columns: LineageNode['columns'];
  /** Columns that there is no room for. Their wires meet at the last row. */
  hidden: number;
}

interface Wire {
  path: string;
  write: number;
  /** It joins two datasets, where columns were asked for and are not known. */
  isVague: boolean;
}

function cardFor(node: LineageNode, withColumns: boolean): Card {
  const all = withColumns ? node.columns : [];
  const columns = all.length > MOST_COLUMNS ? all.slice(0, MOST_COLUMNS - 1) : all;
  const rows = Math.min(all.length, MOST_COLUMNS);
  const height = HEAD + (rows && rows * ROW + 2 * PADDING);
  return { node, x: 0, y: 0, height, columns, hidden: all.length - columns.length };
}

function levelOf({ y, columns }: Card, column: string | undefined): number {
  if (column === undefined) return y + HEAD / 2;
  const at = columns.findIndex(({ name }) => name === column);
  return y + HEAD + PADDING + ((at < 0 ? columns.length : at) + 0.5) * ROW;
}

/** Sources on the left. `bends` take a long wire around the cards between its ends. */
function curve(start: Point, bends: Point[], end: Point): string {
  const points = [
    start,
    ...bends.flatMap(({ x, y }) => [
      { x: x - WIDTH / 2, y },
      { x: x + WIDTH / 2, y },
    ]),
    end,
  ];
  const parts = points.slice(1).map(({ x, y }, at) => {
    const before = points[at] as Point;
    const reach = Math.min(40, Math.abs(x - before.x) / 2);
    return `C${before.x + reach},${before.y} ${x - reach},${y} ${x},${y}`;
  });
  return `M${start.x},${start.y} ${parts.join(' ')}`;
}

export function layOut(
  { nodes, edges }: Lineage,
  withColumns: boolean,
): { cards: Card[]; wires: Wire[]; width: number; height: number } {
  const cards = nodes.map((node) => cardFor(node, withColumns));
  const graph = new graphlib.Graph().setGraph({
    rankdir: 'LR',
    ranksep: withColumns ? 72 : 36,
    nodesep: 16,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const [at, { height }] of cards.entries())
    graph.setNode(String(at), { width: WIDTH, height });
  for (const { from, to } of edges) graph.setEdge(String(from), String(to), {});
  layout(graph);
  for (const [at, card] of cards.entries()) {
    const { x, y } = graph.node(String(at)) as Point;
    [card.x, card.y] = [x - WIDTH / 2, y - card.height / 2];
  }
  const ranks = new Set(cards.map(({ x }) => Math.round(x + WIDTH / 2)));
  const wires = edges.flatMap(({ from, to, links, write }) => {
    const [source, target] = [cards[from] as Card, cards[to] as Card];
    const { points } = graph.edge(String(from), String(to)) as { points: Point[] };
    const bends =
      source.x < target.x ? points.slice(1, -1).filter(({ x }) => ranks.has(Math.round(x))) : [];
    const drawn: typeof links = withColumns && links.length > 0 ? links : [{}];
    return drawn.map((link) => ({
      path: curve({ x: source.x + WIDTH, y: levelOf(source, link.from) }, bends, {
        x: target.x,
        y: levelOf(target, link.to),
      }),
      write,
      isVague: withColumns && !(link.from && link.to),
    }));
  });
  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  return {
    cards,
    wires: [...new Map(wires.map((wire) => [wire.path, wire])).values()],
    width,
    height,
  };
}
