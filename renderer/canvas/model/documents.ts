import { produce } from 'immer';
import { z } from 'zod';
import { create } from 'zustand';
import { baseName } from '../../../operators/core/file-names';
import {
  newProcess,
  PROCESS_SUFFIX,
  processSchema,
  type Canvas,
  type Process,
} from '../../../operators/core/process';
import { problemOf, SluiceError } from '../../../operators/core/problem';
import { quoted } from '../../../operators/core/wording';
import { isUnsaved, remembered, saveFirst, saveSoon } from '../../engine/autosave';
import { call } from '../../engine/client';
import { refreshProcesses } from '../../engine/workspace-data';
import { closeTab, openTab, replaceTab, tabId, useLayout, visibleTab } from '../../shell/layout';
import { askName } from '../../ui/dialogs';
import { toast } from '../../ui/overlay-store';
import { canvasAt } from './edits';

const viewSchema = z.object({
  /** The Nests that the user has entered. */
  trail: z.array(z.string()),
  /** Operators, notes and wires. */
  selection: z.array(z.string()),
  /** The port whose rows are previewed. */
  port: z.object({ side: z.enum(['inputs', 'outputs']), key: z.string() }).optional(),
  viewports: z.record(z.string(), z.object({ x: z.number(), y: z.number(), zoom: z.number() })),
});
export type View = z.output<typeof viewSchema>;

/** A process that is open in a tab. */
export interface Document {
  path: string;
  process: Process;
  past: Process[];
  future: Process[];
  view: View;
}

const MOST_UNDO_STEPS = 500;
/** Typing in one field makes one undo step, until the user pauses this long. */
const GESTURE_MS = 1500;
export const FIRST_VIEW: View = { trail: [], selection: [], viewports: {} };

export const useDocuments = create<Record<string, Document>>(() => ({}));
let lastGesture = { name: '', at: 0 };

export function processTitle(path: string): string {
  return baseName(path).slice(0, -PROCESS_SUFFIX.length);
}

export function activeDocument(): Document | undefined {
  const tab = visibleTab();
  return tab?.kind === 'process' ? useDocuments.getState()[tab.name] : undefined;
}

function commit(document: Document): void {
  const { path, process } = document;
  useDocuments.setState({ [path]: document });
  saveSoon(path, () => call('process.save', { path, process }));
}

/** Changes the active process as one undo step. Edits that name the same `gesture` share a step. */
export function edit(change: (canvas: Canvas, process: Process) => void, gesture = ''): void {
  const document = activeDocument();
  if (!document) return;
  const process = produce(document.process, (draft) => {
    change(canvasAt(draft, document.view.trail), draft);
  });
  if (process === document.process) return;
  const name = gesture && `${document.path} ${gesture}`;
  const continues =
    name !== '' && name === lastGesture.name && Date.now() - lastGesture.at < GESTURE_MS;
  lastGesture = { name, at: Date.now() };
  const past = continues
    ? document.past
    : [...document.past, document.process].slice(-MOST_UNDO_STEPS);
  commit({ ...document, process, past, future: [] });
}

export function travel(direction: 'past' | 'future'): void {
  const document = activeDocument();
  const process = document?.[direction].at(-1);
  if (!document || !process) return;
  const other = direction === 'past' ? 'future' : 'past';
  lastGesture.name = '';
  commit({
    ...document,
    process,
    [direction]: document[direction].slice(0, -1),
    [other]: [...document[other], document.process],
  });
}

export function setView(change: Partial<View>, path = activeDocument()?.path): void {
  const document = useDocuments.getState()[path ?? ''];
  if (document)
    useDocuments.setState({
      [document.path]: { ...document, view: { ...document.view, ...change } },
    });
}

async function load(wanted: string, view = FIRST_VIEW): Promise<string> {
  const { path, process } = await call('process.read', { path: wanted });
  if (!useDocuments.getState()[path])
    useDocuments.setState({ [path]: { path, process, past: [], future: [], view } });
  return path;
}

function forget(path: string): void {
  useDocuments.setState(({ [path]: _, ...rest }) => rest, true);
}

export async function openProcess(path: string): Promise<void> {
  if (!path.endsWith(PROCESS_SUFFIX))
    throw new SluiceError('not-a-process', `The name of a process file ends in ${PROCESS_SUFFIX}.`);
  openTab({ kind: 'process', name: useDocuments.getState()[path] ? path : await load(path) });
  await refreshProcesses();
}

export async function createProcess(name = 'Untitled', process = newProcess()): Promise<void> {
  await openProcess(await call('process.create', { name, process }));
}

export async function duplicateProcess(path: string): Promise<void> {
  await saveFirst();
  await createProcess(processTitle(path), (await call('process.read', { path })).process);
}

export async function closeProcess(path: string): Promise<void> {
  await saveFirst();
  closeTab(tabId({ kind: 'process', name: path }));
  forget(path);
}

export async function renameProcess(path: string): Promise<void> {
  const name = await askName('Rename the process', processTitle(path), 'Rename');
  if (!name) return;
  await saveFirst();
  const renamed = await call('process.rename', { path, name });
  const document = useDocuments.getState()[path];
  if (document && renamed !== path) {
    useDocuments.setState({ [renamed]: { ...document, path: renamed } });
    replaceTab({ kind: 'process', name: path }, { kind: 'process', name: renamed });
    forget(path);
  }
  await refreshProcesses();
}

export async function trashProcess(path: string): Promise<void> {
  await closeProcess(path);
  const trashed = await call('process.trash', { path });
  await refreshProcesses();
  const undo = async (): Promise<void> =>
    openProcess(await call('process.restore', { path: trashed }));
  toast(`Moved ${quoted(processTitle(path))} to the workspace’s trash folder.`, {
    label: 'Undo',
    run: undo,
  });
}

/** Takes up what another program has saved meanwhile, as an edit that can be undone. */
export async function reloadChangedProcesses(): Promise<void> {
  for (const { path, process: before } of Object.values(useDocuments.getState())) {
    const saved = isUnsaved(path)
      ? undefined
      : await call('process.read', { path }).catch(() => undefined);
    const document = useDocuments.getState()[path];
    if (!saved || document?.process !== before || isSame(saved.process, before)) continue;
    useDocuments.setState({
      [path]: { ...document, process: saved.process, past: [...document.past, before], future: [] },
    });
  }
  await refreshProcesses();
}

function isSame(left: Process, right: Process): boolean {
  return JSON.stringify(processSchema.parse(left)) === JSON.stringify(processSchema.parse(right));
}

export async function restoreDocuments(): Promise<void> {
  const viewsOf = (documents: Record<string, Document>): Record<string, View> =>
    Object.fromEntries(Object.values(documents).map(({ path, view }) => [path, view]));
  const views = await remembered('canvas', z.record(z.string(), viewSchema), useDocuments, viewsOf);
  for (const tab of useLayout.getState().tabs.filter(({ kind }) => kind === 'process')) {
    await load(tab.name, views?.[tab.name]).catch((error: unknown) => {
      closeTab(tabId(tab));
      toast(problemOf(error));
    });
  }
}
