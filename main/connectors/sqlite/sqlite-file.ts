import { once } from 'node:events';
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { cancelled, messageOf, SluiceError } from '../../../operators/core/problem';
import { explainFor } from '../../formats/file-errors';
import { writeWholeSync } from '../../formats/whole-file';
import type { SqliteReply, SqliteRequest } from './messages';

/** sql.js holds a file and a copy of it in memory. */
const LARGEST_BYTES = 1_000_000_000;
const MAGIC = 'SQLite format 3\0';
/** Where the header says whether the file uses a write-ahead log (2) or a journal (1). */
const JOURNAL_MODE = [18, 19];

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** Changes whenever the file does. */
export function stampOf(file: string): string {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return stats
    ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs} ${sizeOf(`${file}-wal`)}`
    : '';
}

/** A SQLite file as it was at one moment. It is saved whole, and only if nothing else has touched it. */
export class SqliteFile {
  private constructor(
    readonly file: string,
    readonly bytes: Uint8Array,
    readonly stamp: string,
    private readonly usesLog: boolean,
  ) {}

  static async read(location: string, mayCreate = false): Promise<SqliteFile> {
    // SQLite keeps its log beside the real file, not beside a link to it.
    const file = existsSync(location) ? realpathSync(location) : location;
    const name = path.basename(file);
    const stamp = stampOf(file);
    if (!stamp && mayCreate) return new SqliteFile(file, new Uint8Array(), stamp, false);
    if (sizeOf(file) > LARGEST_BYTES)
      throw new SluiceError(
        'too-large',
        `${name} is larger than the 1 GB that Sluice can open as SQLite.`,
      );
    const bytes = await readFile(file).catch(explainFor(file));
    if (bytes.length > 0 && bytes.toString('latin1', 0, MAGIC.length) !== MAGIC)
      throw new SluiceError('not-sqlite', `${name} is not a SQLite database.`);
    const pending = ['-wal', '-journal'].find((suffix) => sizeOf(file + suffix) > 0);
    if (pending || stampOf(file) !== stamp) {
      throw new SluiceError(
        'sqlite-in-use',
        `${name} has changes ${pending ? `waiting in ${name}${pending}` : 'being written'}, so it cannot be read whole.`,
        {
          hint: 'Close the program that uses it. If that has crashed, open and close the file once with SQLite.',
        },
      );
    }
    const usesLog = bytes[JOURNAL_MODE[0] ?? 0] === 2;
    // In memory there is no log to use.
    if (usesLog) for (const at of JOURNAL_MODE) bytes[at] = 1;
    return new SqliteFile(file, bytes, stamp, usesLog);
  }

  /** Runs on a copy. `bundle` is the folder that has the worker's script. */
  async run(
    bundle: string,
    request: Omit<SqliteRequest, 'bytes'>,
    signal: AbortSignal,
  ): Promise<SqliteReply> {
    const worker = new Worker(path.join(bundle, 'sqlite.worker.cjs'), {
      workerData: { ...request, bytes: this.bytes },
    });
    try {
      const [reply] = (await once(worker, 'message', { signal })) as [SqliteReply];
      return reply;
    } catch (error) {
      throw signal.aborted
        ? cancelled()
        : new SluiceError('query-failed', messageOf(error), {}, error);
    } finally {
      await worker.terminate();
    }
  }

  refuseIfTouched(): void {
    const isOpenElsewhere =
      ['-wal', '-shm'].some((suffix) => existsSync(this.file + suffix)) ||
      sizeOf(`${this.file}-journal`) > 0;
    if (!isOpenElsewhere && stampOf(this.file) === this.stamp) return;
    throw new SluiceError(
      'sqlite-in-use',
      `Another program ${isOpenElsewhere ? 'has open' : 'has changed'} ${path.basename(this.file)}, so nothing was saved to it.`,
      {
        hint: isOpenElsewhere ? 'Close that program, and run this again.' : 'Run this again.',
      },
    );
  }

  /** Synchronous, so that no other job of this engine can save between the check and the rename. */
  save(bytes: Uint8Array): void {
    if (this.usesLog) for (const at of JOURNAL_MODE) bytes[at] = 2;
    this.refuseIfTouched();
    try {
      mkdirSync(path.dirname(this.file), { recursive: true });
      writeWholeSync(this.file, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
    } catch (error) {
      explainFor(this.file)(error);
    }
  }
}
