import { quoted } from '../../../../operators/core/wording';
import type { Graph } from '../../../stores/graph/graph';
import type { Query } from '../ast';
import { clauseExpressions, clausesOf, descendants, possibleLabels } from '../walk';

/** Warnings of names that can match nothing, which are most often misspelt. */
export function unknownNames(query: Query, graph: Graph): string[] {
  const warnings = new Set<string>();
  const check = (what: string, used: string[], known: string[], always: boolean): void => {
    for (const name of used.filter((each) => !known.includes(each))) {
      const alike = known.find((each) => each.toLowerCase() === name.toLowerCase());
      if (alike || always)
        warnings.add(
          `The graph has no ${what} ${quoted(name)}.${alike ? ` Did you mean ${quoted(alike)}?` : ''}`,
        );
    }
  };
  const clauses = clausesOf(query);
  const paths = clauses.flatMap((clause) => (clause.kind === 'match' ? clause.paths : []));
  const [nodes, relationships] = [
    paths.flatMap((path) => path.nodes),
    paths.flatMap((path) => path.relationships),
  ];
  const labelsOf = (elements: typeof nodes): string[] =>
    elements.flatMap(({ labels }) => possibleLabels(labels) ?? []);
  check('label', labelsOf(nodes), graph.labelSets.items.flat(), true);
  check('relationship type', labelsOf(relationships), graph.types.items, true);
  const keys = [...graph.properties.node.keys, ...graph.properties.relationship.keys];
  const matched = [...nodes, ...relationships].flatMap(({ properties }) =>
    properties?.kind === 'map' ? properties.keys : [],
  );
  check('property', matched, keys, true);
  // What is read with a dot may be a field of a map or a date, so only a near miss is pointed out.
  const read = clauses
    .flatMap(clauseExpressions)
    .flatMap(descendants)
    .flatMap((each) => (each.kind === 'property' && !each.ofMap ? each.key : []));
  check('property', read, keys, false);
  return [...warnings];
}
