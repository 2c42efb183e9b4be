import type { Column } from './columns';
import type { DocumentServices } from './document-services';
import type { Fields, RawSettings, SettingsOf } from './fields';
import type { GraphServices } from './graph-services';
import type { Port } from './ports';
import type { Problem } from './problem';
import type { Canvas } from './process';
import type { Effect, Load, ReadOptions, TableWrite, WriteOptions } from './services';
import type { SqliteServices } from './sqlite-services';
import type { StepOutcome, StepTools } from './steps';
import type { StreamServices } from './stream-services';
import type { TransferServices } from './transfer-services';

export const FAMILIES = {
  access: 'Read and write',
  prepare: 'Prepare',
  combine: 'Combine',
  text: 'Text',
  documents: 'Documents',
  graph: 'Graphs',
  control: 'Control',
  workflow: 'Workflow',
  stream: 'Streams',
};

/** The table on an input port. Its rows arrive in order. */
export interface Relation {
  /** What to write after FROM. */
  from: string;
  columns: Column[];
}

/** How operators reach data outside DuckDB. Nothing here changes any data. */
export interface Services {
  documents: DocumentServices;
  graph: GraphServices;
  sqlite: SqliteServices;
  streams: StreamServices;
  transfer: TransferServices;
  file(path: string, options: ReadOptions): Promise<Load>;
  exportFile(path: string, options: WriteOptions): Effect;
  typedRows(text: string, options: ReadOptions): Promise<Load>;
}

export interface CompileContext<Settings> {
  settings: Settings;
  /** The relation on a required port: the first, when none is named. */
  input: (port?: string) => Relation;
  /** The relation on every wired port. */
  inputs: ReadonlyMap<string, Relation>;
  services: Services;
  /**
   * The few rows of a query over the inputs, for an operator whose columns depend on its data. A
   * check that has not seen these very rows stops here, and leaves the columns unknown.
   */
  lookAt: <Row extends object>(query: string) => Promise<Row[]>;
  /** Makes a function from text to a number callable in queries. A name always means one function. */
  defineFunction: (name: string, compute: (text: string) => number) => void;
  /** Whether a query over the inputs gives the same rows each time. `random()` does not. */
  isRepeatable: (query: string) => Promise<boolean>;
  /** A HiveQL query, over the inputs and the workspace's tables, in DuckDB's SQL. */
  translateHive: (query: string) => Promise<string>;
  /**
   * Present inside a Nest on a connection. The queries are still written in DuckDB's SQL, and the
   * planner rewrites them for the server, or refuses. Few operators need another form there.
   */
  server?: {
    /** A small table that DuckDB computes from the inputs on these ports, and sends up. */
    computeHere: (query: string, ports: string[]) => Promise<Relation>;
  };
  /** SQL for a hash of a text, under the user's own secret key. */
  keyedHash: (text: string) => Promise<string>;
  /** Tells the user something without stopping. */
  report: (problem: Problem) => void;
}

export const SHARED = 'sluice_shared';

export type Compiled =
  | {
      /** One query for each output port. The planner fuses them with their neighbours. */
      queries: Record<string, string>;
      /** A query that the others read as `SHARED`, so that all of them meet the same rows. */
      shared?: string;
      /** The result is usually much cheaper to keep than to compute again. */
      worthKeeping?: boolean;
      /** Columns whose values no longer give their sources away, so that tags end here. */
      masked?: string[];
    }
  | { load: Load }
  /** A table or view by name: of the workspace, or of the server inside a Nest on a connection. */
  | { table: string }
  /** Stores the first input when the whole run has succeeded, and passes it on. */
  | { write: TableWrite }
  /** The same, for a file or a store other than the tables. */
  | { effect: Effect };

/** A small process that shows the operator at work. It is also the operator's first test. */
export interface Example {
  /** Comma-separated rows for each input port. */
  inputs?: Record<string, string>;
  /** An operator between the rows and the port `in`, for an input that cannot be typed as text. */
  through?: { type: string; settings: RawSettings };
  settings: RawSettings;
  inner?: Canvas;
  /** For a step: the rest of its workflow, with every wire. The step itself is `example`. */
  around?: Omit<Canvas, 'notes'>;
  /** Files to put beside the process, and tables to create, as comma-separated rows. */
  files?: Record<string, string>;
  tables?: Record<string, string>;
  /** Engine calls that prepare another store. Opening the example twice must do no harm. */
  calls?: { name: string; input: unknown }[];
  /** The first output: its column names, then its rows. */
  result: unknown[][];
}

export interface OperatorDefinition<F extends Fields = Fields> {
  /** Saved in process files, so it never changes. */
  type: string;
  /** A Sluice that knows only a lower one refuses the operator. */
  version: number;
  title: string;
  family: keyof typeof FAMILIES;
  /** Other names that the palette finds it by: RapidMiner's, KNIME's and SQL's. */
  aliases: string[];
  summary: string;
  /** Paragraphs, in which `backticks` mark code. */
  help: string[];
  inputs: Port[];
  outputs: Port[];
  settings: F;
  /** Runs even when nothing is wired to its outputs. */
  writes?: boolean;
  example: Example;
  /** A few words for the operator's box, from settings that may be unfinished. */
  caption?(settings: RawSettings): string;
  /** Absent for an operator that holds a canvas: the planner follows the wires inside it. */
  compile?(context: CompileContext<SettingsOf<F>>): Compiled | Promise<Compiled>;
  /** What a step of a workflow does. See `defineStep`. */
  perform?(
    this: void,
    settings: SettingsOf<F>,
    tools: StepTools,
  ): StepOutcome | Promise<StepOutcome>;
}

export function defineOperator<F extends Fields>(
  definition: OperatorDefinition<F>,
): OperatorDefinition {
  return definition;
}

export type Catalogue = ReadonlyMap<string, OperatorDefinition>;
