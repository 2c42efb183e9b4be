import type { Column } from './columns';
import type { Problem } from './problem';

/** Something that a step reads or writes, as the catalog names it. */
export interface Dataset {
  kind: 'table' | 'file' | 'collection' | 'graph' | 'rdf' | 'remote';
  name: string;
}

/** A connection to DuckDB that stops when its job is cancelled. */
export interface SqlSession {
  readonly signal: AbortSignal;
  run(sql: string): Promise<void>;
  /** The whole result, in the JSON forms of `--json`. For small results only. */
  rows<Row extends object>(sql: string): Promise<Row[]>;
  /** How many rows there are in what follows FROM. */
  count(from: string): Promise<number>;
  /** A query's columns, without running it. */
  describe(query: string): Promise<Column[]>;
}

/** Data that SQL alone cannot produce, such as a parsed file. The planner caches it as tables. */
export interface Load {
  /** Changes whenever the data might have. Without one, the data is loaded on every run. */
  fingerprint?: string;
  reads: Dataset[];
  /** The columns of its port `out` are those of the same names in what it reads. */
  keepsNames?: boolean;
  /** Each output port's columns, as far as they can be told without loading. */
  columns: Record<string, Column[]>;
  notices: Problem[];
  /** Creates one table for each output port. Its notices replace the early ones. */
  fill(session: SqlSession, tableFor: (port: string) => string): Promise<Problem[]>;
  /** A way to read the first port without filling a table, so that DuckDB skips unused columns. */
  shortcut?: Shortcut;
}

/** A query that may run at once, but whose result counts only once it has been proved right. */
export interface Shortcut {
  query: string;
  /** The load's notices if the query gives the same rows as filling would. Otherwise nothing. */
  prove(signal: AbortSignal): Promise<Problem[] | undefined>;
}

export type ColumnType = 'text' | 'integer' | 'number' | 'boolean' | 'date' | 'timestamp';

export type ReadFormat = 'csv' | 'lines' | 'json' | 'xlsx' | 'parquet' | 'avro';

/** How to read a file. Whatever is absent is detected. */
export interface ReadOptions {
  format?: ReadFormat;
  /** Further files or patterns, whose columns are matched by name. */
  moreFiles?: string[];
  /** Adds a column of this name that tells which file each row came from. */
  fileColumn?: string;
  /** A workbook's sheet, by name or by number from 1. */
  sheet?: string;
  /** Cells of that sheet, such as `A5:F15`. */
  range?: string;
  /** The field of a JSON document that holds the rows, or `.` for the document itself. */
  records?: string;
  separator?: string;
  /** The empty text means that nothing is quoted. */
  quote?: string;
  header?: boolean;
  skipRows?: number;
  encoding?: string;
  decimalMark?: '.' | ',';
  dateOrder?: 'day-first' | 'month-first';
  /** A `strptime` format, such as `%d/%m/%y`. */
  dateFormat?: string;
  keepBlankRows?: boolean;
  /** Leave the apostrophe that keeps a spreadsheet from running `'=1+1` as a formula. */
  keepApostrophes?: boolean;
  types?: { column: string; type: ColumnType }[];
  /** Go on without the rows that cannot be read, instead of stopping. */
  skipRejects?: boolean;
}

/** What a reader found for the Import operator's settings, in their saved form. */
export interface Detected {
  format?: ReadFormat;
  encoding?: string;
  separator?: string;
  quote?: string;
  header?: string;
  skipRows?: number;
  decimalMark?: string;
  dateOrder?: string;
  sheet?: string;
  sheets?: string[];
  records?: string;
  files?: string[];
}

export type WriteFormat = 'csv' | 'json' | 'jsonl' | 'xlsx' | 'parquet' | 'avro';

export interface WriteOptions {
  /** Taken from the file's extension when absent. */
  format?: WriteFormat;
  replace?: boolean;
  separator?: string;
  /** Write text such as `=1+1` to CSV without the apostrophe that keeps it text in a spreadsheet. */
  bareFormulas?: boolean;
}

export type WriteMode = 'create' | 'replace' | 'append' | 'upsert';

export interface TableWrite {
  table: string;
  mode: WriteMode;
  /** The columns that identify a row, for an upsert. */
  keys: string[];
}

/** A write outside the tables. A run prepares all its effects before it commits anything. */
export interface Effect {
  target: Dataset;
  /** The table inside the target, where it has several. */
  part?: string;
  /** It leaves nothing of what was there, so no other effect of the run may come before it. */
  replaces?: boolean;
  /** What each column becomes in the target, where that is not a column or field of its own name. */
  mapping?: { column: string; name: string }[];
  /** Does all that can fail, while changing nothing. `rows` is a table that keeps its order. */
  prepare(
    session: SqlSession,
    rows: { sql: string; columns: Column[]; rows: number },
  ): Promise<PreparedEffect>;
}

export interface PreparedEffect {
  /** Takes effect whole or not at all. Gives its notices. */
  commit(): Promise<Problem[]>;
  /** Called instead of `commit` when the run fails or is cancelled. */
  discard?(): Promise<void>;
}
