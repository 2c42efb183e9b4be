import path from 'node:path';
import { foldName } from '../../../../operators/core/columns';
import { isRecord } from '../../../../operators/core/fields';
import type { Dataset } from '../../../../operators/core/services';
import { literal, unquoted } from '../../../../operators/core/sql';
import { codeTokens, nameOf } from '../../../../operators/core/tokens';
import type { Session } from '../../../stores/tables/session';
import { listTables } from '../../../stores/tables/table-list';
import type { Workspace } from '../../../stores/workspace/workspace';
import { columnsIn, named, originIn, type TracedColumn } from './origin';
import { firstThere, mayBeTemporary, placesOf, type SearchPath } from './places';
import { QueryTracer } from './queries';
import {
  everywhere,
  operandsOf,
  parseQueries,
  within,
  type Expression,
  type Query,
  type Table,
} from './syntax';

export interface Traced {
  /** Absent where only `reads` can be told. */
  columns?: TracedColumn[];
  /** Also what it only filters or joins by. */
  reads: Dataset[];
  /** A temporary view's query, whose sources may have been filled since. */
  view?: string;
}

/** What a query's names mean. */
export interface Surroundings {
  searchPath: SearchPath;
  /** Temporary tables and variables, or a step's inputs, by folded name. They come before stored tables. */
  own: ReadonlyMap<string, Traced>;
  /** The folded names that may be those of macros. */
  macros: ReadonlySet<string>;
  workspace: Pick<Workspace, 'recorded' | 'has'>;
}

const READERS = /^(read_(csv|json|ndjson|parquet|text|blob)\w*|parquet_scan)$/;
const GENERATORS = /^(unnest|range|generate_series)$/;
const MOST_FILES = 100;
const FILE_NAME = /\.(csv|tsv|txt|jsonl?|ndjson|parquet)(\.gz)?$/i;

export function distinct(datasets: readonly Dataset[]): Dataset[] {
  return [
    ...new Map(
      datasets.map((dataset) => [`${dataset.kind} ${foldName(dataset.name)}`, dataset]),
    ).values(),
  ];
}

/** Something whose columns have the names that a query uses for them. */
export function unread(reads: Dataset[]): Traced {
  return { reads, columns: [{ name: '', origin: originIn(reads), rest: reads }] };
}

export const variableKey = (name: string): string => `$${foldName(name)}`;

/** The names and strings among a function's arguments. */
function wordsIn(node: unknown): string[] {
  return everywhere<Expression>(
    node,
    (each) => 'column_names' in each || 'literal' in each,
  ).flatMap(
    ({ column_names: names, literal: value }) =>
      names?.join('.') ?? ((value?.kind === 'STRING' && value.text) || []),
  );
}

/** Each column's lineage would name every file, so only the datasets are known for very many. */
const inFiles = (reads: Dataset[]): Traced =>
  reads.length > MOST_FILES ? { reads } : unread(reads);

/** Patterns are spelled out, so that a tag on one of the files is met. */
async function filesNamed(
  session: Session,
  patterns: string[],
  { workspace }: Surroundings,
): Promise<Dataset[]> {
  let names: string[] = [];
  for (const pattern of patterns) {
    const rows = /[*?[]/.test(pattern) ? await session.cells(`FROM glob(${literal(pattern)})`) : [];
    names = names.concat(rows.length > 0 ? rows.map(([name]) => name as string) : pattern);
  }
  return names.map((name) => workspace.recorded({ kind: 'file', name: path.resolve(name) }));
}

async function namedTable(
  session: Session,
  names: string[],
  surroundings: Surroundings,
): Promise<Traced | undefined> {
  const { searchPath, own } = surroundings;
  const key = foldName(names.at(-1) ?? '');
  const local = mayBeTemporary(names) ? own.get(key) : undefined;
  if (local?.view) {
    const others = new Map([...own].filter(([name]) => name !== key));
    const { reads, columns } = await traceText(session, local.view, {
      ...surroundings,
      own: others,
    });
    return {
      reads,
      columns:
        local.columns &&
        named(
          columns,
          local.columns.map(({ name }) => name),
        ),
    };
  }
  if (local) return local;
  const place = await firstThere(session, placesOf(names, searchPath));
  if (place?.dataset)
    return { reads: [place.dataset], columns: columnsIn([place.dataset], place.columns) };
  if (place?.file)
    return {
      reads: [surroundings.workspace.recorded({ kind: 'file', name: path.resolve(place.file) })],
    };
  if (place) return own.get(foldName(place.sql));
  const name = names.join('.');
  return FILE_NAME.test(name)
    ? inFiles(await filesNamed(session, [name], surroundings))
    : undefined;
}

async function tableFunction(
  session: Session,
  { function_name: name = '', arguments: given = [] }: Expression,
  surroundings: Surroundings,
): Promise<Traced | undefined> {
  const [first, ...options] = given;
  if (!first || GENERATORS.test(name)) return undefined;
  const { expression } = first;
  const text = expression.literal?.text;
  if (name === 'query' && text) return traceText(session, text, surroundings);
  if (name === 'query_table' && text) return namedTable(session, text.split('.'), surroundings);
  if (READERS.test(name)) {
    const listed =
      expression.function_name === 'list_value' ? operandsOf(expression) : [expression];
    const patterns = listed.flatMap(({ literal: value }) => value?.text ?? []);
    const reads = await filesNamed(session, patterns, surroundings);
    // With names of the query's own, nothing says which of the file's columns is which.
    const isRenamed = options.some((option) =>
      /^(columns|(column_|normalize_)?names)$/.test(
        option.name ?? option.expression.left?.column_names?.[0] ?? '',
      ),
    );
    return reads.length === 0 || isRenamed ? { reads } : inFiles(reads);
  }
  // Such as histogram(people, age), which is given its table.
  const reads: Dataset[] = [];
  for (const word of wordsIn(given))
    reads.push(...((await namedTable(session, word.split('.'), surroundings))?.reads ?? []));
  return { reads };
}

/** What a query reads through macros and variables. */
async function readUnseen(
  session: Session,
  query: Query,
  surroundings: Surroundings,
): Promise<Dataset[]> {
  const { macros, own } = surroundings;
  const calls = everywhere<Expression>(
    query,
    (node) => 'function_name' in node || node.class === 'PARAMETER',
  );
  const reads = calls
    .flatMap(
      (call) => call.identifier ?? (call.function_name === 'getvariable' ? wordsIn(call) : []),
    )
    .flatMap((name) => own.get(variableKey(name))?.reads ?? []);
  const called = calls
    .map(({ function_name: name = '' }) => foldName(name))
    .filter((name) => macros.has(name));
  if (called.length === 0) return reads;
  const bodies = await session.rows<{ body: string }>(`
    SELECT if(function_type = 'macro', 'SELECT ', '') || macro_definition AS body FROM duckdb_functions()
    WHERE NOT internal AND lower(function_name) IN (${called.map(literal).join(', ')})`);
  const others = new Set([...macros].filter((name) => !called.includes(name)));
  for (const { body } of bodies)
    reads.push(...(await traceText(session, body, { ...surroundings, macros: others })).reads);
  return reads;
}

export async function traceQuery(
  session: Session,
  query: Query,
  surroundings: Surroundings,
): Promise<Traced> {
  const found = new Map<string, Traced | undefined>();
  const keyOf = (table: Table): string =>
    JSON.stringify(table.qualified_name?.path ?? table.function);
  const ctes = within<{ key: string }>(
    query,
    ({ value }) => isRecord(value) && 'query_node' in value,
  ).map(({ key }) => foldName(key));
  const used = new Set<string>();
  const tables = everywhere<Table>(
    query,
    ({ type }) => type === 'BASE_TABLE' || type === 'TABLE_FUNCTION',
  );
  for (const table of tables)
    if (!found.has(keyOf(table)))
      found.set(
        keyOf(table),
        table.function
          ? await tableFunction(session, table.function, surroundings)
          : await namedTable(session, table.qualified_name?.path ?? [], surroundings),
      );
  const unseen = await readUnseen(session, query, surroundings);
  let columns: TracedColumn[] | undefined;
  try {
    columns = new QueryTracer(
      (table) => (used.add(keyOf(table)), found.get(keyOf(table))?.columns),
    ).query(query);
  } catch {
    // Whatever the reason, a write must not fail for want of its columns' lineage.
  }
  // A table with the name of one of the query's own parts is read only if tracing came to it.
  const isRead = (key: string): boolean =>
    !columns || used.has(key) || !ctes.some((name) => foldName(key) === JSON.stringify([name]));
  return {
    columns: unseen.length > 0 ? undefined : columns,
    reads: distinct([
      ...[...found].flatMap(([key, traced]) => (isRead(key) ? (traced?.reads ?? []) : [])),
      ...unseen,
    ]),
  };
}

export async function traceText(
  session: Session,
  text: string,
  surroundings: Surroundings,
): Promise<Traced> {
  const [query] = await parseQueries(session, [text]);
  if (query) return traceQuery(session, query, surroundings);
  // DuckDB gives no parse of some queries, such as a PIVOT that finds its own columns.
  const tokens = codeTokens(text);
  const words = new Set(tokens.map((token) => foldName(nameOf(token))));
  const tables = (await listTables(session)).filter(({ name }) =>
    name.split('.').every((part) => words.has(foldName(part))),
  );
  const own = [...surroundings.own].flatMap(([name, { reads }]) => (words.has(name) ? reads : []));
  const files = tokens
    .flatMap((token) => (token.kind === 'string' ? unquoted(token.text) : []))
    .filter((name) => FILE_NAME.test(name) && surroundings.workspace.has(path.resolve(name)));
  return {
    reads: distinct([
      ...own,
      ...tables.map(({ name }): Dataset => ({ kind: 'table', name })),
      ...(await filesNamed(session, files, surroundings)),
    ]),
  };
}
