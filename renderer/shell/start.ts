import { create } from 'zustand';
import { isHandOut } from '../../main/contract/hand-outs';
import { NOTEBOOK_SUFFIX } from '../../main/contract/notebooks';
import { SQLITE_FILE } from '../../main/contract/sqlite';
import { problemOf, warning, type Problem } from '../../operators/core/problem';
import { canvasCommands } from '../canvas/canvas-commands';
import { addFiles } from '../canvas/model/actions';
import { reloadChangedProcesses, restoreDocuments } from '../canvas/model/documents';
import { refreshConnections } from '../connections/connections';
import { saveNow } from '../engine/autosave';
import { call, desktop, onAnnouncement, pathOf } from '../engine/client';
import { refreshProcesses, refreshTables, useWorkspace } from '../engine/workspace-data';
import { handOutCommands, openHandOut } from '../hand-outs/hand-out-commands';
import { notebookCommands } from '../notebook/notebook-commands';
import { openDocument, reloadChangedNotebooks, restoreNotebooks } from '../notebook/notebooks';
import { watchRuns } from '../runs/run-changes';
import { linkSqliteFile, restoreSqliteFiles } from '../sqlite/sqlite-files';
import { transferCommands } from '../transfer/transfer-commands';
import { allCommands, registerCommands, runCommand } from '../ui/commands';
import { attempt, toast } from '../ui/overlay-store';
import { arrive } from './arrival';
import { listenToKeyboard } from './keyboard';
import { restoreLayout } from './layout';
import { shellCommands } from './shell-commands';

export const useStartup = create<{ isReady: boolean; problem?: Problem }>(() => ({
  isReady: false,
}));

/** Hand-outs, notebooks and SQLite files open wherever they are dropped. Other files belong to the canvas. */
function takeOwnFiles(event: DragEvent): void {
  const files = Array.from(event.dataTransfer?.files ?? [], pathOf);
  const own = files.filter((file) => SQLITE_FILE.test(file) || file.endsWith(NOTEBOOK_SUFFIX));
  const handOut = files.find(isHandOut);
  if ((own.length === 0 && !handOut) || (event.target as Element).closest('.files-area')) return;
  event.preventDefault();
  event.stopPropagation();
  if (handOut) return attempt(() => openHandOut(handOut));
  attempt(async () => {
    for (const file of own)
      await (SQLITE_FILE.test(file) ? linkSqliteFile(file) : openDocument(file));
    await addFiles(files.filter((file) => !own.includes(file)));
  });
}

function listen(): void {
  listenToKeyboard();
  for (const reload of [reloadChangedProcesses, reloadChangedNotebooks])
    window.addEventListener('focus', () => useStartup.getState().isReady && attempt(reload));
  window.addEventListener(
    'dragover',
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
  window.addEventListener('drop', takeOwnFiles, true);
  window.addEventListener('drop', (event) => {
    const files = Array.from(event.dataTransfer?.files ?? [], pathOf);
    if (event.defaultPrevented || files.length === 0) return;
    event.preventDefault();
    attempt(() => addFiles(files));
  });
  onAnnouncement((announcement) => {
    if (announcement.kind === 'command') runCommand(announcement.command);
    if (announcement.kind === 'save-now')
      attempt(async () => desktop('desktop.saved', { failure: await saveNow() }));
    if (announcement.kind === 'engine-restarted') {
      toast(
        warning('engine-restarted', 'The engine stopped and was started again.', {
          hint: 'Your edits and stored tables are safe.',
        }),
      );
    }
  });
}

function sendMenu(): Promise<void> {
  const items = allCommands().flatMap(({ id, title, menu, shortcuts, within }) =>
    // A panel's own keys, such as Delete, must not be claimed for the whole window.
    menu
      ? [
          {
            command: id,
            label: title,
            menu: menu[0],
            group: menu[1],
            shortcut: within ? undefined : shortcuts?.[0],
          },
        ]
      : [],
  );
  return desktop('desktop.setMenu', { items });
}

/** Opens the workspace as the user left it. */
export async function startStudio(): Promise<void> {
  registerCommands([
    ...shellCommands,
    ...canvasCommands,
    ...transferCommands,
    ...notebookCommands,
    ...handOutCommands,
  ]);
  listen();
  attempt(sendMenu);
  try {
    const [info] = await Promise.all([
      call('workspace.info', {}),
      restoreLayout().then(restoreDocuments).then(restoreNotebooks),
      restoreSqliteFiles(),
      refreshProcesses(),
      refreshTables(),
      refreshConnections(),
    ]);
    useWorkspace.setState(info);
    document.title = `${info.name} · Sluice`;
    useStartup.setState({ isReady: true });
    watchRuns();
    attempt(arrive);
  } catch (error) {
    useStartup.setState({ problem: problemOf(error) });
  }
}
