import { findColumn } from '../../operators/core/columns';
import type { SqlSession } from '../../operators/core/services';
import { aliased, literal } from '../../operators/core/sql';
import type { Batch, Reader } from './reader';
import type { Source } from './source';
import { createTable } from './temporary-tables';

/** The column that is to name each row's file, and the files' names. */
interface Origin {
  fileColumn: string;
  labels: string[];
}

async function proveAll(batches: Batch[], signal: AbortSignal): Promise<boolean> {
  for (const batch of batches) if (!(await batch.prove(signal))) return false;
  return true;
}

/** Fills the table in one query if all the files are alike, as one program's exports are. */
export async function readAlike(
  session: SqlSession,
  sources: Source[],
  readers: Reader[],
  table: string,
  origin?: Origin,
): Promise<boolean> {
  const batches = readers.flatMap((reader) => reader.batch?.() ?? []);
  const [first] = batches;
  const queries = new Set(batches.map((batch) => batch.query([])));
  if (!first || batches.length < readers.length || queries.size > 1) return false;
  // A column of that name would hide DuckDB's own.
  if (origin && findColumn(readers[0]?.columns ?? [], 'file_index')) return false;
  const more = origin
    ? [
        aliased(
          `[${origin.labels.map((label) => literal(label)).join(', ')}][file_index::BIGINT + 1]`,
          origin.fileColumn,
        ),
      ]
    : [];
  const files = sources.map(({ file }) => file);
  const [proof, read] = await Promise.allSettled([
    proveAll(batches, session.signal),
    session.run(`${createTable(table)} AS ${first.query(files, ...more)}`),
  ]);
  return proof.status === 'fulfilled' && proof.value && read.status === 'fulfilled';
}
