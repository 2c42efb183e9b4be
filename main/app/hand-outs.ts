import path from 'node:path';
import { dialog } from 'electron';
import { problemOf } from '../../operators/core/problem';
import type { Arrival } from '../contract/desktop';
import { handOutsFolder } from '../engine/defaults';
import { namedFolders } from '../stores/workspace/named-folders';

export interface Destination extends Arrival {
  workspace: string;
}

/** Unpacks a hand-out as a new workspace. */
export async function destinationOf(file: string, signal?: AbortSignal): Promise<Destination> {
  const { unpack } = await import('../stores/hand-outs/unpack');
  const { taken, free: workspace } = namedFolders(handOutsFolder(), path.parse(file).name);
  await unpack(path.resolve(file), workspace, signal);
  return { workspace, earlierCopy: taken.at(-1) };
}

/** For a file that the system handed over, where no page is waiting for an answer. */
export async function showFailure(error: unknown): Promise<undefined> {
  const { message, hint: detail } = problemOf(error);
  await dialog.showMessageBox({ type: 'error', message, detail });
}
