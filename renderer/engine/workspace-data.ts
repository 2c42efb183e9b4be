import { create } from 'zustand';
import type { TableInfo } from '../../main/contract/tables';
import type { WorkspaceInfo } from '../../main/contract/workspace';
import { inNameOrder } from '../../operators/core/name-order';
import { call, onAnnouncement } from './client';

interface WorkspaceData extends WorkspaceInfo {
  processes: string[];
  notebooks: string[];
  tables: TableInfo[];
  /** Rises whenever stored data may have changed, so that views of it look again. */
  version: number;
}

export const useWorkspace = create<WorkspaceData>(() => ({
  name: '',
  folder: '',
  isTrusted: true,
  isConfined: false,
  processes: [],
  notebooks: [],
  tables: [],
  version: 0,
}));

const SETTLE_MS = 40;
let timer: number | undefined;

export async function refreshProcesses(): Promise<void> {
  useWorkspace.setState({ processes: await call('process.list', {}) });
}

export async function refreshTables(): Promise<void> {
  useWorkspace.setState({ tables: inNameOrder(await call('table.list', {})) });
}

onAnnouncement(({ kind }) => {
  if (kind !== 'data-changed' && kind !== 'engine-restarted') return;
  // A script announces each of its statements.
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    useWorkspace.setState(({ version }) => ({ version: version + 1 }));
    refreshTables().catch(() => undefined);
  }, SETTLE_MS);
});
