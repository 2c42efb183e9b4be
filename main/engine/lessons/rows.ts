import { extendedJson } from '../../../operators/core/bson/extended-json';
import { decode } from '../../../operators/core/bson/wire';
import { namesOf } from '../../../operators/core/columns';
import { isRecord, type RawSettings } from '../../../operators/core/fields';
import { newProcess } from '../../../operators/core/process';
import { MOST_COMPARED_ROWS, type Source } from '../../contract/lesson-format';
import type { Answer } from '../../contract/lessons';
import type { Cell } from '../../contract/results';
import { readText } from '../../formats/text-file';
import { FilesArea } from '../../stores/files/file-operations';
import { LITERAL_PARAMETERS, literalOperator } from '../transfer/settings';
import type { Rows } from './compare';
import type { Desk } from './desk';

const PAGE = { offset: 0, limit: MOST_COMPARED_ROWS };

async function tableRows(desk: Desk, id: string): Promise<Rows> {
  const { table, columns = table.columns } = await desk.resources.results.get(id);
  const rows = await desk.call('result.page', { id, ...PAGE });
  return { columns: namesOf(columns), rows, count: table.rows };
}

/** A document is a row, with a column for each field. Any other value is a row of one cell. */
function documentRows(encoded: string, count?: number): Rows {
  const values = [JSON.parse(extendedJson(decode(encoded), 'relaxed')) as Cell].flat();
  const documents = values.map((value) => (isRecord(value) ? value : { value }));
  const columns = [...new Set(documents.flatMap((each) => Object.keys(each)))];
  const rows = documents.map((each) => columns.map((name) => (each[name] ?? null) as Cell));
  return { columns, rows, count: count ?? rows.length };
}

export async function rowsOfAnswer(
  desk: Desk,
  answer: Exclude<Answer, { kind: 'text' }>,
): Promise<Rows> {
  if (answer.kind === 'table') return tableRows(desk, answer.id);
  if (answer.kind === 'value') return documentRows(answer.value);
  const { id, first, count } = answer;
  return documentRows(id ? await desk.call('mongo.page', { id, ...PAGE }) : first, count);
}

async function fileRows(area: FilesArea, path: string): Promise<Rows> {
  const texts = await Promise.all(
    (await area.dataFiles(path)).map(({ location }) => readText(location)),
  );
  const lines = texts.flatMap((text) => text.split(/\r?\n/)).filter(Boolean);
  const rows = lines.slice(0, MOST_COMPARED_ROWS).map((line) => [line]);
  return { columns: ['line'], rows, count: lines.length };
}

function readerOf(
  area: FilesArea,
  source: Exclude<Source, { in: 'files' }>,
): [type: string, settings: RawSettings] {
  if (source.in === 'collection')
    return ['retrieve-documents', { collection: source.name, query: source.query }];
  if (source.in === 'sqlite')
    return ['retrieve-sqlite', { file: area.locate(source.path), table: source.table }];
  if (source.in === 'sql' || source.in === 'hive')
    return ['sql', { dialect: source.in, query: source.script }];
  return [`${source.in}-query`, { query: source.script }];
}

/** Reads by the preview of an operator, so that a check cannot write, whatever its lesson says. */
export async function rowsOfSource(desk: Desk, source: Source): Promise<Rows> {
  const area = new FilesArea(desk.resources.workspace);
  if (source.in === 'files') return fileRows(area, source.path);
  const [type, settings] = readerOf(area, source);

  const process = newProcess({
    parameters: LITERAL_PARAMETERS,
    operators: [literalOperator('read', type, settings)],
  });
  const handle = await desk.call('process.preview', {
    path: 'check',
    process,
    port: 'read.out',
    side: 'outputs',
    whole: true,
  });
  return tableRows(desk, desk.hold(handle).id);
}
