import { createHash } from 'node:crypto';
import { distinctlyNamed, namesOf } from '../../../../operators/core/columns';
import { placeOf } from '../../../../operators/core/connection';
import { notice, SluiceError, type Problem } from '../../../../operators/core/problem';
import { literal } from '../../../../operators/core/sql';
import { counted } from '../../../../operators/core/wording';
import { spelledWord } from '../../../../operators/core/command-words';
import { usage } from '../../../languages/sqoop/command';
import type { ImportRequest } from '../../../languages/sqoop/requests';
import type { WriteRecord } from '../../../stores/catalog/write-log';
import { Cursor, type Bookmark } from './cursor';
import type { Destination } from './destination';
import { FolderDestination } from './folder-target';
import { pull, type Pulled, type Split } from './pull';
import { columnNamed } from './remote-names';
import { SourceRows } from './source-rows';
import { splitRows } from './split';
import { TableDestination } from './table-target';
import { datasetOf, streaming, type Transfer } from './transfer';

/** Who asked for a write, for the log. */
export type Origin = Pick<WriteRecord, 'origin' | 'language' | 'statement'>;

/** An import that has been checked against both of its ends, and has read no row yet. */
interface PlannedImport {
  sql: string;
  run(origin: Origin): Promise<{ summary: string; notices: Problem[] }>;
}

function splitOf(
  source: SourceRows,
  { parts, splitBy, mayBeWhole }: ImportRequest,
): Split | undefined {
  const column = splitBy ?? source.table?.primaryKey[0];
  if (parts === 1 || (column === undefined && mayBeWhole)) return undefined;
  if (column !== undefined) return { parts, place: source.placeOf(column) };
  throw new SluiceError('no-primary-key', `${source.title} has no primary key to split it by.`, {
    hint: 'Name a column with --split-by, or make one part with -m 1 or --autoreset-to-one-mapper.',
  });
}

/** Only the columns that were asked for, with line breaks replaced if that was. */
function asShown(rows: Pulled, width: number, replacement: string | undefined): Pulled {
  const columns = rows.columns.slice(0, width);
  const items = columns.map(({ type }, at) =>
    type === 'VARCHAR' && replacement !== undefined
      ? `regexp_replace(c${at}, '[\\n\\r\\x01]', ${literal(replacement.replaceAll('\\', '\\\\'))}, 'g') AS c${at}`
      : `c${at}`,
  );
  const shown = (from: string): string => `(SELECT ${items.join(', ')} FROM ${from})`;
  return { columns, all: shown(rows.all), parts: rows.parts.map(shown) };
}

/** An import that is no job is known again by what it reads and where it writes. */
function bookmarkOf(
  { target }: Transfer,
  request: ImportRequest,
  { dataset }: Destination,
): Bookmark {
  const { selection, increment } = request;
  const parts = [placeOf(target), selection, increment?.mode, increment?.column, dataset];
  return { id: createHash('sha256').update(JSON.stringify(parts)).digest('hex'), resumes: false };
}

/** Call it after `beginReading`. A saved job brings its own bookmark. */
export async function planImport(
  transfer: Transfer,
  request: ImportRequest,
  bookmark?: Bookmark,
): Promise<PlannedImport> {
  const { resources, session, remote } = transfer;
  const { target, increment, mergeKeys } = request;
  const destination: Destination =
    'folder' in target
      ? new FolderDestination(transfer, target, mergeKeys)
      : new TableDestination(transfer, target, mergeKeys);
  const source = await SourceRows.study(remote, request.selection);
  if (!request.mayRepeat && mergeKeys.length === 0 && (await destination.exists()))
    throw usage(
      'The target exists, and a changed row may be in it already.',
      'Add --merge-key COLUMN to replace such rows, or --append to keep both.',
    );
  await destination.check(namesOf(distinctlyNamed(source.shown)));
  for (const key of mergeKeys) columnNamed(source.shown, key, 'The import');
  const split = splitOf(source, request);
  const cursor =
    increment &&
    new Cursor(transfer, source, increment, bookmark ?? bookmarkOf(transfer, request, destination));
  await cursor?.open();
  const conditions = cursor?.conditions ?? [];

  const run: PlannedImport['run'] = async (origin) => {
    const pulled = await pull(transfer, source, conditions, split);
    const rows = (await cursor?.advance(pulled)) ?? pulled;
    const column = split && rows.columns[split.place];
    const parts =
      column && destination.isSplit && rows.parts.length === 1
        ? await splitRows(session, rows.all, split.place, column, split.parts)
        : rows.parts;
    const dataset = datasetOf(resources, transfer.target, source.table ?? { name: '' });
    const columns = distinctlyNamed(source.shown).map(({ name }) => ({
      name,
      from: [{ dataset, column: source.table && name }],
    }));
    const fill = (): ReturnType<Destination['fill']> =>
      destination.fill(
        asShown({ ...rows, parts }, source.shown.length, request.breakReplacement),
        (isFresh, work) =>
          // Files cannot be rolled back, so once they move the record must follow.
          resources.workspace.writes.commit(
            session.unstoppable,
            [{ ...origin, reads: [dataset], target: destination.dataset, isFresh, columns }],
            async () => {
              await cursor?.save();
              await work();
            },
          ),
      );
    // A merge is a join, which needs room.
    const filled = await (mergeKeys.length ? fill() : streaming(transfer, fill));
    const next = cursor?.value === undefined ? [] : [lastValueNotice(cursor.value, !!bookmark)];
    return {
      summary: `Retrieved ${counted(filled.rows, 'record')}: ${filled.detail}.`,
      notices: [...filled.notices, ...next],
    };
  };
  return { sql: source.sql(conditions), run };
}

function lastValueNotice(value: string, isJob: boolean): Problem {
  if (isJob) return notice('last-value', `The job’s last value is now ${value}.`);
  return notice('last-value', `To import what follows, give --last-value ${spelledWord(value)}`, {
    hint: 'Or save the command with sqoop job --create, which remembers it.',
  });
}
