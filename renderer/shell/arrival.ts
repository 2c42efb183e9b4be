import { create } from 'zustand';
import type { Arrival } from '../../main/contract/desktop';
import { baseName } from '../../operators/core/file-names';
import { quoted } from '../../operators/core/wording';
import { desktop } from '../engine/client';
import { toast } from '../ui/overlay-store';

export const useArrival = create<Arrival>(() => ({}));

const nameOf = (folder: string): string => quoted(baseName(folder));

export const backTo = (folder: string): string => `Back to ${nameOf(folder)}`;

export const openWorkspace = (folder: string): Promise<void> =>
  desktop('desktop.openWorkspace', { folder });

/** Does what the window came to this workspace for. */
export async function arrive(): Promise<void> {
  const arrival = await desktop('desktop.arrival', {});
  useArrival.setState(arrival);
  const { cameFrom, lesson, earlierCopy } = arrival;
  if (earlierCopy)
    toast(`This is a new copy. What you did before is in ${nameOf(earlierCopy)}.`, {
      label: 'Open that',
      run: () => openWorkspace(earlierCopy),
    });
  if (!lesson || !cameFrom) return;
  toast(`This lesson has a workspace of its own, so ${nameOf(cameFrom)} stays as it was.`, {
    label: 'Go back',
    run: () => openWorkspace(cameFrom),
  });
  await (await import('../lessons/lesson-actions')).startLesson(lesson);
}
