// What follows FROM.
import { sameName } from '../../../operators/core/columns';
import { select } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import { comparison } from './expressions';
import { subquery } from './layers';
import { outputs, type Relation } from './relation';
import { findVisible, type Scope, type Visible } from './scope';
import type { Expression, Source } from './syntax';
import { inTurn, unsupported, type Value } from './value';

interface Rows extends Pick<Relation, 'from' | 'order'> {
  columns: Visible[];
}

/** Finds a table that a query names. */
export type Tables = (name: string) => Relation | undefined;

function visible({ from, order, fields }: Relation, table?: string, names: string[] = []): Rows {
  return {
    from,
    order,
    columns: fields.map((value, at) => ({ table, name: names[at] ?? value.name, value })),
  };
}

/** The columns as they are named within a join, which calls its sides `l` and `r`. */
const onSide = (side: string, { columns }: Rows): Visible[] =>
  columns.map((column) => ({
    ...column,
    value: { sql: side + column.value.sql.slice(1), type: column.value.type },
  }));

/** The condition of a join, and its columns. USING merges each pair of keys into the left one. */
async function matched(
  source: Source,
  left: Visible[],
  right: Visible[],
  scope: Scope,
): Promise<[string, Visible[]]> {
  const columns = [...left, ...right];
  if (source.condition)
    return [(await scope.with({ columns }).condition(source.condition)).sql, columns];
  const tests = await inTurn(source.using_columns ?? [], async (name) => {
    const pair = [left, right].map((side) => findVisible(side, [name])?.column) as [
      Visible,
      Visible,
    ];
    const values = pair.map(({ value }) => value);
    pair[1].isMerged = true;
    if (source.join_type === 'RIGHT' || source.join_type === 'FULL')
      throw unsupported(`a ${source.join_type} JOIN with USING`);
    return (await comparison('COMPARE_EQUAL', values, scope)).sql;
  });
  return [tests.join(' AND ') || 'TRUE', columns];
}

async function joined(source: Source, tables: Tables, scope: Scope): Promise<Rows> {
  const { writer } = scope;
  const { dialect } = writer;
  const kind = source.join_type === 'OUTER' ? 'FULL' : (source.join_type ?? '');
  if (!['REGULAR', 'CROSS'].includes(source.ref_type ?? ''))
    throw unsupported(`a ${source.ref_type} join`);
  const [left, right] = (await inTurn([source.left, source.right], (side) =>
    rowsOf(side, tables, scope),
  )) as [Rows, Rows];
  const [l, r] = [`${left.from} AS l`, `${right.from} AS r`];
  const ofLeft = onSide('l', left);
  const [on, both] = await matched(
    { ...source, join_type: kind },
    ofLeft,
    onSide('r', right),
    scope,
  );
  const isFilter = kind === 'SEMI' || kind === 'ANTI';
  const columns = isFilter ? ofLeft : both;
  const { items, fields } = outputs(writer, columns, []);
  const exists = (other: string): string => `EXISTS (SELECT 1 FROM ${other} WHERE ${on})`;
  const join = (how: string): string => select(items, l, `${how} JOIN ${r} ON ${on}`);

  const query = (): string => {
    if (isFilter && dialect.kind === 'hive') return join(`LEFT ${kind}`);
    if (isFilter) return select(items, l, `WHERE ${kind === 'ANTI' ? 'NOT ' : ''}${exists(r)}`);
    if (kind !== 'FULL' || dialect.kind !== 'mysql') return join(kind);
    const alone = columns.map(({ value }, at) => (at < ofLeft.length ? 'NULL' : value.sql));
    return `${join('LEFT')}\nUNION ALL\n${select(alone, r, `WHERE NOT ${exists(l)}`)}`;
  };
  // A row that is kept or dropped whole stays the only one with its position.
  const keeps = (at: number): Value => ({
    ...(fields[at] as Value),
    isPosition: isFilter && left.columns[at]?.value.isPosition,
  });
  return {
    from: subquery(query()),
    order: [],
    columns: columns.map((column, at) => ({ ...column, value: keeps(at) })),
  };
}

export async function rowsOf(
  source: Source | undefined,
  tables: Tables,
  scope: Scope,
): Promise<Rows> {
  const { type = 'EMPTY', alias, table_name: name = '', column_name_alias: names } = source ?? {};
  if (type === 'EMPTY') return { from: '(SELECT 1 AS one)', order: [], columns: [] };
  if (source && type === 'JOIN') return joined(source, tables, scope);
  if (source?.subquery && type === 'SUBQUERY')
    return visible(await scope.subquery(source.subquery.node), alias, names);
  const table = type === 'BASE_TABLE' && !source?.schema_name && tables(name);
  if (table) return visible(table, alias ?? name, names);
  throw unsupported(
    type === 'BASE_TABLE'
      ? `the workspace’s table ${quoted(name)}, unless it is wired in`
      : `this kind of table (${type})`,
  );
}

/** The SELECT list with each `*` written out. */
export function withoutStars(
  list: readonly Expression[],
  columns: readonly Visible[],
): Expression[] {
  return list.flatMap((item) => {
    if (item.class !== 'STAR') return item;
    const { relation_name: table, exclude_list: excluded = [], replace_list: replaced = [] } = item;
    const isMeant = (column: Visible): boolean =>
      table ? sameName(column.table ?? '', table) : !column.isMerged;
    if (item.expr || !columns.some(isMeant)) throw unsupported('this use of *');
    return columns.flatMap((column, place): Expression[] => {
      const { name } = column;
      if (!isMeant(column) || excluded.some((each) => sameName(each, name))) return [];
      const replacement = replaced.find(({ key }) => sameName(key, name))?.value;
      return [
        replacement
          ? { ...replacement, alias: name }
          : { class: 'COLUMN_REF', type: 'COLUMN_REF', column_names: [name], place },
      ];
    });
  });
}
