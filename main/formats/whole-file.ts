// Putting a file in place in one step. Windows refuses that while any program has the file open, as
// a virus scanner has for a moment after each write.
import { renameSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from './file-errors';

const PAUSES_MS = [10, 40, 150, 400, 1400];

const mayPass = (error: unknown): boolean =>
  process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '');

async function patiently(work: () => Promise<void>): Promise<void> {
  for (const pause of PAUSES_MS) {
    try {
      return await work();
    } catch (error) {
      if (!mayPass(error)) throw error;
      await sleep(pause);
    }
  }
  return work();
}

function patientlySync(work: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      return work();
    } catch (error) {
      if (!mayPass(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  return work();
}

/** Waits until a file's bytes are on the disk. Windows does that only for a file that is open to write. */
export async function flush(file: string, flags = 'r+'): Promise<void> {
  const handle = await open(file, flags);
  await handle.sync().finally(() => handle.close());
}

export const move = (from: string, to: string): Promise<void> => patiently(() => rename(from, to));

export const moveSync = (from: string, to: string): void =>
  patientlySync(() => renameSync(from, to));

/** Writes a temporary file, flushes it and renames it, so that a crash leaves the old contents. */
export const writeWhole = (file: string, contents: string | Buffer): Promise<void> =>
  patiently(() => writeFileAtomic(file, contents));

export const writeWholeSync = (file: string, contents: string | Buffer, mode?: number): void =>
  patientlySync(() => writeFileAtomic.sync(file, contents, { mode }));
