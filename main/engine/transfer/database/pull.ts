// Reads a server's rows, by its bulk path where that gives the same values.
import { isInteger } from '../../../../operators/core/columns';
import type { RemoteColumn } from '../../../connectors/link';
import type { RemoteSession } from '../../../connectors/remote-session';
import { beginReading, type SourceRows } from './source-rows';
import { rangeTests } from './split';
import { asTabText, spool, spooledRows, type Spool } from './spool';
import type { Transfer } from './transfer';

const MOST_CONNECTIONS = 8;
/** Fewer rows than this are read before a second connection could open. */
const NARROWEST_RANGE = 50_000n;

/** Relations of text columns `c0`, `c1`... */
export interface Pulled {
  columns: RemoteColumn[];
  all: string;
  /** The same rows. More than one, if the server has split them. */
  parts: string[];
}

/** Turns COPY's text for a value into that which the other ways of reading give. */
function fromCopy(text: string, type: string): string {
  if (type === 'BOOLEAN') return `CAST(${text} = 't' AS VARCHAR)`;
  if (type === 'BLOB') return `${text}[4:]`;
  if (type === 'INTERVAL') return `replace(${text}, '+', '')`;
  if (!/^(DATE|TIMESTAMP)/.test(type)) return text;
  return `if(ends_with(${text}, ' BC'), regexp_replace(${text}, '^(\\S+)(.*) BC$', '\\1 (BC)\\2'), ${text})`;
}

function hasBulkPath({ kind }: RemoteSession, { columns, table }: SourceRows): boolean {
  if (kind === 'postgresql') return !columns.some(({ type }) => type.endsWith(']'));
  // MySQL sends a BIT as raw bytes, and rounds a FLOAT that is not widened first.
  const isAwkward = (column: RemoteColumn & { declared?: string }): boolean =>
    table ? !!column.declared?.startsWith('bit') : /^(FLOAT|BOOLEAN|UBIGINT)$/.test(column.type);
  return kind === 'mysql' && !columns.some(isAwkward);
}

async function read(
  { scratch }: Transfer,
  remote: RemoteSession,
  source: SourceRows,
  query: string,
): Promise<Spool & { found?: RemoteColumn[] }> {
  const save = (chunks: AsyncIterable<Buffer>): Promise<Spool> =>
    spool(scratch, source.columns.length, chunks);
  if (!hasBulkPath(remote, source))
    return remote.stream(query, [], async ({ columns, batches }) => ({
      ...(await save(asTabText(batches))),
      found: columns,
    }));
  if (remote.kind === 'postgresql')
    return (await import('../../../connectors/bulk/postgres')).copyOut(remote, query, save);
  const isBinary = source.columns.map(({ type }) => type === 'BLOB');
  return (await import('../../../connectors/bulk/mysql')).dumpRows(remote, query, isBinary, save);
}

/**
 * Tests that cut the rows into even ranges of the table's key. Nothing else is split on the server:
 * another column may lack an index or change meanwhile, and a query may not mean the same in pieces.
 */
async function keyRanges(
  remote: RemoteSession,
  source: SourceRows,
  conditions: string[],
  { parts, place }: Split,
): Promise<string[]> {
  const { name, type } = source.columnAt(place);
  const isServer = remote.kind === 'postgresql' || remote.kind === 'mysql';
  if (!isServer || parts < 2 || !isInteger(type) || source.table?.primaryKey[0] !== name) return [];
  const key = source.nameAt(place);
  const [[least, most] = []] = await remote.rows(
    source.sql(conditions, `min(${key}), max(${key})`),
  );
  const [first, range] = [BigInt(least ?? 0), BigInt(most ?? 0) - BigInt(least ?? 0)];
  if (range < NARROWEST_RANGE) return [];
  const cuts = Array.from(
    { length: parts - 1 },
    (_, at) => first + (range * BigInt(at + 1)) / BigInt(parts),
  );
  return rangeTests(key, cuts.map(String));
}

async function readTogether(
  transfer: Transfer,
  source: SourceRows,
  queries: string[],
): Promise<Spool[]> {
  const { remote } = transfer;
  const [[snapshot] = []] =
    remote.kind === 'postgresql' ? await remote.rows('SELECT pg_export_snapshot()') : [];
  const [sessions, spools, waiting] = [[remote], [] as Spool[], queries.entries()];
  const failures: unknown[] = [];
  const closeAll = (some: RemoteSession[]): Promise<unknown> =>
    Promise.all(some.map((each) => each.close()));
  const lane = async (isFirst: boolean): Promise<void> => {
    const own = isFirst ? remote : await transfer.connect();
    if (!isFirst) {
      sessions.push(own);
      await beginReading(own, source.selection);
      if (snapshot) await own.run(`SET TRANSACTION SNAPSHOT ${own.spelling.text(snapshot)}`);
    }
    for (const [at, query] of waiting)
      if (failures.length === 0) spools[at] = await read(transfer, own, source, query);
  };
  await Promise.all(
    queries
      .slice(0, MOST_CONNECTIONS)
      .map((_, at) =>
        lane(at === 0).catch((error: unknown) => (failures.push(error), closeAll(sessions))),
      ),
  );
  await closeAll(sessions.slice(1));
  if (failures.length > 0) throw failures[0];
  return spools;
}

export interface Split {
  parts: number;
  /** Of the column to split by. */
  place: number;
}

/** Call it after `beginReading`. */
export async function pull(
  transfer: Transfer,
  source: SourceRows,
  conditions: string[],
  split?: Split,
): Promise<Pulled> {
  const { remote } = transfer;
  const ranges = split ? await keyRanges(remote, source, conditions, split) : [];
  const queries = ranges.map((range) => source.sql([...conditions, range]));
  const whole = ranges.length
    ? undefined
    : await read(transfer, remote, source, source.sql(conditions));
  const spools = whole ? [whole] : await readTogether(transfer, source, queries);
  const mend = remote.kind === 'postgresql' && hasBulkPath(remote, source) ? fromCopy : undefined;
  const columns =
    remote.kind === 'sqlite'
      ? await heldTypes(transfer, spools, source.columns, whole?.found ?? [])
      : source.columns;
  return {
    columns,
    all: spooledRows(spools, columns, mend),
    parts: spools.map((each) => spooledRows([each], columns, mend)),
  };
}

/** SQLite's columns have the types of their values, or as declared if they hold none. */
async function heldTypes(
  { session }: Transfer,
  spools: Spool[],
  declared: RemoteColumn[],
  found: RemoteColumn[],
): Promise<RemoteColumn[]> {
  const [counts = []] = await session.cells(
    `SELECT count(COLUMNS(*)) FROM ${spooledRows(spools, found)}`,
  );
  return declared.map((column, at) => ({
    ...column,
    type: (counts[at] ? found[at] : column)?.type ?? '',
  }));
}
