import { sameName } from '../../../../operators/core/columns';
import { wildcard } from '../../../../operators/core/patterns';
import { backticked } from '../../../../operators/core/remote-sql';
import { identifier, literal, select } from '../../../../operators/core/sql';
import { quoted } from '../../../../operators/core/wording';
import { listing } from '../../sql/translation';
import { newSpec, sqlName, type HiveTable, type TableSpec } from '../catalog';
import { AGGREGATES } from '../functions/aggregates';
import { GENERATORS } from '../functions/generators';
import { SCALARS } from '../functions/scalar';
import { hiveString, type Syntax } from '../syntax';
import { hiveName } from '../types';
import { fieldsOf } from './partitions';
import type { Context, Plan } from './plan';
import { LAZY_SIMPLE } from './text-files';

type Row = [name: string, type: string, comment: string];

function columnRows(table: HiveTable): { own: Row[]; partitions: Row[] } {
  const rows = fieldsOf(table).map(({ name, type }): Row => [
    name,
    hiveName(type),
    table.spec?.columnComments[name] ?? '',
  ]);
  const isPartition = ([name]: Row): boolean => table.spec?.partitions.includes(name) ?? false;
  return { own: rows.filter((row) => !isPartition(row)), partitions: rows.filter(isPartition) };
}

const isPlainView = ({ isView, spec }: HiveTable): boolean =>
  isView && spec?.location === undefined;

function details(table: HiveTable, spec: TableSpec): Row[] {
  const entries: Record<string, string | undefined> = {
    'Database:': table.database,
    'Table:': table.table,
    'Table Type:': isPlainView(table)
      ? 'VIRTUAL_VIEW'
      : spec.location
        ? 'EXTERNAL_TABLE'
        : 'MANAGED_TABLE',
    'Comment:': spec.comment,
    'Location:': spec.location,
    'View Text:': spec.query,
    'Declared Format:': isPlainView(table) ? undefined : table.spec?.format,
    'Kept In:': table.isView ? undefined : 'the workspace’s tables, by column',
    'SerDe Library:':
      table.spec?.format === 'TEXTFILE' && !isPlainView(table)
        ? (spec.serde ?? LAZY_SIMPLE)
        : undefined,
    'Buckets:': spec.buckets,
  };
  const parameters = Object.entries({ ...spec.properties, ...spec.serdeProperties }).map(
    ([key, value]): Row => ['', key, hiveString(value).slice(1, -1)],
  );
  return [
    ['', '', ''],
    ['# Detailed Table Information', '', ''],
    ...Object.entries(entries).flatMap(([label, value]): Row[] =>
      value ? [[label, value, '']] : [],
    ),
    ...(parameters.length ? [['Table Parameters:', '', ''] satisfies Row, ...parameters] : []),
  ];
}

export function describe(node: Syntax, { catalog }: Context): Plan {
  const database = node.optional('dbSchemaName');
  if (database) return listing(['db_name'], [[catalog.database(database)]]);
  if (node.has('FUNCTION')) node.refuse('DESCRIBE FUNCTION', 'SHOW FUNCTIONS lists them.');
  const subject = node
    .allowing('tabPartColTypeExpr')
    .one('tabPartColTypeExpr')
    .allowing('tableName', 'extColumnName');
  const table = catalog.require(subject.one('tableName'));
  const { own, partitions } = columnRows(table);
  const names = ['col_name', 'data_type', 'comment'];
  const column = subject.optional('extColumnName');
  if (column)
    return listing(names, [
      [...own, ...partitions].find(([name]) => sameName(name, column.name)) ??
        column.fail(`There is no column ${quoted(column.name)}.`),
    ]);
  const rows = [
    ...own,
    ...partitions,
    ...(partitions.length
      ? [['', '', ''], ['# Partition Information', '', ''], ...partitions]
      : []),
  ];
  if (!node.has('FORMATTED') && !node.has('EXTENDED')) return listing(names, rows);
  const all = listing(names, [...rows, ...details(table, newSpec(table.spec))]);
  return table.isView
    ? all
    : {
        query: `${all.query} UNION ALL SELECT 'Rows:', CAST(count(*) AS VARCHAR), '' FROM ${sqlName(table)}`,
      };
}

function createText(table: HiveTable): string[] {
  const spec = newSpec(table.spec);
  const name = [table.database, table.table].map(backticked).join('.');
  if (isPlainView(table) && spec.query) return [`CREATE VIEW ${name} AS ${spec.query}`];
  const lines = (items: string[]): string[] =>
    items.map((item, at) => `  ${item}${at + 1 < items.length ? ',' : ')'}`);
  const columns = (rows: Row[]): string[] =>
    lines(
      rows.map(
        ([column, type, comment]) =>
          `${backticked(column)} ${type}${comment && ` COMMENT ${hiveString(comment)}`}`,
      ),
    );
  const properties = (heading: string, pairs: Record<string, string>): string[] =>
    Object.keys(pairs).length
      ? [
          `${heading} (`,
          ...lines(Object.entries(pairs).map((pair) => pair.map(hiveString).join('='))),
        ]
      : [];
  const { own, partitions } = columnRows(table);
  const hasRowFormat = spec.serde !== undefined || Object.keys(spec.serdeProperties).length > 0;
  return [
    `CREATE ${spec.location ? 'EXTERNAL ' : ''}TABLE ${name} (`,
    ...columns(own),
    ...(spec.comment ? [`COMMENT ${hiveString(spec.comment)}`] : []),
    ...(partitions.length ? ['PARTITIONED BY (', ...columns(partitions)] : []),
    ...(spec.buckets ? [spec.buckets] : []),
    ...(hasRowFormat
      ? [
          `ROW FORMAT SERDE ${hiveString(spec.serde ?? LAZY_SIMPLE)}`,
          ...properties('WITH SERDEPROPERTIES', spec.serdeProperties),
        ]
      : []),
    ...(table.spec ? [`STORED AS ${spec.format}`] : []),
    ...(spec.location ? [`LOCATION ${hiveString(spec.location)}`] : []),
    ...properties('TBLPROPERTIES', spec.properties),
  ];
}

/** One column of names, narrowed by the statement's pattern, in which `*` is any text and `|` is or. */
function names(node: Syntax, heading: string, all: string[]): Plan {
  const filter = node.deep('showStmtIdentifier')[0] ?? node.deep('functionNameForDDL')[0];
  const patterns = (filter ? (filter.strings[0] ?? filter.text) : (node.strings[0] ?? '*'))
    .replaceAll('%', '*')
    .split('|')
    .map(wildcard);
  return listing(
    [heading],
    all.filter((name) => patterns.some((pattern) => pattern.test(name))).map((name) => [name]),
  );
}

export function show(node: Syntax, { catalog }: Context): Plan {
  const what = node.children[1]?.words;
  if (node.deep('whereClause').length || node.words.includes(' WHERE '))
    node.refuse('SHOW with WHERE');
  if (what === 'DATABASES' || what === 'SCHEMAS')
    return names(node, 'database_name', catalog.databases);
  if (what === 'FUNCTIONS')
    return names(
      node,
      'tab_name',
      Object.keys({ ...SCALARS, ...AGGREGATES, ...GENERATORS }).toSorted(),
    );
  if (what === 'TABLES' || what === 'VIEWS') {
    const chosen = node.optional('dbSchemaName');
    const database = chosen ? catalog.database(chosen) : catalog.current;
    const tables = catalog.tables.filter(
      (table) => table.database === database && (what === 'TABLES' || isPlainView(table)),
    );
    return names(
      node,
      'tab_name',
      tables.map(({ table }) => table).toSorted((left, right) => left.localeCompare(right, 'en')),
    );
  }
  const table = catalog.require(node.allowing('tableName', 'from_in').one('tableName'));
  if (what === 'CREATE')
    return listing(
      ['createtab_stmt'],
      createText(table).map((line) => [line]),
    );
  if (what === 'COLUMNS')
    return listing(
      ['field'],
      table.columns.map(({ name }) => [name]),
    );
  if (what === 'TBLPROPERTIES' && node.strings.length === 0)
    return listing(['prpt_name', 'prpt_value'], Object.entries(table.spec?.properties ?? {}));
  if (what !== 'PARTITIONS') node.refuse();
  const parts = table.spec?.partitions.map(
    (name) =>
      `${literal(`${name}=`)} || coalesce(CAST(${identifier(name)} AS VARCHAR), '__HIVE_DEFAULT_PARTITION__')`,
  );
  if (!parts?.length) return node.fail(`${quoted(table.table)} is not partitioned.`);
  return {
    query: select(
      [`DISTINCT concat_ws('/', ${parts.join(', ')}) AS "partition"`],
      sqlName(table),
      'ORDER BY 1',
    ),
  };
}
