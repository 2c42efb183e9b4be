// Stands in for a folder of the user's that cannot be written, as on a locked-down school laptop.
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';

function placeFor(folder: string): string {
  const digest = createHash('sha256').update(`${process.getuid?.()} ${folder}`).digest('hex');
  return path.join(os.tmpdir(), `sluice-${digest.slice(0, 16)}`);
}

/** Only if it is there, and is this user's alone. On Windows, the whole temporary folder is. */
export function spareFolder(folder: string): string | undefined {
  const spare = placeFor(folder);
  const stats = lstatSync(spare, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return undefined;
  const isPrivate = !process.getuid || (stats.uid === process.getuid() && !(stats.mode & 0o077));
  return isPrivate ? spare : undefined;
}

export function makeSpareFolder(folder: string): string | undefined {
  mkdirSync(placeFor(folder), { mode: 0o700, recursive: true });
  return spareFolder(folder);
}
