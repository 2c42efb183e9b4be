import path from 'node:path';
import { DuckDBInstance, type DuckDBConnection } from '@duckdb/node-api';
import { messageOf, SluiceError } from '../../../operators/core/problem';
import { escapeGlob, literal } from '../../../operators/core/sql';
import { Session, UNWATCHED, type Watcher } from './session';

/** DuckDB names the workspace's database after its file. */
export const DATABASE = 'tables';
/** Holds cached steps and open results, in memory, spilling to disk past the memory limit. */
export const SCRATCH = 'sluice_scratch';

/** A variable that holds the files area's folder, so that stored views need no absolute path. */
export const FILES_VARIABLE = 'sluice_files';
/** DuckDB's `*` would also open hidden files, such as the Finder's .DS_Store. */
export const VISIBLE_FILES = '[!.]*';

export interface DatabaseOptions {
  /** Such as `2GB`. DuckDB's default is 80% of the machine's memory. */
  memoryLimit?: string;
}

const SESSION_SETTINGS = `
  SET errors_as_json = true;
  SET ieee_floating_point_ops = false;
  SET error_on_division_by_zero = false;
  SET enable_progress_bar = true;
  SET enable_progress_bar_print = false;`;

/** What may still be set once confined: none of these names a file. */
const HARMLESS_SETTINGS = `errors_as_json ieee_floating_point_ops error_on_division_by_zero
  enable_progress_bar enable_progress_bar_print operator_memory_limit TimeZone Calendar
  default_collation default_order default_null_order integer_division explain_output`.split(/\s+/);

function explainOpenFailure(error: unknown, folder: string): SluiceError {
  const message = messageOf(error);
  if (
    /Could not set lock|Conflicting lock|used by another process|already open in/i.test(message)
  ) {
    const holder = /PID (\d+)/.exec(message)?.[1];
    return new SluiceError(
      'workspace-in-use',
      `The workspace ${folder} is open in another Sluice${holder ? ` (process ${holder})` : ''}.`,
      { hint: 'Close that one, or choose another workspace.' },
      error,
    );
  }
  if (/read-only file system|permission denied|access is denied/i.test(message)) {
    const hint =
      'Nothing was changed. Copy the folder to a place where you may write, and open that.';
    return new SluiceError('read-only', `The workspace ${folder} is read-only.`, { hint }, error);
  }
  return new SluiceError('broken-workspace', `The tables in ${folder} cannot be opened.`, {
    hint: message,
  });
}

/** The workspace's DuckDB. The system's lock on its file also guards the rest of the workspace. */
export class Database {
  isConfined = false;

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly folder: string,
    private readonly settings: string,
  ) {}

  static async open(folder: string, spillTo: string, options: DatabaseOptions): Promise<Database> {
    const instance = await DuckDBInstance.create(path.join(folder, `${DATABASE}.duckdb`), {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      temp_directory: spillTo,
      // It turns `IN (1, 2, 3, 4, 5, 6)` into a join, which loses the order of rows.
      disabled_optimizers: 'in_clause',
      ...(options.memoryLimit && { memory_limit: options.memoryLimit }),
    }).catch((error: unknown) => {
      throw explainOpenFailure(error, folder);
    });
    const connection = await instance.connect();
    await connection.run(`ATTACH ':memory:' AS ${SCRATCH} (HIDDEN true)`);
    connection.closeSync();
    const files = escapeGlob(path.join(folder, 'files'));
    return new Database(
      instance,
      folder,
      `${SESSION_SETTINGS} SET VARIABLE ${FILES_VARIABLE} = ${literal(files)};`,
    );
  }

  /** Keeps all SQL to the workspace's folder. DuckDB lets nothing undo that, until it is opened again. */
  async confine(): Promise<void> {
    if (this.isConfined) return;
    this.isConfined = true;
    await this.withSession(UNWATCHED, (session) =>
      session.run(`
        SET allowed_directories = [${literal(this.folder)}];
        SET allow_persistent_secrets = false;
        SET enable_external_access = false;
        SET allowed_configs = [${HARMLESS_SETTINGS.map((name) => literal(name)).join(', ')}];
        SET lock_configuration = true`),
    );
  }

  async connect(): Promise<DuckDBConnection> {
    const connection = await this.instance.connect();
    await connection.run(this.settings);
    return connection;
  }

  /** Gives `work` a connection of its own, so that jobs run and are cancelled independently. */
  async withSession<T>(watcher: Watcher, work: (session: Session) => Promise<T>): Promise<T> {
    const connection = await this.connect();
    try {
      return await work(new Session(connection, watcher));
    } finally {
      connection.closeSync();
    }
  }

  close(): void {
    this.instance.closeSync();
  }
}
