import { randomUUID } from 'node:crypto';
import { chmod, link, mkdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { SluiceError, type Fix } from '../../operators/core/problem';
import { errorCode, explainFor } from './file-errors';
import { move } from './whole-file';

export const REPLACE_EXPORTED: Fix = {
  kind: 'set',
  label: 'Replace it',
  setting: ['ifExists'],
  value: 'replace',
};

export function alreadyExists(file: string): SluiceError {
  return new SluiceError('file-exists', `${file} already exists.`, {
    hint: 'Replace it, or choose another name.',
    setting: ['file'],
    fixes: [REPLACE_EXPORTED],
  });
}

/** Gives the finished file its name. A link, unlike a rename, fails if that was taken meanwhile. */
async function publish(part: string, file: string, replace: boolean): Promise<void> {
  if (replace) return move(part, file);
  await link(part, file).catch(async (error: unknown) => {
    // Some disks, such as memory sticks, have no links.
    if (errorCode(error) === 'EEXIST' || (await stat(file).catch(() => undefined)))
      throw alreadyExists(file);
    await move(part, file);
  });
}

/** A file that is written under another name, so that it appears whole or not at all. */
interface Draft {
  /** Where to write. It is there already, and empty. */
  part: string;
  /** Gives it its name. `flush` it first. */
  publish(this: void): Promise<void>;
  discard(this: void): Promise<void>;
}

/** A file that is replaced keeps its permissions, and a link to it stays a link. */
export async function draftOf(file: string, replace: boolean): Promise<Draft> {
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile())
    throw new SluiceError('not-a-file', `${file} is not an ordinary file.`, { setting: ['file'] });
  if (existing && !replace) throw alreadyExists(file);
  const target = existing ? await realpath(file) : file;
  const folder = path.dirname(target);
  await mkdir(folder, { recursive: true }).catch(explainFor(folder));
  const part = path.join(folder, `.sluice-${randomUUID()}.part`);
  const discard = (): Promise<void> => rm(part, { force: true });
  try {
    await writeFile(part, '', { flag: 'wx' });
    if (existing) await chmod(part, existing.mode | 0o600);
  } catch (error) {
    await discard().catch(() => undefined);
    explainFor(file)(error);
  }
  return { part, discard, publish: () => publish(part, target, replace).catch(explainFor(file)) };
}
