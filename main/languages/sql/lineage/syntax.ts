// The parts of DuckDB's own parse, from `json_serialize_sql`, that tracing looks at.
import { isRecord } from '../../../../operators/core/fields';
import { literal } from '../../../../operators/core/sql';
import type { Session } from '../../../stores/tables/session';
import { withFilesSpelledOut } from './computed-files';

export interface Expression {
  class: string;
  type: string;
  alias?: string;
  column_names?: string[];
  index?: number;
  identifier?: string;
  literal?: { kind: string; text?: string };
  function_name?: string;
  arguments?: { name?: string; expression: Expression }[];
  filter?: Expression;
  orders?: { expression: Expression }[];
  order_bys?: { orders?: { expression: Expression }[] };
  qualified_name?: { path: string[] };
  syntax_type?: string;
  left?: Expression;
  child?: Expression;
  children?: Expression[];
  lhs?: Expression;
  expr?: Expression;
  subquery?: { node: Query };
  subquery_type?: string;
  relation_name?: string;
  exclude_list?: string[];
  qualified_exclude_list?: unknown[];
  replace_list?: { key: string; value: Expression }[];
  rename_list?: { key: { column: string }; value: string }[];
}

export interface Table {
  type: string;
  alias?: string;
  column_name_alias?: string[];
  table_name?: string;
  qualified_name?: { path: string[] };
  subquery?: { node: Query };
  function?: Expression;
  with_ordinality?: string;
  values?: Expression[][];
  left?: Table;
  right?: Table;
  join_type?: string;
  ref_type?: string;
  using_columns?: string[];
  source?: Table;
  unpivot_names?: string[];
  pivots?: { unpivot_names?: string[]; entries: { star_expr?: Expression }[] }[];
}

export interface NamedPart {
  key: string;
  value: { aliases?: string[]; query_node: Query };
}

export interface Query {
  type: string;
  cte_map?: { map?: NamedPart[] };
  select_list?: Expression[];
  from_table?: Table;
  setop_type?: string;
  children?: Query[];
  cte_name?: string;
  aliases?: string[];
  left?: Query;
  right?: Query;
}

/** Nothing for a text that is not one query. */
export async function parseQueries(
  session: Session,
  texts: readonly string[],
): Promise<(Query | undefined)[]> {
  if (texts.length === 0) return [];
  const spelled: string[] = [];
  for (const text of texts) spelled.push(await withFilesSpelledOut(session, text));
  const rows =
    await session.cells(`SELECT json_serialize_sql(text, skip_null := true, skip_empty := true, skip_default := true)
    FROM unnest([${spelled.map(literal).join(', ')}]) AS given(text)`);
  return rows.map(
    ([json]) =>
      (JSON.parse(json as string) as { statements?: { node: Query }[] }).statements?.[0]?.node,
  );
}

/** The outermost nodes under `node` that pass a test. */
export function within<Found>(
  node: unknown,
  test: (candidate: Record<string, unknown>) => boolean,
  found: Found[] = [],
): Found[] {
  for (const child of Array.isArray(node) || isRecord(node) ? Object.values(node) : []) {
    if (isRecord(child) && test(child)) found.push(child as Found);
    else within(child, test, found);
  }
  return found;
}

/** The nodes under `node` that pass a test, at any depth. */
export function everywhere<Found>(
  node: unknown,
  test: (candidate: Record<string, unknown>) => boolean,
): Found[] {
  return within<Found>(node, test).flatMap((each) => [each, ...everywhere<Found>(each, test)]);
}

export const operandsOf = (expression: Expression): Expression[] =>
  within(expression, (node) => 'class' in node);
