import type { Clause, Expression, PathPattern, SetItem, Statement } from './ast';
import { children, clausesOf } from './walk';

const mapsOf = (paths: PathPattern[]): Expression[] =>
  paths.flatMap(({ nodes, relationships }) =>
    [...nodes, ...relationships].flatMap(({ properties }) => properties ?? []),
  );

/** The variables that a clause fills, each with its value. A CSV record has none of the graph's. */
function bindingsOf(clause: Clause): [string, Expression | undefined][] {
  if (clause.kind === 'loadCsv') return [[clause.item.name, undefined]];
  if (clause.kind === 'unwind' || clause.kind === 'foreach')
    return [[clause.item.name, clause.list]];
  if (clause.kind !== 'with' && clause.kind !== 'return') return [];
  return clause.items.map(({ name, expression }) => [name, expression]);
}

function patternsOf(clause: Clause): PathPattern[] {
  if (clause.kind === 'merge') return [clause.path];
  return clause.kind === 'match' || clause.kind === 'create' ? clause.paths : [];
}

/** Whether a statement may put one property's value into another, so that tags must follow it. */
export function copiesProperties(statement: Statement): boolean {
  /** The variables that hold nothing from the graph. */
  const clean = new Set<string>();
  const isFromGraph = (value: Expression, item?: SetItem, locals: string[] = []): boolean => {
    if (value.kind === 'variable') return !clean.has(value.name) && !locals.includes(value.name);
    if (value.kind === 'pattern' || value.kind === 'subquery') return true;
    if (value.kind === 'call' && value.name === 'count') return false;
    if (item && isItsOwn(value, item)) return false;
    const own = [
      ...('item' in value ? [value.item.name] : []),
      ...('total' in value ? [value.total.name] : []),
    ];
    return children(value).some((child) => isFromGraph(child, item, [...locals, ...own]));
  };
  const sets = (items: SetItem[]): boolean =>
    items.some((item) => 'value' in item && isFromGraph(item.value, item));
  /** A name that has once held something of the graph's is not trusted again, whatever its scope. */
  const used = new Set<string>();
  const bind = (name: string, isClean: boolean): void => {
    if (!isClean) used.add(name);
    if (used.has(name)) clean.delete(name);
    else clean.add(name);
  };
  for (const clause of 'query' in statement ? clausesOf(statement.query) : []) {
    const paths = patternsOf(clause);
    for (const { variable } of paths.flatMap((path) => [
      path,
      ...path.nodes,
      ...path.relationships,
    ]))
      if (variable) bind(variable.name, false);
    if (clause.kind !== 'match' && mapsOf(paths).some((map) => isFromGraph(map))) return true;
    if (clause.kind === 'set' && sets(clause.items)) return true;
    if (clause.kind === 'merge' && sets([...clause.onCreate, ...clause.onMatch])) return true;
    const bound = bindingsOf(clause).map(
      ([name, value]) => [name, !value || !isFromGraph(value)] as const,
    );
    for (const [name, isClean] of bound) bind(name, isClean);
  }
  return false;
}

/** As in `SET n.visits = n.visits + 1`, where nothing moves. */
function isItsOwn(value: Expression, item: SetItem): boolean {
  if (item.kind !== 'setProperty' || value.kind !== 'property') return false;
  const { subject, key } = item;
  return (
    key.kind === 'literal' &&
    key.value === value.key &&
    subject.kind === 'variable' &&
    value.subject.kind === 'variable' &&
    subject.name === value.subject.name
  );
}
