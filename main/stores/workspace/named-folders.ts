import { lstatSync } from 'node:fs';
import path from 'node:path';

export const isTaken = (folder: string): boolean => !!lstatSync(folder, { throwIfNoEntry: false });

/** Of the folders `name`, `name 2` and so on in `parent`: the first that is free, and those before it. */
export function namedFolders(parent: string, name: string): { taken: string[]; free: string } {
  const plain = name.replace(/^\.+|[. ]+$/g, '') || 'Untitled';
  const taken: string[] = [];
  let free = path.resolve(parent, plain);
  while (isTaken(free)) free = path.resolve(parent, `${plain} ${taken.push(free) + 1}`);
  return { taken, free };
}
