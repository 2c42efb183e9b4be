import { create } from 'zustand';
import {
  NOTEBOOK_FORMAT,
  NOTEBOOK_SUFFIX,
  NOTEBOOK_VERSION,
  type Notebook,
  type Paragraph,
} from '../../main/contract/notebooks';
import { baseName } from '../../operators/core/file-names';
import { problemOf } from '../../operators/core/problem';
import { withoutSqoopPasswords } from '../../operators/core/redaction';
import { quoted } from '../../operators/core/wording';
import { openProcess } from '../canvas/model/documents';
import { isUnsaved, saveFirst, saveSoon } from '../engine/autosave';
import { call } from '../engine/client';
import { useWorkspace } from '../engine/workspace-data';
import { closeTab, openTab, replaceTab, tabId, useLayout, visibleTab } from '../shell/layout';
import { askName } from '../ui/dialogs';
import { toast } from '../ui/overlay-store';

/** The notebooks that are open in tabs, by path. */
export const useNotebooks = create<Record<string, Notebook>>(() => ({}));

export const notebookTitle = (path: string): string =>
  baseName(path).slice(0, -NOTEBOOK_SUFFIX.length);
export const newParagraph = (text: string): Paragraph => ({
  id: crypto.randomUUID().slice(0, 8),
  text,
  results: [],
});

export function activeNotebook(): string | undefined {
  const tab = visibleTab();
  return tab?.kind === 'notebook' ? tab.name : undefined;
}

/** The notebook as its file has it. A password stays in the editor, until the notebook is closed. */
function kept(notebook: Notebook): Notebook {
  const paragraphs = notebook.paragraphs.map((each) => ({
    ...each,
    text: withoutSqoopPasswords(each.text),
  }));
  return { ...notebook, paragraphs };
}

export function changeNotebook(
  path: string,
  change: (notebook: Notebook) => Partial<Notebook>,
): void {
  const before = useNotebooks.getState()[path];
  if (!before) return;
  const notebook = { ...before, ...change(before) };
  useNotebooks.setState({ [path]: notebook });
  saveSoon(path, () => call('notebook.save', { path, notebook: kept(notebook) }));
}

export function changeParagraph(path: string, id: string, change: Partial<Paragraph>): void {
  changeNotebook(path, ({ paragraphs }) => ({
    paragraphs: paragraphs.map((each) => (each.id === id ? { ...each, ...change } : each)),
  }));
}

export function insertParagraph(path: string, at: number, paragraph: Paragraph): void {
  changeNotebook(path, ({ paragraphs }) => ({
    paragraphs: paragraphs.filter(({ id }) => id !== paragraph.id).toSpliced(at, 0, paragraph),
  }));
}

export function removeParagraph(path: string, paragraph: Paragraph, at: number): void {
  changeNotebook(path, ({ paragraphs }) => ({
    paragraphs: paragraphs.filter(({ id }) => id !== paragraph.id),
  }));
  toast('Removed a paragraph.', { label: 'Undo', run: () => insertParagraph(path, at, paragraph) });
}

export async function refreshNotebooks(): Promise<void> {
  useWorkspace.setState({ notebooks: await call('notebook.list', {}) });
}

async function load(wanted: string): Promise<string> {
  const { path, notebook } = await call('notebook.read', { path: wanted });
  if (!useNotebooks.getState()[path]) useNotebooks.setState({ [path]: notebook });
  return path;
}

/** Opens a notebook or a process, as its name says. */
export async function openDocument(path: string): Promise<void> {
  if (!path.endsWith(NOTEBOOK_SUFFIX)) return openProcess(path);
  openTab({ kind: 'notebook', name: await load(path) });
  await refreshNotebooks();
}

export async function createNotebook(): Promise<void> {
  const notebook: Notebook = {
    format: NOTEBOOK_FORMAT,
    version: NOTEBOOK_VERSION,
    description: '',
    parameters: [],
    paragraphs: [newParagraph('%sql\n')],
  };
  await openDocument(await call('notebook.create', { name: 'Untitled', notebook }));
}

async function saveAndForget(path: string): Promise<void> {
  await saveFirst();
  useNotebooks.setState(({ [path]: _, ...rest }) => rest, true);
}

export async function closeNotebook(path: string): Promise<void> {
  await saveAndForget(path);
  closeTab(tabId({ kind: 'notebook', name: path }));
}

export async function renameNotebook(path: string): Promise<void> {
  const name = await askName('Rename the notebook', notebookTitle(path), 'Rename');
  if (!name) return;
  await saveFirst();
  const renamed = await call('notebook.rename', { path, name });
  if (useNotebooks.getState()[path] && renamed !== path) {
    replaceTab({ kind: 'notebook', name: path }, { kind: 'notebook', name: await load(renamed) });
    await saveAndForget(path);
  }
  await refreshNotebooks();
}

export async function trashNotebook(path: string): Promise<void> {
  await closeNotebook(path);
  const trashed = await call('notebook.trash', { path });
  await refreshNotebooks();
  const undo = async (): Promise<void> =>
    openDocument(await call('notebook.restore', { path: trashed }));
  toast(`Moved ${quoted(notebookTitle(path))} to the workspace’s trash folder.`, {
    label: 'Undo',
    run: undo,
  });
}

/** Takes up what another program has written, which the next autosave would overwrite. */
export async function reloadChangedNotebooks(): Promise<void> {
  for (const [path, before] of Object.entries(useNotebooks.getState())) {
    const saved = isUnsaved(path)
      ? undefined
      : await call('notebook.read', { path }).catch(() => undefined);
    const differs = JSON.stringify(saved?.notebook) !== JSON.stringify(kept(before));
    if (saved && differs && useNotebooks.getState()[path] === before)
      useNotebooks.setState({ [path]: saved.notebook });
  }
  await refreshNotebooks();
}

export async function restoreNotebooks(): Promise<void> {
  for (const tab of useLayout.getState().tabs.filter(({ kind }) => kind === 'notebook')) {
    await load(tab.name).catch((error: unknown) => {
      closeTab(tabId(tab));
      toast(problemOf(error));
    });
  }
  await refreshNotebooks();
}
