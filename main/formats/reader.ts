import type { Column } from '../../operators/core/columns';
import { cancelled, problemOf, SluiceError, type Problem } from '../../operators/core/problem';
import type {
  Detected,
  Load,
  ReadOptions,
  Shortcut,
  SqlSession,
} from '../../operators/core/services';
import { createRejects, receipt, REJECT_COLUMNS } from './rejects';
import type { Source } from './source';
import { totalRowWarnings } from './total-row';

/** How many rows of a large file a preview reads. */
export const FIRST_ROWS = 500;

/** The tables that one reading of a file fills. The rejects table exists already. */
export interface Targets {
  rows: string;
  rejects: string;
}

/** Reads many files in one query. Files are alike when their queries for no files are the same. */
export interface Batch {
  /** `more` are further items of the select list, which may use `file_index`. */
  query(files: string[], ...more: string[]): string;
  /** Whether that query gives this file's rows as `read` would, with no further notice. */
  prove(signal: AbortSignal): Promise<boolean>;
}

/** A file whose beginning has been studied. Its errors are worded to follow the file's name. */
export interface Reader {
  /** Going by the beginning. The whole file may need wider types, or more columns. */
  columns: Column[];
  notices: Problem[];
  detected: Detected;
  /** Gives all the notices. */
  read(session: SqlSession, targets: Targets, firstRowsOnly: boolean): Promise<Problem[]>;
  shortcut?: Shortcut;
  batch?(): Batch | undefined;
}

/** Lends a session for a short query. */
export type Inspect = <T>(work: (session: SqlSession) => Promise<T>) => Promise<T>;
export type OpenReader = (
  source: Source,
  options: ReadOptions,
  inspect: Inspect,
) => Promise<Reader>;

/** Puts the name of what was being read before an error that is worded to follow it. */
export function naming(subject: string, error: unknown): SluiceError {
  const problem = problemOf(error);
  const isClause = problem.code === 'unexpected' || /^[a-z]/.test(problem.message);
  const isNamed = problem.message.includes(' cannot be read: ');
  const message =
    isClause && !isNamed ? `${subject} cannot be read: ${problem.message}` : problem.message;
  return SluiceError.from({ ...problem, message }, error);
}

/** The reader, with `subject` named in its errors. */
export function named(subject: string, reader: Reader): Reader {
  return {
    ...reader,
    read: (session, ...rest) =>
      reader.read(session, ...rest).catch((error: unknown) => {
        throw session.signal.aborted ? cancelled() : naming(subject, error);
      }),
  };
}

/** Fills both tables, and ends the notices with the receipt. */
export async function readWithReceipt(
  reader: Reader,
  session: SqlSession,
  targets: Targets,
  firstRowsOnly = false,
): Promise<Problem[]> {
  await createRejects(session, targets.rejects);
  const notices = await reader.read(session, targets, firstRowsOnly);
  const kept = await session.count(targets.rows);
  return [
    ...notices,
    ...(await totalRowWarnings(
      session,
      reader.columns,
      reader.detected.format,
      targets.rows,
      kept,
    )),
    receipt(kept, await session.count(targets.rejects)),
  ];
}

export function loadOf(reader: Reader, fingerprint: string, files: string[]): Load {
  return {
    fingerprint,
    reads: files.map((name) => ({ kind: 'file', name })),
    keepsNames: true,
    columns: { out: reader.columns, rejects: REJECT_COLUMNS },
    notices: reader.notices,
    shortcut: reader.shortcut,
    fill: (session, tableFor) =>
      readWithReceipt(reader, session, { rows: tableFor('out'), rejects: tableFor('rejects') }),
  };
}
