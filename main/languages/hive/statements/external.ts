import { escapeRegExp } from '../../../../operators/core/patterns';
import { notice, SluiceError } from '../../../../operators/core/problem';
import { aliased, escapeGlob, literal, select } from '../../../../operators/core/sql';
import { saveText } from '../../../formats/text-file';
import { FilesArea } from '../../../stores/files/file-operations';
import { FILES_VARIABLE, VISIBLE_FILES } from '../../../stores/tables/database';
import { type Workspace } from '../../../stores/workspace/workspace';
import { cast } from '../casts';
import type { TableName, TableSpec } from '../catalog';
import { DEFAULT_DATABASE } from '../script';
import { typed, type Field } from '../types';
import type { Plan } from './plan';
import { fileRows, lostCells, widthOfFiles } from './text-files';

/** DuckDB refuses a pattern that matches no file, so an external table's folder holds this one. */
const PLACEHOLDER = '_table';
/** A wrong separator or header shows at once, so a large folder need not be read to the end. */
const MOST_REVIEWED = 100_000;

export function warehouseFolder({ database, table }: TableName): string {
  return `/user/hive/warehouse/${database === DEFAULT_DATABASE ? '' : `${database}.db/`}${table}`.toLowerCase();
}

/** A query over whatever files the table's folder holds when it runs, wherever the workspace is. */
export async function externalQuery(
  workspace: Workspace,
  spec: TableSpec,
  columns: Field[],
): Promise<{ sql: string; createFolder: () => Promise<void>; review: Plan['review'] }> {
  const area = new FilesArea(workspace);
  const folder = area.nameOf(area.locate(spec.location ?? '')).replace(/\/$/, '');
  const existing = await area.dataFiles(`${folder}/`).catch(() => []);
  if (existing.some((entry) => entry.path === folder))
    throw new SluiceError('not-a-folder', `${folder} is a file, and LOCATION must be a folder.`, {
      hint: 'Put the file in a folder of its own.',
    });
  const own = columns.filter(({ name }) => !spec.partitions.includes(name));
  const names = `${spec.partitions.length ? '**/' : ''}${VISIBLE_FILES}`;
  const pattern = `getvariable('${FILES_VARIABLE}') || ${literal(`${escapeGlob(folder)}/${names}`)}`;
  const rows = fileRows(pattern, spec, own, {
    width: await widthOfFiles(
      existing.map((entry) => entry.location),
      spec,
    ),
    mayQuote: true,
  });
  // Hive names a partition's folder `column=value`.
  const partitions = columns.slice(own.length).map(({ name, type }) => {
    const found = `regexp_extract_all(filename, ${literal(`(?i)[\\\\/]${escapeRegExp(name)}=([^\\\\/]*)[\\\\/]`)}, 1)[-1]`;
    return cast(
      typed(
        'string',
        `nullif(url_decode(replace(${found}, '+', '%2B')), '__HIVE_DEFAULT_PARTITION__')`,
      ),
      type,
    ).sql;
  });
  const items = [...rows.values, ...partitions].map((value, at) =>
    aliased(value, columns[at]?.name ?? ''),
  );
  const from = `(FROM ${rows.from} WHERE NOT regexp_matches(parse_filename(filename), '^[_.]'))`;
  return {
    sql: select(items, from),
    createFolder: () => saveText(area.locate(`${folder}/${PLACEHOLDER}`), ''),
    review: async (session) =>
      (await area.dataFiles(`${folder}/`)).length
        ? lostCells(session, { ...rows, from: `(FROM ${from} LIMIT ${MOST_REVIEWED})` }, own)
        : [notice('empty-folder', `There are no files in ${folder} yet.`)],
  };
}
