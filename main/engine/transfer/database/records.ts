// Rows on their way out, as text: from a table, or from part files of any format.
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import path from 'node:path';
import { familyOf, type Column } from '../../../../operators/core/columns';
import { cancelled, SluiceError } from '../../../../operators/core/problem';
import type { Dataset } from '../../../../operators/core/services';
import { identifier } from '../../../../operators/core/sql';
import { quoted } from '../../../../operators/core/wording';
import { DelimitedReader } from '../../../formats/delimited/delimited-reader';
import { writeLinesSql } from '../../../formats/delimited/delimited-writer';
import { TAB_TEXT, type Delimiters, type TextRow } from '../../../formats/delimited/delimiters';
import { escapedSql } from '../../../formats/delimited/tab-text';
import { cellTextSql } from '../../../formats/export-values';
import { naming } from '../../../formats/reader';
import { Source } from '../../../formats/source';
import { temporaryName } from '../../../formats/temporary-tables';
import type { FolderTarget } from '../../../languages/sqoop/requests';
import { FilesArea } from '../../../stores/files/file-operations';
import { fileOpener } from '../files';
import { streaming, type Transfer } from './transfer';

export interface Records {
  reads: Dataset[];
  /** Absent for text, whose fields have only places. */
  columns?: Column[];
  /** `wanted` are some of `columns`, or else what the fields of text are taken for. */
  rows(wanted: Column[]): AsyncIterable<TextRow[]>;
  /** The same rows as tab text, where that is had without parsing. */
  tabText?(wanted: Column[]): AsyncIterable<Buffer>;
  /** Whether any text of a column ends in a space, where that is had without parsing. */
  endsInSpace?(column: Column): Promise<boolean>;
}

/** Small enough for a batch's rows to die young. */
const CHUNK_CHARACTERS = 1 << 16;

async function* textRows(
  { session, scratch }: Transfer,
  file: string,
  format: Delimiters,
  isText: boolean[],
  encoding?: string,
): AsyncIterable<TextRow[]> {
  const source = await Source.open(file, scratch);
  async function* chunks(): AsyncIterable<string> {
    for await (const text of source.text(encoding ?? (await source.encoding()))) {
      if (session.signal.aborted) throw cancelled();
      for (let at = 0; at < text.length; at += CHUNK_CHARACTERS)
        yield text.slice(at, at + CHUNK_CHARACTERS);
    }
  }
  try {
    yield* new DelimitedReader(format, isText).rowsOf(chunks());
  } catch (error) {
    throw naming(path.basename(file), error);
  }
}

/** A value as the text that a server would send for it. */
function serverTextSql(column: Column): string {
  const [value, { type }] = [identifier(column.name), column];
  if (type === 'BLOB') return `lower(hex(${value}))`;
  if (type === 'TIMESTAMP WITH TIME ZONE')
    return `CAST(timezone('UTC', ${value}) AS VARCHAR) || if(isfinite(${value}), '+00', '')`;
  return /^(text|nested)$/.test(familyOf(type))
    ? escapedSql(cellTextSql(column))
    : cellTextSql(column);
}

/** `isStored` says that `from` is a plain table, and no query or view. */
export function tableRecords(
  transfer: Transfer,
  from: string,
  columns: Column[],
  reads: Dataset[],
  isStored = false,
): Records {
  const { session, scratch } = transfer;
  const written = async (wanted: Column[]): Promise<string> => {
    const file = path.join(scratch, randomUUID());
    const items = wanted.map((column) => `coalesce(${serverTextSql(column)}, '\\N')`);
    const write = (): Promise<unknown> => session.run(writeLinesSql(from, items, TAB_TEXT, file));
    await (isStored ? streaming(transfer, write) : write());
    return file;
  };
  return {
    reads,
    columns,
    async *rows(wanted) {
      yield* textRows(
        transfer,
        await written(wanted),
        TAB_TEXT,
        wanted.map(() => true),
        'utf-8',
      );
    },
    endsInSpace: async ({ name }) =>
      (await session.count(`${from} WHERE ends_with(${identifier(name)}, ' ')`)) > 0,
    async *tabText(wanted) {
      yield* createReadStream(await written(wanted), {
        highWaterMark: 1 << 18,
        signal: session.signal,
      });
    },
  };
}

export async function formatOfFile(
  file: string,
  temporary: string,
): Promise<FolderTarget['format']> {
  const start = (await (await Source.open(file, temporary)).head(64)).bytes.toString(
    'latin1',
    0,
    5,
  );
  return start.startsWith('Obj\u0001') ? 'avro' : start === 'PAR1\u0015' ? 'parquet' : 'text';
}

/** The data files under a path of the files area. */
export async function folderRecords(
  transfer: Transfer,
  folder: string,
  delimiters: Delimiters,
): Promise<Records> {
  const { resources, session, scratch } = transfer;
  const area = new FilesArea(resources.workspace);
  const files = (await area.dataFiles(folder))
    .filter(({ bytes }) => bytes > 0)
    .map(({ location }) => location);
  const reads = [
    resources.workspace.recorded({ kind: 'file', name: path.resolve(area.locate(folder)) }),
  ];
  const formats = new Set<FolderTarget['format']>();
  for (const file of files) formats.add(await formatOfFile(file, scratch));
  if (formats.size > 1)
    throw new SluiceError(
      'mixed-files',
      `${quoted(folder)} mixes ${[...formats].join(' and ')} files.`,
    );
  const [[format = 'text'], [first = '', ...moreFiles]] = [formats, files];
  if (format === 'text')
    return {
      reads,
      async *rows(wanted) {
        const isText = wanted.map(({ type }) => type === 'VARCHAR' || type === 'BLOB');
        for (const file of files) yield* textRows(transfer, file, delimiters, isText);
      },
    };
  const { load } = await (
    await resources.open(fileOpener)
  ).open(scratch, first, { format, moreFiles });
  const table = temporaryName();
  await load.fill(session, (port) => `${table}_${port}`);
  return tableRecords(transfer, `${table}_out`, await session.describe(`${table}_out`), reads);
}
