import { z } from 'zod';
import { create } from 'zustand';
import type { CollectionInfo } from '../../main/contract/documents';
import { inNameOrder } from '../../operators/core/name-order';
import { withoutPasswords } from '../../operators/core/redaction';
import { remembered } from '../engine/autosave';
import { call } from '../engine/client';
import { useWorkspace } from '../engine/workspace-data';
import { useLayout } from '../shell/layout';

const stageSchema = z.object({
  id: z.string(),
  operator: z.string(),
  text: z.string(),
  isOn: z.boolean(),
});
const workSchema = z.object({
  query: z.object({ filter: z.string(), projection: z.string(), sort: z.string() }),
  stages: z.array(stageSchema),
});
const savedSchema = z.object({
  /** Absent while the shell is shown. */
  collection: z.string().optional(),
  section: z.string(),
  view: z.enum(['tree', 'json', 'table']),
  script: z.string(),
  /** The connection that the shell runs on. Absent for the workspace's own collections. */
  server: z.string().optional(),
  /** What was typed for each collection. */
  work: z.array(z.tuple([z.string(), workSchema])),
});
type Saved = z.output<typeof savedSchema>;
type Work = z.output<typeof workSchema>;
export type PipelineStage = z.output<typeof stageSchema>;

export const NO_WORK: Work = { query: { filter: '', projection: '', sort: '' }, stages: [] };
export const useBrowser = create<Saved>(() => ({
  section: 'documents',
  view: 'tree',
  script: '',
  work: [],
}));
export const useCollections = create<{ collections: CollectionInfo[] }>(() => ({
  collections: [],
}));

let restoring: Promise<void> | undefined;

/** A collection that was chosen in the repository comes before the one that was open last time. */
async function restore(): Promise<void> {
  const saved = await remembered('documents', savedSchema, useBrowser, (state) => ({
    ...state,
    script: withoutPasswords(state.script),
  }));
  useBrowser.setState(({ collection, server }) => ({
    ...saved,
    // A server's collection does not come back by itself, since showing it would connect unasked.
    collection:
      collection ?? (server || saved?.collection?.includes('$') ? undefined : saved?.collection),
    server: server ?? saved?.server,
  }));
}

export const restoreBrowser = (): Promise<void> => (restoring ??= restore());

export const workOn = (name: string, { work } = useBrowser.getState()): Work =>
  work.find(([each]) => each === name)?.[1] ?? NO_WORK;

export function changeWork(name: string, change: Partial<Work>): void {
  useBrowser.setState(({ work }) => ({
    work: [...work.filter(([each]) => each !== name), [name, { ...workOn(name), ...change }]],
  }));
}

export function openCollection(collection: string | undefined): void {
  useBrowser.setState({ collection });
  useLayout.setState({ panel: 'documents' });
}

export function openShell(server: string): void {
  useBrowser.setState({ server });
  openCollection(undefined);
}

export function refreshCollections(): void {
  call('documents.list', {}).then(
    (collections) => useCollections.setState({ collections: inNameOrder(collections) }),
    () => undefined,
  );
}

useWorkspace.subscribe((now, before) => now.version !== before.version && refreshCollections());
