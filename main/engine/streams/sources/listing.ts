import type { BigIntStats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { byName } from '../../../../operators/core/name-order';
import { explainFor } from '../../../formats/file-errors';

export interface Listed {
  name: string;
  file: string;
  stats: BigIntStats;
}

/** A folder's ordinary files, the least recently written first. */
export async function listFiles(
  folder: string,
  isWanted: (name: string) => boolean,
  breakTie: (left: string, right: string) => number = byName,
): Promise<Listed[]> {
  const names = (await readdir(folder).catch(explainFor(folder))).filter(isWanted);
  const found = await Promise.all(
    names.map(async (name): Promise<Listed[]> => {
      const file = path.join(folder, name);
      // It may have been taken away since the listing.
      const stats = await stat(file, { bigint: true }).catch(() => undefined);
      return stats?.isFile() ? [{ name, file, stats }] : [];
    }),
  );
  return found
    .flat()
    .toSorted(
      (left, right) =>
        Number(left.stats.mtimeNs - right.stats.mtimeNs) || breakTie(left.name, right.name),
    );
}
