import { sameName } from '../../../operators/core/columns';
import { similarNames } from '../../../operators/core/similar-names';
import { listed, quoted } from '../../../operators/core/wording';
import type { Syntax } from './syntax';
import type { Field, Value } from './types';

export interface ScopeColumn extends Value {
  name: string;
  /** The table or alias that it can be qualified by. */
  table: string;
  /** Reached only through its table, as each side of a USING key is. */
  isHidden?: boolean;
}

/** A translated query, or anything else that can stand after FROM once bracketed. */
export interface Query {
  sql: string;
  columns: Field[];
}

/** What an expression can name. */
export interface Scope {
  columns: ScopeColumn[];
  /** The select list's names, where a clause may use them. They come before the columns. */
  aliases?: (Value & { name: string })[];
  /** The WINDOW clause's definitions. */
  windows?: Map<string, Syntax>;
  outer?: Scope;
  /** Translates a subquery that can see this scope. */
  subquery(node: Syntax, outer: Scope): Query;
}

/** The column that a dotted name begins with, and the struct fields that follow it. */
export function lookUp(scope: Scope, node: Syntax): { column: Value; fields: string[] } {
  const { names } = node;
  for (let level: Scope | undefined = scope; level; level = level.outer) {
    const alias =
      level === scope
        ? level.aliases?.find(({ name }) => sameName(name, names[0] ?? ''))
        : undefined;
    if (alias && names.length === 1) return { column: alias, fields: [] };
    // As `table.column`, as `column`, then as `database.table.column`.
    for (const at of [1, 0, 2]) {
      const [column, rival] = level.columns.filter(
        ({ name, table, isHidden }) =>
          sameName(name, names[at] ?? '') &&
          (at === 0 ? !isHidden : sameName(table, names[at - 1] ?? '')),
      );
      if (column && rival)
        node.fail(
          `${quoted(node.name)} could be more than one column.`,
          `Say whose it is, as in ${column.table}.${column.name}.`,
        );
      if (column) return { column, fields: names.slice(at + 1) };
    }
  }
  const known = scope.columns.map(({ name }) => name);
  const similar = similarNames(names.at(-1) ?? '', [...new Set(known)]);
  const hint = similar.length
    ? `Did you mean ${similar.join(' or ')}?`
    : known.length
      ? `There are ${listed(known)}.`
      : undefined;
  return node.fail(`There is no column ${quoted(node.name)}.`, hint, 'missing-column');
}
